#include "transcript/diff.h"

#include "transcript/align.h"
#include "transcript/line.h"
#include "util/text.h"

#include <stdlib.h>

#define CONTEXT 3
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

static void add_row(struct buffer *out, const struct aligned_row *aligned, size_t skipped)
{
    static const char signs[] = {[CHANGE_NONE] = ' ', [CHANGE_MISSING] = '-', [CHANGE_EXTRA] = '+'};
    const struct piece *piece = &aligned->row.piece;
    buffer_add_byte(out, signs[aligned->change]);
    if (aligned->row.blanks > 0) {
        buffer_print(out, "~ %zu blank lines", aligned->row.blanks);
    } else if (piece->kind == PIECE_REGEX) {
        buffer_add_text(out, "/ ");
        add_visible_start(out, span_of(regex_source(piece->pattern->regex)), MOST_COLUMNS);
    } else {
        buffer_add_byte(out, piece->kind == PIECE_PROMPT ? '?' : '|');
        add_text(out, piece->text, skipped);
    }
    buffer_add_byte(out, '\n');
}

/* The end of the run of rows that have the change of the one at `start`. */
static size_t run_end(const struct alignment *alignment, size_t start)
{
    size_t end = start;
    while (end < alignment->count && alignment->rows[end].change == alignment->rows[start].change) {
        end++;
    }
    return end;
}

/* The row that replaces the one at `index`, or that it replaces; or NULL. */
static const struct row *counterpart(const struct alignment *alignment, size_t index)
{
    const struct aligned_row *rows = alignment->rows;
    size_t start = index;
    while (start > 0 && rows[start - 1].change != CHANGE_NONE) {
        start--;
    }
    if (rows[index].change == CHANGE_NONE || rows[start].change != CHANGE_MISSING) {
        return NULL;
    }
    const size_t missing = run_end(alignment, start) - start;
    const size_t other = rows[index].change == CHANGE_MISSING ? index + missing : index - missing;
    return other < alignment->count ? &rows[other].row : NULL;
}

/* How much of a long row's start to leave out, so that the change in it shows. */
static size_t columns_to_skip(const struct alignment *alignment, size_t index)
{
    const struct row *other = counterpart(alignment, index);
    const struct span text = alignment->rows[index].row.piece.text;
    size_t same = 0;
    while (other && same < text.length && same < other->piece.text.length &&
           text.bytes[same] == other->piece.text.bytes[same]) {
        same++;
    }
    size_t skipped = same > MOST_COLUMNS - COLUMNS_BEFORE_CHANGE ? same - COLUMNS_BEFORE_CHANGE : 0;
    while (skipped > 0 && (text.bytes[skipped] & 0xC0) == 0x80) {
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
        if (alignment->rows[start].change == CHANGE_NONE &&
            (is_last || end - start > (size_t)2 * CONTEXT)) {
            return end < start + CONTEXT ? end : start + CONTEXT;
        }
        if (is_last) {
            return end;
        }
        start = end;
    }
}

static void add_range(struct drawing *drawing, size_t start, size_t end, enum change left_out)
{
    size_t before = drawing->alignment->skipped;
    size_t count = 0;
    for (size_t i = 0; i < end; i++) {
        *(i < start ? &before : &count) += drawing->alignment->rows[i].change != left_out;
    }
    buffer_print(drawing->out, "%zu,%zu", before + (count > 0), count);
}

static void add_hunk(struct drawing *drawing, size_t start, size_t end)
{
    const struct alignment *alignment = drawing->alignment;
    buffer_add_text(drawing->out, "@@ -");
    add_range(drawing, start, end, CHANGE_EXTRA);
    buffer_add_text(drawing->out, " +");
    add_range(drawing, start, end, CHANGE_MISSING);
    buffer_add_text(drawing->out, " @@\n");
    while (start < end && drawing->rows_drawn < MOST_ROWS) {
        const size_t run = run_end(alignment, start);
        const size_t stop = run < end ? run : end;
        for (size_t i = start; i < stop && i < start + MOST_IN_A_RUN; i++) {
            add_row(drawing->out, &alignment->rows[i], columns_to_skip(alignment, i));
            drawing->rows_drawn++;
        }
        if (stop - start > MOST_IN_A_RUN) {
            buffer_print(drawing->out, "... and %s%zu more\n",
                         alignment->is_partial ? "at least " : "", stop - start - MOST_IN_A_RUN);
        }
        start = stop;
    }
}

struct difference diff_add(struct buffer *out, const struct expectation *expected,
                           struct span actual, struct rules rules)
{
    const struct alignment alignment = align(*expected, actual, rules, CONTEXT);
    struct drawing drawing = {out, &alignment, 0};
    buffer_add_text(out, "--- expected\n+++ actual\n");
    for (size_t i = 0; i < alignment.count && drawing.rows_drawn < MOST_ROWS; i++) {
        if (alignment.rows[i].change != CHANGE_NONE) {
            const size_t end = hunk_end(&alignment, i);
            add_hunk(&drawing, i > CONTEXT ? i - CONTEXT : 0, end);
            i = end - 1;
        }
    }
    if (drawing.rows_drawn >= MOST_ROWS || drawing.rows_drawn == 0) {
        buffer_add_text(out, "... the rest is not shown\n");
    }
    free(alignment.rows);
    return (struct difference){alignment.first_difference.offset,
                               alignment.first_difference.piece.pattern};
}
