/* The words for a result. */
#ifndef HARNESS_EXPLAIN_H
#define HARNESS_EXPLAIN_H

#include "harness/compare.h"

/* A result in the making. A zeroed struct is empty. */
struct explanation {
    struct buffer place, cause,
        advice; /* A failure's message. The cause is not yet visible text. */
    struct buffer texts[RESULT_TEXT_COUNT];
    size_t turn;       /* As in a result. */
    struct span moves; /* The PLAY_MOVES that led up to that turn. May be zeroed. */
    struct result result;
};

void explanation_clear(struct explanation *explanation);
void explanation_free(struct explanation *explanation);

/* Completes it. */
struct result *explanation_result(struct explanation *explanation,
                                  const struct test_case *test_case, enum verdict verdict);

/* Gives the place, the cause, the diff and the detail. Returns the verdict. */
enum verdict explain_mismatch(struct explanation *out, const struct comparison *comparison,
                              struct mismatch mismatch);

/* The same for a checker's verdict, or for a failure in the turns that it caused. */
void explain_objection(struct explanation *out, const struct comparison *comparison);

/* Names the smallest option that would accept this mismatch, if any would. MISMATCH_NONE stands for
 * a play that --ignore=line-breaks would accept. */
void advise(struct explanation *out, const struct comparison *comparison, struct mismatch mismatch);

/* Gives the place "FILE:LINE: turn 2, after the input '1 1': ". */
void explain_turn(struct explanation *out, const struct test_case *test_case, size_t turn,
                  size_t line);

static inline size_t first_line_of(const struct transcript *transcript, size_t part)
{
    return part > 0 ? transcript->turns[part].line : transcript->line;
}

/* Warns if the test's files are not in UTF-8, or hold what its author is unlikely to have seen. */
void explain_encoding(struct buffer *warnings, const struct test_case *test_case);

/* The text from the line on which a sanitizer's report starts; or nothing. */
struct span find_sanitizer_report(struct span text);

/* Whether a runtime has printed its report of an error there. With `has_failed`, for a program that
 * went on to exit with an error, weaker signs count too. */
bool holds_traceback(struct span output, bool has_failed);

/* These add visible text, as util/text.h makes it. */

/* "FILE:LINE: " */
void add_file_and_line(struct buffer *out, const char *path, size_t line);

/* "the input '1 1'", "the key 'Up'" or "the end of input" */
void add_move(struct buffer *out, struct move move);
void add_indented_line(struct buffer *out, struct span line, size_t most_columns);

/* With the heading, if `text` has any. */
void add_last_lines(struct buffer *out, const char *heading, struct span text);

#endif
