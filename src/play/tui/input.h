/* What the player does, and what it means to the host, to a line of text and to the game. */
#ifndef PLAY_TUI_INPUT_H
#define PLAY_TUI_INPUT_H

#include "host/scene.h"
#include "play/tui/layout.h"
#include "util/words.h"

#define CONTROL(letter) ((letter)&0x1F)

/* A key below INPUT_NONE is the byte that was typed. */
enum input {
    INPUT_NONE = 256, /* Something that has no meaning here. */
    INPUT_CLOSED,     /* The terminal is gone; every later event is this too. */
    INPUT_TIME,       /* No key: the frame is out of date. */
    INPUT_LIGHT,      /* No key: the terminal says that its background is light. */
    INPUT_RELEASE,    /* No key: a mouse button has gone up, which completes a click. */
    INPUT_ENTER,
    INPUT_ESCAPE,
    INPUT_BACKSPACE,
    INPUT_DELETE,
    INPUT_UP, /* From here to INPUT_END, the keys that move a cursor. */
    INPUT_DOWN,
    INPUT_LEFT,
    INPUT_RIGHT,
    INPUT_PAGE_UP,
    INPUT_PAGE_DOWN,
    INPUT_PAGE_LEFT,
    INPUT_PAGE_RIGHT,
    INPUT_HOME,
    INPUT_END,
    INPUT_LEFT_CLICK,
    INPUT_MIDDLE_CLICK,
    INPUT_RIGHT_CLICK,
    INPUT_COUNT
};

struct event {
    int key;
    struct point pressed_at, at; /* Where a click began, and where it ended. */
    bool is_wheel;               /* The key is an arrow, for a turn of the mouse's wheel. */
};

static inline bool is_click(struct event event)
{
    return event.key >= INPUT_LEFT_CLICK && event.key <= INPUT_RIGHT_CLICK;
}

/* A player who slides off a thing has not clicked it. */
static inline bool is_left_click_in(struct event event, struct rect area)
{
    return event.key == INPUT_LEFT_CLICK && rect_holds(area, event.pressed_at) &&
           rect_holds(area, event.at);
}

/* For escape sequences that curses does not decode. It reads mouse reports only in the form that
 * terminfo names, which under tmux and screen is the old one that ends at column 223. Each takes
 * the bytes that followed an ESC. A click stands here for its press alone. */
bool escape_is_whole(struct span sequence);
struct event escape_decode(struct span sequence);

/* The host's keys, on every page */

enum host_key {
    HOST_KEY_SECOND = 'f',
    HOST_KEY_UNDO = 'u',
    HOST_KEY_REDO = 'U',
    HOST_KEY_HINT = 't',
    HOST_KEY_NOTES = 'c',
    HOST_KEY_PAUSE = 'p',
    HOST_KEY_RESTART = 'R',
    HOST_KEY_NEW = 'n',
    HOST_KEY_SAVE = 's',
    HOST_KEY_HELP = '?',
    HOST_KEY_QUIT = 'q'
};

/* Turns a key that stands for another into that one: h into the left arrow, space into Enter. */
int usual_key(int key);

static inline bool closes_page(int key)
{
    return key == INPUT_ESCAPE || key == HOST_KEY_QUIT || key == INPUT_CLOSED;
}

/* How far a key goes down a list or a page of this height; 0 if it is not such a key. */
int lines_to_go(int key, int height);

/* A line of text */

/* A zeroed field is empty. */
struct field {
    struct buffer text;
    size_t caret; /* An offset in `text`. */

    /* The lines that were sent, which Up and Down bring back, and what was being typed before. */
    struct words sent;
    size_t lines_back;
    struct buffer draft;
};

void field_set(struct field *field, const char *text);

/* Types or edits. A key that does neither is ignored. */
void field_take_key(struct field *field, int key);

/* Empties the field, and returns what it held, which lasts as long as the field. */
const char *field_send(struct field *field);

void field_free(struct field *field);

/* Keys with their names and meanings, as the footer and the help list them */

#define KEY_ROW_LIMIT 128 /* More than a game has keys to ask for. */

struct key_label {
    int key;       /* INPUT_NONE for a group. */
    char keys[24]; /* "q", "Enter", "Arrows", "a-z". */
    const char *meaning;
};

/* A zeroed row is empty. */
struct key_row {
    struct key_label labels[KEY_ROW_LIMIT];
    size_t count;
};

/* Each adds nothing if `meaning` is NULL. */
void key_row_add(struct key_row *row, int key, const char *meaning);
void key_row_add_arrows(struct key_row *row, const char *meaning);

/* One entry for several different keys. */
void key_row_add_group(struct key_row *row, const int *keys, size_t count, const char *meaning);

/* Which keys are the game's, which are typed, and which are left to the host */

/* A game's keys. A zeroed struct has none. */
struct bindings {
    /* For each action, the key that it asked for if that is free, or else another. */
    char action_keys[SCENE_ACTION_LIMIT];

    /* The keys that a view has asked for with `key` or `cell_key`. They stay the game's even if a
     * later view leaves them out, or a letter that was guessed twice might quit. */
    bool is_owned[INPUT_COUNT];
    bool owns_any;

    bool is_playing, asks_for_line;

    /* The caller keeps these up to date. */
    bool is_typing; /* The input line is not empty. */
    bool has_cursor;
    bool is_after_escape;
};

void bindings_update(struct bindings *bindings, const struct scene *scene, bool is_playing);

enum key_use {
    USE_OWNED,
    USE_TYPING,
    USE_ACTION,
    USE_HOST
};

/* A key goes to the first of these that wants it; after Esc, to the next. */
enum key_use bindings_use(const struct bindings *bindings, struct event event);

/* The line that a key types, as an action's or as one that the game owns; or NULL. */
const char *action_line(const struct bindings *bindings, const struct scene *scene, int key);
const char *owned_key_line(const struct scene *scene, int key, struct cell_index cursor);

/* Adds an entry for each name that the scene gives to its keys. The middle button is left out, and
 * its name is returned; or NULL. */
const char *add_owned_keys(struct key_row *row, const struct scene *scene);

/* The timer of a game in real time. Each beat is due one interval after the last was due, so being
 * late for one does not add up. A zeroed struct is stopped. All times are in seconds. */
struct beat {
    double interval; /* 0 while it is stopped. */
    double due;
};

/* Starts it, stops it with 0, or changes its rate. The same rate again changes nothing. */
void beat_set(struct beat *beat, double interval, double now);

/* Whether a beat is due, which then counts as played. */
bool beat_take(struct beat *beat, double now);

#endif
