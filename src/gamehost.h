/* gamehost.h: everything that a game plugin needs. Compiles as C99 and C++.
 *
 * A game is a function of its arguments, its seed and its input lines. It never
 * touches a stream, a clock, rand() or a writable global: the host pushes lines
 * in and collects the text that comes out. In return the host gives every game
 * recording, replay, undo, saved games and a full screen.
 *
 * A plugin is a shared object that defines one symbol, `gamehost_plugin`.
 *
 * Ownership: a pointer that is passed, in either direction, is lent for that
 * call alone unless its entry says otherwise. All text is UTF-8.
 *
 * Limits, which `gamehost validate` holds a game to: one call prints at most 16 MiB and takes at
 * most 5 seconds. A line never holds a newline. Other limits are stated where they apply.
 *
 * Compatibility: structs and enums only grow at the end, and each growth raises
 * GAMEHOST_ABI_VERSION. A host loads plugins of its own version or an older one.
 */
#ifndef GAMEHOST_H
#define GAMEHOST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GAMEHOST_ABI_VERSION 3

#ifdef __GNUC__
#define GAMEHOST_EXPORT __attribute__((visibility("default")))
#define GAMEHOST_FORMAT(text, first) __attribute__((format(__printf__, text, first)))
#else
#define GAMEHOST_EXPORT
#define GAMEHOST_FORMAT(text, first)
#endif

/* What starting a game, or feeding it a line, came to. */
enum gamehost_result {
    GAMEHOST_ACCEPTED,   /* A move was completed, even if the rest of the line was bad. */
    GAMEHOST_REJECTED,   /* Nothing changed, but that a half-typed move is dropped. */
    GAMEHOST_INCOMPLETE, /* The move goes on in the next line. */
    GAMEHOST_WON,        /* This and the rest end the game. */
    GAMEHOST_LOST,
    GAMEHOST_LEFT,
    GAMEHOST_DRAWN,
    GAMEHOST_ENDED /* Played to its end, and neither won nor lost: the score tells how well. */
};

/* What a piece of text or a cell means. The host chooses how that looks. */
enum gamehost_style {
    GAMEHOST_PLAIN,
    GAMEHOST_FAINT,   /* Of little interest: a label, an empty cell. */
    GAMEHOST_STRONG,  /* A heading. */
    GAMEHOST_COVERED, /* A face-down tile. */
    GAMEHOST_MARKED,  /* A face-down tile that the player has marked. */
    GAMEHOST_LIT,     /* Switched on. */
    GAMEHOST_GOOD,
    GAMEHOST_BAD,
    GAMEHOST_HUE_1, /* Eight colours that differ: GAMEHOST_HUE_1 + n. */
    GAMEHOST_HUE_2,
    GAMEHOST_HUE_3,
    GAMEHOST_HUE_4,
    GAMEHOST_HUE_5,
    GAMEHOST_HUE_6,
    GAMEHOST_HUE_7,
    GAMEHOST_HUE_8,
    GAMEHOST_TILE_1, /* Whole tiles: blue, green, red, purple, orange, cyan, yellow and grey. */
    GAMEHOST_TILE_2,
    GAMEHOST_TILE_3,
    GAMEHOST_TILE_4,
    GAMEHOST_TILE_5,
    GAMEHOST_TILE_6,
    GAMEHOST_TILE_7,
    GAMEHOST_TILE_8,
    GAMEHOST_NO_TILE /* A gap in the board, which the cursor skips. Only its text is drawn. */
};

/* A key is an ASCII character from ' ' to '~', or one of these. */
enum gamehost_key {
    GAMEHOST_KEY_UP = 0x110000,
    GAMEHOST_KEY_DOWN,
    GAMEHOST_KEY_LEFT,
    GAMEHOST_KEY_RIGHT,
    GAMEHOST_KEY_ENTER,
    GAMEHOST_KEY_BACKSPACE, /* And Delete. */
    GAMEHOST_KEY_MIDDLE_CLICK
};

/* The host's services. No entry is NULL; each takes the struct as its context. */
struct gamehost_host {
    uint64_t seed;

    /* True while nobody reads the output, as when :undo plays the game again. A game with a
     * large screen may then skip drawing it, and must otherwise behave the same. */
    bool muted;

    /* Add to the game's output. Neither returns once the output passes the host's limit. */
    void (*write)(const struct gamehost_host *host, const char *bytes, size_t length);
    void (*print)(const struct gamehost_host *host, const char *format, ...) GAMEHOST_FORMAT(2, 3);

    /* An unbiased number from 0 to bound - 1, or any 64 bits for a bound of 0. A seed gives the
     * same numbers in every release. Only `start`, and a `feed` that is not rejected, use them
     * up: what any other call draws is put back. */
    uint64_t (*random_below)(const struct gamehost_host *host, uint64_t bound);

    /* Style the output that follows in this call; clear the screen. Both do nothing on a pipe,
     * and neither is recorded. */
    void (*style)(const struct gamehost_host *host, enum gamehost_style style);
    void (*new_page)(const struct gamehost_host *host);

    /* Only in `start`: the text of a data file, with "\n" for line ends, or NULL if it cannot be
     * read. It lasts as long as `state`. A relative path is tried in the current folder, then
     * beside the plugin. A recording keeps a copy, and a replay reads only that. A game may read 16
     * files, of 16 MiB in all, whose paths must differ in their last part. */
    const char *(*read_file)(const struct gamehost_host *host, const char *path);
};

/* How a game describes itself to the full screen. No function is NULL; each takes the struct as
 * its context and copies the strings. Rows and columns count from 0.
 *
 * A click's line must be a legal move, unless it continues a half-typed move or a key types the
 * same line. That of an action or a key may be rejected when it can do nothing. For a move of two
 * clicks, return INCOMPLETE after the first: the view is asked for again, and undo drops both. */
struct gamehost_view {
    /* One line: the score, what to do next, or how the game ended. */
    void (*status)(const struct gamehost_view *view, const char *text);

    /* A move that belongs to no cell: pressing `key` types `line`. If the host has a use for
     * that key, it chooses another. There may be 16 actions. */
    void (*action)(const struct gamehost_view *view, char key, const char *name, const char *line);

    /* The board's size, 1 to 256 a side; call it once, before any entry that names a row or a
     * column. The verbs say what a left and a right click do ("open", "flag"), and either may be
     * NULL. */
    void (*grid)(const struct gamehost_view *view, int rows, int columns, const char *left_verb,
                 const char *right_verb);

    /* Name a row or a column. Without these they are numbered from 1. */
    void (*row_label)(const struct gamehost_view *view, int row, const char *text);
    void (*column_label)(const struct gamehost_view *view, int column, const char *text);

    /* A cell: a short text that tells its state without colour, and the input lines that a left
     * and a right click type. Each is NULL where the click does nothing. */
    void (*cell)(const struct gamehost_view *view, int row, int column, const char *text,
                 enum gamehost_style style, const char *left_line, const char *right_line);

    /* Like `action`, for any number of keys, and the game gets the very key that it asks for: the
     * host's use of it then needs Esc first. With a NULL line the key does nothing for now. Keys
     * with the same name share an entry in the footer, and those with a NULL name have none. */
    void (*key)(const struct gamehost_view *view, int key, const char *name, const char *line);

    /* The same, for a key that is pressed while the cursor is on this cell. */
    void (*cell_key)(const struct gamehost_view *view, int row, int column, int key,
                     const char *name, const char *line);

    /* Draws a line above this row, and one to the left of this column; 0 is for no line. */
    void (*divider)(const struct gamehost_view *view, int row, int column);

    /* Shows a text and a style in the place of a cell's own. The text is cut if the board would
     * not fit otherwise, but two columns always fit. */
    void (*note)(const struct gamehost_view *view, int row, int column, const char *text,
                 enum gamehost_style style);

    /* Adds a paragraph near the board: instructions, or a word on how the game ended. */
    void (*caption)(const struct gamehost_view *view, const char *text);

    /* Asks for a typed line, which goes to `feed`. */
    void (*prompt)(const struct gamehost_view *view, const char *text);

    /* For a board that a move deals: that move, which must be legal as a game's first. The restart
     * key types it again, so that the player gets the same board. */
    void (*opening)(const struct gamehost_view *view, const char *line);

    /* Real time: the host types the game's `beat_line` at this interval, 10 to 60000, for as long
     * as each view asks for it. The first beat waits for a key, and none comes unless the whole
     * board fits the window. On a pipe there is no timer, and the line is typed like any other. */
    void (*beat)(const struct gamehost_view *view, int milliseconds);

    /* Adds one of up to 4 panels beside the board, and returns a view of it, which lasts for this
     * call. The title may be NULL. For a second grid, a panel takes `grid`, the labels, `cell`,
     * `divider` and `cell_width`; it has no cursor, so only the mouse types its cells' lines. For
     * lines of text, which are not wrapped, it takes `caption`. */
    const struct gamehost_view *(*panel)(const struct gamehost_view *view, const char *title);

    /* The width of the grid's cells, 1 to 16. With 1 they are the characters of a map, and with 2
     * squares that grow with the window; neither kind has gaps between them. From 3 up they are
     * tiles with room for so many columns of text. */
    void (*cell_width)(const struct gamehost_view *view, int columns);

    /* The cell on which the cursor starts. */
    void (*cursor)(const struct gamehost_view *view, int row, int column);

    /* What only the full screen knows, for the game's `view` to read and show. */
    uint64_t milliseconds; /* How long the game took, or 0 until it is over. */
    const char *rejected;  /* The line that `feed` has just rejected, or NULL. */
};

struct gamehost_hint_cell {
    int row, column;
    enum gamehost_style style;
};

/* Advice for the player. The host zeroes it; the game fills it with NUL-terminated text. */
struct gamehost_hint {
    char move[64];    /* A legal input line, spelled as in the view. Empty for "no hint". */
    char reason[256]; /* One line: why that move, or why there is no hint. */
    bool is_guess;    /* The move may lose. */

    /* Up to 64 cells that the reason speaks of. Each takes its style while the hint is shown. */
    int cell_count;
    struct gamehost_hint_cell cells[64];
};

enum gamehost_flag {
    /* Earlier screens give the answer away. The host refuses undo, redo and restart, and its
     * cursor does not stay on the last move. */
    GAMEHOST_KEEPS_SECRET = 1,
    GAMEHOST_NO_UNDO = 2,   /* The host refuses undo, redo and restart. */
    GAMEHOST_NO_CURSOR = 4, /* The board has no cursor, and only the labels that the view gives. */
    GAMEHOST_SHOWS_TEXT = 8 /* The full screen shows the printed text as well as the board. */
};

/* A way to start the game, which the menu lists and keeps scores for. */
struct gamehost_preset {
    const char *name;      /* One line, unlike that of any other preset. */
    const char *arguments; /* Quoted as in a shell. `start` must accept them. */
};

/* A game. Its name is that of its file, less ".so". Several instances may be alive at once,
 * each with its own `state`, and all are called from one thread. */
struct gamehost_game {
    uint32_t abi_version; /* GAMEHOST_ABI_VERSION */
    uint32_t size;        /* sizeof(struct gamehost_game) */

    /* The plugin owns these strings for as long as it is loaded. */
    const char *summary; /* One line, for --list and the menu. Required. */
    const char *moves;   /* Lines that explain the moves, for :help. May be NULL. */
    const char *options; /* Lines that explain the arguments, for --help. May be NULL. */

    uint32_t flags;    /* Of enum gamehost_flag, or 0. */
    size_t state_size; /* The host allocates, zeroes and frees this much `state`: up to 1 GiB. */

    /* Required. Called once, first: reads the arguments, then prints the opening screen and
     * prompt. `argv` holds no program name, ends in NULL, and lives as long as `state`.
     * Returns ACCEPTED, or an ending if the game is over at once. For bad arguments it prints
     * one line that says why, which goes to standard error, and returns REJECTED. */
    enum gamehost_result (*start)(void *state, const struct gamehost_host *host, int argc,
                                  const char *const *argv);

    /* Required. Called for each input line until the game ends: plays it, then prints the answer
     * and the next prompt. `line` has no line end, may hold up to 64 KiB of any other bytes,
     * and is followed by a NUL. */
    enum gamehost_result (*feed)(void *state, const struct gamehost_host *host, const char *line,
                                 size_t length);

    /* Required. Called between lines until the game ends: prints the current screen and prompt. */
    void (*show)(const void *state, const struct gamehost_host *host);

    /* May be NULL. Called once, last, also after a rejected start: frees what `state` points to. */
    void (*finish)(void *state);

    /* May be NULL. Called between lines, and also after the game has ended. A game with no view or
     * no grid has its printed text shown, and gets typed lines unless it asks for keys. */
    void (*view)(const void *state, const struct gamehost_view *view);

    /* May be NULL. Called between lines until the game ends. It should use only what the player
     * can see. What it prints is dropped. */
    void (*hint)(const void *state, const struct gamehost_host *host, struct gamehost_hint *hint);

    /* May be NULL. Up to 64 presets, and then one whose name is NULL. */
    const struct gamehost_preset *presets;

    /* Both may be NULL; `notes` needs a name and a view. While the player asks for the notes, which
     * count as a hint, it is called after each `view` until the end, to add notes and captions. */
    const char *notes_name; /* For the footer: "chances". */
    void (*notes)(const void *state, const struct gamehost_view *view);

    /* May be NULL. The line that the host types on a view's `beat`, such as "tick"; `feed` must not
     * reject it while the view asks for it. Undo takes back the player's last move, and with it all
     * the beats since. So no key should type this line. */
    const char *beat_line;

    /* May be NULL. Called between lines, and also after the game has ended: returns the score. The
     * menu then ranks the highest scores in the place of the best times, won or not. */
    int64_t (*score)(const void *state);
};

/* The one symbol that a plugin defines. */
GAMEHOST_EXPORT extern const struct gamehost_game gamehost_plugin;

#ifdef __cplusplus
}
#endif

#endif
