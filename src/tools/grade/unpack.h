/* Unpacks an archive that anybody may have made, with libarchive. */
#ifndef TOOLS_GRADE_UNPACK_H
#define TOOLS_GRADE_UNPACK_H

#include "tools/grade/quota.h"

struct unpacking {
    const char *archive;
    const char *folder; /* It must exist. */

    /* What all entries together may take. With NULL, each has a whole quota to itself. */
    struct quota *quota;

    /* If not NULL, an entry that is at fault is left out and told here, and the rest are unpacked.
     */
    void (*take_fault)(void *context, const char *entry, const char *cause);
    void *context;
};

/* Going by its suffix. If so, returns the length of what comes before that; otherwise 0. */
size_t archive_stem_length(const char *name);

/* Leaves out what is_clutter(), devices, and links that lead upward. The cause of a failure does
 * not name the archive. */
enum copy_outcome unpack(const struct unpacking *unpacking, struct error *error);

#endif
