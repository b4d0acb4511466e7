#include "subject/plugin_subject.h"

#include "subject/history.h"
#include "util/memory.h"

#include <stdlib.h>

struct plugin_subject {
    struct subject subject;
    struct instance *instance;
    struct launch launch; /* Its output limit is what is left. */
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

static const struct reply *start(struct subject *subject, const struct launch *launch)
{
    struct plugin_subject *self = (struct plugin_subject *)subject;
    self->launch = *launch;
    if (launch->is_live) {
        instance_keep_styles(self->instance);
    }
    instance_set_output_limit(self->instance, launch->output_limit);
    const struct answer *answer =
        instance_start(self->instance, launch->deal.seed, launch->deal.arguments);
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

static const struct reply *send_line(struct subject *subject, struct span line)
{
    struct plugin_subject *self = (struct plugin_subject *)subject;
    return reply_with(self, instance_feed(self->instance, line));
}

static const struct reply *end_input(struct subject *subject)
{
    struct plugin_subject *self = (struct plugin_subject *)subject;
    self->reply = (struct reply){.kind = REPLY_EXITED, .output = span_of("")};
    return &self->reply;
}

static const struct answer *feed_all(struct instance *instance, struct span lines,
                                     const struct answer *last)
{
    while (lines.length > 0 && !instance_is_over(instance)) {
        last = instance_feed(instance, span_take(&lines, '\n'));
    }
    return last;
}

static const struct reply *go_to(struct subject *subject, const struct history *history)
{
    struct plugin_subject *self = (struct plugin_subject *)subject;
    struct instance *instance = self->instance;
    const struct deal *deal = &self->launch.deal;
    instance_set_muted(instance, true);
    const struct answer *last = instance_start(instance, deal->seed, deal->arguments);
    last = feed_all(instance, history_step_lines(history), last);
    last = feed_all(instance, history_loose_lines(history), last);
    instance_set_muted(instance, false);
    /* Only a game that breaks the contract can end on lines that it survived before. */
    return reply_with(self, instance_is_over(instance) ? last : instance_show(instance));
}

static struct instance *instance_of(struct subject *subject)
{
    return ((struct plugin_subject *)subject)->instance;
}

static const struct reply *show(struct subject *subject)
{
    return reply_with((struct plugin_subject *)subject, instance_show(instance_of(subject)));
}

static void stop(struct subject *subject)
{
    instance_finish(((struct plugin_subject *)subject)->instance);
}

static void destroy(struct subject *subject)
{
    struct plugin_subject *self = (struct plugin_subject *)subject;
    instance_destroy(self->instance);
    free(self);
}

struct subject *plugin_subject_create(const struct gamehost_game *game)
{
    struct plugin_subject *self = allocate(1, sizeof *self);
    self->subject = (struct subject){
        .noun = "game",
        .game = game,
        .start = start,
        .send = send_line,
        .end_input = end_input,
        .go_to = go_to,
        .show = show,
        .instance = instance_of,
        .stop = stop,
        .destroy = destroy,
    };
    self->instance = instance_create(game);
    return &self->subject;
}
