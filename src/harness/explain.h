/* The words for a result. Everything is added as visible text, as util/text.h makes it. */
#ifndef HARNESS_EXPLAIN_H
#define HARNESS_EXPLAIN_H

#include "harness/compare.h"
#include "harness/result.h"

/* A zeroed struct is empty. The first three make a failure's message. */
struct explanation {
    struct buffer place, cause, advice;
    struct buffer diff;
    struct buffer detail, warnings; /* Whole lines. */
    size_t turn;                    /* As in a result. */

    struct span moves; /* The PLAY_MOVES that led up to that turn. May be zeroed. */

    struct buffer name, message, repeat, input, large_files; /* Made for the result. */
};

void explanation_clear(struct explanation *explanation);
void explanation_free(struct explanation *explanation);

/* The result points into the explanation. */
void explanation_to_result(struct explanation *explanation, const struct test_case *test_case,
                           enum verdict verdict, struct result *result);

/* Gives the place, the cause, the diff and the detail. */
void explain_mismatch(struct explanation *out, const struct comparison *comparison,
                      struct mismatch mismatch);

/* The same, for a failure in the turns that a checker caused, or by its verdict on them. */
void explain_continued(struct explanation *out, const struct comparison *comparison);

/* Adds the play to the detail, as it would look on a terminal. */
void explain_play(struct explanation *out, const struct comparison *comparison);

/* Names the smallest option that would accept this mismatch, if any would. */
void advise(struct explanation *out, const struct comparison *comparison, struct mismatch mismatch);

/* The same, for a play that --ignore=line-breaks would accept. */
void advise_on_white_space(struct explanation *out, const struct comparison *comparison);

/* Gives the place "FILE:LINE: turn 2, after the input '1 1': ", at the line that starts it. */
void explain_turn(struct explanation *out, const struct test_case *test_case, size_t turn);

/* Adds the heading and the last lines of `text`, if it has any. */
void explain_with_text(struct explanation *out, const char *heading, struct span text);

/* Warns if the test's files are not in UTF-8, or hold what its author is unlikely to have seen. */
void explain_encoding(struct explanation *out, const struct test_case *test_case);

/* Adds the arguments and the last few inputs up to this turn, on one line. */
void add_input_in_brief(struct buffer *out, const struct transcript *transcript, size_t turn);

/* The text from the line on which a sanitizer's report starts; or nothing. */
struct span find_sanitizer_report(struct span text);

/* Whether a runtime has printed its report of an error there. With `has_failed`, for a program that
 * went on to exit with an error, weaker signs count too. */
bool holds_traceback(struct span output, bool has_failed);

/* Adds "FILE:LINE: ". */
void add_file_and_line(struct buffer *out, const char *path, size_t line);

/* Adds "the input '1 1'", "the key 'Up'" or "the end of input". */
void add_move(struct buffer *out, struct move move);

/* Adds "the game" or "the program". */
void add_subject(struct buffer *out, const struct play *play);

#endif
