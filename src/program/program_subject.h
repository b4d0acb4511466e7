/* Plays transcripts against a command, with a new process for each. */
#ifndef PROGRAM_PROGRAM_SUBJECT_H
#define PROGRAM_PROGRAM_SUBJECT_H

#include "program/command.h"

/* Takes over the prepared command. */
struct subject *program_subject_create(struct command command, bool is_pinned);

struct exec_settings {
    const char *command;
    bool is_unpinned;
    bool is_for_recording; /* Then its waits for input must be visible. */
};

/* The same for the command of --exec, run here. `settings` must outlive the subject. NULL if the
 * command cannot be run. */
struct subject *exec_subject_create(const struct exec_settings *settings, struct error *error);

#endif
