#include "transcript/diff.h"

#define MOST_ROWS 40
#define MOST_IN_A_RUN 14 /* So that missing rows cannot crowd out the extra ones. */
#define MOST_COLUMNS 160
#define COLUMNS_BEFORE_CHANGE 40

/* The lines of a diff */

/* The text and the partner follow it. */
struct line_head {
    uint16_t kind, side;
    uint32_t text_length, partner_length;
};

void diff_add_line(struct buffer *diff, struct diff_line line)
{
    const struct line_head head = {(uint16_t)line.kind, (uint16_t)line.side,
                                   (uint32_t)line.text.length, (uint32_t)line.partner.length};
    buffer_add(diff, (struct span){(const char *)&head, sizeof head});
    buffer_add(diff, line.text);
    buffer_add(diff, line.partner);
}

bool diff_take_line(struct span *rest, struct diff_line *line)
{
    struct line_head head;
    if (rest->length < sizeof head) {
        return false;
    }
    memcpy(&head, rest->bytes, sizeof head);
    const size_t partner = sizeof head + head.text_length;
    const size_t end = partner + head.partner_length;
    *line = (struct diff_line){head.kind, head.side, span_slice(*rest, sizeof head, partner),
                               span_slice(*rest, partner, end)};
    *rest = span_from(*rest, end);
    return true;
}

__attribute__((format(printf, 4, 5))) static void
add_words(struct buffer *diff, enum diff_kind kind, enum diff_side side, const char *format, ...)
{
    SCOPED(buffer) text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprint(&text, format, arguments);
    va_end(arguments);
    diff_add_line(diff, (struct diff_line){kind, side, buffer_span(&text), span_of("")});
}

/* From an alignment to its diff */

static void add_text(struct buffer *out, struct span text, size_t skipped)
{
    struct span rest = span_from(text, skipped < text.length ? skipped : 0);
    buffer_add_text(out, rest.length < text.length ? " ..." : rest.length > 0 ? " " : "");
    for (size_t columns = 0; rest.length > 0 && columns < MOST_COLUMNS; columns++) {
        buffer_add_text(out, rest.bytes[0] == '\\' ? "\\" : "");
        add_visible_character(out, &rest);
    }
    buffer_add_text(out, rest.length > 0 ? "..." : needs_end_mark(text) ? "$" : "");
}

static void add_row_text(struct buffer *out, enum diff_side side, const struct row *row,
                         size_t skipped)
{
    static const char signs[] = {[DIFF_NEITHER] = ' ', [DIFF_EXPECTED] = '-', [DIFF_ACTUAL] = '+'};
    const struct piece *piece = &row->piece;
    buffer_add_byte(out, signs[side]);
    if (row->blanks > 0) {
        buffer_print(out, "~ %zu blank lines", row->blanks);
    } else if (piece->kind == PIECE_REGEX) {
        buffer_add_text(out, "/ ");
        add_visible_start(out, piece->text, MOST_COLUMNS);
    } else {
        buffer_add_byte(out, piece->kind == PIECE_PROMPT ? '?' : '|');
        add_text(out, piece->text, skipped);
    }
}

/* `partner` may be NULL. */
static void add_row(struct buffer *diff, enum diff_kind kind, enum diff_side side,
                    const struct row *row, const struct row *partner, size_t skipped)
{
    SCOPED(buffer) both = {0};
    add_row_text(&both, side, row, skipped);
    const size_t length = both.length;
    if (partner) {
        add_row_text(&both, side, partner, skipped);
    }
    const struct span text = buffer_span(&both);
    diff_add_line(
        diff, (struct diff_line){kind, side, span_slice(text, 0, length), span_from(text, length)});
}

static bool agrees(const struct alignment *alignment, size_t index)
{
    return alignment->pairings[index].kind == PAIRING_AGREES;
}

/* The side's row, or NULL if it has none. A row that agrees is shown as it was printed. */
static const struct row *row_of(const struct pairing *pairing, enum diff_side side)
{
    if (side == DIFF_EXPECTED && pairing->kind != PAIRING_AGREES) {
        return pairing->kind == PAIRING_EXTRA ? NULL : &pairing->expected;
    }
    return pairing->kind == PAIRING_MISSING ? NULL : &pairing->actual;
}

/* A pattern has no characters to compare. */
static const struct row *partner_of(const struct pairing *pairing, enum diff_side side)
{
    if (pairing->kind != PAIRING_CHANGED || pairing->expected.piece.pattern) {
        return NULL;
    }
    return side == DIFF_EXPECTED ? &pairing->actual : &pairing->expected;
}

/* The end of the run of pairings that agree, or differ, as the one at `start` does. */
static size_t run_end(const struct alignment *alignment, size_t start)
{
    size_t end = start;
    while (end < alignment->count && agrees(alignment, end) == agrees(alignment, start)) {
        end++;
    }
    return end;
}

/* How much of two long rows' start to leave out, so that the change in them shows. */
static size_t bytes_to_skip(const struct pairing *pairing)
{
    const struct span expected = pairing->expected.piece.text;
    const struct span actual = pairing->actual.piece.text;
    const size_t most = partner_of(pairing, DIFF_ACTUAL) ? MIN(expected.length, actual.length) : 0;
    size_t same = 0;
    while (same < most && expected.bytes[same] == actual.bytes[same]) {
        same++;
    }
    size_t skipped = same > MOST_COLUMNS - COLUMNS_BEFORE_CHANGE ? same - COLUMNS_BEFORE_CHANGE : 0;
    while (skipped > 0 && (actual.bytes[skipped] & 0xC0) == 0x80) {
        skipped--; /* Back to the start of a UTF-8 character. */
    }
    return skipped;
}

/* The end of the hunk that holds the change at `start`, with its closing context. */
static size_t hunk_end(const struct alignment *alignment, size_t start)
{
    for (;;) {
        const size_t end = run_end(alignment, start);
        const bool is_last = end == alignment->count;
        if (agrees(alignment, start) && (is_last || end - start > (size_t)2 * ALIGN_CONTEXT)) {
            return MIN(end, start + ALIGN_CONTEXT);
        }
        if (is_last) {
            return end;
        }
        start = end;
    }
}

/* Returns how many rows it adds. */
static size_t add_side(struct buffer *diff, const struct alignment *alignment, size_t start,
                       size_t end, enum diff_side side)
{
    size_t count = 0;
    for (size_t i = start; i < end; i++) {
        const struct pairing *pairing = &alignment->pairings[i];
        const struct row *row = row_of(pairing, side);
        if (row && count++ < MOST_IN_A_RUN) {
            add_row(diff, DIFF_ROW, side, row, partner_of(pairing, side), bytes_to_skip(pairing));
        }
    }
    if (count > MOST_IN_A_RUN) {
        add_words(diff, DIFF_NOTE, DIFF_NEITHER, "... and %s%zu more",
                  alignment->is_partial ? "at least " : "", count - MOST_IN_A_RUN);
    }
    return MIN(count, MOST_IN_A_RUN);
}

static void add_hunk(struct buffer *diff, const struct alignment *alignment, size_t start,
                     size_t end, size_t *rows)
{
    const struct pairing *pairings = alignment->pairings;
    size_t expected = 0;
    size_t actual = 0;
    for (size_t i = start; i < end; i++) {
        expected += pairings[i].kind != PAIRING_EXTRA;
        actual += pairings[i].kind != PAIRING_MISSING;
    }
    add_words(diff, DIFF_HUNK, DIFF_NEITHER, "@@ -%zu,%zu +%zu,%zu @@",
              pairings[start].expected_before + (expected > 0), expected,
              pairings[start].actual_before + (actual > 0), actual);
    while (start < end && *rows < MOST_ROWS) {
        const size_t run = run_end(alignment, start);
        const size_t stop = MIN(run, end);
        if (agrees(alignment, start)) {
            *rows += add_side(diff, alignment, start, stop, DIFF_NEITHER);
        } else {
            *rows += add_side(diff, alignment, start, stop, DIFF_EXPECTED);
            *rows += add_side(diff, alignment, start, stop, DIFF_ACTUAL);
        }
        start = stop;
    }
}

static void add_hunks(struct buffer *diff, const struct alignment *alignment)
{
    size_t rows = 0;
    add_words(diff, DIFF_SIDE_NAME, DIFF_EXPECTED, "--- expected");
    add_words(diff, DIFF_SIDE_NAME, DIFF_ACTUAL, "+++ actual");
    for (size_t i = 0; i < alignment->count && rows < MOST_ROWS; i++) {
        if (!agrees(alignment, i)) {
            const size_t end = hunk_end(alignment, i);
            add_hunk(diff, alignment, i > ALIGN_CONTEXT ? i - ALIGN_CONTEXT : 0, end, &rows);
            i = end - 1;
        }
    }
    if (rows >= MOST_ROWS || rows == 0) {
        add_words(diff, DIFF_NOTE, DIFF_NEITHER, "... the rest is not shown");
    }
}

/* Where a pattern fits, the expected screen shows what it stands for. */
static void add_screen(struct buffer *diff, const struct alignment *alignment, enum diff_side side)
{
    const struct row blank = {.piece = {PIECE_LINE, span_of(""), NULL}};
    add_words(diff, DIFF_SCREEN, DIFF_NEITHER, "@@ the %s screen @@",
              side == DIFF_EXPECTED ? "expected" : "actual");
    for (size_t i = 0; i < alignment->count; i++) {
        const struct row *row = row_of(&alignment->pairings[i], side);
        if (!row) {
            continue;
        }
        const struct row *partner = partner_of(&alignment->pairings[i], side);
        const size_t copies =
            row->blanks > 0 && row->blanks <= LARGEST_SCREEN_SIDE ? row->blanks : 1;
        for (size_t n = 0; n < copies; n++) {
            add_row(diff, DIFF_SCREEN_ROW, agrees(alignment, i) ? DIFF_NEITHER : side,
                    copies > 1 ? &blank : row, partner && partner->blanks > 0 ? &blank : partner,
                    0);
        }
    }
}

struct difference diff_add_alignment(struct buffer *diff, const struct alignment *alignment)
{
    if (alignment->is_screen) {
        add_screen(diff, alignment, DIFF_EXPECTED);
        add_screen(diff, alignment, DIFF_ACTUAL);
    } else {
        add_hunks(diff, alignment);
    }
    const struct pairing *first = alignment_first_difference(alignment);
    return first ? (struct difference){first->expected.offset, first->expected.piece.pattern}
                 : (struct difference){0, NULL};
}

struct difference diff_add(struct buffer *diff, const struct expectation *expected,
                           struct span actual, struct rules rules)
{
    struct span line;
    const struct pattern *ban = find_broken_ban(expected, actual, rules.ignore, &line);
    if (!ban) {
        SCOPED(alignment) alignment = align(*expected, actual, rules);
        return diff_add_alignment(diff, &alignment);
    }
    SCOPED(buffer) source = {0};
    add_visible_start(&source, regex_source(ban->regex), MOST_COLUMNS);
    add_words(diff, DIFF_NOTE, DIFF_NEITHER,
              "no line may hold a match of '%s', but this one does:", buffer_string(&source));
    add_row(diff, DIFF_ROW, DIFF_ACTUAL, &(struct row){.piece = {PIECE_LINE, line, NULL}}, NULL, 0);
    return (struct difference){ban->offset, ban};
}

void diff_add_difference(struct buffer *diff, struct span lines)
{
    struct span rest = lines;
    const struct span first = span_take(&rest, '\n');
    const struct span second = span_take(&rest, '\n');
    const bool is_change = rest.length == 0 && span_starts_with(first, span_of("-")) &&
                           !span_starts_with(first, span_of("-/")) &&
                           span_starts_with(second, span_of("+"));
    while (lines.length > 0) {
        const struct span text = span_take(&lines, '\n');
        const bool is_expected = text.bytes[0] == '-';
        const struct span partner = is_expected ? second : first;
        diff_add_line(diff, (struct diff_line){DIFF_ROW, is_expected ? DIFF_EXPECTED : DIFF_ACTUAL,
                                               text, is_change ? partner : span_of("")});
    }
}

/* The characters in which a row differs from its partner */

static struct character take_character(struct span *rest)
{
    uint32_t code = 0;
    const bool is_escape = rest->bytes[0] == '\\';
    size_t length = !is_escape                                ? utf8_decode(*rest, &code)
                    : span_starts_with(*rest, span_of("\\x")) ? ESCAPE_SIZE
                                                              : 2;
    length = length > 0 && length <= rest->length ? length : 1;
    const struct span text = span_slice(*rest, 0, length);
    *rest = span_from(*rest, length);
    return (struct character){.text = text, .width = code < 0x80 ? 1 : columns_of(text)};
}

/* Past the most that fit, the last takes all the rest. */
static void split(struct characters *row, struct span text)
{
    row->count = 0;
    while (text.length > 0) {
        const struct character next = take_character(&text);
        if ((next.width == 0 && row->count > 0) || row->count == MOST_CHARACTERS) {
            row->items[row->count - 1].text.length += next.text.length;
        } else {
            row->items[row->count++] = next;
        }
    }
    row->items[row->count] = (struct character){.text = text};
}

static bool differ(const struct character *a, const struct character *b)
{
    return !span_equals(a->text, b->text);
}

/* Marks the fewest characters to add, drop or change, unless that is more than half of them. */
static void mark_edits(struct characters *row, const struct characters *other)
{
    /* Entry [i][j] is the distance between what follows `i` and `j` characters. */
    uint8_t after[MOST_CHARACTERS + 1][MOST_CHARACTERS + 1] = {{0}};
    for (size_t i = row->count + 1; i-- > 0;) {
        for (size_t j = other->count + 1; j-- > 0;) {
            if (i == row->count || j == other->count) {
                after[i][j] = (uint8_t)(row->count - i + other->count - j);
                continue;
            }
            const int paired = after[i + 1][j + 1] + differ(&row->items[i], &other->items[j]);
            const int gapped = MIN(after[i + 1][j], after[i][j + 1]) + 1;
            after[i][j] = (uint8_t)MIN(paired, gapped);
        }
    }
    if (2 * (size_t)after[0][0] >= MAX(row->count, other->count)) {
        return;
    }
    for (size_t i = 0, j = 0; i < row->count || j < other->count;) {
        const bool differs = differ(&row->items[i], &other->items[j]);
        if (i < row->count && j < other->count && after[i][j] == after[i + 1][j + 1] + differs) {
            row->items[i++].differs = differs;
            j++;
        } else if (i < row->count && after[i][j] == after[i + 1][j] + 1) {
            row->items[i++].differs = true;
        } else {
            row->items[i].follows_gap = true;
            j++;
        }
    }
}

/* Marks where `other` has something else in the same column. */
static void mark_cells(struct characters *row, const struct characters *other)
{
    size_t j = 0;
    size_t other_column = 0;
    for (size_t i = 0, column = 0; i < row->count; column += row->items[i++].width) {
        while (j < other->count && other_column < column) {
            other_column += other->items[j++].width;
        }
        /* A row's trailing spaces are left out. */
        row->items[i].differs =
            j == other->count ? !span_is(row->items[i].text, " ")
                              : other_column != column || differ(&row->items[i], &other->items[j]);
    }
    row->items[row->count].follows_gap = j + 1 < other->count;
}

void diff_characters(struct characters *row, const struct diff_line *line)
{
    split(row, line->text);
    if (line->partner.length == 0) {
        return;
    }
    struct characters partner;
    split(&partner, line->partner);
    partner.items[0] = row->items[0]; /* The signs are no difference. */
    if (line->kind == DIFF_SCREEN_ROW) {
        mark_cells(row, &partner);
    } else {
        mark_edits(row, &partner);
    }
}

/* On a terminal */

static void add_in_color(struct buffer *out, const struct diff_line *line, const char *color)
{
    struct characters row;
    diff_characters(&row, line);
    buffer_print(out, "\033[%sm", color);
    for (size_t i = 0; i < row.count; i++) {
        if (i > 0 && row.items[i].differs != row.items[i - 1].differs) {
            buffer_print(out, "\033[m\033[%s%sm", row.items[i].differs ? "7;" : "", color);
        }
        buffer_add(out, row.items[i].text);
    }
    buffer_add_text(out, "\033[m");
}

/* Adds a line of them, if anything is marked. */
static void add_carets(struct buffer *out, const struct diff_line *line)
{
    struct characters row;
    diff_characters(&row, line);
    size_t drawn = 0;
    for (size_t i = 1, column = 1; i <= row.count; column += columns_of(row.items[i++].text)) {
        const struct character *at = &row.items[i];
        if (drawn <= column && (at->differs || (at->follows_gap && !at[-1].differs))) {
            const size_t width = at->differs ? columns_of(at->text) : 1;
            buffer_repeat(out, ' ', column - drawn);
            buffer_repeat(out, '^', width);
            drawn = column + width;
        }
    }
    buffer_add_text(out, drawn > 0 ? "\n" : "");
}

void diff_print(struct buffer *out, struct span diff, enum diff_form form)
{
    static const char *const colors[] = {[DIFF_EXPECTED] = "31", [DIFF_ACTUAL] = "32"};
    for (struct diff_line line; diff_take_line(&diff, &line);) {
        const bool is_heading = line.kind == DIFF_HUNK || line.kind == DIFF_SCREEN;
        const char *color = is_heading ? "36" : colors[line.side];
        if (form == DIFF_COLORED && color) {
            add_in_color(out, &line, color);
        } else {
            buffer_add(out, line.text);
        }
        buffer_add_byte(out, '\n');
        if (form == DIFF_CARETS && line.side == DIFF_ACTUAL) {
            add_carets(out, &line);
        }
    }
}
