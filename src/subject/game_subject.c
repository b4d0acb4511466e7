#include "subject/game_subject.h"

#include "host/plugin.h"
#include "subject/plugin_subject.h"
#include "subject/undoable.h"
#include "util/memory.h"

#include <stdlib.h>

struct loaded_game {
    struct loaded_game *next;
    char *name;
    struct plugin *plugin;
    struct subject *subject;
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
    for (const struct loaded_game *game = self->games; game; game = game->next) {
        if (strcmp(game->name, name) == 0) {
            return game->subject;
        }
    }
    struct plugin *plugin = plugin_load(self->folders, name, &self->cause);
    if (!plugin) {
        return NULL;
    }
    struct loaded_game *game = allocate(1, sizeof *game);
    *game = (struct loaded_game){self->games, copy_string(name), plugin,
                                 plugin_subject_create(plugin_game(plugin))};
    self->games = game;
    return game->subject;
}

static const struct reply *start(struct subject *subject, const struct launch *launch)
{
    struct game_subject *self = (struct game_subject *)subject;
    struct subject *game = subject_of(self, launch->deal.game);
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
        struct loaded_game *game = self->games;
        self->games = game->next;
        game->subject->destroy(game->subject);
        plugin_unload(game->plugin);
        free(game->name);
        free(game);
    }
    free(self);
}

struct subject *game_subject_create(const struct words *folders)
{
    struct game_subject *self = allocate(1, sizeof *self);
    self->subject = (struct subject){
        .noun = "game",
        .start = start,
        .send = send_line,
        .end_input = end_input,
        .stop = stop,
        .destroy = destroy,
    };
    self->folders = folders;
    return &self->subject;
}
