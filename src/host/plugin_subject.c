#include "host/plugin_subject.h"

#include "host/undo.h"
#include "transcript/writer.h"

struct kept_screen {
    struct answer answer;
    void *block; /* Its styles, then its output. */
};

/* A run of undos and redos. The game is played again muted, and to keep each undo from costing
 * that, the screens before the position are kept on the way. An undo that finds its screen leaves
 * the instance behind, to catch up when it is needed. */
struct rewind {
    const struct history *history; /* NULL while there is no run. */
    size_t position;               /* The instance's, in the history's text. */
    size_t screens_wanted;         /* From the next play. */

    struct kept_screen *screens; /* What undoing each step from `first_step` on shows. */
    size_t first_step, screen_count, screen_capacity, screen_bytes;
};

struct plugin_subject {
    struct subject subject;
    struct as_game as_game;
    struct instance *instance;
    struct launch launch; /* Its output limit is what is left. */
    struct rewind rewind;
    struct reply reply;
    struct error cause;
};

/* The way back */

/* Each play in a run keeps this many times the screens of the one before. So a single undo pays
 * for none, and a million undos need six plays. */
#define SCREENS_GROWTH 16
#define SCREEN_BYTES_LIMIT (64 * MIB)

#define OFF_THE_STEPS SIZE_MAX

/* How much of its text leads to the history's position, if the loose lines are in that text. */
static size_t position_of(const struct history *history)
{
    const size_t start = history_step_lines(history).length;
    const struct span loose = buffer_span(&history->loose);
    return span_starts_with(span_from(buffer_span(&history->text), start), loose)
               ? start + loose.length
               : OFF_THE_STEPS;
}

/* Whether the history stands where undoing a step leaves it. */
static bool is_before_step(const struct history *history)
{
    return history->done < history->step_count &&
           history->steps[history->done].move_start == position_of(history);
}

static bool has_screen(const struct rewind *rewind)
{
    return rewind->history->done - rewind->first_step < rewind->screen_count &&
           is_before_step(rewind->history);
}

static void drop_screens(struct rewind *rewind, size_t next_step)
{
    for (size_t i = 0; i < rewind->screen_count; i++) {
        free(rewind->screens[i].block);
    }
    rewind->screen_count = rewind->screen_bytes = 0;
    rewind->first_step = next_step;
}

static void keep_screen(struct rewind *rewind, struct answer screen)
{
    const size_t size = screen.style_count * sizeof *screen.styles + screen.output.length;
    if (rewind->screen_bytes + size > SCREEN_BYTES_LIMIT) {
        rewind->screens_wanted = rewind->screen_count;
        drop_screens(rewind, rewind->first_step + rewind->screen_count);
    }
    struct style_change *styles = allocate(1, size);
    for (size_t i = 0; i < screen.style_count; i++) {
        styles[i] = screen.styles[i];
    }
    screen.styles = styles;
    screen.output.bytes =
        memcpy(styles + screen.style_count, screen.output.bytes, screen.output.length);
    APPEND(rewind->screens, rewind->screen_count, rewind->screen_capacity,
           (struct kept_screen){screen, styles});
    rewind->screen_bytes += size;
}

static void feed_muted(struct instance *instance, struct span lines, bool shows_last)
{
    while (lines.length > 0 && !instance_is_over(instance)) {
        const struct span line = span_take(&lines, '\n');
        instance_set_muted(instance, lines.length > 0 || !shows_last);
        instance_feed(instance, line);
    }
    instance_set_muted(instance, false);
}

/* The last step of all may be one that ends the game, and then its own output is the screen. */
static void feed_up_to(struct plugin_subject *self, size_t position)
{
    const struct span text = buffer_span(&self->rewind.history->text);
    feed_muted(self->instance, span_slice(text, self->rewind.position, position),
               position == text.length);
    self->rewind.position = position;
}

static void gather_screens(struct plugin_subject *self)
{
    struct rewind *rewind = &self->rewind;
    const size_t count = rewind->screens_wanted;
    const size_t end = rewind->history->done + is_before_step(rewind->history);
    rewind->screens_wanted = (count == 0 ? 1 : MIN(count, end)) * SCREENS_GROWTH;
    drop_screens(rewind, end - MIN(count, end));
    for (size_t step = rewind->first_step; step < end; step++) {
        feed_up_to(self, rewind->history->steps[step].move_start);
        const struct answer *screen = instance_show(self->instance);
        if (instance_is_over(self->instance)) {
            return;
        }
        keep_screen(rewind, *screen);
    }
}

/* Brings the instance to the history's position. */
static void play_again(struct plugin_subject *self, bool keeps_screens)
{
    const struct history *history = self->rewind.history;
    const size_t wanted = position_of(history);
    if (wanted == OFF_THE_STEPS || wanted < self->rewind.position) {
        instance_set_muted(self->instance, true);
        instance_start(self->instance, self->launch.setup.seed, self->launch.setup.arguments);
        instance_set_muted(self->instance, false);
        self->rewind.position = 0;
        if (keeps_screens) {
            gather_screens(self);
        }
    }
    feed_up_to(self, wanted == OFF_THE_STEPS ? history_step_lines(history).length : wanted);
    if (wanted == OFF_THE_STEPS) {
        feed_muted(self->instance, buffer_span(&history->loose), false);
        self->rewind.position = OFF_THE_STEPS;
    }
}

static void end_rewind(struct rewind *rewind)
{
    if (rewind->history) {
        drop_screens(rewind, 0);
        free(rewind->screens);
        *rewind = (struct rewind){0};
    }
}

/* The subject */

static const struct reply *reply_with(struct subject *subject, const struct answer *answer)
{
    struct plugin_subject *self = (struct plugin_subject *)subject;
    const bool is_too_long = answer->output.length > self->launch.output_limit;
    const enum answer_fault fault =
        answer->fault == FAULT_NONE && is_too_long ? FAULT_FLOOD : answer->fault;
    if (fault != FAULT_NONE) {
        set_error(&self->cause, "the game %s", answer_fault_text(fault));
        self->reply = reply_of_fault(
            fault == FAULT_FLOOD ? VERDICT_TOO_MUCH_OUTPUT : VERDICT_CRASHED, &self->cause);
        return &self->reply;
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
    /* A setup may point at the instance's own copies, to learn what the game reads. */
    if (!launch->setup.given) {
        file_set_free(self->as_game.files);
    } else if (launch->setup.given != self->as_game.files) {
        file_set_copy(self->as_game.files, launch->setup.given);
    }
    if (launch->plugin_file) {
        instance_allow_reading(self->instance, launch->plugin_file);
    }
    instance_set_output_limit(self->instance, launch->output_limit);
    const struct answer *answer =
        instance_start(self->instance, launch->setup.seed, launch->setup.arguments);
    if (answer->result != GAMEHOST_REJECTED) {
        return reply_with(subject, answer);
    }
    self->reply = (struct reply){.kind = REPLY_EXITED,
                                 .output = span_of(""),
                                 .status = STATUS_USAGE,
                                 .errors = answer->output,
                                 .result = GAMEHOST_REJECTED};
    return &self->reply;
}

/* Ends a run of undos and redos, so it must come before any other use of the instance. */
static struct instance *caught_up_instance(struct subject *subject)
{
    struct plugin_subject *self = (struct plugin_subject *)subject;
    if (self->rewind.history && has_screen(&self->rewind)) {
        play_again(self, false);
    }
    end_rewind(&self->rewind);
    return self->instance;
}

static const struct reply *send_line(struct subject *subject, struct span line)
{
    return reply_with(subject, instance_feed(caught_up_instance(subject), line));
}

static const struct reply *show(struct subject *subject)
{
    return reply_with(subject, instance_show(caught_up_instance(subject)));
}

static const struct reply *go_to(struct subject *subject, const struct history *history)
{
    struct plugin_subject *self = (struct plugin_subject *)subject;
    struct rewind *rewind = &self->rewind;
    if (!rewind->history) {
        *rewind = (struct rewind){.history = history, .position = OFF_THE_STEPS};
    }
    if (has_screen(rewind)) {
        return reply_with(subject, &rewind->screens[history->done - rewind->first_step].answer);
    }
    play_again(self, true);
    return reply_with(subject, instance_show(self->instance));
}

static const struct reply *end_input(struct subject *subject)
{
    struct plugin_subject *self = (struct plugin_subject *)subject;
    self->reply = (struct reply){.kind = REPLY_EXITED, .output = span_of("")};
    return &self->reply;
}

static void stop(struct subject *subject)
{
    struct plugin_subject *self = (struct plugin_subject *)subject;
    end_rewind(&self->rewind);
    instance_finish(self->instance);
}

static void destroy(struct subject *subject)
{
    stop(subject);
    instance_destroy(((struct plugin_subject *)subject)->instance);
    free(subject);
}

struct subject *plugin_subject_create(const struct gamehost_game *game)
{
    struct plugin_subject *self = allocate(1, sizeof *self);
    self->instance = instance_create(game);
    self->as_game = (struct as_game){.vtable = game,
                                     .files = instance_files(self->instance),
                                     .instance = caught_up_instance,
                                     .go_to = go_to,
                                     .show = show};
    self->subject = (struct subject){
        .noun = "game",
        .start = start,
        .send = send_line,
        .end_input = end_input,
        .stop = stop,
        .destroy = destroy,
        .game = &self->as_game,
    };
    return &self->subject;
}

/* Writing a play as a transcript */

static void announce_turn(const struct lines_to_record *request)
{
    if (request->before_turn) {
        request->before_turn(request->context);
    }
}

enum recorded_end record_lines(const struct lines_to_record *request, struct subject *subject,
                               const struct launch *launch, struct error *error)
{
    struct buffer *out = request->out;
    struct undoable play = {0};
    bool is_whole = true;
    write_heading(out, &(struct heading){.title = request->title}, &launch->setup);
    announce_turn(request);
    const struct reply *reply = undoable_start(&play, subject, launch);
    write_output(out, reply->output);
    for (struct span rest = request->lines; is_whole && rest.length > 0;) {
        const struct span line = span_take(&rest, '\n');
        is_whole = out->length <= TRANSCRIPT_SIZE_LIMIT &&
                   undoable_takes(launch->setup.conditions.format, reply, line);
        if (is_whole) {
            write_input(out, line);
            announce_turn(request);
            reply = undoable_line(&play, line);
            write_output(out, reply->output);
        }
    }
    write_ending(out, reply_ending(reply));
    history_free(&play.history);
    if (reply->kind == REPLY_FAULT && !reply->is_refusal) {
        set_error(error, "%s", reply->cause);
        return RECORDED_FAULT;
    }
    if (!is_whole || reply->is_refusal) {
        return RECORDED_PART;
    }
    return reply->kind == REPLY_EXITED ? RECORDED_EXITED : RECORDED_WAITING;
}
