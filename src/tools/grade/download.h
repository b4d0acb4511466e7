/* What --submissions names, as a folder of entries: an archive is unpacked first. */
#ifndef TOOLS_GRADE_DOWNLOAD_H
#define TOOLS_GRADE_DOWNLOAD_H

#include "util/words.h"

/* A zeroed struct is empty. */
struct download {
    const char *shown; /* As the teacher named it. */
    char *folder;
    const struct words *skipped; /* Folders of gamehost's own, free of links. May be NULL. */
    bool is_archive;
    struct words folders, files; /* The names in it, sorted, but for hidden ones. */

    /* The entries that could not be unpacked: each one's name in the folder, and why. */
    struct words faulty, faults;
};

/* download_free() must follow, also after a failure. */
bool download_open(struct download *download, const char *path, const char *scratch,
                   const struct words *skipped, struct error *error);
void download_free(struct download *download);

/* Why some of that entry is missing, or NULL. */
const char *download_fault_of(const struct download *download, const char *name);

#endif
