#include "transcript/route.h"

#include "transcript/likeness.h"
#include "transcript/writer.h"
#include "util/memory.h"

#include <stdlib.h>

/* How many rows of each side to look at. Beside a '*', the more are printed, the fewer of those
 * that are expected, so that the table keeps its size. */
#define WINDOW 500
#define LONGEST_WINDOW 2000
#define SHORTEST_WINDOW 4
#define TABLE_SIZE (4 * MIB)

/* A change costs a little less than the gaps that it replaces, and less still the more alike the
 * rows are. Beside a '*' that is one gap, since the '*' would take the other row for nothing. */
#define COST_OF_GAP 100
#define LEAST_SAVING 5
#define SAVING_IF_ALIKE 45

struct wanted_row {
    struct row row;
    struct line_digest digest;
};

/* Entry [a][e] is for the first `a` actual rows against the first `e` expected ones. */
struct cost_table {
    struct rules rules;
    struct wanted_row *wanted;
    size_t wanted_count, printed_count;
    bool has_any;
    uint32_t *costs; /* Of the latest `a` alone. */
    uint8_t *steps;  /* The last step of each cheapest way. */
};

struct row take_row(struct expectation *rest, unsigned ignore)
{
    struct row row = {0};
    do {
        row.offset = rest->start;
        row.piece = take_expected(rest);
    } while (piece_is_ignored(&row.piece, ignore));
    const size_t end = rest->pattern_count > 0 ? rest->patterns->offset : rest->end;
    const size_t blanks =
        span_run_length((struct span){rest->output + row.offset, end - row.offset}, '\n');
    if (row.piece.kind == PIECE_LINE && blanks >= SHORTEST_BLANK_RUN) {
        row.blanks = blanks;
        rest->start = row.offset + blanks;
    }
    return row;
}

bool rows_agree(const struct row *expected, const struct row *actual, struct rules rules)
{
    return expected->blanks == actual->blanks &&
           piece_matches(&expected->piece, &actual->piece, rules);
}

/* Counts no further than `most`. Notes a '*' among them. */
static size_t count_rows(struct expectation rest, unsigned ignore, size_t most, bool *has_any)
{
    size_t count = 0;
    for (struct row row; count < most && (row = take_row(&rest, ignore)).piece.kind != PIECE_END;
         count++) {
        *has_any = *has_any || row.piece.kind == PIECE_ANY;
    }
    return count;
}

static void choose_size(struct cost_table *table, const struct sides *sides)
{
    const unsigned ignore = sides->rules.ignore;
    bool unused = false;
    table->wanted_count = count_rows(sides->expected, ignore, WINDOW, &table->has_any);
    table->printed_count =
        count_rows(sides->actual, ignore, table->has_any ? SIZE_MAX : WINDOW, &unused);
    if (table->has_any) {
        const size_t share = TABLE_SIZE / (table->printed_count + 1);
        const size_t most = share < SHORTEST_WINDOW  ? SHORTEST_WINDOW
                            : share < LONGEST_WINDOW ? share
                                                     : LONGEST_WINDOW;
        table->wanted_count = count_rows(sides->expected, ignore, most, &unused);
    }
}

static bool is_any(const struct cost_table *table, size_t e)
{
    return e > 0 && table->wanted[e - 1].row.piece.kind == PIECE_ANY;
}

static void fill_first_line(struct cost_table *table, struct expectation *expected)
{
    for (size_t e = 1; e <= table->wanted_count; e++) {
        const struct row row = take_row(expected, table->rules.ignore);
        const bool is_regex = row.piece.kind == PIECE_REGEX;
        table->wanted[e - 1] = (struct wanted_row){
            row, line_digest_of(is_regex ? span_of(regex_source(row.piece.pattern->regex))
                                         : row.piece.text)};
        table->costs[e] = table->costs[e - 1] + (is_any(table, e) ? 0 : COST_OF_GAP);
        table->steps[e] = is_any(table, e) ? ROUTE_LEAVE : ROUTE_MISS;
    }
}

static uint32_t cost_of_change(const struct cost_table *table, const struct line_digest *wanted,
                               const struct line_digest *printed)
{
    const uint32_t gaps = table->has_any ? COST_OF_GAP : 2 * COST_OF_GAP;
    return gaps - LEAST_SAVING - likeness(wanted, printed, SAVING_IF_ALIKE);
}

/* Of ways that cost the same, one that ends in a gap wins, so rows pair off as early as they can.
 */
static void fill_line(struct cost_table *table, size_t a, const struct row *printed)
{
    const struct line_digest digest = line_digest_of(printed->piece.text);
    uint8_t *steps = &table->steps[a * (table->wanted_count + 1)];
    uint32_t *costs = table->costs;
    uint32_t diagonal = costs[0];
    costs[0] += COST_OF_GAP;
    steps[0] = ROUTE_ADD;
    for (size_t e = 1; e <= table->wanted_count; e++) {
        const struct wanted_row *wanted = &table->wanted[e - 1];
        const uint32_t above = costs[e];
        const bool adds = above <= costs[e - 1];
        costs[e] = adds ? above : costs[e - 1];
        if (is_any(table, e)) {
            steps[e] = adds ? ROUTE_COVER : ROUTE_LEAVE;
        } else {
            costs[e] += COST_OF_GAP;
            steps[e] = adds ? ROUTE_ADD : ROUTE_MISS;
            const bool agrees = rows_agree(&wanted->row, printed, table->rules);
            const uint32_t paired =
                diagonal + (agrees ? 0 : cost_of_change(table, &wanted->digest, &digest));
            if (paired < costs[e]) {
                costs[e] = paired;
                steps[e] = agrees ? ROUTE_AGREE : ROUTE_CHANGE;
            }
        }
        diagonal = above;
    }
}

/* Returns how many actual rows the route takes. If more is expected after the window, that is as
 * many as suit the window best. */
static size_t fill_lines(struct cost_table *table, struct expectation *actual, bool may_stop)
{
    const uint32_t *total = &table->costs[table->wanted_count];
    uint32_t least = *total;
    size_t best = 0;
    for (size_t a = 1; a <= table->printed_count && !(may_stop && least == 0); a++) {
        const struct row printed = take_row(actual, table->rules.ignore);
        fill_line(table, a, &printed);
        if (!may_stop || *total < least) {
            least = *total;
            best = a;
        }
    }
    return best;
}

static struct buffer trace_back(const struct cost_table *table, size_t a)
{
    struct buffer steps = {0};
    for (size_t e = table->wanted_count; a > 0 || e > 0;) {
        const uint8_t step = table->steps[a * (table->wanted_count + 1) + e];
        buffer_add_byte(&steps, (char)step);
        a -= step != ROUTE_MISS && step != ROUTE_LEAVE;
        e -= step != ROUTE_ADD && step != ROUTE_COVER;
    }
    for (size_t i = 0; i < steps.length / 2; i++) {
        const char first = steps.bytes[i];
        steps.bytes[i] = steps.bytes[steps.length - 1 - i];
        steps.bytes[steps.length - 1 - i] = first;
    }
    return steps;
}

struct route route_find(const struct sides *sides)
{
    struct sides rest = *sides;
    struct cost_table table = {.rules = sides->rules};
    choose_size(&table, sides);
    table.wanted = allocate(table.wanted_count + 1, sizeof *table.wanted);
    table.costs = allocate(table.wanted_count + 1, sizeof *table.costs);
    table.steps = allocate(table.printed_count + 1, table.wanted_count + 1);
    fill_first_line(&table, &rest.expected);
    const bool expects_more = take_row(&rest.expected, table.rules.ignore).piece.kind != PIECE_END;
    const size_t taken = fill_lines(&table, &rest.actual, table.has_any && expects_more);
    const struct route route = {
        .steps = trace_back(&table, taken),
        .is_complete =
            !expects_more && take_row(&rest.actual, table.rules.ignore).piece.kind == PIECE_END,
        .effort = (table.printed_count + 1) * (table.wanted_count + 1),
    };
    free(table.steps);
    free(table.costs);
    free(table.wanted);
    return route;
}
