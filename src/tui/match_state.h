/* What playing a match and drawing it share. */
#ifndef TUI_MATCH_STATE_H
#define TUI_MATCH_STATE_H

#include "host/scene.h"
#include "session/session.h"
#include "tui/cursor.h"
#include "tui/field.h"
#include "tui/screen.h"

enum match_phase {
    MATCH_PLAYING,
    MATCH_WON,
    MATCH_LOST,
    MATCH_LEFT,
    MATCH_FAILED
};

struct stopwatch {
    bool is_running;
    double start, elapsed;
};

struct match {
    struct screen *screen;
    struct session *session;
    const char *way_out;
    enum match_phase phase;
    struct error *error;

    struct scene scene;
    char action_keys[SCENE_ACTION_LIMIT];
    struct stopwatch stopwatch;
    struct cursor cursor;

    /* These last until the next key. */
    struct buffer message;
    struct gamehost_hint hint; /* Its move, if it has one, is what Enter plays. */
    int key_to_confirm;

    struct field file;
    bool asks_for_file;
};

painter match_draw;

static inline bool keeps_secret(const struct match *match)
{
    return (session_game(match->session)->flags & GAMEHOST_KEEPS_SECRET) != 0;
}

static inline double match_seconds(const struct match *match)
{
    const struct stopwatch *watch = &match->stopwatch;
    return watch->is_running ? screen_seconds(match->screen) - watch->start : watch->elapsed;
}

#endif
