/* A game by its name or its file: a plugin, or a program that is played as one. */
#ifndef PLAY_GAME_H
#define PLAY_GAME_H

#include "host/plugin.h"
#include "host/subject.h"

/* A zeroed struct is no game. */
struct game {
    char *name;            /* As a transcript gives it. */
    char *file;            /* Where it was found. */
    struct plugin *plugin; /* NULL for a program. */
    struct subject *subject;
};

/* `name` is looked up in `folders`, or is a file if it has a slash. A failure leaves no game. */
bool game_open(struct game *game, const struct words *folders, const char *name,
               struct error *error);
void game_close(struct game *game);

#endif
