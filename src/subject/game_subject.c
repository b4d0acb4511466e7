#include "subject/game_subject.h"

#include "host/plugin.h"
#include "host/undoable.h"
#include "util/memory.h"

#include <stdlib.h>

struct loaded_game {
    struct loaded_game *next;
    char *name;
    struct plugin *plugin;
    struct undoable *play;
};

struct game_subject {
    struct subject subject;
    const struct words *folders;
    struct loaded_game *games;
    struct undoable *play; /* The one in progress, or NULL. */
    size_t output_left;
    struct reply reply;
    struct error cause;
};

static struct undoable *play_of(struct game_subject *self, const char *name)
{
    for (const struct loaded_game *game = self->games; game; game = game->next) {
        if (strcmp(game->name, name) == 0) {
            return game->play;
        }
    }
    struct plugin *plugin = plugin_load(self->folders, name, &self->cause);
    if (!plugin) {
        return NULL;
    }
    struct loaded_game *game = allocate(1, sizeof *game);
    *game = (struct loaded_game){self->games, copy_string(name), plugin,
                                 undoable_create(plugin_game(plugin))};
    self->games = game;
    return game->play;
}

static const struct reply *reply_with_fault(struct game_subject *self, enum verdict fault)
{
    self->reply = (struct reply){
        .kind = REPLY_FAULT, .output = span_of(""), .fault = fault, .cause = self->cause.message};
    return &self->reply;
}

static const struct reply *reply_with(struct game_subject *self, const struct answer *answer)
{
    if (answer->fault != FAULT_NONE) {
        set_error(&self->cause, "the game %s", answer_fault_text(answer->fault));
        return reply_with_fault(self, answer->fault == FAULT_FLOOD ? VERDICT_TOO_MUCH_OUTPUT
                                                                   : VERDICT_CRASHED);
    }
    struct instance *instance = undoable_instance(self->play);
    self->output_left -= answer->output.length;
    instance_set_output_limit(instance, self->output_left);
    self->reply = (struct reply){.kind = instance_is_over(instance) ? REPLY_EXITED : REPLY_WAITING,
                                 .output = answer->output};
    return &self->reply;
}

static const struct reply *start(struct subject *subject, const struct launch *launch)
{
    struct game_subject *self = (struct game_subject *)subject;
    if (!launch->deal.game) {
        set_error(&self->cause, "no game is named for this input; give --game or --exec");
        return reply_with_fault(self, VERDICT_UNUSABLE);
    }
    self->play = play_of(self, launch->deal.game);
    if (!self->play) {
        return reply_with_fault(self, VERDICT_UNUSABLE);
    }
    self->output_left = launch->output_limit;
    instance_set_output_limit(undoable_instance(self->play), self->output_left);
    const struct answer *answer =
        undoable_start(self->play, launch->deal.seed, launch->deal.arguments);
    if (answer->result != GAMEHOST_REJECTED) {
        return reply_with(self, answer);
    }
    self->reply = (struct reply){.kind = REPLY_EXITED,
                                 .output = span_of(""),
                                 .status = STATUS_USAGE,
                                 .errors = answer->output};
    return &self->reply;
}

static const struct reply *send_line(struct subject *subject, struct span line)
{
    struct game_subject *self = (struct game_subject *)subject;
    const struct answer *answer = undoable_line(self->play, line, &self->cause);
    if (answer) {
        return reply_with(self, answer);
    }
    struct span rest;
    struct error unused;
    const bool belongs = colon_command_is_recorded(colon_command_parse(line, &rest, &unused));
    return reply_with_fault(self, belongs ? VERDICT_WRONG_OUTPUT : VERDICT_UNUSABLE);
}

static const struct reply *end_input(struct subject *subject)
{
    struct game_subject *self = (struct game_subject *)subject;
    self->reply = (struct reply){.kind = REPLY_EXITED, .output = span_of("")};
    return &self->reply;
}

static void stop(struct subject *subject)
{
    struct game_subject *self = (struct game_subject *)subject;
    if (self->play) {
        instance_finish(undoable_instance(self->play));
        self->play = NULL;
    }
}

static void destroy(struct subject *subject)
{
    struct game_subject *self = (struct game_subject *)subject;
    while (self->games) {
        struct loaded_game *game = self->games;
        self->games = game->next;
        undoable_destroy(game->play);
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
