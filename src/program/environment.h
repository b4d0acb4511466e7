/* The variables that a program is given, as lists of NAME=VALUE, and the notes that the pinning
 * library sends back while a program is recorded. */
#ifndef PROGRAM_ENVIRONMENT_H
#define PROGRAM_ENVIRONMENT_H

#include "program/runtime/variables.h"
#include "util/words.h"

#include <stdint.h>

struct environment_plan {
    unsigned format;      /* A transcript's; 0 counts as 1. Plain pairs and builds have 2. */
    const uint64_t *seed; /* What chance and the clock are pinned to; NULL leaves them alone. */
    bool has_screen;
    size_t max_memory; /* For a JVM, which would size its heap by the machine's; or 0. */
    const char *notes; /* From pin_notes_path(); or NULL. */
};

/* The folder of what is loaded into programs, in the build tree or installed. For the caller to
 * free; or NULL. */
char *environment_find_runtime(struct error *error);

void environment_inherit(struct words *variables);

/* NULL if it is not set. */
const char *environment_get(const struct words *variables, const char *name);
void environment_set(struct words *variables, const char *name, const char *value);

/* Adds all that makes a program behave the same wherever it is played. */
void environment_add(struct words *variables, const char *runtime,
                     const struct environment_plan *plan);

struct pin_notes;

/* NULL if the system has no room for them. The calls below take that as "nothing was noted". */
struct pin_notes *pin_notes_open(void);
void pin_notes_close(struct pin_notes *notes);

/* For the program's environment; or NULL. */
const char *pin_notes_path(const struct pin_notes *notes);

bool pin_notes_has(const struct pin_notes *notes, enum pin_note note);

/* Words the likely cause why a pinned program did not repeat itself, as "it ...". */
void pin_notes_explain(const struct pin_notes *notes, struct error *cause);

#define NO_JAVA_MESSAGE                                                                            \
    "this gamehost was built without a JDK, so it cannot pin Java's random numbers; install a "    \
    "JDK, and run ./configure and make again"

#endif
