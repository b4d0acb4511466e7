/* The files and folders of a download, sorted by the student that their names tell. */
#ifndef TOOLS_GRADE_NAMED_ENTRIES_H
#define TOOLS_GRADE_NAMED_ENTRIES_H

#include "tools/grade/download.h"
#include "tools/grade/lms.h"

struct named_entry {
    const char *name; /* The download's. */
    struct lms_name parts;
};

/* A zeroed list is empty. */
struct named_entries {
    struct named_entry *items; /* By the student's id, and then from the earliest to the latest. */
    size_t count, capacity;
    struct words others; /* The names that are not the system's. */
    char *title;         /* Of Blackboard's assignment, which is taken off the ids; or NULL. */
};

/* Finding none is a failure. named_entries_free() must follow either way. */
bool named_entries_read(struct named_entries *entries, const struct download *download,
                        enum lms lms, struct error *error);
void named_entries_free(struct named_entries *entries);

#endif
