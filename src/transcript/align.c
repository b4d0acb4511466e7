#include "transcript/align.h"

#include "transcript/writer.h"
#include "util/base.h"

#include <ctype.h>
#include <stdlib.h>

/* How much two lines look alike, from a short digest of each. That is quick enough to ask of every
 * line that a '*' covers. */

#define DIGEST_WORDS 4
#define SCATTER UINT32_C(2654435761)

/* One bit for each character and each pair of neighbours, whatever their case and spacing. */
struct line_digest {
    uint64_t bits[DIGEST_WORDS];
    unsigned count;
};

static void add_feature(struct line_digest *digest, uint32_t feature)
{
    const uint32_t bit = (feature * SCATTER) >> 24;
    const uint64_t mask = UINT64_C(1) << bit % 64;
    digest->count += !(digest->bits[bit / 64] & mask);
    digest->bits[bit / 64] |= mask;
}

static struct line_digest line_digest_of(struct span line)
{
    struct line_digest digest = {0};
    uint32_t before = '\n';
    for (size_t i = 0; i < line.length; i++) {
        const uint32_t byte = (uint32_t)tolower((unsigned char)line.bytes[i]);
        if (!is_blank(line.bytes[i])) {
            /* Any number looks a little like any other. */
            add_feature(&digest, isdigit((int)byte) ? '0' : byte);
            add_feature(&digest, before << 8 | byte);
            before = byte;
        }
    }
    add_feature(&digest, before << 8 | '\n');
    return digest;
}

/* Dice's coefficient, from 0 to `most`. */
static unsigned likeness(const struct line_digest *a, const struct line_digest *b, unsigned most)
{
    unsigned shared = 0;
    for (size_t i = 0; i < DIGEST_WORDS; i++) {
        shared += (unsigned)__builtin_popcountll(a->bits[i] & b->bits[i]);
    }
    return most * 2 * shared / (a->count + b->count);
}

/* A route: the cheapest way to pair off the next rows of both sides, as in an edit distance */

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

/* What is left of both sides. The actual one has no patterns. */
struct sides {
    struct expectation expected, actual;
    struct rules rules;
};

enum route_step {
    ROUTE_AGREE,
    ROUTE_CHANGE,
    ROUTE_MISS,
    ROUTE_ADD,
    ROUTE_COVER, /* A '*' takes a row. */
    ROUTE_LEAVE  /* It has taken enough. */
};

struct route {
    struct buffer steps; /* A byte for each enum route_step. */
    bool is_complete;    /* It leads to the end of both sides. */
    size_t effort;       /* How many pairs of rows were looked at. */
};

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

/* Skips what is ignored. */
static struct row take_row(struct expectation *rest, unsigned ignore)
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

static bool rows_agree(const struct row *expected, const struct row *actual, struct rules rules)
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

/* Of ways that cost the same, one that ends in a gap wins, so that rows pair off early. */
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

/* It looks only so far ahead, but at all the rows that a '*' might cover. Free the steps. */
static struct route find_route(const struct sides *sides)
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

/* Following the routes */

/* Past either, the alignment is partial. */
#define MOST_PAIRINGS 10000
#define MOST_EFFORT (32 * MIB)

#define LONGEST_AGREEING_RUN (2 * ALIGN_CONTEXT + 1)

struct aligner {
    struct alignment alignment;
    struct sides rest;
    size_t expected_before, actual_before;
    size_t agreeing_run;
};

static void add_pairing(struct aligner *aligner, enum pairing_kind kind, struct row expected,
                        struct row actual)
{
    struct alignment *alignment = &aligner->alignment;
    aligner->agreeing_run =
        kind == PAIRING_AGREES && !alignment->is_screen ? aligner->agreeing_run + 1 : 0;
    if (aligner->agreeing_run > LONGEST_AGREEING_RUN) {
        struct pairing *middle = &alignment->pairings[--alignment->count - ALIGN_CONTEXT];
        memmove(middle, middle + 1, ALIGN_CONTEXT * sizeof *middle);
    }
    alignment->pairings = grow(alignment->pairings, &alignment->capacity, alignment->count + 1,
                               sizeof *alignment->pairings);
    alignment->pairings[alignment->count++] =
        (struct pairing){kind, expected, actual, aligner->expected_before, aligner->actual_before};
    aligner->expected_before += kind != PAIRING_EXTRA;
    aligner->actual_before += kind != PAIRING_MISSING;
}

static void take_step(struct aligner *aligner, enum route_step step)
{
    static const enum pairing_kind kinds[] = {
        [ROUTE_AGREE] = PAIRING_AGREES, [ROUTE_CHANGE] = PAIRING_CHANGED,
        [ROUTE_MISS] = PAIRING_MISSING, [ROUTE_ADD] = PAIRING_EXTRA,
        [ROUTE_COVER] = PAIRING_AGREES,
    };
    struct sides ahead = aligner->rest;
    const struct row expected = take_row(&ahead.expected, ahead.rules.ignore);
    if (step != ROUTE_ADD && step != ROUTE_COVER) {
        aligner->rest.expected = ahead.expected;
    }
    if (step == ROUTE_MISS) {
        add_pairing(aligner, PAIRING_MISSING, expected, (struct row){0});
    } else if (step != ROUTE_LEAVE) {
        add_pairing(aligner, kinds[step], expected,
                    take_row(&aligner->rest.actual, ahead.rules.ignore));
    }
}

static void take_agreeing(struct aligner *aligner)
{
    for (struct sides ahead = aligner->rest;; aligner->rest = ahead) {
        const struct row expected = take_row(&ahead.expected, ahead.rules.ignore);
        const struct row actual = take_row(&ahead.actual, ahead.rules.ignore);
        if (expected.piece.kind == PIECE_END || !rows_agree(&expected, &actual, ahead.rules)) {
            return;
        }
        add_pairing(aligner, PAIRING_AGREES, expected, actual);
    }
}

/* The end of a route that stops short is only a guess, so the next starts where the two sides last
 * agreed. Returns whether there is a next. */
static bool follow(struct aligner *aligner, const struct route *route)
{
    struct span steps = buffer_span(&route->steps);
    const char *agreement =
        route->is_complete ? NULL : memrchr(steps.bytes, ROUTE_AGREE, steps.length);
    steps.length = agreement ? (size_t)(agreement + 1 - steps.bytes) : steps.length;
    size_t taken = 0;
    while (taken < steps.length && aligner->alignment.count < MOST_PAIRINGS) {
        take_step(aligner, (enum route_step)steps.bytes[taken++]);
    }
    aligner->alignment.is_partial = !route->is_complete || taken < steps.length;
    return agreement && taken == steps.length;
}

/* Differences that are accepted */

/* Adds the output that the row stands for. */
static void add_output(struct buffer *out, const struct row *row)
{
    buffer_add(out, row->piece.text);
    buffer_repeat(out, '\n', row->blanks > 0 ? row->blanks : row->piece.kind == PIECE_LINE);
}

static void add_notation(struct buffer *out, const struct row *row)
{
    if (row->piece.kind == PIECE_REGEX) {
        buffer_print(out, "/ %s\n", regex_source(row->piece.pattern->regex));
        return;
    }
    SCOPED(buffer) output = {0};
    add_output(&output, row);
    write_output(out, buffer_span(&output));
}

/* A way to cut the pairings that do not agree into differences, and to write each side of one. */
struct acceptance {
    enum difference_size size;
    void (*add)(struct buffer *out, const struct row *row);
    difference_test *is_accepted;
    void *context;
};

static bool accepts(const struct acceptance *how, const struct pairing *first,
                    const struct pairing *end)
{
    SCOPED(buffer) expected = {0};
    SCOPED(buffer) actual = {0};
    for (const struct pairing *pairing = first; pairing < end; pairing++) {
        if (pairing->kind != PAIRING_EXTRA) {
            how->add(&expected, &pairing->expected);
        }
        if (pairing->kind != PAIRING_MISSING) {
            how->add(&actual, &pairing->actual);
        }
    }
    return how->is_accepted(how->context, buffer_span(&expected), buffer_span(&actual));
}

static bool is_same_difference(enum difference_size size, enum pairing_kind first,
                               enum pairing_kind next)
{
    return size == DIFFERENCE_WHOLE_RUN ? next != PAIRING_AGREES
                                        : first != PAIRING_CHANGED && next == first;
}

static void accept_differences(struct alignment *alignment, const struct acceptance *how)
{
    struct pairing *pairings = alignment->pairings;
    size_t kept = 0;
    for (size_t i = 0; i < alignment->count;) {
        size_t end = i + 1;
        const bool differs = pairings[i].kind != PAIRING_AGREES;
        while (differs && end < alignment->count &&
               is_same_difference(how->size, pairings[i].kind, pairings[end].kind)) {
            end++;
        }
        const bool is_accepted = differs && accepts(how, &pairings[i], &pairings[end]);
        for (; i < end; i++) {
            if (!is_accepted || pairings[i].kind != PAIRING_MISSING) {
                pairings[kept] = pairings[i];
                pairings[kept++].kind = is_accepted ? PAIRING_AGREES : pairings[i].kind;
            }
        }
    }
    alignment->count = kept;
}

void alignment_accept(struct alignment *alignment, enum difference_size size,
                      difference_test *is_accepted, void *context)
{
    accept_differences(alignment, &(struct acceptance){size, add_notation, is_accepted, context});
}

/* A '/' line is given a byte that nothing ignores, so that its absence is not forgiven. */
static void add_output_or_mark(struct buffer *out, const struct row *row)
{
    add_output(out, row);
    buffer_add_text(out, row->piece.kind == PIECE_REGEX ? "/" : "");
}

static bool is_only_broken_differently(void *rules, struct span expected, struct span actual)
{
    return texts_agree(expected, actual, *(const struct rules *)rules);
}

/* The whole alignment */

struct alignment align(struct expectation expected, struct span actual, struct rules rules)
{
    drop_echo(&expected, &actual, rules);
    struct aligner aligner = {
        .rest = {expected, {.output = actual.bytes, .end = actual.length}, rules}};
    aligner.alignment.is_screen = expected.is_screen;
    bool goes_on = true;
    for (size_t effort = 0; goes_on && effort < MOST_EFFORT;) {
        take_agreeing(&aligner);
        struct route route = find_route(&aligner.rest);
        goes_on = follow(&aligner, &route);
        effort += route.effort;
        buffer_free(&route.steps);
    }
    if (rules.ignore & IGNORE_LINE_BREAKS) {
        accept_differences(&aligner.alignment,
                           &(struct acceptance){DIFFERENCE_WHOLE_RUN, add_output_or_mark,
                                                is_only_broken_differently, &rules});
    }
    return aligner.alignment;
}

void alignment_free(struct alignment *alignment)
{
    free(alignment->pairings);
    *alignment = (struct alignment){0};
}

const struct pairing *alignment_first_difference(const struct alignment *alignment)
{
    for (size_t i = 0; i < alignment->count; i++) {
        if (alignment->pairings[i].kind != PAIRING_AGREES) {
            return &alignment->pairings[i];
        }
    }
    return NULL;
}
