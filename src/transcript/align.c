#include "transcript/align.h"

#include "transcript/writer.h"
#include "util/memory.h"

#include <stdlib.h>

#define WINDOW 300 /* Rows on each side. */

/* Replacing is the cheapest, so that a '*' does not swallow the wrong line that follows it. */
#define COST_OF_REPLACING 3
#define COST_OF_GAP 4

struct table {
    struct rules rules;
    bool has_any;
    struct row expected[WINDOW + 1], actual[WINDOW + 1]; /* Each is followed by an end row. */
    size_t expected_count, actual_count;
    struct cell {
        uint16_t cost; /* Of lining up the rows from here on. */
        uint8_t step;
    } cells[WINDOW + 1][WINDOW + 1];
};

enum step {
    STEP_AGREE,
    STEP_SWALLOW,
    STEP_LEAVE_ANY,
    STEP_REPLACE,
    STEP_MISS,
    STEP_ADD
};

static struct row take_row(struct expectation *rest, struct rules rules)
{
    struct row row = {0};
    do {
        row.offset = rest->start;
        row.piece = take_expected(rest);
    } while (piece_is_ignored(&row.piece, rules.ignore));
    const size_t end = rest->pattern_count > 0 ? rest->patterns->offset : rest->end;
    const size_t blanks =
        span_run_length((struct span){rest->output + row.offset, end - row.offset}, '\n');
    if (row.piece.kind == PIECE_LINE && blanks >= SHORTEST_BLANK_RUN) {
        row.blanks = blanks;
        rest->start = row.offset + blanks;
    }
    return row;
}

static bool rows_agree(const struct row *expected, const struct row *actual, struct rules rules)
{
    return expected->blanks == actual->blanks &&
           piece_matches(&expected->piece, &actual->piece, rules);
}

/* Returns how many rows agree at the start, and takes at most `most` of them off. */
static size_t skip_agreeing(struct expectation *expected, struct expectation *actual,
                            struct rules rules, size_t most)
{
    size_t count = 0;
    for (; count < most; count++) {
        const struct row wanted = take_row(expected, rules);
        const struct row printed = take_row(actual, rules);
        if (wanted.piece.kind == PIECE_END || !rows_agree(&wanted, &printed, rules)) {
            break;
        }
    }
    return count;
}

static size_t take_window(struct expectation *rest, struct row *rows, struct rules rules)
{
    size_t count = 0;
    while ((rows[count] = take_row(rest, rules)).piece.kind != PIECE_END && count < WINDOW) {
        count++;
    }
    return count;
}

static void offer(struct cell *best, enum step step, const struct cell *next, unsigned cost)
{
    if (next->cost + cost < best->cost) {
        *best = (struct cell){(uint16_t)(next->cost + cost), (uint8_t)step};
    }
}

static struct cell best_step(const struct table *table, size_t e, size_t a)
{
    const bool has_expected = e < table->expected_count;
    const bool has_actual = a < table->actual_count;
    struct cell best = {has_expected || has_actual ? UINT16_MAX : 0, STEP_AGREE};
    if (has_expected && table->expected[e].piece.kind == PIECE_ANY) {
        offer(&best, STEP_LEAVE_ANY, &table->cells[e + 1][a], 0);
        if (has_actual) {
            offer(&best, STEP_SWALLOW, &table->cells[e][a + 1], 0);
        }
        return best;
    }
    if (has_expected && has_actual) {
        if (rows_agree(&table->expected[e], &table->actual[a], table->rules)) {
            offer(&best, STEP_AGREE, &table->cells[e + 1][a + 1], 0);
        } else if (table->has_any) {
            offer(&best, STEP_REPLACE, &table->cells[e + 1][a + 1], COST_OF_REPLACING);
        }
    }
    if (has_expected) {
        offer(&best, STEP_MISS, &table->cells[e + 1][a], COST_OF_GAP);
    }
    if (has_actual) {
        offer(&best, STEP_ADD, &table->cells[e][a + 1], COST_OF_GAP);
    }
    return best;
}

static void fill_table(struct table *table)
{
    for (size_t e = 0; e < table->expected_count; e++) {
        table->has_any = table->has_any || table->expected[e].piece.kind == PIECE_ANY;
    }
    for (size_t e = table->expected_count + 1; e-- > 0;) {
        for (size_t a = table->actual_count + 1; a-- > 0;) {
            table->cells[e][a] = best_step(table, e, a);
        }
    }
}

static void add_row(struct alignment *alignment, enum change change, const struct row *row)
{
    size_t at = alignment->count++;
    for (; change == CHANGE_MISSING && at > 0 && alignment->rows[at - 1].change == CHANGE_EXTRA;
         at--) {
        alignment->rows[at] = alignment->rows[at - 1];
    }
    alignment->rows[at] = (struct aligned_row){change, *row};
}

static void follow_table(const struct table *table, struct alignment *alignment)
{
    bool has_differed = false;
    for (size_t e = 0, a = 0; e < table->expected_count || a < table->actual_count;) {
        const enum step step = table->cells[e][a].step;
        if (!has_differed) {
            alignment->first_difference = table->expected[e];
            has_differed = step >= STEP_REPLACE;
        }
        if (step == STEP_MISS || step == STEP_REPLACE) {
            add_row(alignment, CHANGE_MISSING, &table->expected[e]);
        }
        if (step != STEP_MISS && step != STEP_LEAVE_ANY) {
            add_row(alignment, step >= STEP_REPLACE ? CHANGE_EXTRA : CHANGE_NONE,
                    &table->actual[a++]);
        }
        e += step != STEP_SWALLOW && step != STEP_ADD;
    }
}

struct alignment align(struct expectation expected, struct span actual, struct rules rules,
                       size_t context)
{
    struct expectation printed = {.output = actual.bytes, .end = actual.length};
    struct expectation scouts[] = {expected, printed};
    const size_t agreeing = skip_agreeing(&scouts[0], &scouts[1], rules, SIZE_MAX);
    struct alignment alignment = {
        .rows = allocate((size_t)2 * WINDOW, sizeof *alignment.rows),
        .skipped =
            skip_agreeing(&expected, &printed, rules, agreeing > context ? agreeing - context : 0),
    };

    struct table *table = allocate(1, sizeof *table);
    table->rules = rules;
    table->expected_count = take_window(&expected, table->expected, rules);
    table->actual_count = take_window(&printed, table->actual, rules);
    alignment.is_partial = table->expected[table->expected_count].piece.kind != PIECE_END ||
                           table->actual[table->actual_count].piece.kind != PIECE_END;
    alignment.first_difference = table->expected[0];
    fill_table(table);
    follow_table(table, &alignment);
    free(table);
    return alignment;
}
