/* One run of an outside program, turn by turn. */
#ifndef PROGRAM_PROGRAM_H
#define PROGRAM_PROGRAM_H

#include "host/subject.h"
#include "host/verdict.h"
#include "program/process.h"
#include "util/base.h"

#include <stddef.h>
#include <stdint.h>

/* But for `output`, 0 means no limit. Memory and processes count all that the program starts. */
struct limits {
    double seconds;
    size_t output;
    size_t memory;
    size_t processes;
    size_t threads; /* All that this machine can spare; the kernel refuses more. */
};

#define UNSURE_MESSAGE "cannot tell when the program waits for input"

/* Ends the cause of a timeout, if that is where the time went. */
#define ASLEEP_MESSAGE "; most of that time went into sleeping"

struct program_plan {
    const char *noun;           /* "program" or "build", for messages. */
    const char *timeout_option; /* " (--timeout)", or "". */
    struct limits limits;
    struct conditions conditions;
    enum errors_to errors;

    /* If not NULL, the program reads this as a file, and nothing is typed. */
    const struct span *input;
    bool is_pair; /* Its output goes to a file too. */

    /* For command_start(). Each may be NULL. */
    const char *folder;  /* Where it runs, in the place of the command's own folder. */
    const char *notes;   /* As in a launch. */
    const char *emptied; /* A variable of the environment. */

    /* Nobody asks whether it waits for input. */
    bool is_unwatched;

    /* A wrapper reports a death by signal as a status of 128 and the signal's number. With this,
     * such a status is a crash, unless it is `expected_status`. */
    bool is_wrapped;
    int expected_status;
    size_t wrappers; /* How many processes of the sandbox stand around it, and only wait. */

    /* As `watch` and `has_next_key` in a launch. */
    bool (*notice)(void *context, struct span output);
    bool (*has_next_key)(void *context);
    void *context;
};

struct program;

/* NULL on failure, with errno set as by spawn(). */
struct program *program_start(const struct invocation *invocation, const struct program_plan *plan,
                              struct error *error);

/* Leaves no process behind. `program` may be NULL. */
void program_stop(struct program *program);

void program_type_line(struct program *program, struct span line);
void program_type_key(struct program *program, struct key key);

/* From now on, Ctrl-D is typed whenever it waits. */
void program_end_input(struct program *program);

/* Sets the time and the output that are left from now on. */
void program_allow(struct program *program, double seconds, size_t output);

/* Lets it run until it waits for input, ends or meets a limit. The reply is valid until the next
 * call. Time counts only in here, and only the program's own. */
const struct reply *program_run_turn(struct program *program);

/* Between turns, lets it go on drawing until `fd` is readable, and sets `screen` to what it then
 * shows. False if it has ended meanwhile. */
bool program_idle(struct program *program, int fd, struct span *screen);

#endif
