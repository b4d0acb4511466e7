/* Plays a session on standard input and output, a line at a time. */
#ifndef LINE_MODE_LINE_MODE_H
#define LINE_MODE_LINE_MODE_H

#include "session/session.h"
#include "util/terminal.h"

/* Complains of whatever goes wrong. The session is left open. */
enum status line_mode_play(struct session *session, enum color_choice color);

#endif
