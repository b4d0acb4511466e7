#include "transcript/highlight.h"

#include "transcript/characters.h"
#include "transcript/diff.h"
#include "util/memory.h"
#include "util/text.h"

#include <stdlib.h>

/* How far from its own place in a change a row looks for the one most like it. */
#define PARTNER_REACH 14

struct diff_side {
    struct span *rows;
    size_t count, capacity;
    size_t shown;
};

/* Rows that start with '-' and those that stand in their place; or two whole screens. */
struct change {
    struct span lines;
    struct diff_side expected, actual;
    bool is_screen;
};

struct highlighter {
    void (*show)(void *context, struct diff_part part);
    void *context;
    struct change change;
};

static enum diff_style style_of(struct span line)
{
    const char *sign = line.length > 0 ? line.bytes : " ";
    return *sign == '-'   ? DIFF_EXPECTED
           : *sign == '+' ? DIFF_ACTUAL
           : *sign == '@' ? DIFF_HUNK
                          : DIFF_PLAIN;
}

static bool belongs(const struct change *change, struct span line)
{
    const enum diff_style style = style_of(line);
    if (change->is_screen) {
        return style == DIFF_PLAIN ? span_starts_with(line, span_of(" |"))
                                   : style != DIFF_HUNK || span_is(line, ACTUAL_SCREEN_LINE);
    }
    return style == DIFF_ACTUAL || (style == DIFF_EXPECTED && change->actual.count == 0) ||
           span_starts_with(line, span_of("..."));
}

/* Takes at least one line. */
static void take_change(struct change *change, struct span *rest)
{
    const struct span all = *rest;
    change->expected.count = change->expected.shown = 0;
    change->actual.count = change->actual.shown = 0;
    change->is_screen = span_starts_with(all, span_of(EXPECTED_SCREEN_LINE));
    for (struct span ahead = all; ahead.length > 0; *rest = ahead) {
        const struct span line = span_take(&ahead, '\n');
        if (rest->length < all.length && !belongs(change, line)) {
            break;
        }
        const enum diff_style style = style_of(line);
        struct diff_side *side = style == DIFF_ACTUAL ? &change->actual : &change->expected;
        if (style == DIFF_ACTUAL || style == DIFF_EXPECTED) {
            side->rows = grow(side->rows, &side->capacity, side->count + 1, sizeof line);
            side->rows[side->count++] = line;
        }
    }
    change->lines = span_slice(all, 0, all.length - rest->length);
}

/* False for a pattern, and for a row that is too long. */
static bool split_row(struct characters *characters, struct span row)
{
    return row.length > 1 && strchr("|?~", row.bytes[1]) &&
           characters_split(characters, span_from(row, 1));
}

/* Rows pair off in order if both sides have as many, and otherwise by likeness. Returns the
 * distance to the partner, or SIZE_MAX. */
static size_t find_partner(struct characters *partner, const struct characters *row,
                           const struct diff_side *own, const struct diff_side *others)
{
    const size_t reach = own->count == others->count ? 0 : PARTNER_REACH;
    size_t least = SIZE_MAX;
    for (size_t i = own->shown > reach ? own->shown - reach : 0;
         i < others->count && i <= own->shown + reach; i++) {
        struct characters other;
        const size_t distance =
            split_row(&other, others->rows[i]) ? characters_distance(row, &other) : SIZE_MAX;
        if (distance < least) {
            least = distance;
            *partner = other;
        }
    }
    return least;
}

/* False if there is no row like enough for marks to help. */
static bool mark_row(struct characters *row, const struct change *change, struct span line)
{
    const bool is_actual = style_of(line) == DIFF_ACTUAL;
    struct characters partner;
    const size_t distance = !split_row(row, line) ? SIZE_MAX
                            : is_actual
                                ? find_partner(&partner, row, &change->actual, &change->expected)
                                : find_partner(&partner, row, &change->expected, &change->actual);
    if (distance == SIZE_MAX) {
        return false;
    }
    (change->is_screen ? characters_mark_cells : characters_mark_edits)(row, &partner);
    return change->is_screen ||
           2 * distance <= (row->count > partner.count ? row->count : partner.count);
}

/* Adds `length` bytes to the part in hand, after showing that if it is of the other kind. */
static void extend(const struct highlighter *self, struct diff_part *part, size_t length,
                   bool is_marked)
{
    if (part->is_marked != is_marked) {
        self->show(self->context, *part);
        *part =
            (struct diff_part){part->style, span_from(part->text, part->text.length), is_marked};
    }
    part->text.length += length;
}

static void show_line(struct highlighter *self, struct span line)
{
    struct diff_part part = {style_of(line), line, false};
    struct characters row;
    const bool is_row = part.style == DIFF_EXPECTED || part.style == DIFF_ACTUAL;
    if (is_row && mark_row(&row, &self->change, line)) {
        part.text.length = 1;
        for (const struct character *at = row.items; at <= &row.items[row.count]; at++) {
            if (at->follows_gap) {
                extend(self, &part, 0, true);
            }
            if (at->text.length > 0) {
                extend(self, &part, at->text.length, at->differs);
            }
        }
    }
    self->change.expected.shown += part.style == DIFF_EXPECTED;
    self->change.actual.shown += part.style == DIFF_ACTUAL;
    self->show(self->context, part);
    self->show(self->context, (struct diff_part){DIFF_PLAIN, span_of("\n"), false});
}

void highlight_diff(struct span text, void (*show)(void *context, struct diff_part part),
                    void *context)
{
    struct highlighter self = {.show = show, .context = context};
    while (text.length > 0) {
        take_change(&self.change, &text);
        while (self.change.lines.length > 0) {
            show_line(&self, span_take(&self.change.lines, '\n'));
        }
    }
    free(self.change.expected.rows);
    free(self.change.actual.rows);
}

static void show_in_color(void *out, struct diff_part part)
{
    static const char *const colors[] = {
        [DIFF_HUNK] = "36", [DIFF_EXPECTED] = "31", [DIFF_ACTUAL] = "32"};
    const bool is_colored = part.style != DIFF_PLAIN && part.text.length > 0;
    if (is_colored) {
        buffer_print(out, "\033[%s%sm", part.is_marked ? "7;" : "", colors[part.style]);
    }
    buffer_add(out, part.text);
    buffer_add_text(out, is_colored ? "\033[m" : "");
}

struct underliner {
    struct buffer *out;
    struct buffer carets;
    size_t column;
};

static void show_underlined(void *context, struct diff_part part)
{
    struct underliner *self = context;
    buffer_add(self->out, part.text);
    if (part.style == DIFF_ACTUAL) {
        const size_t width = columns_of(part.text);
        if (part.is_marked && self->carets.length <= self->column) {
            buffer_repeat(&self->carets, ' ', self->column - self->carets.length);
            buffer_repeat(&self->carets, '^', width > 0 ? width : 1);
        }
        self->column += width;
    } else {
        if (self->carets.length > 0) {
            buffer_print(self->out, "%s\n", buffer_string(&self->carets));
        }
        buffer_clear(&self->carets);
        self->column = 0;
    }
}

void highlight_for_terminal(struct buffer *out, struct span text, bool is_colored)
{
    struct underliner underliner = {.out = out};
    if (is_colored) {
        highlight_diff(text, show_in_color, out);
    } else {
        highlight_diff(text, show_underlined, &underliner);
    }
    buffer_free(&underliner.carets);
}
