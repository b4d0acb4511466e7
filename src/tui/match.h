/* A session on the full screen: keys and clicks become the input lines that the view names. */
#ifndef TUI_MATCH_H
#define TUI_MATCH_H

#include "session/session.h"
#include "tui/screen.h"

/* Plays until the player leaves, which the footer calls `way_out`. False if a step failed. */
bool match_play(struct screen *screen, struct session *session, const char *way_out,
                struct error *error);

#endif
