/* The folder that a play of format 2 starts in: a submission as it was built, or else a stand-in
 * for the current folder. Making one costs more than a short play, so one in which nothing has
 * changed serves the next play too, in whichever worker. */
#ifndef PROGRAM_FRESH_FOLDER_H
#define PROGRAM_FRESH_FOLDER_H

#include "program/command.h"

struct fresh_folder {
    const struct command *command;
    char *store; /* NULL if it could not be made, for this cause. */
    struct error failure;
    struct guard_hook hook;

    /* Of the play in progress; or -1 and NULL. The play runs in `path`, which lies in `top`. */
    int lock;
    char *top, *path;
};

/* Comes before any worker is started, and `command` must outlive it. Until it is closed, a stop
 * signal removes its folders too. */
void fresh_folder_open(struct fresh_folder *folder, const struct command *command);
void fresh_folder_close(struct fresh_folder *folder);

/* Gets a folder ready, with the setup's given files and without those that are to be written. A
 * submission's failure sets errno too. */
bool fresh_folder_enter(struct fresh_folder *folder, const struct setup *setup,
                        struct error *error);
void fresh_folder_leave(struct fresh_folder *folder);

/* Whether the disk that the stand-in lies on is full. A submission's is watched by `grade`. */
bool fresh_folder_is_full(const struct fresh_folder *folder);

/* Reads what a program has left, following no link. A failure's message is its bare cause. */
bool fresh_folder_read(const struct fresh_folder *folder, const char *name, struct buffer *out,
                       struct error *error);

#endif
