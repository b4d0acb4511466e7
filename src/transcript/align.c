#include "transcript/align.h"

#include "transcript/match.h"
#include "transcript/overlook.h"
#include "transcript/writer.h"
#include "util/memory.h"

#include <stdlib.h>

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
    struct buffer output = {0};
    add_output(&output, row);
    write_output(out, buffer_span(&output));
    buffer_free(&output);
}

/* A way to cut the pairings that do not agree into differences, and to write each side of one. */
struct sieve {
    bool (*goes_on)(const struct pairing *first, const struct pairing *next);
    void (*add)(struct buffer *out, const struct row *row);
    difference_test *is_accepted;
    void *context;
};

static bool accepts(const struct sieve *sieve, const struct pairing *first,
                    const struct pairing *end)
{
    struct buffer expected = {0};
    struct buffer actual = {0};
    for (const struct pairing *pairing = first; pairing < end; pairing++) {
        if (pairing->kind != PAIRING_EXTRA) {
            sieve->add(&expected, &pairing->expected);
        }
        if (pairing->kind != PAIRING_MISSING) {
            sieve->add(&actual, &pairing->actual);
        }
    }
    const bool is_accepted =
        sieve->is_accepted(sieve->context, buffer_span(&expected), buffer_span(&actual));
    buffer_free(&expected);
    buffer_free(&actual);
    return is_accepted;
}

static void sift(struct alignment *alignment, const struct sieve *sieve)
{
    struct pairing *pairings = alignment->pairings;
    size_t kept = 0;
    for (size_t i = 0; i < alignment->count;) {
        size_t end = i + 1;
        const bool differs = pairings[i].kind != PAIRING_AGREES;
        while (differs && end < alignment->count && sieve->goes_on(&pairings[i], &pairings[end])) {
            end++;
        }
        const bool is_accepted = differs && accepts(sieve, &pairings[i], &pairings[end]);
        for (; i < end; i++) {
            if (!is_accepted || pairings[i].kind != PAIRING_MISSING) {
                pairings[kept] = pairings[i];
                pairings[kept++].kind = is_accepted ? PAIRING_AGREES : pairings[i].kind;
            }
        }
    }
    alignment->count = kept;
}

static bool is_same_gap(const struct pairing *first, const struct pairing *next)
{
    return first->kind != PAIRING_CHANGED && next->kind == first->kind;
}

void alignment_sift(struct alignment *alignment, difference_test *is_accepted, void *context)
{
    sift(alignment, &(struct sieve){is_same_gap, add_notation, is_accepted, context});
}

static bool differs_too(const struct pairing *first, const struct pairing *next)
{
    (void)first;
    return next->kind != PAIRING_AGREES;
}

void alignment_sift_runs(struct alignment *alignment, difference_test *is_accepted, void *context)
{
    sift(alignment, &(struct sieve){differs_too, add_notation, is_accepted, context});
}

/* A '/' line is given a byte that nothing overlooks, so that its absence is not forgiven. */
static void add_output_or_mark(struct buffer *out, const struct row *row)
{
    add_output(out, row);
    buffer_add_text(out, row->piece.kind == PIECE_REGEX ? "/" : "");
}

static bool is_only_broken_differently(void *rules, struct span expected, struct span actual)
{
    return texts_agree(expected, actual, *(const struct rules *)rules);
}

struct alignment align(struct expectation expected, struct span actual, struct rules rules)
{
    drop_echo(&expected, &actual, rules);
    struct aligner aligner = {
        .rest = {expected, {.output = actual.bytes, .end = actual.length}, rules}};
    aligner.alignment.is_screen = expected.is_screen;
    bool goes_on = true;
    for (size_t effort = 0; goes_on && effort < MOST_EFFORT;) {
        take_agreeing(&aligner);
        struct route route = route_find(&aligner.rest);
        goes_on = follow(&aligner, &route);
        effort += route.effort;
        buffer_free(&route.steps);
    }
    if (rules.ignore & IGNORE_LINE_BREAKS) {
        sift(&aligner.alignment,
             &(struct sieve){differs_too, add_output_or_mark, is_only_broken_differently, &rules});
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
