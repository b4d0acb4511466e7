#include "play/tui/watch.h"

#include "play/tui/game_area.h"
#include "play/tui/keys.h"
#include "transcript/reader.h"
#include "util/file.h"
#include "util/memory.h"

#include <stdio.h>

#define SECONDS_A_MOVE 0.5

struct watch {
    struct game_area area;
    struct words lines;
    size_t done;
    bool is_running;
};

static void draw(struct canvas *canvas, void *context)
{
    static const int steps[] = {INPUT_LEFT, INPUT_RIGHT};
    struct watch *watch = context;
    struct frame frame = {0};
    game_area_describe(&watch->area, &frame);
    snprintf(frame.counters, sizeof frame.counters, "Move %zu of %zu ", watch->done,
             watch->lines.count);
    key_row_add(&frame.host_keys, INPUT_ENTER, watch->is_running ? "stop" : "play");
    key_row_add_group(&frame.host_keys, steps, COUNT_OF(steps), "step");
    key_row_add(&frame.host_keys, INPUT_HOME, "start");
    key_row_add(&frame.host_keys, INPUT_END, "end");
    key_row_add(&frame.host_keys, INPUT_ESCAPE, "back");
    key_row_add(&frame.fewest_keys, INPUT_ESCAPE, "back");
    canvas->lifetime = watch->is_running ? SECONDS_A_MOVE : 0;
    const struct rect place = frame_draw_top(canvas, &frame);
    frame_draw_bottom(canvas, &frame, game_area_draw(canvas, place, &watch->area, false));
}

/* Only the last move is looked at, since a view may cost far more than a move. */
static bool go_to(struct watch *watch, size_t count, struct error *error)
{
    struct game_area *area = &watch->area;
    if (count < watch->done) {
        if (session_new_game(area->session, session_seed(area->session), error) != STEP_DONE) {
            return false;
        }
        game_area_begin(area);
        watch->done = 0;
    }
    for (; watch->done < count; watch->done++) {
        const char *line = watch->lines.items[watch->done];
        const bool is_last = watch->done + 1 == count;
        if (session_is_over(area->session)) {
            return FAIL(error, "the game has changed since this was recorded");
        }
        if (is_last) {
            game_area_refresh(area);
            cursor_go_to_move(&area->cursor, &area->scene, line);
        }
        if (session_play(area->session, span_of(line), error) != STEP_DONE) {
            return false;
        }
        game_area_add_text(area, span_of(line));
    }
    game_area_refresh(area);
    return true;
}

static size_t goal_of(const struct watch *watch, int key)
{
    switch (key) {
    case INPUT_HOME:
        return 0;
    case INPUT_END:
        return watch->lines.count;
    case INPUT_LEFT:
        return watch->done - (watch->done > 0);
    case INPUT_RIGHT:
    case INPUT_TIME:
        return watch->done + (watch->done < watch->lines.count);
    case INPUT_ENTER:
        return watch->done < watch->lines.count ? watch->done : 0;
    default:
        return watch->done;
    }
}

static bool run(struct watch *watch, struct window *window, struct error *error)
{
    game_area_begin(&watch->area);
    for (;;) {
        const int key = usual_key(window_next_event(window, draw, watch).key);
        if (closes_page(key)) {
            return true;
        }
        if (!go_to(watch, goal_of(watch, key), error)) {
            return false;
        }
        if (key == INPUT_UP || key == INPUT_DOWN) {
            game_area_take_key(&watch->area, key);
        }
        const bool goes_on = key == INPUT_TIME || (key == INPUT_ENTER && !watch->is_running);
        watch->is_running = goes_on && watch->done < watch->lines.count;
    }
}

static bool show(struct window *window, struct session_settings settings,
                 const struct transcript *transcript, struct error *error)
{
    struct watch watch = {0};
    const struct setup setup = transcript_setup(transcript);
    settings.arguments = setup.arguments;
    settings.seed = setup.seed;
    settings.given = setup.given;
    if (session_open(&watch.area.session, &settings, error) != STATUS_OK) {
        return false;
    }
    for (struct span rest = buffer_span(&transcript->input); rest.length > 0;) {
        words_add(&watch.lines, span_take(&rest, '\n'));
    }
    const bool ok = run(&watch, window, error);
    session_close(watch.area.session);
    game_area_free(&watch.area);
    words_free(&watch.lines);
    return ok;
}

bool watch_transcript(struct window *window, const struct session_settings *settings,
                      const char *path, struct error *error)
{
    struct contents contents = {0};
    struct transcript transcript = {0};
    bool ok = contents_load(&contents, path, TRANSCRIPT_SIZE_LIMIT, error);
    struct reader reader = reader_of(contents.bytes);
    ok = ok && reader_last(&reader, &transcript, error) &&
         show(window, *settings, &transcript, error);
    if (!ok) {
        set_error(error, "%s: %s", path, error->message);
    }
    transcript_free(&transcript);
    contents_free(&contents);
    return ok;
}
