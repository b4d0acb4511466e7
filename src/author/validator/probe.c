#include "author/validator/probe.h"

#include "util/memory.h"

#include <stdlib.h>

/* Zeroes after the state, where a game that asked for too little leaves its mark. */
#define MARGIN_SIZE (4 * KIB)

struct probe {
    struct trial *trial;
    struct gamehost_game game; /* With the margin in its state_size. */
    struct instance *instance;
    struct words arguments;
    struct scene scene;
    struct gamehost_hint hint;
    bool is_mid_move;
};

struct probe *probe_create(struct trial *trial)
{
    struct probe *probe = allocate(1, sizeof *probe);
    probe->trial = trial;
    probe->game = *trial->game;
    probe->game.state_size += MARGIN_SIZE;
    probe->instance = instance_create(&probe->game);
    script_arguments(&trial->notes->script, trial->settings->arguments, &probe->arguments);
    return probe;
}

static void end_call(struct probe *probe)
{
    static const char untouched[MARGIN_SIZE];
    struct trial *trial = probe->trial;
    const char *state = instance_state(probe->instance);
    if (memcmp(state + trial->game->state_size, untouched, MARGIN_SIZE) != 0) {
        TRIAL_FAIL(trial, "%s wrote past the end of the state, whose .state_size is %zu",
                   entry_name(trial->notes->entry), trial->game->state_size);
    }
    trial_enter(trial, ENTRY_NONE);
}

static const struct answer *end_answer(struct probe *probe, const struct answer *answer)
{
    if (answer->fault != FAULT_NONE) {
        TRIAL_FAIL(probe->trial, "%s %s", entry_name(probe->trial->notes->entry),
                   answer_fault_text(answer->fault));
    }
    end_call(probe);
    return answer;
}

static void finish(struct probe *probe)
{
    trial_enter(probe->trial, ENTRY_FINISH);
    instance_finish(probe->instance);
    end_call(probe);
}

void probe_destroy(struct probe *probe)
{
    if (probe) {
        finish(probe);
        instance_destroy(probe->instance);
        words_free(&probe->arguments);
        scene_free(&probe->scene);
        free(probe);
    }
}

void probe_set_muted(struct probe *probe, bool muted)
{
    instance_set_muted(probe->instance, muted);
}

const struct answer *probe_start(struct probe *probe, uint64_t seed)
{
    finish(probe);
    probe->is_mid_move = false;
    trial_enter(probe->trial, ENTRY_START);
    const struct answer *answer =
        end_answer(probe, instance_start(probe->instance, seed, &probe->arguments));
    if (answer->result == GAMEHOST_INCOMPLETE) {
        TRIAL_FAIL(probe->trial, "start() returned GAMEHOST_INCOMPLETE, which is for feed() alone");
    }
    return answer;
}

const struct answer *probe_feed(struct probe *probe, struct span line)
{
    trial_enter(probe->trial, ENTRY_FEED);
    const struct answer *answer = end_answer(probe, instance_feed(probe->instance, line));
    probe->is_mid_move = answer->result == GAMEHOST_INCOMPLETE;
    return answer;
}

const struct answer *probe_show(struct probe *probe)
{
    trial_enter(probe->trial, ENTRY_SHOW);
    return end_answer(probe, instance_show(probe->instance));
}

const struct scene *probe_view(struct probe *probe)
{
    trial_enter(probe->trial, ENTRY_VIEW);
    scene_capture(&probe->scene, probe->instance);
    end_call(probe);
    return &probe->scene;
}

const struct gamehost_hint *probe_hint(struct probe *probe)
{
    probe->hint = (struct gamehost_hint){0};
    if (probe->game.hint && !probe->is_mid_move) {
        trial_enter(probe->trial, ENTRY_HINT);
        instance_hint(probe->instance, &probe->hint);
        if (instance_is_over(probe->instance)) {
            TRIAL_FAIL(probe->trial, "hint() %s", answer_fault_text(FAULT_FLOOD));
        }
        end_call(probe);
    }
    return &probe->hint;
}

bool probe_is_over(const struct probe *probe)
{
    return instance_is_over(probe->instance);
}

struct span probe_take_line(struct probe *probe, struct span *rest)
{
    struct trial_notes *notes = probe->trial->notes;
    const struct span line = span_take(rest, '\n');
    const size_t reached = notes->script.length - rest->length;
    notes->reached = reached > notes->reached ? reached : notes->reached;
    return line;
}
