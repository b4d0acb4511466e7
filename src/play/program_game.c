#include "play/program_game.h"

#include "host/history.h"
#include "host/search.h"
#include "program/environment.h"
#include "program/program_subject.h"
#include "util/memory.h"

#include <stdlib.h>

struct program_game {
    struct subject subject;
    struct command command; /* For what can be told of it. Each process has a copy. */
    struct subject *playing, *spare;
    struct launch launch;
    struct pin_notes *notes;   /* NULL unless a person plays. */
    const struct reply *reply; /* The last from `playing`. */
    bool is_muted;

    /* Every line is a step, so turn N is the one after N steps. */
    struct buffer outputs;
    size_t *turn_ends;
    size_t turn, turn_capacity;

    struct reply failure;
    struct error cause;
};

static const struct gamehost_game description = {
    .abi_version = GAMEHOST_ABI_VERSION, .size = sizeof description, .summary = PROGRAM_SUMMARY};

static bool watch_unless_muted(void *context, struct span output)
{
    const struct program_game *self = context;
    return !self->is_muted && self->launch.watch(self->launch.context, output);
}

static const struct reply *start_process(struct program_game *self, struct subject *process)
{
    struct launch launch = self->launch;
    launch.watch = launch.watch ? watch_unless_muted : NULL;
    launch.context = self;
    launch.notes = pin_notes_path(self->notes);
    return process->start(process, &launch);
}

static size_t turn_start(const struct program_game *self, size_t turn)
{
    return turn > 0 ? self->turn_ends[turn - 1] : 0;
}

/* A game goes by turns, so there is no weaker way to play it. */
static const struct reply *without_doubt(struct program_game *self, const struct reply *reply)
{
    if (reply->kind != REPLY_UNSURE) {
        return reply;
    }
    self->failure = *reply;
    self->failure.kind = REPLY_FAULT;
    self->failure.fault = VERDICT_UNUSABLE;
    return &self->failure;
}

/* Forgets the turns that could have been redone. */
static const struct reply *keep_turn(struct program_game *self, size_t turn,
                                     const struct reply *reply)
{
    self->outputs.length = turn_start(self, turn);
    buffer_add(&self->outputs, reply->output);
    self->turn_ends = grow(self->turn_ends, &self->turn_capacity, turn + 1, sizeof turn);
    self->turn_ends[turn] = self->outputs.length;
    self->turn = turn;
    self->reply = without_doubt(self, reply);
    return self->reply;
}

static const struct reply *start(struct subject *subject, const struct launch *launch)
{
    struct program_game *self = (struct program_game *)subject;
    self->launch = *launch;
    if (launch->is_live && !self->notes) {
        self->notes = pin_notes_open();
    }
    const struct reply *reply = keep_turn(self, 0, start_process(self, self->playing));
    if (!pin_notes_has(self->notes, PIN_NOTE_CURSES)) {
        return reply;
    }
    set_error(&self->cause,
              "%s draws with curses, and only a program that reads and prints lines "
              "can be played as a game",
              launch->setup.game);
    self->failure = reply_of_fault(VERDICT_UNUSABLE, &self->cause);
    return &self->failure;
}

static const struct reply *send_line(struct subject *subject, struct span line)
{
    struct program_game *self = (struct program_game *)subject;
    return keep_turn(self, self->turn + 1, self->playing->send(self->playing, line));
}

static const struct reply *end_input(struct subject *subject)
{
    struct program_game *self = (struct program_game *)subject;
    return without_doubt(self, self->playing->end_input(self->playing));
}

static bool repeats(const struct program_game *self, size_t turn, const struct reply *reply)
{
    const struct span before =
        span_slice(buffer_span(&self->outputs), turn_start(self, turn), self->turn_ends[turn]);
    return reply_is_played(reply) && span_equals(reply->output, before);
}

static const struct reply *refuse(struct program_game *self, size_t turn, const struct reply *reply)
{
    struct error reason;
    if (!reply_is_played(reply)) {
        set_error(&reason, "%s", reply->cause);
    } else if (!command_resists_pinning(&self->command, &reason)) {
        pin_notes_explain(self->notes, &reason);
    }
    set_error(&self->cause, "played again, the program gives other output in turn %zu: %s",
              turn + 1, reason.message);
    self->spare->stop(self->spare);
    self->failure = reply_of_refusal(VERDICT_WRONG_OUTPUT, &self->cause);
    return &self->failure;
}

static const struct reply *go_to(struct subject *subject, const struct history *history)
{
    struct program_game *self = (struct program_game *)subject;
    struct subject *second = self->spare;
    struct span lines = history_step_lines(history);
    size_t turn = 0;
    self->is_muted = true;
    const struct reply *reply = start_process(self, second);
    for (; turn < history->done && reply->kind == REPLY_WAITING && repeats(self, turn, reply);
         turn++) {
        reply = second->send(second, span_take(&lines, '\n'));
    }
    self->is_muted = false;
    if (turn < history->done || !repeats(self, turn, reply)) {
        return refuse(self, turn, reply);
    }
    self->playing->stop(self->playing);
    self->spare = self->playing;
    self->playing = second;
    self->turn = turn;
    self->reply = reply;
    return reply;
}

/* A program cannot be asked for its screen, so this is what it printed last. */
static const struct reply *show(struct subject *subject)
{
    return ((struct program_game *)subject)->reply;
}

static struct instance *no_instance(struct subject *subject)
{
    (void)subject;
    return NULL;
}

static void stop(struct subject *subject)
{
    struct subject *playing = ((struct program_game *)subject)->playing;
    playing->stop(playing);
}

static void destroy(struct subject *subject)
{
    struct program_game *self = (struct program_game *)subject;
    if (self->playing) {
        self->playing->destroy(self->playing);
    }
    if (self->spare) {
        self->spare->destroy(self->spare);
    }
    command_free(&self->command);
    pin_notes_close(self->notes);
    buffer_free(&self->outputs);
    free(self->turn_ends);
    free(self);
}

static struct subject *create_process(const char *text, struct error *error)
{
    struct command command;
    if (!command_prepare(&command, text, NULL, error)) {
        command_free(&command);
        return NULL;
    }
    return program_subject_create(command, true);
}

struct subject *program_game_create(const char *path, struct error *error)
{
    struct program_game *self = allocate(1, sizeof *self);
    self->subject = (struct subject){
        .noun = "program",
        .is_isolated = true,
        .game = &description,
        .start = start,
        .send = send_line,
        .end_input = end_input,
        .go_to = go_to,
        .show = show,
        .instance = no_instance,
        .stop = stop,
        .destroy = destroy,
    };
    struct buffer text = {0};
    add_quoted(&text, path);
    if (command_prepare(&self->command, buffer_string(&text), NULL, error)) {
        self->playing = create_process(buffer_string(&text), error);
        self->spare = create_process(buffer_string(&text), error);
    }
    buffer_free(&text);
    if (!self->playing || !self->spare) {
        destroy(&self->subject);
        return NULL;
    }
    return &self->subject;
}
