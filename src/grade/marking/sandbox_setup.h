/* Sets up the sandbox for a class, and tries it before anyone is marked in it. */
#ifndef GRADE_MARKING_SANDBOX_SETUP_H
#define GRADE_MARKING_SANDBOX_SETUP_H

#include "exec/sandbox.h"
#include "grade/settings.h"

/* Hides the transcripts, the submissions, the scratch folder and the teacher's home. */
struct sandbox *sandbox_set_up(const struct grade_settings *settings,
                               const struct file_list *transcripts, const struct words *names,
                               const char *scratch, struct error *error);

/* Whether commands run at all, and the programs that the teacher's commands name are there.
 * `sandbox` may be NULL. */
bool sandbox_try(const struct grade_settings *settings, const struct sandbox *sandbox,
                 const char *scratch, struct error *error);

#endif
