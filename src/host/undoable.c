#include "host/undoable.h"

#include "host/history.h"
#include "util/memory.h"

#include <stdlib.h>

struct undoable {
    const struct gamehost_game *game;
    struct instance *instance;
    struct history history;
    uint64_t seed;
    const struct words *arguments;
};

struct undoable *undoable_create(const struct gamehost_game *game)
{
    struct undoable *play = allocate(1, sizeof *play);
    play->game = game;
    play->instance = instance_create(game);
    return play;
}

void undoable_destroy(struct undoable *play)
{
    if (play) {
        instance_destroy(play->instance);
        history_free(&play->history);
        free(play);
    }
}

struct instance *undoable_instance(const struct undoable *play)
{
    return play->instance;
}

const struct answer *undoable_start(struct undoable *play, uint64_t seed,
                                    const struct words *arguments)
{
    play->seed = seed;
    play->arguments = arguments;
    history_clear(&play->history);
    return instance_start(play->instance, seed, arguments);
}

static const struct answer *feed_all(struct instance *instance, struct span lines,
                                     const struct answer *last)
{
    while (lines.length > 0 && !instance_is_over(instance)) {
        last = instance_feed(instance, span_take(&lines, '\n'));
    }
    return last;
}

/* Brings the game to the history's position, and shows it. */
static const struct answer *rebuild(struct undoable *play)
{
    struct instance *instance = play->instance;
    instance_set_muted(instance, true);
    const struct answer *last = instance_start(instance, play->seed, play->arguments);
    last = feed_all(instance, history_step_lines(&play->history), last);
    last = feed_all(instance, history_loose_lines(&play->history), last);
    instance_set_muted(instance, false);
    /* Only a game that breaks the contract can end on lines that it survived before. */
    return instance_is_over(instance) ? last : instance_show(instance);
}

static bool move_in_history(struct undoable *play, enum colon_command command,
                            struct error *refusal)
{
    const char *verb = command == COMMAND_UNDO   ? "undo"
                       : command == COMMAND_REDO ? "redo"
                                                 : "restart";
    if (play->game->flags & GAMEHOST_KEEPS_SECRET) {
        return FAIL(refusal, "this game has no %s, since that would show the answer", verb);
    }
    const bool has_moved = command == COMMAND_RESTART ||
                           (command == COMMAND_UNDO ? history_undo : history_redo)(&play->history);
    return has_moved || FAIL(refusal, "there is nothing to %s", verb);
}

const struct answer *undoable_line(struct undoable *play, struct span line, struct error *refusal)
{
    struct span move;
    const enum colon_command command = colon_command_parse(line, &move, refusal);
    if (command == COMMAND_NONE) {
        const struct answer *answer = instance_feed(play->instance, move);
        history_add(&play->history, move, answer->result);
        return answer;
    }
    if (!colon_command_is_recorded(command)) {
        set_error(refusal, "of the host's commands, a transcript may hold only :undo, :redo and "
                           ":restart; write :: to send the game a colon");
        return NULL;
    }
    if (!move_in_history(play, command, refusal)) {
        return NULL;
    }
    return command == COMMAND_RESTART ? undoable_start(play, play->seed, play->arguments)
                                      : rebuild(play);
}

void undoable_hint(struct undoable *play, struct gamehost_hint *hint)
{
    if (history_is_mid_move(&play->history)) {
        *hint = (struct gamehost_hint){.reason = "finish the move"};
    } else {
        instance_hint(play->instance, hint);
    }
}

size_t undoable_step_count(const struct undoable *play)
{
    return play->history.done;
}
