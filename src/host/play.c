#include "host/play.h"

#include "host/history.h"
#include "util/memory.h"

#include <stdlib.h>

struct play {
    const struct gamehost_game *game;
    struct instance *instance;
    struct history history;
    uint64_t seed;
    const struct words *arguments;
};

struct play *play_create(const struct gamehost_game *game)
{
    struct play *play = allocate(1, sizeof *play);
    play->game = game;
    play->instance = instance_create(game);
    return play;
}

void play_destroy(struct play *play)
{
    if (play) {
        instance_destroy(play->instance);
        history_free(&play->history);
        free(play);
    }
}

struct instance *play_instance(const struct play *play)
{
    return play->instance;
}

const struct answer *play_start(struct play *play, uint64_t seed, const struct words *arguments)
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
static const struct answer *rebuild(struct play *play)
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

static bool move_in_history(struct play *play, enum host_command command, struct error *refusal)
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

const struct answer *play_line(struct play *play, struct span line, struct error *refusal)
{
    struct span move;
    const enum host_command command = command_parse(line, &move, refusal);
    if (command == COMMAND_NONE) {
        const struct answer *answer = instance_feed(play->instance, move);
        history_add(&play->history, move, answer->result);
        return answer;
    }
    if (!command_is_recorded(command)) {
        set_error(refusal, "of the host's commands, a transcript may hold only :undo, :redo and "
                           ":restart; write :: to send the game a colon");
        return NULL;
    }
    if (!move_in_history(play, command, refusal)) {
        return NULL;
    }
    return command == COMMAND_RESTART ? play_start(play, play->seed, play->arguments)
                                      : rebuild(play);
}

void play_hint(struct play *play, struct gamehost_hint *hint)
{
    if (history_is_mid_move(&play->history)) {
        *hint = (struct gamehost_hint){.reason = "finish the move"};
    } else {
        instance_hint(play->instance, hint);
    }
}

size_t play_step_count(const struct play *play)
{
    return play->history.done;
}
