/* Tells an input line for the host, which starts with a colon, from one for the game. */
#ifndef HOST_COLON_COMMAND_H
#define HOST_COLON_COMMAND_H

#include "util/base.h"

enum colon_command {
    COMMAND_NONE, /* The line is for the game. */
    COMMAND_UNDO,
    COMMAND_REDO,
    COMMAND_RESTART,
    COMMAND_HINT,
    COMMAND_HELP,
    COMMAND_SEED,
    COMMAND_SAVE,
    COMMAND_QUIT,
    COMMAND_UNKNOWN
};

/* Sets `rest` to what the game is to be fed, or to the command's argument. For an unknown
 * command, `error` says what is wrong. */
enum colon_command colon_command_parse(struct span line, struct span *rest, struct error *error);

/* Sets `line` to what a player types to send `move` to the game, which a hint or a view gave. */
void colon_command_quote(struct buffer *line, const char *move);

/* Whether the line can change the game, and so belongs in a transcript. */
static inline bool colon_command_is_recorded(enum colon_command command)
{
    return command <= COMMAND_RESTART;
}

#endif
