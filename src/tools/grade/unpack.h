/* Unpacks an archive that anybody may have made, with libarchive. */
#ifndef TOOLS_GRADE_UNPACK_H
#define TOOLS_GRADE_UNPACK_H

#include "util/words.h"

#define SUBMISSION_SIZE_LIMIT (256 * MIB)
#define SUBMISSION_FILE_LIMIT 20000

/* Why a submission cannot be built. This machine is to blame, unless it is a refusal. */
struct failure {
    struct error cause;
    bool is_refusal;
};

/* As FAIL(), for what is the submission's own fault. */
#define REFUSE(failure, ...) ((failure)->is_refusal = true, FAIL(&(failure)->cause, __VA_ARGS__))

/* How much of a submission has been taken in so far, whether it is copied or unpacked. */
struct quota {
    uint64_t bytes, files;
};

/* A zeroed struct is ready for the archive of a whole class. There each entry has a whole quota to
 * itself, and one that is at fault is left out while the rest are unpacked. */
struct unpacking {
    struct quota *quota; /* For one submission's archive: what all entries together may take. */

    /* The entries of a class that were left out, and why. A link or a device has "" for that. */
    struct words left_out, causes;
    size_t unnamed; /* The entries that were left out because their names cannot be read. */
};

#define UNNAMED_NOTE "%s holds %zu name%s in broken UTF-8, left out"

static inline void unpacking_free(struct unpacking *unpacking)
{
    words_free(&unpacking->left_out);
    words_free(&unpacking->causes);
}

/* Whether this errno is the machine's fault, and not that of a submission. */
bool is_machine_error(int number);

/* Refuses the submission if it would then hold too much. */
bool quota_take(struct quota *quota, uint64_t bytes, uint64_t files, struct failure *failure);

/* Whether a file or folder of this name is left out: git's history, and what a desktop adds. */
bool is_clutter(struct span name);

/* Going by its suffix. If so, returns the length of what comes before that; otherwise 0. */
size_t archive_stem_length(const char *name);

/* `folder` must exist. Leaves out what is_clutter(), devices, and links that lead upward. The cause
 * of a failure does not name the archive. */
bool unpack(const char *archive, const char *folder, struct unpacking *unpacking,
            struct failure *failure);

#endif
