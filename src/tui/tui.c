#include "tui/tui.h"

#include "line_mode/line_mode.h"
#include "tui/game_screen.h"
#include "tui/menu.h"
#include "tui/terminfo.h"

#include <stdlib.h>
#include <unistd.h>

bool tui_can_start(struct error *reason)
{
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO)) {
        return FAIL(reason, "the full screen needs a terminal, and standard %s is not one",
                    isatty(STDIN_FILENO) ? "output" : "input");
    }
    if (!terminal_is_capable(STDOUT_FILENO)) {
        const char *name = getenv("TERM");
        return name && name[0] ? FAIL(reason, "the terminal TERM=%s has no full screen", name)
                               : FAIL(reason, "the full screen needs TERM to name the terminal");
    }
    return terminfo_check(reason);
}

static bool check_view(const struct session *session, struct error *reason)
{
    return session_game(session)->view ||
           FAIL(reason, "the game '%s' has no full screen", session_game_name(session));
}

bool tui_can_play(const struct session *session, struct error *reason)
{
    return check_view(session, reason) && tui_can_start(reason);
}

static enum status fail(const struct error *error)
{
    complain("%s", error->message);
    return STATUS_FAILED;
}

static enum status fall_back(struct session *session, enum color_choice color,
                             const struct error *reason)
{
    complain("%s; using line mode", reason->message);
    return line_mode_play(session, color);
}

enum status tui_play(struct session *session, enum color_choice color)
{
    struct error error;
    struct window *window = window_open(color, &error);
    if (!window) {
        return fall_back(session, color, &error);
    }
    const bool is_played = game_screen_play(window, session, "quit", &error);
    window_close(window);
    return is_played ? STATUS_OK : fail(&error);
}

/* A game that has no view is the last: going back to the menu would hide how it ended. */
static enum status play_from_menu(struct menu *menu, enum color_choice color)
{
    struct error error;
    struct window *window = window_open(color, &error);
    if (!window) {
        return fail(&error);
    }
    struct session *session = menu_choose(menu, window);
    while (session && check_view(session, &error) &&
           game_screen_play(window, session, "menu", &error)) {
        session_close(session);
        session = menu_choose(menu, window);
    }
    window_close(window);
    if (!session) {
        return STATUS_OK;
    }
    const enum status status =
        session_game(session)->view ? fail(&error) : fall_back(session, color, &error);
    session_close(session);
    return status;
}

enum status tui_menu(const struct session_settings *settings, enum color_choice color)
{
    struct catalog catalog;
    struct error error;
    if (!catalog_load(&catalog, settings->folders, &error)) {
        return fail(&error);
    }
    enum status status = STATUS_USAGE;
    if (catalog.count == 0) {
        complain("no games were found; name their folder with --plugin-dir=DIR");
    } else {
        struct menu *menu = menu_create(&catalog, settings);
        status = play_from_menu(menu, color);
        menu_destroy(menu);
    }
    catalog_free(&catalog);
    return status;
}
