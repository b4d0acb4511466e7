#include "host/history.h"

#include "util/memory.h"

#include <stdlib.h>

struct span history_step_lines(const struct history *history)
{
    const size_t end = history->done > 0 ? history->steps[history->done - 1].end : 0;
    return span_slice(buffer_span(&history->text), 0, end);
}

struct span history_loose_lines(const struct history *history)
{
    return buffer_span(&history->loose);
}

size_t history_position(const struct history *history)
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

void history_clear(struct history *history)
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
