/* The game that is being played on the full screen, with its clock and its autosave, and all that
 * the player can do with it. Each call shows its result in the area, and may add to the message. */
#ifndef PLAY_TUI_CURRENT_GAME_H
#define PLAY_TUI_CURRENT_GAME_H

#include "play/autosave.h"
#include "play/tui/frame.h"
#include "play/tui/game_area.h"
#include "play/tui/window.h"

/* Set the window, the autosave and the area's session, zero the rest, and call game_begin(). */
struct current_game {
    const struct window *window;
    struct autosave *autosave;
    struct game_area area;

    bool is_clock_running;
    double clock_start, seconds; /* `seconds` are those before the clock last started. */

    /* These last until game_forget_message(). */
    struct buffer message;
    bool is_message_faint;
    struct gamehost_hint hint;

    struct buffer ending; /* How the game has ended. */

    bool has_failed; /* It cannot go on, and `error` says why. */
    struct error error;
};

void game_begin(struct current_game *game);
void game_end(struct current_game *game);

/* Plays a line as the player typed it, which may be :undo, :redo or :restart. Returns whether
 * the game took it. */
bool game_play_line(struct current_game *game, struct span line);

/* Plays a line from the view or from a hint. */
bool game_play_move(struct current_game *game, const char *move);

void game_give_hint(struct current_game *game);
void game_toggle_notes(struct current_game *game);
void game_forget_message(struct current_game *game);

/* The same board, from its opening if the view names one; another board. */
void game_restart(struct current_game *game);
void game_deal_new(struct current_game *game);

/* Fills in all of the frame but the keys. */
void game_describe(const struct current_game *game, struct frame *frame);

double game_seconds(const struct current_game *game);

/* Saves the clock as it stands. */
void game_note_time(struct current_game *game);

/* The clock runs from the first move to the last, but for a pause. */
void game_set_paused(struct current_game *game, bool is_paused);

#endif
