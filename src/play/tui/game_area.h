/* The middle of the window, which shows a game: its board, panels and captions, its printed text,
 * and the line that the player is typing. */
#ifndef PLAY_TUI_GAME_AREA_H
#define PLAY_TUI_GAME_AREA_H

#include "play/session.h"
#include "play/tui/board.h"
#include "play/tui/widgets.h"

/* What a program has asked for by escape codes. A zeroed struct is plain. */
struct pen {
    enum gamehost_style ink, paper;
    bool is_bold;
};

/* The end of what a game has printed and the player has typed, as a terminal would keep it. */
struct printed_text {
    struct buffer bytes;
    struct buffer styles; /* One for each byte. */
    size_t column;        /* Of the next character, for tabs. */
    struct pen pen;
    int lines_back; /* How far the player has scrolled up. */

    /* As last drawn. */
    int height;
    bool has_more;
};

/* Set the session, zero the rest, and call game_area_begin(). */
struct game_area {
    struct session *session;
    struct scene scene;
    struct board board;
    struct printed_text text;
    struct field line;
    bool has_cursor, shows_text, shows_notes;

    /* What the next view is told. */
    uint64_t milliseconds;
    char *rejected; /* The area frees it. */
};

/* Shows a game that has just been started or resumed. */
void game_area_begin(struct game_area *area);

/* Puts the turns of the file that was resumed before the text. If that cannot be read, the game
 * goes on without them. */
void game_area_recall_text(struct game_area *area, const char *path);

/* Adds a line that was played, and the session's answer, to the text. */
void game_area_add_text(struct game_area *area, struct span line);

/* Asks the game for its view, which follows every step. */
void game_area_refresh(struct game_area *area);

void game_area_free(struct game_area *area);

/* Moves the cursor or scrolls the text. False if the key does neither. */
bool game_area_take_key(struct game_area *area, int key);

/* Gives the frame its title, its status and its colour. */
void game_area_describe(const struct game_area *area, struct frame *frame);

/* Returns the line after those that it has used. A caption may use the line below `place`. */
int game_area_draw(struct canvas *canvas, struct rect place, struct game_area *area,
                   bool asks_for_line);

#endif
