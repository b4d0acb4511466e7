/* Stands in for the full screen in a build without curses. */
#include "play/tui/tui.h"

#include "play/line_mode.h"

bool tui_can_start(struct error *reason)
{
    return FAIL(reason, "this gamehost was built without the full screen");
}

enum status tui_play(struct session *session, struct tui_options options)
{
    return line_mode_play(session, options.color);
}

enum status tui_menu(const struct session_settings *settings, struct tui_options options)
{
    (void)settings, (void)options;
    complain("this gamehost was built without the menu");
    return STATUS_USAGE;
}
