/* A file that is being resumed. Its input is played again, and the file is touched only if all of
 * the output matched. */
#ifndef PLAY_SAVED_GAME_H
#define PLAY_SAVED_GAME_H

#include "host/undoable.h"
#include "play/recorder.h"
#include "util/file.h"

/* Zero it but for the first two. */
struct saved_game {
    const char *path; /* Every error starts with it. */
    struct buffer
        *turns; /* May be NULL. Gets the turns that are played, as a transcript has them. */

    struct contents contents;
    struct span bytes;            /* The file, less a torn last line. */
    struct transcript transcript; /* Its last. */
    size_t whole_turns;           /* All but a torn last one. */
    const struct reply *reply;    /* To the last turn that was played. */
};

/* Refuses a game that is finished. `game` is the one that the player named, or NULL. */
bool saved_game_load(struct saved_game *saved, int fd, const char *game, struct error *error);

/* Brings `play` to the end of the whole turns. The status is 1 if the subject faulted. */
enum status saved_game_catch_up(struct saved_game *saved, struct undoable *play,
                                struct subject *subject, const struct launch *launch,
                                struct error *error);

/* The input of the whole turns. */
struct span saved_game_lines(const struct saved_game *saved);

/* Takes the ending or the torn turn off the file, so that the next turn can follow. */
bool saved_game_reopen(const struct saved_game *saved, struct recorder *recorder,
                       struct error *error);

void saved_game_free(struct saved_game *saved);

#endif
