/* A game by its name or its file: a plugin, or a program that is played as one. */
#ifndef PLAY_GAME_H
#define PLAY_GAME_H

#include "host/plugin.h"
#include "host/subject.h"

/* A zeroed struct is no game. */
struct game {
    char *name; /* As a transcript gives it. */
    char *file; /* Where it was found. */
    struct subject *subject;
    const struct gamehost_game *vtable; /* A program's has no entries. */
    size_t turn_limit;                  /* On what it prints to a person in one turn. */
    unsigned format;       /* The oldest format of transcript that can hold its plays. */
    struct plugin *plugin; /* Only for game_close(). */
};

/* `name` is looked up in `folders`, or is a file if it has a slash. A failure leaves no game. */
bool game_open(struct game *game, const struct words *folders, const char *name,
               struct error *error);
void game_close(struct game *game);

/* Plays each transcript against the game that it names, which is loaded once, when it is needed.
 * `folders` must outlive the subject. */
struct subject *game_subject_create(const struct words *folders);

#endif
