/* Stands in for the full screen in a build without curses. */
#include "tui/tui.h"

#include "line_mode/line_mode.h"

bool tui_can_start(struct error *reason)
{
    return FAIL(reason, "this gamehost was built without the full screen");
}

enum status tui_play(struct session *session, enum color_choice color)
{
    return line_mode_play(session, color);
}

enum status tui_menu(const struct session_settings *settings, enum color_choice color)
{
    (void)settings, (void)color;
    complain("this gamehost was built without the menu");
    return STATUS_USAGE;
}
