/* Unpacks an archive that anybody may have made, with libarchive. */
#ifndef TOOLS_GRADE_UNPACK_H
#define TOOLS_GRADE_UNPACK_H

#include "util/text.h"

#define SUBMISSION_SIZE_LIMIT (256 * MIB)
#define SUBMISSION_FILE_LIMIT 20000

enum copy_outcome {
    COPY_DONE,
    COPY_REFUSED, /* The submission is at fault. */
    COPY_FAILED   /* This machine is. */
};

/* How much of a submission has been taken in so far, whether it is copied or unpacked. */
struct quota {
    uint64_t bytes, files;
};

struct unpacking {
    const char *archive;
    const char *folder; /* It must exist. */

    /* What all entries together may take. With NULL, each has a whole quota to itself. */
    struct quota *quota;

    /* If not NULL, an entry that is at fault is left out and told here, and the rest are unpacked.
     * A link or a device that is left out is told too, with no cause. */
    void (*take_fault)(void *context, const char *entry, const char *cause);
    void *context;

    size_t unnamed; /* Counts the entries that are left out because their names cannot be read. */
};

/* Who is at fault for this errno. */
enum copy_outcome blame_for(int cause);

/* Fails if the submission would then hold too much. */
bool quota_take(struct quota *quota, uint64_t bytes, uint64_t files, struct error *error);

/* Whether a file or folder of this name is left out: git's history, and what macOS adds. */
bool is_clutter(struct span name);

/* Going by its suffix. If so, returns the length of what comes before that; otherwise 0. */
size_t archive_stem_length(const char *name);

/* Leaves out what is_clutter(), devices, and links that lead upward. The cause of a failure does
 * not name the archive. */
enum copy_outcome unpack(struct unpacking *unpacking, struct error *error);

#endif
