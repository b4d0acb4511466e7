/* Finds who is in a class, and which files each handed in. */
#ifndef TOOLS_GRADE_SUBMISSIONS_H
#define TOOLS_GRADE_SUBMISSIONS_H

#include "tools/grade/lms.h"
#include "util/folder.h"

struct submission {
    char *name;
    char *shown;         /* The name as visible text. */
    char *id;            /* The key to the course system's gradebook. */
    char *feedback_name; /* Of the student's page. */

    /* Where each upload is, and its name in the submission. A folder has "", as its entries are the
     * submission's own. In Canvas, the latest comes last. */
    struct words paths, names;

    char *fault; /* Why it cannot be built, if that is known already; or NULL. */
};

/* A zeroed list is empty. */
struct submissions {
    enum lms lms;
    char *title;              /* Of the assignment, if the names tell it; or NULL. */
    bool is_download;         /* The files lost their modes, in an upload or an archive. */
    struct submission *items; /* In byte order of their names. */
    size_t count, capacity;
    size_t strays; /* The entries of the download that belong to nobody. */
};

/* `path` is a folder, or an archive, which is unpacked in `scratch`. With LMS_UNKNOWN, a folder
 * that has subfolders holds a submission in each, and otherwise the names tell the layout. Warns of
 * what belongs to nobody, but for the teacher's entries, whose names are in `skipped` unless that
 * is NULL. It is a failure to find nobody, or a layout that could be read in two ways. */
bool submissions_find(struct submissions *class, const char *path, enum lms lms,
                      const char *scratch, const struct words *skipped, struct error *error);

/* A class of one: a folder, an archive or a single file. */
bool submissions_take_one(struct submissions *class, const char *path, struct error *error);

void submissions_free(struct submissions *class);

/* Visits all that was handed in, in a fixed order, but for clutter and the folders in `skipped`.
 * Each entry's `below` is its path in the submission. Sets errno on failure. */
bool submission_walk(const struct submission *submission, const struct words *skipped,
                     folder_visitor *visit, void *context, struct error *error);

#endif
