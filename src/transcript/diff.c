#include "transcript/diff.h"

#include "transcript/line.h"
#include "transcript/match.h"
#include "util/text.h"

#define MOST_ROWS 40
#define MOST_IN_A_RUN 14 /* So that missing rows cannot crowd out the extra ones. */
#define MOST_COLUMNS 160
#define COLUMNS_BEFORE_CHANGE 40

struct drawing {
    struct buffer *out;
    const struct alignment *alignment;
    size_t rows_drawn;
};

static void add_text(struct buffer *out, struct span text, size_t skipped)
{
    struct span rest = span_from(text, skipped < text.length ? skipped : 0);
    buffer_add_text(out, rest.length < text.length ? " ..." : rest.length > 0 ? " " : "");
    for (size_t columns = 0; rest.length > 0 && columns < MOST_COLUMNS; columns++) {
        if (rest.bytes[0] == '\\') {
            buffer_add_byte(out, '\\');
        }
        char shown[ESCAPE_SIZE];
        buffer_add(out, (struct span){shown, take_visible(&rest, shown)});
    }
    buffer_add_text(out, rest.length > 0 ? "..." : needs_end_mark(text) ? "$" : "");
}

static void add_row(struct buffer *out, char sign, const struct row *row, size_t skipped)
{
    const struct piece *piece = &row->piece;
    buffer_add_byte(out, sign);
    if (row->blanks > 0) {
        buffer_print(out, "~ %zu blank lines", row->blanks);
    } else if (piece->kind == PIECE_REGEX) {
        buffer_add_text(out, "/ ");
        add_visible_start(out, span_of(regex_source(piece->pattern->regex)), MOST_COLUMNS);
    } else {
        buffer_add_byte(out, piece->kind == PIECE_PROMPT ? '?' : '|');
        add_text(out, piece->text, skipped);
    }
    buffer_add_byte(out, '\n');
}

static bool agrees(const struct alignment *alignment, size_t index)
{
    return alignment->pairings[index].kind == PAIRING_AGREES;
}

/* '-' stands for the expected side, and any other sign for the actual one. */
static bool has_side(const struct pairing *pairing, char sign)
{
    return pairing->kind != (sign == '-' ? PAIRING_EXTRA : PAIRING_MISSING);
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
    size_t same = 0;
    while (pairing->kind == PAIRING_CHANGED && same < expected.length && same < actual.length &&
           expected.bytes[same] == actual.bytes[same]) {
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
            return end < start + ALIGN_CONTEXT ? end : start + ALIGN_CONTEXT;
        }
        if (is_last) {
            return end;
        }
        start = end;
    }
}

static void add_range(struct drawing *drawing, size_t start, size_t end, char sign)
{
    const struct pairing *pairings = drawing->alignment->pairings;
    const size_t before =
        sign == '-' ? pairings[start].expected_before : pairings[start].actual_before;
    size_t count = 0;
    for (size_t i = start; i < end; i++) {
        count += has_side(&pairings[i], sign);
    }
    buffer_print(drawing->out, "%c%zu,%zu ", sign, before + (count > 0), count);
}

static void add_side(struct drawing *drawing, size_t start, size_t end, char sign)
{
    const struct alignment *alignment = drawing->alignment;
    size_t count = 0;
    for (const struct pairing *at = &alignment->pairings[start]; at < &alignment->pairings[end];
         at++) {
        if (has_side(at, sign) && count++ < MOST_IN_A_RUN) {
            add_row(drawing->out, sign, sign == '-' ? &at->expected : &at->actual,
                    bytes_to_skip(at));
            drawing->rows_drawn++;
        }
    }
    if (count > MOST_IN_A_RUN) {
        buffer_print(drawing->out, "... and %s%zu more\n", alignment->is_partial ? "at least " : "",
                     count - MOST_IN_A_RUN);
    }
}

static void add_hunk(struct drawing *drawing, size_t start, size_t end)
{
    buffer_add_text(drawing->out, "@@ ");
    add_range(drawing, start, end, '-');
    add_range(drawing, start, end, '+');
    buffer_add_text(drawing->out, "@@\n");
    while (start < end && drawing->rows_drawn < MOST_ROWS) {
        const size_t run = run_end(drawing->alignment, start);
        const size_t stop = run < end ? run : end;
        for (const char *sign = agrees(drawing->alignment, start) ? " " : "-+"; *sign; sign++) {
            add_side(drawing, start, stop, *sign);
        }
        start = stop;
    }
}

static void add_hunks(struct buffer *out, const struct alignment *alignment)
{
    struct drawing drawing = {out, alignment, 0};
    buffer_add_text(out, "--- expected\n+++ actual\n");
    for (size_t i = 0; i < alignment->count && drawing.rows_drawn < MOST_ROWS; i++) {
        if (!agrees(alignment, i)) {
            const size_t end = hunk_end(alignment, i);
            add_hunk(&drawing, i > ALIGN_CONTEXT ? i - ALIGN_CONTEXT : 0, end);
            i = end - 1;
        }
    }
    if (drawing.rows_drawn >= MOST_ROWS || drawing.rows_drawn == 0) {
        buffer_add_text(out, "... the rest is not shown\n");
    }
}

/* Where a pattern fits, the expected screen shows what it stands for. */
static void add_screen(struct buffer *out, const struct alignment *alignment, char sign)
{
    const struct row blank = {.piece = {PIECE_LINE, span_of(""), NULL}};
    for (size_t i = 0; i < alignment->count; i++) {
        const struct pairing *pairing = &alignment->pairings[i];
        const bool differs = pairing->kind != PAIRING_AGREES;
        const struct row *row = sign == '-' && differs ? &pairing->expected : &pairing->actual;
        const size_t copies =
            row->blanks > 0 && row->blanks <= LARGEST_SCREEN_SIDE ? row->blanks : 1;
        for (size_t n = 0; has_side(pairing, sign) && n < copies; n++) {
            add_row(out, (char)(differs ? sign : ' '), copies > 1 ? &blank : row, 0);
        }
    }
}

struct difference diff_add_alignment(struct buffer *out, const struct alignment *alignment)
{
    if (alignment->is_screen) {
        buffer_add_text(out, EXPECTED_SCREEN_LINE "\n");
        add_screen(out, alignment, '-');
        buffer_add_text(out, ACTUAL_SCREEN_LINE "\n");
        add_screen(out, alignment, '+');
    } else {
        add_hunks(out, alignment);
    }
    const struct pairing *first = alignment_first_difference(alignment);
    return first ? (struct difference){first->expected.offset, first->expected.piece.pattern}
                 : (struct difference){0, NULL};
}

static void add_broken_ban(struct buffer *out, const struct pattern *ban, struct span line)
{
    buffer_add_text(out, "no line may hold a match of '");
    add_visible_start(out, span_of(regex_source(ban->regex)), MOST_COLUMNS);
    buffer_add_text(out, "', but this one does:\n");
    add_row(out, '+', &(struct row){.piece = {PIECE_LINE, line, NULL}}, 0);
}

struct difference diff_add(struct buffer *out, const struct expectation *expected,
                           struct span actual, struct rules rules)
{
    struct span line;
    const struct pattern *ban = find_broken_ban(expected, actual, rules.ignore, &line);
    if (ban) {
        add_broken_ban(out, ban, line);
        return (struct difference){ban->offset, ban};
    }
    struct alignment alignment = align(*expected, actual, rules);
    const struct difference first = diff_add_alignment(out, &alignment);
    alignment_free(&alignment);
    return first;
}
