/* An outside program: one run of it, turn by turn, and a subject that has a run for each play. */
#ifndef PROGRAM_PROGRAM_H
#define PROGRAM_PROGRAM_H

#include "program/command.h"

/* Ends the cause of a timeout, if that is where the time went. */
#define ASLEEP_MESSAGE "; most of that time went into sleeping"

struct program;

/* NULL on failure, with errno set for command_blame(). */
struct program *program_start(const struct command *command, const struct program_plan *plan,
                              struct error *error);

/* Leaves no process behind. `program` may be NULL. */
void program_stop(struct program *program);

void program_type_line(struct program *program, struct span line);

/* From now on it has these seconds, and all of the launch's output limit again. */
void program_allow(struct program *program, double seconds);

/* Lets it run until it waits for input, ends or meets a limit. The reply is valid until the next
 * call. Time counts only in here, and only the program's own. */
const struct reply *program_run_turn(struct program *program);

/* Takes over the prepared command. */
struct subject *program_subject_create(struct command command, bool is_pinned);

struct exec_settings {
    const char *command;
    bool is_unpinned;
    bool is_for_recording; /* Then its waits for input must be visible. */
};

/* The same for the command of --exec, run here. NULL if the command cannot be run. */
struct subject *exec_subject_create(const struct exec_settings *settings, struct error *error);

#endif
