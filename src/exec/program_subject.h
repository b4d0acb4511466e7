/* Plays transcripts against a command, with a new process for each. */
#ifndef EXEC_PROGRAM_SUBJECT_H
#define EXEC_PROGRAM_SUBJECT_H

#include "exec/command.h"

/* Takes over the prepared command. */
struct subject *program_subject_create(struct command command, bool is_pinned);

#endif
