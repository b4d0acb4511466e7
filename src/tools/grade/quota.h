/* How much of a submission is taken in, whether it is copied or unpacked. */
#ifndef TOOLS_GRADE_QUOTA_H
#define TOOLS_GRADE_QUOTA_H

#include "util/error.h"
#include "util/number.h"

#define SUBMISSION_SIZE_LIMIT (256 * MIB)
#define SUBMISSION_FILE_LIMIT 20000

enum copy_outcome {
    COPY_DONE,
    COPY_REFUSED, /* The submission is at fault. */
    COPY_FAILED   /* This machine is. */
};

/* What has been taken so far. */
struct quota {
    uint64_t bytes, files;
};

static inline bool quota_take(struct quota *quota, uint64_t bytes, uint64_t files,
                              struct error *error)
{
    if (bytes > SUBMISSION_SIZE_LIMIT - quota->bytes) {
        return FAIL(error, "File too large: a submission may hold %s in all",
                    format_size(SUBMISSION_SIZE_LIMIT).text);
    }
    quota->bytes += bytes;
    quota->files += files;
    return quota->files <= SUBMISSION_FILE_LIMIT ||
           FAIL(error, "a submission may hold %d files in all", SUBMISSION_FILE_LIMIT);
}

/* Whether a file or folder of this name is left out: git's history, and what macOS adds. */
static inline bool is_clutter(struct span name)
{
    return span_is(name, ".git") || span_is(name, "__MACOSX") || span_is(name, ".DS_Store") ||
           span_starts_with(name, span_of("._"));
}

#endif
