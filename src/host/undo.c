#include "host/undo.h"

#include "host/colon_command.h"
#include "host/plugin.h"
#include "util/base.h"

#include <stdlib.h>

/* The history */

struct span history_step_lines(const struct history *history)
{
    const size_t end = history->done > 0 ? history->steps[history->done - 1].end : 0;
    return span_slice(buffer_span(&history->text), 0, end);
}

struct span history_loose_lines(const struct history *history)
{
    return buffer_span(&history->loose);
}

#define OFF_THE_STEPS SIZE_MAX

/* How much of `text` leads to the current position; OFF_THE_STEPS if the loose lines are not in it.
 */
static size_t history_position(const struct history *history)
{
    const size_t start = history_step_lines(history).length;
    const struct span loose = history_loose_lines(history);
    return span_starts_with(span_from(buffer_span(&history->text), start), loose)
               ? start + loose.length
               : OFF_THE_STEPS;
}

bool history_is_mid_move(const struct history *history)
{
    return history->half_start < history->loose.length;
}

static void set_loose(struct history *history, struct span lines)
{
    buffer_set(&history->loose, lines);
    history->half_start = lines.length;
}

static void close_step(struct history *history)
{
    const size_t start = history_step_lines(history).length;
    history->text.length = start;
    buffer_add(&history->text, history_loose_lines(history));
    history->steps =
        grow(history->steps, &history->step_capacity, history->done + 1, sizeof *history->steps);
    history->steps[history->done++] =
        (struct history_step){start + history->half_start, history->text.length};
    history->step_count = history->done;
    set_loose(history, span_of(""));
}

bool is_mid_move_after(bool was_mid_move, struct span line, enum gamehost_result result)
{
    return result == GAMEHOST_INCOMPLETE && (was_mid_move || span_trim(line).length > 0);
}

void history_add(struct history *history, struct span line, enum gamehost_result result)
{
    const bool is_mid_move = is_mid_move_after(history_is_mid_move(history), line, result);
    buffer_add(&history->loose, line);
    buffer_add_byte(&history->loose, '\n');
    if (result != GAMEHOST_REJECTED && result != GAMEHOST_INCOMPLETE) {
        close_step(history);
    } else if (!is_mid_move) {
        history->half_start = history->loose.length;
    }
}

void history_add_beat(struct history *history, struct span line, enum gamehost_result result)
{
    const size_t before = history->done;
    const bool ends_a_move = history_is_mid_move(history);
    history_add(history, line, result);
    if (history->done > before && before > 0 && !ends_a_move) {
        history->steps[before - 1].end = history->steps[before].end;
        history->done = history->step_count = before;
    }
}

struct span history_next_move(const struct history *history)
{
    const struct history_step step = history->steps[history->done];
    return span_slice(buffer_span(&history->text), step.move_start, step.end - 1);
}

bool history_undo(struct history *history)
{
    if (history_is_mid_move(history)) {
        history->loose.length = history->half_start;
        return true;
    }
    if (history->done == 0) {
        return false;
    }
    const size_t move_start = history->steps[--history->done].move_start;
    const size_t step_start = history_step_lines(history).length;
    set_loose(history, span_slice(buffer_span(&history->text), step_start, move_start));
    return true;
}

bool history_redo(struct history *history)
{
    if (history->done == history->step_count) {
        return false;
    }
    history->done++;
    set_loose(history, span_of(""));
    return true;
}

static void history_clear(struct history *history)
{
    history->done = history->step_count = 0;
    set_loose(history, span_of(""));
}

void history_free(struct history *history)
{
    buffer_free(&history->text);
    buffer_free(&history->loose);
    free(history->steps);
    *history = (struct history){0};
}

/* The commands */

/* The output limit of a test is for its whole play, restarts included. */
static const struct reply *count_output(struct undoable *play, const struct reply *reply)
{
    if (!play->launch.is_live && reply->output.length <= play->launch.output_limit) {
        play->launch.output_limit -= reply->output.length;
    }
    return reply;
}

const struct reply *undoable_start(struct undoable *play, struct subject *subject,
                                   const struct launch *launch)
{
    undoable_stop(play);
    play->subject = subject;
    play->launch = *launch;
    play->has_undone = false;
    history_clear(&play->history);
    return count_output(play, subject->start(subject, &play->launch));
}

bool undoable_takes(unsigned format, const struct reply *last, struct span line)
{
    if (last->kind != REPLY_EXITED || last->result == GAMEHOST_REJECTED) {
        return last->kind == REPLY_WAITING;
    }
    struct error unused;
    const enum colon_command command = colon_command_parse(line, &line, &unused);
    return (command == COMMAND_UNDO || command == COMMAND_RESTART) &&
           format >= FORMAT_OF_UNDO_AFTER_END;
}

static const struct reply *refuse(struct undoable *play, enum verdict verdict)
{
    play->refusal = reply_of_refusal(verdict, &play->cause);
    return &play->refusal;
}

static bool move_in(struct history *history, bool is_back)
{
    return is_back ? history_undo(history) : history_redo(history);
}

static const struct reply *go_one_step(struct undoable *play, bool is_back)
{
    const char *verb = is_back ? "undo" : "redo";
    if (!move_in(&play->history, is_back)) {
        set_error(&play->cause, "there is nothing to %s", verb);
        return refuse(play, VERDICT_WRONG_OUTPUT);
    }
    const struct reply *reply = play->subject->game->go_to(play->subject, &play->history);
    if (!reply->is_refusal) {
        return count_output(play, reply);
    }
    move_in(&play->history, !is_back);
    set_error(&play->cause, "cannot %s: %s", verb, reply->cause);
    return refuse(play, reply->fault);
}

static const struct reply *carry_out(struct undoable *play, enum colon_command command)
{
    const struct gamehost_game *game = play->subject->game->vtable(play->subject);
    if (!game_has_undo(game)) {
        set_error(&play->cause, "this game has no %s%s", colon_command_name(command) + 1,
                  game->flags & GAMEHOST_KEEPS_SECRET ? ", since that would show the answer" : "");
        return refuse(play, VERDICT_WRONG_OUTPUT);
    }
    const bool drops_half = command == COMMAND_UNDO && history_is_mid_move(&play->history);
    const struct reply *reply = command == COMMAND_RESTART
                                    ? undoable_start(play, play->subject, &play->launch)
                                    : go_one_step(play, command == COMMAND_UNDO);
    play->has_undone = play->has_undone || !(reply->is_refusal || drops_half);
    return reply;
}

const struct reply *undoable_line(struct undoable *play, struct span line)
{
    struct subject *subject = play->subject;
    struct span move;
    const enum colon_command command = colon_command_parse(line, &move, &play->cause);
    if (command == COMMAND_NONE) {
        const struct reply *reply = subject->send(subject, move);
        if (game_is_beat(subject->game->vtable(subject), move)) {
            history_add_beat(&play->history, move, reply->result);
        } else {
            history_add(&play->history, move, reply->result);
        }
        return count_output(play, reply);
    }
    if (!colon_command_is_recorded(command)) {
        set_error(&play->cause, "of the host's commands, a transcript may hold only :undo, :redo "
                                "and :restart; write :: to send the game a colon");
        return refuse(play, VERDICT_UNUSABLE);
    }
    return carry_out(play, command);
}

void undoable_hint(struct undoable *play, struct gamehost_hint *hint)
{
    struct instance *instance = play->subject->game->instance(play->subject);
    if (!instance) {
        *hint = (struct gamehost_hint){.reason = "a program gives no hints"};
    } else if (instance_is_over(instance)) {
        *hint = (struct gamehost_hint){.reason = "the game is over"};
    } else if (history_is_mid_move(&play->history)) {
        *hint = (struct gamehost_hint){.reason = "finish the move"};
    } else {
        instance_hint(instance, hint);
    }
}

void undoable_stop(struct undoable *play)
{
    if (play->subject) {
        play->subject->stop(play->subject);
        play->subject = NULL;
    }
}

void undoable_free(struct undoable *play)
{
    undoable_stop(play);
    history_free(&play->history);
}

/* A plugin's way back */

/* Each play in a run keeps this many times the screens of the one before. So a single undo pays
 * for none, and a million undos need six plays. */
#define SCREENS_GROWTH 16
#define SCREEN_BYTES_LIMIT (64 * MIB)

struct kept_screen {
    struct answer answer;
    void *block; /* Its styles, then its output. */
};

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
    const size_t style_bytes = screen.style_count * sizeof *screen.styles;
    const size_t size = style_bytes + screen.output.length;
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
    rewind->screens = grow(rewind->screens, &rewind->screen_capacity, rewind->screen_count + 1,
                           sizeof *rewind->screens);
    rewind->screens[rewind->screen_count++] = (struct kept_screen){screen, styles};
    rewind->screen_bytes += size;
}

/* Whether the history stands where undoing a step leaves it. */
static bool is_before_step(const struct history *history)
{
    return history->done < history->step_count &&
           history->steps[history->done].move_start == history_position(history);
}

static bool has_screen(const struct rewind *rewind)
{
    return rewind->history->done - rewind->first_step < rewind->screen_count &&
           is_before_step(rewind->history);
}

static void feed_all(struct instance *instance, struct span lines, bool shows_last)
{
    while (lines.length > 0 && !instance_is_over(instance)) {
        const struct span line = span_take(&lines, '\n');
        instance_set_muted(instance, lines.length > 0 || !shows_last);
        instance_feed(instance, line);
    }
    instance_set_muted(instance, false);
}

/* The last step of all may be one that ends the game, and then its own output is the screen. */
static void feed_up_to(struct rewind *rewind, size_t position)
{
    const struct span text = buffer_span(&rewind->history->text);
    feed_all(rewind->instance, span_slice(text, rewind->position, position),
             position == text.length);
    rewind->position = position;
}

static void start_muted(struct rewind *rewind)
{
    instance_set_muted(rewind->instance, true);
    instance_start(rewind->instance, rewind->setup->seed, rewind->setup->arguments);
    instance_set_muted(rewind->instance, false);
    rewind->position = 0;
}

static bool must_start_again(const struct rewind *rewind)
{
    const size_t wanted = history_position(rewind->history);
    return wanted == OFF_THE_STEPS || wanted < rewind->position;
}

static void go_forward(struct rewind *rewind)
{
    const struct history *history = rewind->history;
    const size_t wanted = history_position(history);
    feed_up_to(rewind, wanted == OFF_THE_STEPS ? history_step_lines(history).length : wanted);
    if (wanted == OFF_THE_STEPS) {
        feed_all(rewind->instance, history_loose_lines(history), false);
        rewind->position = OFF_THE_STEPS;
    }
}

static void gather_screens(struct rewind *rewind)
{
    const struct history *history = rewind->history;
    const size_t count = rewind->screens_wanted;
    const size_t end = history->done + is_before_step(history);
    rewind->screens_wanted = (count == 0 ? 1 : count < end ? count : end) * SCREENS_GROWTH;
    drop_screens(rewind, count < end ? end - count : 0);
    for (size_t step = rewind->first_step; step < end; step++) {
        feed_up_to(rewind, history->steps[step].move_start);
        const struct answer *screen =
            instance_is_over(rewind->instance) ? NULL : instance_show(rewind->instance);
        if (!screen || screen->fault != FAULT_NONE) {
            return;
        }
        keep_screen(rewind, *screen);
    }
}

const struct answer *rewind_go_to(struct rewind *rewind, const struct history *history)
{
    if (!rewind->history) {
        rewind->history = history;
        rewind->position = OFF_THE_STEPS;
    }
    if (has_screen(rewind)) {
        return &rewind->screens[history->done - rewind->first_step].answer;
    }
    if (must_start_again(rewind)) {
        start_muted(rewind);
        gather_screens(rewind);
    }
    go_forward(rewind);
    struct instance *instance = rewind->instance;
    return instance_is_over(instance) ? instance_answer(instance) : instance_show(instance);
}

void rewind_catch_up(struct rewind *rewind)
{
    if (rewind->history && has_screen(rewind)) {
        if (must_start_again(rewind)) {
            start_muted(rewind);
        }
        go_forward(rewind);
    }
    rewind_forget(rewind);
}

void rewind_forget(struct rewind *rewind)
{
    if (rewind->history) {
        drop_screens(rewind, 0);
        free(rewind->screens);
        *rewind = (struct rewind){.instance = rewind->instance, .setup = rewind->setup};
    }
}

/* A program's way back */

static size_t turn_start(const struct rerun *rerun, size_t turn)
{
    return turn > 0 ? rerun->turn_ends[turn - 1] : 0;
}

void rerun_keep_turn(struct rerun *rerun, size_t turn, struct span output)
{
    rerun->outputs.length = turn_start(rerun, turn);
    buffer_add(&rerun->outputs, output);
    rerun->turn_ends = grow(rerun->turn_ends, &rerun->turn_capacity, turn + 1, sizeof turn);
    rerun->turn_ends[turn] = rerun->outputs.length;
    rerun->turn = turn;
}

static bool repeats(const struct rerun *rerun, size_t turn, const struct reply *reply)
{
    const struct span before =
        span_slice(buffer_span(&rerun->outputs), turn_start(rerun, turn), rerun->turn_ends[turn]);
    return reply_is_played(reply) && span_equals(reply->output, before);
}

bool rerun_go_to(struct rerun *rerun, const struct history *history, struct subject *second,
                 const struct reply **reply, size_t *turn)
{
    struct span lines = history_step_lines(history);
    for (*turn = 0; *turn < history->done; ++*turn) {
        if ((*reply)->kind != REPLY_WAITING || !repeats(rerun, *turn, *reply)) {
            return false;
        }
        *reply = second->send(second, span_take(&lines, '\n'));
    }
    if (!repeats(rerun, *turn, *reply)) {
        return false;
    }
    rerun->turn = *turn;
    return true;
}

void rerun_free(struct rerun *rerun)
{
    buffer_free(&rerun->outputs);
    free(rerun->turn_ends);
}
