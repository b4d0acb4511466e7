/* The subject for a command that the user gave with --exec. */
#ifndef EXEC_EXEC_H
#define EXEC_EXEC_H

#include "subject/subject.h"

struct exec_settings {
    const char *command;
    bool is_unpinned;
    bool is_for_recording; /* Then its waits for input must be visible. */
};

/* `settings` must outlive the subject. NULL if the command cannot be run. */
struct subject *exec_subject_create(const struct exec_settings *settings, struct error *error);

#endif
