/* Plays a session on standard input and output, a line at a time. */
#ifndef PLAY_LINE_MODE_H
#define PLAY_LINE_MODE_H

#include "play/session.h"
#include "util/terminal.h"

/* Complains of whatever goes wrong. The session is left open. */
enum status line_mode_play(struct session *session, enum color_choice color);

/* The host's own answers to a player, which the full screen gives too. None is recorded, so their
 * wording is free to improve. Each adds whole lines of visible text. */

/* "Hint: MOVE (reason)", or "No hint: reason". */
void reply_with_hint(struct buffer *out, const struct gamehost_hint *hint);

/* A plugin shows its screen again after an undo, but a program only what it last printed. So for a
 * program, this says which line was taken back. */
void reply_to_undo(struct buffer *out, const struct session *session);

/* Carries out ":save FILE". */
void reply_to_save(struct buffer *out, struct session *session, struct span file);

/* A message as a sentence. */
void reply_with_refusal(struct buffer *out, const struct error *refusal);

/* Adds the game's `moves` or `options` under a heading, unless it is NULL. */
void add_game_help(struct buffer *out, const char *heading, const char *lines);

#endif
