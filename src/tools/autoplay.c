#include "tools/autoplay.h"

#include "host/plugin.h"
#include "host/scene.h"
#include "util/pool.h"

#include <inttypes.h>

#define MOVE_LIMIT 100000 /* More than the cells of the largest grid. */
#define MOVE_SECONDS 10.0
#define FEWEST_TASKS 256
#define MOST_TASKS 65536
#define USUAL_TASK_SIZE 500

struct tally {
    struct autoplay_totals totals;
    uint64_t seed; /* Of the game in hand. */
    enum status status;
    struct error error;
};

struct series {
    const struct autoplay *autoplay;
    uint64_t task_size;
    struct progress progress;
    struct tally total;
};

/* `kind` says where the line came from. */
static bool type_line(struct instance *instance, const char *kind, const char *line,
                      struct tally *tally)
{
    const struct answer *answer = instance_feed(instance, span_of(line));
    tally->totals.moves++;
    if (answer->fault != FAULT_NONE) {
        return FAIL(&tally->error, "%s", answer_fault_text(answer->fault));
    }
    if (answer->result == GAMEHOST_REJECTED) {
        return FAIL(&tally->error, "rejected its own %s '%s'", kind, line);
    }
    return true;
}

static bool asks_for_beat(const struct instance *instance)
{
    if (!instance_game(instance)->beat_line || instance_is_over(instance)) {
        return false;
    }
    SCOPED(scene) scene = {0};
    scene_capture(&scene, instance);
    return scene.beat_milliseconds > 0;
}

/* In real time there is one hint to a beat, and no hint means to wait for it. */
static bool follow_hint(struct instance *instance, struct tally *tally)
{
    const struct gamehost_game *game = instance_game(instance);
    struct gamehost_hint hint;
    instance_hint(instance, &hint);
    tally->totals.guesses += hint.is_guess;
    if (hint.move[0] && !type_line(instance, "hint", hint.move, tally)) {
        return false;
    }
    if (!game_is_beat(game, span_of(hint.move)) && asks_for_beat(instance)) {
        return type_line(instance, "beat", game->beat_line, tally);
    }
    return hint.move[0] || FAIL(&tally->error, "gives no hint: %s", hint.reason);
}

static void add_totals(struct autoplay_totals *sum, struct autoplay_totals more)
{
    if (more.scored > 0) {
        sum->lowest = sum->scored > 0 ? MIN(sum->lowest, more.lowest) : more.lowest;
        sum->highest = sum->scored > 0 ? MAX(sum->highest, more.highest) : more.highest;
    }
    sum->wins += more.wins;
    sum->moves += more.moves;
    sum->guesses += more.guesses;
    sum->scored += more.scored;
    sum->score += more.score;
}

static enum status play_game(struct instance *instance, const struct autoplay *autoplay,
                             struct worker *worker)
{
    struct tally *tally = worker_notes(worker);
    const struct answer *first = instance_start(instance, tally->seed, autoplay->arguments);
    if (first->result == GAMEHOST_REJECTED) {
        instance_describe_rejection(first->output, autoplay->game, &tally->error);
        return STATUS_USAGE;
    }
    if (first->fault != FAULT_NONE) {
        set_error(&tally->error, "%s", answer_fault_text(first->fault));
        return STATUS_FAILED;
    }
    for (unsigned hints = 0; !instance_is_over(instance); hints++) {
        worker_set_deadline(worker, MOVE_SECONDS);
        if (hints == MOVE_LIMIT) {
            set_error(&tally->error, "is not finished after %d hints", MOVE_LIMIT);
            return STATUS_FAILED;
        }
        if (!follow_hint(instance, tally)) {
            return STATUS_FAILED;
        }
    }
    const int64_t score = instance_score(instance);
    add_totals(&tally->totals,
               (struct autoplay_totals){.wins = instance_answer(instance)->result == GAMEHOST_WON,
                                        .scored = instance_game(instance)->score != NULL,
                                        .score = (double)score,
                                        .lowest = score,
                                        .highest = score});
    return STATUS_OK;
}

static void play_games(void *context, size_t task, struct worker *worker)
{
    const struct series *series = context;
    const struct autoplay *autoplay = series->autoplay;
    const uint64_t first = task * series->task_size;
    const uint64_t count = MIN(series->task_size, autoplay->games - first);
    struct tally *tally = worker_notes(worker);
    tally->seed = autoplay->first_seed + first;
    worker_set_deadline(worker, MOVE_SECONDS);
    struct plugin *plugin = plugin_load(autoplay->folders, autoplay->game, &tally->error);
    if (plugin && !plugin->game.hint) {
        set_error(&tally->error, "the game '%s' has no hints to follow", autoplay->game);
    }
    if (!plugin || !plugin->game.hint) {
        tally->status = STATUS_USAGE;
        return;
    }
    struct instance *instance = instance_create(&plugin->game);
    instance_allow_reading(instance, plugin->path);
    instance_set_muted(instance, true);
    for (uint64_t i = 0; i < count && tally->status == STATUS_OK; i++) {
        tally->seed = autoplay->first_seed + first + i;
        worker_set_deadline(worker, MOVE_SECONDS);
        tally->status = play_game(instance, autoplay, worker);
    }
    instance_destroy(instance);
    plugin_unload(plugin);
}

static bool add_task(void *context, const struct pool_result *result)
{
    struct series *series = context;
    const struct tally *tally = result->notes;
    struct tally *total = &series->total;
    add_totals(&total->totals, tally->totals);
    total->status = tally->status;
    total->error = tally->error;
    if (result->end.fate != WORKER_RETURNED) {
        total->status = STATUS_FAILED;
        worker_describe_end(result->end, &total->error);
    }
    if (total->status == STATUS_FAILED) {
        set_error(&total->error, "with --seed=%" PRIu64 ", the game '%s' %s", tally->seed,
                  series->autoplay->game, total->error.message);
    }
    return total->status == STATUS_OK;
}

enum status autoplay_run(const struct autoplay *autoplay, struct autoplay_totals *totals,
                         struct error *error)
{
    const uint64_t fine = autoplay->games / FEWEST_TASKS + 1;
    const uint64_t coarse = autoplay->games / MOST_TASKS + 1;
    struct series series = {
        .autoplay = autoplay,
        .task_size = MAX(coarse, MIN(fine, USUAL_TASK_SIZE)),
        .progress = progress_start("games", autoplay->games),
    };
    const struct pool_plan plan = {
        .task_count = (size_t)((autoplay->games - 1) / series.task_size + 1),
        .jobs = autoplay->jobs,
        .notes_size = sizeof(struct tally),
        .context = &series,
        .run = play_games,
        .deliver = add_task,
        .progress = &series.progress,
        .units_per_task = series.task_size,
    };
    if (!pool_run(&plan, error)) {
        return STATUS_FAILED;
    }
    *totals = series.total.totals;
    *error = series.total.error;
    return series.total.status;
}
