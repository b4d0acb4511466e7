#include "transcript/highlight.h"

#include "util/text.h"

#define MOST_CHARACTERS 200 /* A longer row is not marked. */
#define MOST_PARTNERS 16

/* A row, less its sign. An escape such as \x1b counts as one character. */
struct characters {
    struct span items[MOST_CHARACTERS];
    size_t count; /* 0 if it cannot be marked. */
};

/* Entry [i][j] is the edit distance between what follows `i` and `j` characters. */
typedef uint8_t distances[MOST_CHARACTERS + 1][MOST_CHARACTERS + 1];

/* The rows that start with '-' and then those that start with '+', indexed by is_actual. */
struct change {
    struct span rows[2][MOST_PARTNERS];
    size_t counts[2];
};

struct painter {
    void (*show)(void *context, struct diff_part part);
    void *context;
};

static enum diff_style style_of(struct span line)
{
    const char *sign = line.length > 0 ? line.bytes : " ";
    return *sign == '-'   ? DIFF_EXPECTED
           : *sign == '+' ? DIFF_ACTUAL
           : *sign == '@' ? DIFF_HUNK
                          : DIFF_PLAIN;
}

static void split(struct characters *characters, struct span row)
{
    struct span rest = span_from(row, 1);
    const bool is_text = rest.length > 0 && strchr("|?~", rest.bytes[0]);
    for (characters->count = 0;
         is_text && rest.length > 0 && characters->count < MOST_CHARACTERS;) {
        uint32_t code = 0;
        size_t length = span_starts_with(rest, span_of("\\x")) ? ESCAPE_SIZE
                        : rest.bytes[0] == '\\'                ? 2
                                                               : utf8_decode(rest, &code);
        length = length > 0 && length <= rest.length ? length : 1;
        characters->items[characters->count++] = span_slice(rest, 0, length);
        rest = span_from(rest, length);
    }
    characters->count = rest.length > 0 ? 0 : characters->count;
}

static void measure(distances table, const struct characters *own, const struct characters *other)
{
    for (size_t i = own->count + 1; i-- > 0;) {
        for (size_t j = other->count + 1; j-- > 0;) {
            if (i == own->count || j == other->count) {
                table[i][j] = (uint8_t)(own->count - i + other->count - j);
                continue;
            }
            const int paired = table[i + 1][j + 1] + !span_equals(own->items[i], other->items[j]);
            const int gapped =
                1 + (table[i + 1][j] < table[i][j + 1] ? table[i + 1][j] : table[i][j + 1]);
            table[i][j] = (uint8_t)(paired < gapped ? paired : gapped);
        }
    }
}

/* Rows pair off in order if both sides have as many, and otherwise by likeness. False if none is
 * like enough for marks to help. */
static bool find_partner(struct characters *partner, const struct characters *own,
                         const struct change *change, bool is_actual, size_t index)
{
    const size_t count = change->counts[!is_actual];
    const bool is_even = count == change->counts[is_actual];
    size_t least = SIZE_MAX;
    distances table;
    for (size_t i = 0; i < count && i < MOST_PARTNERS && own->count > 0; i++) {
        struct characters other;
        split(&other, change->rows[!is_actual][i]);
        if (other.count == 0 || (is_even && i != index)) {
            continue;
        }
        measure(table, own, &other);
        const size_t longer = own->count > other.count ? own->count : other.count;
        if (table[0][0] < least && table[0][0] <= longer / 2) {
            least = table[0][0];
            *partner = other;
        }
    }
    return least != SIZE_MAX;
}

/* Adds `text` to the part in hand, after showing that if it is of the other kind. */
static void extend(const struct painter *painter, struct diff_part *part, struct span text,
                   bool is_marked)
{
    if (part->is_marked != is_marked) {
        painter->show(painter->context, *part);
        *part =
            (struct diff_part){part->style, span_from(part->text, part->text.length), is_marked};
    }
    part->text.length += text.length;
}

static void show_marked(const struct painter *painter, struct span row,
                        const struct characters *own, const struct characters *other)
{
    distances table;
    measure(table, own, other);
    struct diff_part part = {style_of(row), span_slice(row, 0, 1), false};
    for (size_t i = 0, j = 0; i < own->count || j < other->count;) {
        const bool has_both = i < own->count && j < other->count;
        const bool differs = !has_both || !span_equals(own->items[i], other->items[j]);
        if (has_both && table[i][j] == table[i + 1][j + 1] + differs) {
            extend(painter, &part, own->items[i++], differs);
            j++;
        } else if (i < own->count && table[i][j] == table[i + 1][j] + 1) {
            extend(painter, &part, own->items[i++], true);
        } else {
            extend(painter, &part, span_of(""), true);
            j++;
        }
    }
    painter->show(painter->context, part);
}

/* Takes off the rows of one change, with the "... and 3 more" that may stand among them. */
static struct span take_change(struct span *rest, struct change *change)
{
    const struct span all = *rest;
    *change = (struct change){0};
    for (struct span ahead = all; ahead.length > 0; *rest = ahead) {
        const struct span line = span_take(&ahead, '\n');
        const bool is_actual = style_of(line) == DIFF_ACTUAL;
        if (is_actual || (style_of(line) == DIFF_EXPECTED && change->counts[true] == 0)) {
            const size_t index = change->counts[is_actual]++;
            if (index < MOST_PARTNERS) {
                change->rows[is_actual][index] = line;
            }
        } else if (rest->length < all.length && !span_starts_with(line, span_of("..."))) {
            break;
        }
    }
    return span_slice(all, 0, all.length - rest->length);
}

void highlight_diff(struct span text, void (*show)(void *context, struct diff_part part),
                    void *context)
{
    const struct painter painter = {show, context};
    while (text.length > 0) {
        struct change change;
        size_t shown[2] = {0};
        for (struct span lines = take_change(&text, &change); lines.length > 0;) {
            const struct span line = span_take(&lines, '\n');
            const enum diff_style style = style_of(line);
            const bool is_actual = style == DIFF_ACTUAL;
            struct characters own;
            struct characters partner;
            const bool is_row = is_actual || style == DIFF_EXPECTED;
            if (is_row) {
                split(&own, line);
            }
            if (is_row && find_partner(&partner, &own, &change, is_actual, shown[is_actual]++)) {
                show_marked(&painter, line, &own, &partner);
            } else {
                show(context, (struct diff_part){style, line, false});
            }
            show(context, (struct diff_part){DIFF_PLAIN, span_of("\n"), false});
        }
    }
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
