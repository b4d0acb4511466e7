/* The parts that the game, the help and the menu share. */
#ifndef PLAY_TUI_WIDGETS_H
#define PLAY_TUI_WIDGETS_H

#include "play/tui/window.h"

#include <time.h>

/* Draws the row centred, on as many lines as it takes, from `top` down. A single key can be
 * clicked. */
void draw_key_row(struct canvas *canvas, int top, const struct key_row *row);

void fill_lines(const struct canvas *canvas, int top, int height, enum role role);

/* Draws the window's first line, and returns the column after the title. */
int draw_title_bar(const struct canvas *canvas, enum role role, const char *title);

enum text_alignment {
    ALIGN_LEFT,
    ALIGN_CENTRE
};

/* Draws as much of the wrapped text as `area` holds, and returns the number of lines. */
int draw_paragraph(const struct canvas *canvas, struct rect area, enum role role,
                   enum text_alignment alignment, struct span text);

/* Draws a label and then a field that has the caret, on the first line of `area`. */
void draw_field(struct canvas *canvas, struct rect area, enum role label_role, const char *label,
                enum role role, const struct field *field);

/* A column of at most `width` in the middle of the window. */
struct rect centred_column(const struct canvas *canvas, int top, int height, int width);

/* What surrounds a page: the status line above it, and a line for messages and the keys below */

struct frame {
    enum role bar;
    const char *title, *status;
    char counters[64];

    struct span message;
    bool is_message_faint;
    struct span banner; /* If not empty, it stands in the place of the game's keys. */
    struct key_row game_keys, host_keys;
    struct key_row fewest_keys; /* For a window that has no room for the others. */

    const struct field *file_name; /* If not NULL, the player is being asked for this. */
};

/* Draws the status line, and returns the area that is left for the game. */
struct rect frame_draw_top(struct canvas *canvas, struct frame *frame);

/* Draws the rest. `game_end` is the line after those that the game has used. */
void frame_draw_bottom(struct canvas *canvas, const struct frame *frame, int game_end);

/* Rows of a name and a text, of which the player chooses one */

/* A zeroed list is empty. */
struct list {
    struct words names, texts;
    int chosen;

    /* As last drawn. */
    struct rect place;
    int first;
};

void list_add(struct list *list, const char *name, const char *text);

/* Frees the rows. Keeps the place of the chosen row, for the rows that come next. */
void list_clear(struct list *list);

static inline int list_count(const struct list *list)
{
    return (int)list->names.count;
}

bool list_is_clicked(const struct list *list, struct event event);

/* Keys and a click choose a row. Returns true for Enter, or a click on the chosen row. */
bool list_take_event(struct list *list, struct event event);

enum list_mark {
    LIST_UNMARKED,
    LIST_MARKED, /* The chosen row has a mark. */
    LIST_FOCUSED /* It is lit too, since the keys go to this list. */
};

/* Returns the line after it. */
int list_draw(struct canvas *canvas, struct rect place, struct list *list, enum list_mark mark);

/* Times and dates */

struct time_text {
    char text[32];
};

/* "1:07"; a score, or else "1:07.4"; "2026-03-01 18:30", in local time. */
struct time_text format_time(uint64_t milliseconds);
struct time_text format_result(bool is_score, int64_t score, uint64_t milliseconds);
struct time_text format_date(time_t date);

#endif
