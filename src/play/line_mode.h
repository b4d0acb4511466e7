/* Plays a session on standard input and output, a line at a time. */
#ifndef PLAY_LINE_MODE_H
#define PLAY_LINE_MODE_H

#include "play/session.h"
#include "util/terminal.h"

/* Complains of whatever goes wrong. The session is left open. */
enum status line_mode_play(struct session *session, enum color_choice color);

#endif
