/* The file in a submission that --exec runs: its program, script or class. */
#ifndef TOOLS_GRADE_PROGRAM_FILE_H
#define TOOLS_GRADE_PROGRAM_FILE_H

#include "util/error.h"

/* Before a build: dates every compiled file in the folder back, so that make builds it again. */
bool backdate_compiled_files(const char *folder, struct error *error);

/* Lets the file run, if it is there. An upload has lost its mode. */
void program_file_make_runnable(const char *command, const char *folder);

/* Fails if the file is missing, or is still the one that was dated back. It passes if there is no
 * telling which file the command runs. */
bool program_file_check(const char *command, const char *folder, struct error *error);

#endif
