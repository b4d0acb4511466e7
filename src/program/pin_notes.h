/* What the pinning library saw of a program while it was recorded. */
#ifndef PROGRAM_PIN_NOTES_H
#define PROGRAM_PIN_NOTES_H

#include "program/runtime/variables.h"
#include "util/error.h"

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
