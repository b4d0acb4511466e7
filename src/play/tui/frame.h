/* What surrounds a game: the status line above it, and a line for messages and the keys below. */
#ifndef PLAY_TUI_FRAME_H
#define PLAY_TUI_FRAME_H

#include "play/tui/widgets.h"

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

#endif
