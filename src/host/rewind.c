#include "host/rewind.h"

#include "util/memory.h"

#include <stdlib.h>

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
