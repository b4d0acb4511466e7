/* Sets up the sandbox for a class, and tries it before anyone is marked in it. */
#ifndef GRADE_MARKING_SANDBOX_SETUP_H
#define GRADE_MARKING_SANDBOX_SETUP_H

#include "grade/settings.h"

/* The sandbox's mounts. They hide the transcripts, the submissions, the scratch folder and the
 * teacher's home. */
bool sandbox_plan_mounts(struct words *mounts, const struct grade_settings *settings,
                         const struct file_list *transcripts, const struct words *names,
                         const char *scratch, struct error *error);

/* Whether commands run at all, and the programs that the teacher's commands name are there. Warns
 * of what will not be as the teacher expects. `mounts` is NULL for no sandbox. */
bool sandbox_try(const struct grade_settings *settings, const struct words *mounts,
                 const char *scratch, struct error *error);

#endif
