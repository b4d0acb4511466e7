/* Sets up the sandbox for a class, and tries it before anyone is marked in it. */
#ifndef TOOLS_GRADE_SANDBOX_SETUP_H
#define TOOLS_GRADE_SANDBOX_SETUP_H

#include "tools/grade/assignment.h"

/* Fills in the secrets and the mounts, which hide the transcripts, the submissions, gamehost's own
 * folders and the teacher's home. Fails unless commands run, and the programs that the teacher's
 * commands name are there. Warns of what will not be as the teacher expects. */
bool sandbox_set_up(struct assignment *assignment, struct error *error);

#endif
