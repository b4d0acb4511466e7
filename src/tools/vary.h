/* Varies tests: each variation is one test with one change to its arguments, its turns or its seed.
 * The same tests always give the same variations. */
#ifndef TOOLS_VARY_H
#define TOOLS_VARY_H

#include "harness/find.h"
#include "harness/result.h"

/* An argument, or a turn after the first. */
struct step {
    enum turn_cause cause; /* TURN_START for an argument. */
    struct span input;
    bool is_changed;

    /* As they are in the test. */
    struct span expected; /* Its lines. */
    struct span printed;  /* By the reference before it; for an argument, all. */
    uint64_t prompt;      /* The kind that it answers; for an argument, its index. */
};

struct variation {
    const struct transcript *test;
    uint64_t seed;
    struct step *steps; /* The arguments come first. */
    size_t count, argument_count;
    char *line; /* The input that was made up, or NULL. */

    /* The kind of prompt at which it was changed, numbered from 0 and below the number of tries.
     * Each argument is a kind, and so is the seed. */
    size_t prompt;
    bool has_other_arguments;
};

static inline struct step *step_of_turn(const struct variation *variation, size_t turn)
{
    return &variation->steps[variation->argument_count + turn - 1];
}

/* A test that is to be varied. A pair becomes a transcript with a turn for each line. */
struct original {
    struct buffer source;
    struct transcript transcript;
    struct play play;           /* The reference's, for the prompts and for words to try. */
    struct variation unchanged; /* vary() makes it. */
};

/* Fills the first two of a zeroed struct. False for a pair that no transcript can hold. */
bool original_read(struct original *original, const struct test_case *test_case);
void original_free(struct original *original);

/* Fills `variations` with up to `tries` that all differ, and returns how many. They point into the
 * originals. Each kind of prompt gets each kind of change before any gets a second. */
size_t vary(struct variation *variations, size_t tries, struct original *originals, size_t count);

/* A copy without the turns from `first` to before `end`, which count from 0 after the start. It
 * borrows the line of `variation`, and has room for the steps that one change adds. */
struct variation variation_without(const struct variation *variation, size_t first, size_t end);
void variation_free(struct variation *variation);

/* Adds all that comes before the first turn. `opening` is whole lines for the top. If it is NULL,
 * the given files, which may be large, are left out too. */
void variation_add_heading(struct buffer *out, const struct variation *variation,
                           const char *opening);

/* Adds the turns, each with what the test expects of it, and the ending. If `play` is not NULL,
 * they are cut to what it reached, so that it can update them. */
void variation_add_body(struct buffer *out, const struct variation *variation,
                        const struct play *play);

/* In these, `play` is the reference's play of the variation. */

/* Adds what was changed, as visible text: "0 at 'Guess:'". */
void variation_add_title(struct buffer *out, const struct variation *variation,
                         const struct play *play);

/* Adds the arguments and the input as whole lines of visible text. */
void variation_add_input(struct buffer *out, const struct variation *variation,
                         const struct play *play);

/* Stands for the kind of prompt that the turn answers. Prompts that differ in digits are alike. */
uint64_t prompt_kind(const struct variation *variation, const struct play *play, size_t turn);

/* The last turn that was changed, or else the last that was played. 0 for other arguments. */
size_t variation_changed_turn(const struct variation *variation, const struct play *play);

#endif
