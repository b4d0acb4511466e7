#include "host/plugin_subject.h"

#include "host/undo.h"
#include "transcript/writer.h"
#include "util/base.h"

#include <stdlib.h>

struct plugin_subject {
    struct subject subject;
    struct instance *instance;
    struct launch launch; /* Its output limit is what is left. */
    struct rewind rewind;
    struct reply reply;
    struct error cause;
};

static const struct reply *reply_with_fault(struct plugin_subject *self, enum answer_fault fault)
{
    set_error(&self->cause, "the game %s", answer_fault_text(fault));
    self->reply = reply_of_fault(fault == FAULT_FLOOD ? VERDICT_TOO_MUCH_OUTPUT : VERDICT_CRASHED,
                                 &self->cause);
    return &self->reply;
}

static const struct reply *reply_with(struct plugin_subject *self, const struct answer *answer)
{
    if (answer->fault != FAULT_NONE) {
        return reply_with_fault(self, answer->fault);
    }
    if (answer->output.length > self->launch.output_limit) {
        return reply_with_fault(self, FAULT_FLOOD);
    }
    if (!self->launch.is_live) {
        self->launch.output_limit -= answer->output.length;
        instance_set_output_limit(self->instance, self->launch.output_limit);
    }
    self->reply = (struct reply){
        .kind = answer->result >= GAMEHOST_WON ? REPLY_EXITED : REPLY_WAITING,
        .output = answer->output,
        .result = answer->result,
        .styles = answer->styles,
        .style_count = answer->style_count,
    };
    return &self->reply;
}

/* A setup may point at the instance's own copies, to learn what the game reads. */
static void give_files(struct instance *instance, const struct file_set *given)
{
    struct file_set *copies = &instance_files(instance)->copies;
    if (given != copies && (copies->count > 0 || (given && given->count > 0))) {
        file_set_copy(copies, given ? given : &(struct file_set){0});
    }
}

static const struct reply *start(struct subject *subject, const struct launch *launch)
{
    struct plugin_subject *self = (struct plugin_subject *)subject;
    self->launch = *launch;
    if (launch->is_live) {
        instance_keep_styles(self->instance);
    }
    give_files(self->instance, launch->setup.given);
    if (launch->plugin_file) {
        data_files_allow_reading(instance_files(self->instance), launch->plugin_file);
    }
    instance_set_output_limit(self->instance, launch->output_limit);
    const struct answer *answer =
        instance_start(self->instance, launch->setup.seed, launch->setup.arguments);
    if (answer->result != GAMEHOST_REJECTED) {
        return reply_with(self, answer);
    }
    self->reply = (struct reply){.kind = REPLY_EXITED,
                                 .output = span_of(""),
                                 .status = STATUS_USAGE,
                                 .errors = answer->output,
                                 .result = GAMEHOST_REJECTED};
    return &self->reply;
}

static struct instance *instance_of(struct subject *subject)
{
    struct plugin_subject *self = (struct plugin_subject *)subject;
    rewind_catch_up(&self->rewind);
    return self->instance;
}

static const struct gamehost_game *vtable_of(const struct subject *subject)
{
    return instance_game(((const struct plugin_subject *)subject)->instance);
}

static struct file_set *files_of(struct subject *subject)
{
    return &instance_files(((struct plugin_subject *)subject)->instance)->copies;
}

/* A game that breaks the contract may have ended while catching up. */
static const struct reply *send_line(struct subject *subject, struct span line)
{
    struct instance *instance = instance_of(subject);
    return reply_with((struct plugin_subject *)subject, instance_is_over(instance)
                                                            ? instance_answer(instance)
                                                            : instance_feed(instance, line));
}

static const struct reply *end_input(struct subject *subject)
{
    struct plugin_subject *self = (struct plugin_subject *)subject;
    self->reply = (struct reply){.kind = REPLY_EXITED, .output = span_of("")};
    return &self->reply;
}

static const struct reply *go_to(struct subject *subject, const struct history *history)
{
    struct plugin_subject *self = (struct plugin_subject *)subject;
    return reply_with(self, rewind_go_to(&self->rewind, history));
}

static const struct reply *show(struct subject *subject)
{
    struct instance *instance = instance_of(subject);
    return reply_with((struct plugin_subject *)subject, instance_is_over(instance)
                                                            ? instance_answer(instance)
                                                            : instance_show(instance));
}

static void stop(struct subject *subject)
{
    struct plugin_subject *self = (struct plugin_subject *)subject;
    rewind_forget(&self->rewind);
    instance_finish(self->instance);
}

static void destroy(struct subject *subject)
{
    SCOPED_FREE struct plugin_subject *self = (struct plugin_subject *)subject;
    instance_destroy(self->instance);
}

struct subject *plugin_subject_create(const struct gamehost_game *game)
{
    static const struct as_game as_game = {.vtable = vtable_of,
                                           .instance = instance_of,
                                           .files = files_of,
                                           .go_to = go_to,
                                           .show = show};
    struct plugin_subject *self = allocate(1, sizeof *self);
    self->subject = (struct subject){
        .noun = "game",
        .start = start,
        .send = send_line,
        .end_input = end_input,
        .stop = stop,
        .destroy = destroy,
        .game = &as_game,
    };
    self->instance = instance_create(game);
    self->rewind = (struct rewind){.instance = self->instance, .setup = &self->launch.setup};
    return &self->subject;
}

/* Writing a play as a transcript */

void record_reply(struct buffer *out, const struct reply *reply)
{
    write_output(out, reply->output);
    if (reply->kind == REPLY_EXITED) {
        write_ending(out, (struct ending){ENDING_EXIT, reply->status});
    }
}

static void announce_turn(const struct lines_to_record *request)
{
    if (request->before_turn) {
        request->before_turn(request->context);
    }
}

static enum recorded_end end_after(const struct reply *last, struct span unplayed,
                                   struct error *error)
{
    if (last->kind == REPLY_FAULT && !last->is_refusal) {
        set_error(error, "%s", last->cause);
        return RECORDED_FAULT;
    }
    return unplayed.length > 0 || last->is_refusal ? RECORDED_PART
           : last->kind == REPLY_EXITED            ? RECORDED_EXITED
                                                   : RECORDED_WAITING;
}

enum recorded_end record_lines(const struct lines_to_record *request, struct subject *subject,
                               const struct launch *launch, struct error *error)
{
    struct buffer *out = request->out;
    struct span rest = request->lines;
    struct undoable play = {0};
    write_heading(out, &(struct heading){.title = request->title}, &launch->setup);
    announce_turn(request);
    const struct reply *reply = undoable_start(&play, subject, launch);
    write_output(out, reply->output);
    while (rest.length > 0 && out->length <= TRANSCRIPT_SIZE_LIMIT) {
        struct span after = rest;
        const struct span line = span_take(&after, '\n');
        if (!undoable_takes(launch->setup.conditions.format, reply, line)) {
            break;
        }
        rest = after;
        write_input(out, line);
        announce_turn(request);
        reply = undoable_line(&play, line);
        write_output(out, reply->output);
    }
    write_ending(out, reply_ending(reply));
    history_free(&play.history);
    return out->length > TRANSCRIPT_SIZE_LIMIT ? RECORDED_TOO_LONG : end_after(reply, rest, error);
}
