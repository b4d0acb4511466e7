#include "play/game_subject.h"

#include "host/undoable.h"
#include "play/game.h"
#include "util/memory.h"

#include <stdlib.h>

struct loaded_game {
    struct loaded_game *next;
    char *name;
    struct game game;
};

struct game_subject {
    struct subject subject;
    const struct words *folders;
    struct loaded_game *games;
    struct undoable play;
    struct reply failure;
    struct error cause;
};

static struct subject *subject_of(struct game_subject *self, const char *name)
{
    if (!name) {
        set_error(&self->cause, "no game is named for this input; give --game or --exec");
        return NULL;
    }
    for (const struct loaded_game *loaded = self->games; loaded; loaded = loaded->next) {
        if (strcmp(loaded->name, name) == 0) {
            return loaded->game.subject;
        }
    }
    struct game game;
    if (!game_open(&game, self->folders, name, &self->cause)) {
        return NULL;
    }
    struct loaded_game *loaded = allocate(1, sizeof *loaded);
    *loaded = (struct loaded_game){self->games, copy_string(name), game};
    self->games = loaded;
    return game.subject;
}

static void choose(struct subject *subject, const char *name)
{
    const struct subject *game = subject_of((struct game_subject *)subject, name);
    subject->noun = game ? game->noun : "game";
    subject->is_isolated = game && game->is_isolated;
}

static const struct reply *start(struct subject *subject, const struct launch *launch)
{
    struct game_subject *self = (struct game_subject *)subject;
    struct subject *game = subject_of(self, launch->setup.game);
    if (!game) {
        self->failure = reply_of_fault(VERDICT_UNUSABLE, &self->cause);
        return &self->failure;
    }
    return undoable_start(&self->play, game, launch);
}

static const struct reply *send_line(struct subject *subject, struct span line)
{
    return undoable_line(&((struct game_subject *)subject)->play, line);
}

static const struct reply *end_input(struct subject *subject)
{
    struct subject *game = ((struct game_subject *)subject)->play.subject;
    return game->end_input(game);
}

static void stop(struct subject *subject)
{
    undoable_stop(&((struct game_subject *)subject)->play);
}

static void destroy(struct subject *subject)
{
    struct game_subject *self = (struct game_subject *)subject;
    undoable_free(&self->play);
    while (self->games) {
        struct loaded_game *loaded = self->games;
        self->games = loaded->next;
        game_close(&loaded->game);
        free(loaded->name);
        free(loaded);
    }
    free(self);
}

struct subject *game_subject_create(const struct words *folders)
{
    struct game_subject *self = allocate(1, sizeof *self);
    self->subject = (struct subject){
        .noun = "game",
        .takes_commands = true,
        .choose = choose,
        .start = start,
        .send = send_line,
        .end_input = end_input,
        .stop = stop,
        .destroy = destroy,
    };
    self->folders = folders;
    return &self->subject;
}
