/* Where one submission is copied, built and run: on a sandbox's disk, or else in a scratch folder.
 */
#ifndef TOOLS_GRADE_WORK_AREA_H
#define TOOLS_GRADE_WORK_AREA_H

#include "program/command.h"

struct work_area {
    struct sandbox *sandbox; /* May be NULL. */
    char *top;
    char *folder;               /* Empty at first. Commands run in it. */
    struct workspace workspace; /* With no limits set. */
};

/* `mounts` are the sandbox's, or none for a folder in `scratch`. work_area_close() must follow,
 * also after a failure. */
bool work_area_open(struct work_area *area, const struct words *mounts, const char *scratch,
                    struct error *error);
void work_area_close(struct work_area *area);

/* As sandbox_allow() and sandbox_has_worked(). With no sandbox they do nothing, and succeed. */
bool work_area_allow(struct work_area *area, size_t bytes, size_t copies, struct error *error);
bool work_area_has_worked(const struct work_area *area, struct error *error);

#endif
