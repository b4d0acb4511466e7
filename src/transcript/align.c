#include "transcript/align.h"

#include "transcript/writer.h"

#include <ctype.h>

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

/* The first four make the pairing of the same name. */
enum route_step {
    ROUTE_AGREES = PAIRING_AGREES,
    ROUTE_CHANGED = PAIRING_CHANGED,
    ROUTE_MISSING = PAIRING_MISSING,
    ROUTE_EXTRA = PAIRING_EXTRA,
    ROUTE_COVER, /* A '*' takes a row. */
    ROUTE_LEAVE  /* It has taken enough. */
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
    const size_t blanks =
        row.piece.text.length > 0 ? 0 : 1 + span_run_length(leading_text(rest), '\n');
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

static void cost_table_free(struct cost_table *table)
{
    free(table->wanted);
    free(table->costs);
    free(table->steps);
}

/* It looks only so far ahead, but at all the rows that a '*' might cover. */
static struct cost_table cost_table_for(struct expectation expected, struct expectation actual,
                                        struct rules rules)
{
    struct cost_table table = {.rules = rules};
    bool unused = false;
    table.wanted_count = count_rows(expected, rules.ignore, WINDOW, &table.has_any);
    table.printed_count =
        count_rows(actual, rules.ignore, table.has_any ? SIZE_MAX : WINDOW, &unused);
    if (table.has_any) {
        const size_t share = MIN(TABLE_SIZE / (table.printed_count + 1), LONGEST_WINDOW);
        table.wanted_count =
            count_rows(expected, rules.ignore, MAX(share, SHORTEST_WINDOW), &unused);
    }
    table.wanted = allocate(table.wanted_count + 1, sizeof *table.wanted);
    table.costs = allocate(table.wanted_count + 1, sizeof *table.costs);
    table.steps = allocate(table.printed_count + 1, table.wanted_count + 1);
    return table;
}

static void fill_first_line(struct cost_table *table, struct expectation *expected)
{
    for (size_t e = 1; e <= table->wanted_count; e++) {
        const struct row row = take_row(expected, table->rules.ignore);
        const bool is_any = row.piece.kind == PIECE_ANY;
        table->wanted[e - 1] = (struct wanted_row){row, line_digest_of(row.piece.text)};
        table->costs[e] = table->costs[e - 1] + (is_any ? 0 : COST_OF_GAP);
        table->steps[e] = is_any ? ROUTE_LEAVE : ROUTE_MISSING;
    }
}

/* Of ways that cost the same, one that ends in a gap wins, so that rows pair off early. */
static void fill_line(struct cost_table *table, size_t a, const struct row *printed)
{
    const struct line_digest digest = line_digest_of(printed->piece.text);
    const uint32_t cost_of_change = (table->has_any ? COST_OF_GAP : 2 * COST_OF_GAP) - LEAST_SAVING;
    uint8_t *steps = &table->steps[a * (table->wanted_count + 1)];
    uint32_t *costs = table->costs;
    uint32_t diagonal = costs[0];
    costs[0] += COST_OF_GAP;
    steps[0] = ROUTE_EXTRA;
    for (size_t e = 1; e <= table->wanted_count; e++) {
        const struct wanted_row *wanted = &table->wanted[e - 1];
        const uint32_t above = costs[e];
        const bool adds = above <= costs[e - 1];
        costs[e] = adds ? above : costs[e - 1];
        if (wanted->row.piece.kind == PIECE_ANY) {
            steps[e] = adds ? ROUTE_COVER : ROUTE_LEAVE;
        } else {
            costs[e] += COST_OF_GAP;
            steps[e] = adds ? ROUTE_EXTRA : ROUTE_MISSING;
            const bool agrees = rows_agree(&wanted->row, printed, table->rules);
            const uint32_t paired =
                diagonal +
                (agrees ? 0 : cost_of_change - likeness(&wanted->digest, &digest, SAVING_IF_ALIKE));
            if (paired < costs[e]) {
                costs[e] = paired;
                steps[e] = agrees ? ROUTE_AGREES : ROUTE_CHANGED;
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

/* Returns a byte for each step of the cheapest route, the last step first. */
static struct buffer trace_back(const struct cost_table *table, size_t a)
{
    struct buffer steps = {0};
    for (size_t e = table->wanted_count; a > 0 || e > 0;) {
        const uint8_t step = table->steps[a * (table->wanted_count + 1) + e];
        buffer_add_byte(&steps, (char)step);
        a -= step != ROUTE_MISSING && step != ROUTE_LEAVE;
        e -= step != ROUTE_EXTRA && step != ROUTE_COVER;
    }
    return steps;
}

/* Following the routes */

/* Past either, the alignment is partial. */
#define MOST_PAIRINGS 10000
#define MOST_EFFORT (32 * MIB)

#define LONGEST_AGREEING_RUN (2 * ALIGN_CONTEXT + 1)

struct aligner {
    struct alignment alignment;
    struct expectation expected, actual; /* What is left of both. The actual has no patterns. */
    struct rules rules;
    size_t expected_before, actual_before;
    size_t effort; /* How many pairs of rows were looked at. */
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
    APPEND(
        alignment->pairings, alignment->count, alignment->capacity,
        (struct pairing){kind, expected, actual, aligner->expected_before, aligner->actual_before});
    aligner->expected_before += kind != PAIRING_EXTRA;
    aligner->actual_before += kind != PAIRING_MISSING;
}

static void take_step(struct aligner *aligner, enum route_step step)
{
    struct expectation ahead = aligner->expected;
    const struct row expected = take_row(&ahead, aligner->rules.ignore);
    if (step != ROUTE_EXTRA && step != ROUTE_COVER) {
        aligner->expected = ahead;
    }
    if (step == ROUTE_MISSING) {
        add_pairing(aligner, PAIRING_MISSING, expected, (struct row){0});
    } else if (step != ROUTE_LEAVE) {
        add_pairing(aligner, step == ROUTE_COVER ? PAIRING_AGREES : (enum pairing_kind)step,
                    expected, take_row(&aligner->actual, aligner->rules.ignore));
    }
}

static void take_agreeing(struct aligner *aligner)
{
    for (struct expectation wanted = aligner->expected, printed = aligner->actual;;) {
        const struct row expected = take_row(&wanted, aligner->rules.ignore);
        const struct row actual = take_row(&printed, aligner->rules.ignore);
        if (expected.piece.kind == PIECE_END || !rows_agree(&expected, &actual, aligner->rules)) {
            return;
        }
        add_pairing(aligner, PAIRING_AGREES, expected, actual);
        aligner->expected = wanted;
        aligner->actual = printed;
    }
}

/* Finds the next route and takes its steps. Returns whether there is one after it. */
static bool follow_route(struct aligner *aligner)
{
    struct expectation expected = aligner->expected;
    struct expectation actual = aligner->actual;
    const unsigned ignore = aligner->rules.ignore;
    SCOPED(cost_table) table = cost_table_for(expected, actual, aligner->rules);
    aligner->effort += (table.printed_count + 1) * (table.wanted_count + 1);
    fill_first_line(&table, &expected);
    const bool expects_more = take_row(&expected, ignore).piece.kind != PIECE_END;
    const size_t taken = fill_lines(&table, &actual, table.has_any && expects_more);
    const bool stops_short = expects_more || take_row(&actual, ignore).piece.kind != PIECE_END;
    SCOPED(buffer) route = trace_back(&table, taken);

    /* The end of such a route is only a guess, so the next starts where the sides last agreed. */
    struct span steps = buffer_span(&route);
    const char *agreement = stops_short ? memchr(steps.bytes, ROUTE_AGREES, steps.length) : NULL;
    steps = span_from(steps, agreement ? (size_t)(agreement - steps.bytes) : 0);
    while (steps.length > 0 && aligner->alignment.count < MOST_PAIRINGS) {
        take_step(aligner, (enum route_step)steps.bytes[--steps.length]);
    }
    aligner->alignment.is_partial = stops_short || steps.length > 0;
    return agreement && steps.length == 0;
}

/* Differences that are accepted */

static void write_row(struct buffer *out, const struct row *row)
{
    const struct span text = row->piece.text;
    if (row->piece.kind == PIECE_REGEX) {
        buffer_print(out, "/ %s\n", text.bytes);
    } else {
        /* The newlines of a row follow its text. */
        const size_t newlines = row->blanks > 0 ? row->blanks : row->piece.kind == PIECE_LINE;
        write_output(out, (struct span){text.bytes, text.length + newlines});
    }
}

static bool accepts(difference_test *test, void *context, const struct pairing *first,
                    const struct pairing *end)
{
    SCOPED(buffer) expected = {0};
    SCOPED(buffer) actual = {0};
    for (const struct pairing *pairing = first; pairing < end; pairing++) {
        if (pairing->kind != PAIRING_EXTRA) {
            write_row(&expected, &pairing->expected);
        }
        if (pairing->kind != PAIRING_MISSING) {
            write_row(&actual, &pairing->actual);
        }
    }
    return test(context, buffer_span(&expected), buffer_span(&actual));
}

static bool is_same_difference(enum difference_size size, enum pairing_kind first,
                               enum pairing_kind next)
{
    return size == DIFFERENCE_WHOLE_RUN ? next != PAIRING_AGREES
                                        : first != PAIRING_CHANGED && next == first;
}

void alignment_accept(struct alignment *alignment, enum difference_size size, difference_test *test,
                      void *context)
{
    struct pairing *pairings = alignment->pairings;
    size_t kept = 0;
    for (size_t i = 0; i < alignment->count;) {
        size_t end = i + 1;
        const bool differs = pairings[i].kind != PAIRING_AGREES;
        while (differs && end < alignment->count &&
               is_same_difference(size, pairings[i].kind, pairings[end].kind)) {
            end++;
        }
        const bool is_accepted = differs && accepts(test, context, &pairings[i], &pairings[end]);
        for (; i < end; i++) {
            if (!is_accepted || pairings[i].kind != PAIRING_MISSING) {
                pairings[kept] = pairings[i];
                pairings[kept++].kind = is_accepted ? PAIRING_AGREES : pairings[i].kind;
            }
        }
    }
    alignment->count = kept;
}

/* A '/' line is given a byte that nothing ignores, so that its absence is not forgiven. */
static bool is_only_broken_differently(void *rules, struct span expected, struct span actual)
{
    SCOPED(buffer) wanted = {0};
    SCOPED(buffer) printed = {0};
    lines_decode(expected, &wanted, "/");
    lines_decode(actual, &printed, "/");
    return texts_agree(buffer_span(&wanted), buffer_span(&printed), *(const struct rules *)rules);
}

/* The whole alignment */

struct alignment align(struct expectation expected, struct span actual, struct rules rules)
{
    drop_echo(&expected, &actual, rules);
    struct aligner aligner = {.alignment.is_screen = expected.is_screen,
                              .expected = expected,
                              .actual = {.output = actual.bytes, .end = actual.length},
                              .rules = rules};
    for (bool goes_on = true; goes_on && aligner.effort < MOST_EFFORT;) {
        take_agreeing(&aligner);
        goes_on = follow_route(&aligner);
    }
    if (rules.ignore & IGNORE_LINE_BREAKS) {
        alignment_accept(&aligner.alignment, DIFFERENCE_WHOLE_RUN, is_only_broken_differently,
                         &rules);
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
