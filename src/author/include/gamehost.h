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

#define GAMEHOST_ABI_VERSION 1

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
    GAMEHOST_WON,        /* These three end the game. */
    GAMEHOST_LOST,
    GAMEHOST_LEFT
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
    GAMEHOST_HUE_8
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
};

/* How a game describes itself to the full screen. No entry is NULL; each takes the struct as
 * its context and copies the strings. Rows and columns count from 0. */
struct gamehost_view {
    /* One line: the score, what to do next, or how the game ended. */
    void (*status)(const struct gamehost_view *view, const char *text);

    /* A move that belongs to no cell: pressing `key` types `line`. If the host has a use for
     * that key, it chooses another. */
    void (*action)(const struct gamehost_view *view, char key, const char *name, const char *line);

    /* The board's size, 1 to 256 a side; call it before the three entries below. The verbs say
     * what a left and a right click do ("open", "flag"), and either may be NULL. */
    void (*grid)(const struct gamehost_view *view, int rows, int columns, const char *left_verb,
                 const char *right_verb);

    /* Name a row or a column. Without these they are numbered from 1. */
    void (*row_label)(const struct gamehost_view *view, int row, const char *text);
    void (*column_label)(const struct gamehost_view *view, int column, const char *text);

    /* A cell: a short text that tells its state without colour, and the input lines that a left
     * and a right click type. Each line is a legal move, or NULL where the click does nothing. */
    void (*cell)(const struct gamehost_view *view, int row, int column, const char *text,
                 enum gamehost_style style, const char *left_line, const char *right_line);
};

/* Advice for the player. The host zeroes it; the game fills it with NUL-terminated text. */
struct gamehost_hint {
    char move[64];    /* A legal input line, spelled as in the view. Empty for "no hint". */
    char reason[256]; /* One line: why that move, or why there is no hint. */
    bool is_guess;    /* The move may lose. */
};

enum gamehost_flag {
    /* Earlier screens give the answer away. The host refuses undo, redo and restart, and its
     * cursor does not stay on the last move. */
    GAMEHOST_KEEPS_SECRET = 1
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
    size_t state_size; /* The host allocates, zeroes and frees this many bytes of `state`. */

    /* Required. Called once, first: reads the arguments, then prints the opening screen and
     * prompt. `argv` holds no program name, ends in NULL, and lives as long as `state`.
     * Returns ACCEPTED, or an ending if the game is over at once. For bad arguments it prints
     * one line that says why, which goes to standard error, and returns REJECTED. */
    enum gamehost_result (*start)(void *state, const struct gamehost_host *host, int argc,
                                  const char *const *argv);

    /* Required. Called for each input line until the game ends: plays it, then prints the answer
     * and the next prompt. `line` has no line end, may hold any other byte, and is followed by
     * a NUL. */
    enum gamehost_result (*feed)(void *state, const struct gamehost_host *host, const char *line,
                                 size_t length);

    /* Required. Called between lines until the game ends: prints the current screen and prompt. */
    void (*show)(const void *state, const struct gamehost_host *host);

    /* May be NULL. Called once, last, also after a rejected start: frees what `state` points to. */
    void (*finish)(void *state);

    /* May be NULL, and the game then has no full screen. Called between lines, and also after
     * the game has ended. */
    void (*view)(const void *state, const struct gamehost_view *view);

    /* May be NULL. Called between lines until the game ends. It should use only what the player
     * can see. What it prints is dropped. */
    void (*hint)(const void *state, const struct gamehost_host *host, struct gamehost_hint *hint);
};

/* The one symbol that a plugin defines. */
GAMEHOST_EXPORT extern const struct gamehost_game gamehost_plugin;

#ifdef __cplusplus
}
#endif

#endif
