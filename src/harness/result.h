/* What checking one transcript came to. */
#ifndef HARNESS_RESULT_H
#define HARNESS_RESULT_H

#include "host/verdict.h"
#include "util/buffer.h"

static inline bool verdict_is_pass(enum verdict verdict)
{
    return verdict <= VERDICT_UPDATED;
}

/* As reports spell it: "wrong-output". */
const char *verdict_name(enum verdict verdict);

enum result_text {
    /* These are visible text, as util/text.h makes it. */
    RESULT_NAME,     /* "FILE: title", with ":LINE" for all but a file's first transcript. */
    RESULT_MESSAGE,  /* "FILE:LINE: what went wrong", with no newline. Empty for a pass. */
    RESULT_CAUSE,    /* What went wrong alone, with no place and no advice on options. */
    RESULT_DETAIL,   /* Whole lines: the diff, the checker's reason, standard error. */
    RESULT_REPEAT,   /* Whole lines: the arguments, the seed and the input up to the failure. */
    RESULT_WARNINGS, /* Whole lines, each "FILE:LINE: what". */

    RESULT_DIFFERENCES, /* For wordings_count(). */
    RESULT_OLD_BYTES, /* For an update: the file's bytes at `edit_offset`, and their replacement. */
    RESULT_NEW_BYTES,
    RESULT_TEXT_COUNT
};

struct result {
    size_t file; /* An index into the file list. */
    enum verdict verdict;
    size_t turn; /* The one that failed, from 1; or 0 if it is no one turn. */
    double points, earned;
    bool is_hidden; /* The student is to see no more than the name, the verdict and the points. */
    size_t edit_offset;
    struct span texts[RESULT_TEXT_COUNT];
};

/* To send a result to another process of the same program. The unpacked one points into `rest`. */
void result_pack(struct buffer *out, const struct result *result);
bool result_unpack(struct span *rest, struct result *result);

/* Is handed each result in order. False ends the run. */
typedef bool result_taker(void *context, const struct result *result);

/* Packs each into the buffer that is its context. */
result_taker pack_result;

#endif
