/* Outside programs: records them, and plays transcripts against them. */
#ifndef EXEC_EXEC_H
#define EXEC_EXEC_H

#include "subject/subject.h"

struct exec_settings {
    const char *command;
    bool is_unpinned;
};

/* `settings` must outlive the subject. NULL if the command cannot be run. */
struct subject *exec_subject_create(const struct exec_settings *settings, struct error *error);

/* Lets the user play the program, and records that in `path`. Complains of what goes wrong. */
enum status exec_record(const struct exec_settings *settings, const struct deal *deal,
                        const char *path, bool force);

#endif
