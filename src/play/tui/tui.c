#include "play/tui/tui.h"

#include "play/line_mode.h"
#include "play/tui/game_screen.h"
#include "play/tui/menu.h"
#include "play/tui/terminfo.h"

#include <stdio.h>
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

static enum status fail(const struct error *error)
{
    complain("%s", error->message);
    return STATUS_FAILED;
}

enum status tui_play(struct session *session, struct tui_options options)
{
    struct error error;
    struct window *window = window_open(options.color, &error);
    if (!window) {
        complain("%s; using line mode", error.message);
        return line_mode_play(session, options.color);
    }
    const struct game_screen_settings settings = {window, autosave_create(), false,
                                                  options.is_seed_given};
    struct buffer last_words = {0};
    const bool is_played = game_screen_play(&settings, session, &last_words, &error);
    window_close(window);
    autosave_destroy(settings.autosave);
    fputs(buffer_string(&last_words), stdout);
    buffer_free(&last_words);
    return is_played ? STATUS_OK : fail(&error);
}

static enum status play_from_menu(struct menu *menu, struct tui_options options)
{
    struct error error;
    struct window *window = window_open(options.color, &error);
    if (!window) {
        return fail(&error);
    }
    struct game_screen_settings settings = {window, autosave_create(), true, options.is_seed_given};
    struct session *session = menu_choose(menu, window);
    while (session && game_screen_play(&settings, session, menu_message(menu), &error)) {
        session_close(session);
        settings.is_seed_known = false;
        session = menu_choose(menu, window);
    }
    window_close(window);
    autosave_destroy(settings.autosave);
    if (!session) {
        return STATUS_OK;
    }
    const enum status status = fail(&error);
    session_close(session);
    return status;
}

enum status tui_menu(const struct session_settings *settings, struct tui_options options)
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
        status = play_from_menu(menu, options);
        menu_destroy(menu);
    }
    catalog_free(&catalog);
    return status;
}
