/* What checking one transcript came to. */
#ifndef HARNESS_RESULT_H
#define HARNESS_RESULT_H

#include "subject/verdict.h"
#include "util/buffer.h"

static inline bool verdict_is_pass(enum verdict verdict)
{
    return verdict <= VERDICT_UPDATED;
}

/* As reports spell it: "wrong-output". */
const char *verdict_name(enum verdict verdict);

/* All but the last two are visible text, as util/text.h makes it. */
enum result_text {
    RESULT_NAME,      /* "FILE: title", with ":LINE" for all but a file's first transcript. */
    RESULT_MESSAGE,   /* "FILE:LINE: what went wrong", with no newline. Empty for a pass. */
    RESULT_DETAIL,    /* Whole lines: advice and the diff. */
    RESULT_WARNINGS,  /* Whole lines, each "FILE:LINE: what". */
    RESULT_OLD_BYTES, /* For an update: the file's bytes at `edit_offset`, and their replacement. */
    RESULT_NEW_BYTES,
    RESULT_TEXT_COUNT
};

struct result {
    size_t file; /* An index into the file list. */
    enum verdict verdict;
    double points;
    size_t edit_offset;
    struct span texts[RESULT_TEXT_COUNT];
};

/* To send a result to another process of the same program. The unpacked one points into `rest`. */
void result_pack(struct buffer *out, const struct result *result);
bool result_unpack(struct span *rest, struct result *result);

#endif
