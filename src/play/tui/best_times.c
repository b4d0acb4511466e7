#include "play/tui/best_times.h"

#include "play/scores.h"
#include "play/tui/frame.h"
#include "play/tui/keys.h"
#include "play/tui/list.h"
#include "play/tui/times.h"
#include "play/tui/watch.h"
#include "util/memory.h"

#include <stdlib.h>

#define LIST_WIDTH 34

struct best_times {
    const char *game;
    char *heading;
    struct list list;
    struct buffer message;
};

static void draw(struct canvas *canvas, void *context)
{
    struct best_times *page = context;
    struct frame frame = {.bar = ROLE_BAR,
                          .title = page->game,
                          .status = page->heading,
                          .message = buffer_span(&page->message)};
    key_row_add_arrows(&frame.host_keys, "choose");
    key_row_add(&frame.host_keys, INPUT_ENTER, "watch");
    key_row_add(&frame.host_keys, INPUT_ESCAPE, "back");
    key_row_add(&frame.fewest_keys, INPUT_ESCAPE, "back");
    const struct rect place = frame_draw_top(canvas, &frame);
    const struct rect column = centred_column(canvas, place.top + 1, place.height - 1, LIST_WIDTH);
    frame_draw_bottom(canvas, &frame, list_draw(canvas, column, &page->list, LIST_FOCUSED));
}

static void list_times(struct list *list, const struct scores *scores)
{
    for (size_t i = 0; i < scores->best_count; i++) {
        const struct best_time *best = &scores->best[i];
        char *name = format_string("%zu. %8s", i + 1, format_exact_time(best->milliseconds).text);
        list_add(list, name, format_date(best->date).text);
        free(name);
    }
}

void best_times_show(struct window *window, const struct session_settings *settings,
                     const char *name)
{
    struct scores scores = scores_read(settings->game, settings->arguments);
    struct best_times page = {.game = settings->game,
                              .heading =
                                  format_string("Best times%s%s", name[0] ? ": " : "", name)};
    list_times(&page.list, &scores);
    for (;;) {
        const struct event event = window_next_event(window, draw, &page);
        if (closes_page(event.key)) {
            break;
        }
        struct error error;
        buffer_clear(&page.message);
        if (list_take_event(&page.list, event) &&
            !watch_transcript(window, settings, scores.best[page.list.chosen].transcript, &error)) {
            buffer_add_text(&page.message, error.message);
        }
    }
    buffer_free(&page.message);
    list_free(&page.list);
    free(page.heading);
    scores_free(&scores);
}
