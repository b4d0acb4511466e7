/* A game by its name or its file, and a play of it. It is a plugin, or a program that is played as
 * one. This module knows how the two differ, so that the session need not. */
#ifndef PLAY_GAME_H
#define PLAY_GAME_H

#include "host/plugin.h"
#include "host/undo.h"

/* A program's output goes to standard output as it is printed, and not only when its turn ends. */
struct echo {
    bool is_on;
    size_t length; /* What has been written of this turn's output. */
};

/* A launch's `watch`, with a struct echo for its context. */
bool echo_output(void *context, struct span output);

/* What of a turn's output is still to be shown. */
struct span echo_rest(const struct echo *echo, struct span output);

/* A zeroed struct is no game. One that is open must not move. */
struct game {
    char *name; /* As a transcript gives it. */
    char *file; /* Where it was found. */
    struct subject *subject;
    const struct gamehost_game *vtable; /* A program's has no entries. */
    struct plugin *plugin;              /* NULL for a program. */
    unsigned format;                    /* The oldest format of transcript that holds its plays. */

    /* A person's play. Its arguments, its title, and the launch's seed and conditions are the
     * caller's to set. */
    struct launch launch;
    struct words arguments;
    char *title; /* Owned; may be NULL. */
    struct echo echo;
    struct undoable play;
    const struct reply *reply; /* The last that was no refusal. */

    /* What it takes to write a person's play down later. A plugin can print its output again, so
     * its lines will do; of a program, the turns are kept as a transcript has them. */
    struct buffer log;
    bool has_faulted; /* In game_write(), which the play outlives. */
};

/* What a step of a person's play came to. */
enum step_outcome {
    STEP_DONE,
    STEP_REFUSED, /* Nothing changed; tell the player why. */
    STEP_FAILED   /* The game faulted, or a file could not be written. */
};

/* `name` is looked up in `folders`, or is a file if it has a slash. A failure leaves no game. */
bool game_open(struct game *game, const struct words *folders, const char *name,
               struct error *error);

/* The same, and util/guard.h then blames a plugin for any crash, from its loading on. */
bool game_open_guarded(struct game *game, const struct words *folders, const char *name,
                       struct error *error);
void game_close(struct game *game);

/* As undoable_start() and undoable_line(). */
const struct reply *game_start(struct game *game);
const struct reply *game_play(struct game *game, struct span line);

/* Whether a transcript of the play so far would resume. */
bool game_check_repeats(struct game *game, struct error *error);

/* Adds the whole transcript of the play, with an ending. */
bool game_write(struct game *game, struct buffer *out, struct error *error);

/* Plays each transcript against the game that it names, which is loaded once, when it is needed.
 * `folders` must outlive the subject. */
struct subject *game_subject_create(const struct words *folders);

#endif
