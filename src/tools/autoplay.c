#include "tools/autoplay.h"

#include "host/instance.h"
#include "host/plugin.h"
#include "util/pool.h"
#include "util/terminal.h"

#include <inttypes.h>

#define MOVE_LIMIT 100000 /* More than the cells of the largest grid. */
#define MOVE_SECONDS 10.0
#define FEWEST_TASKS 256
#define MOST_TASKS 65536
#define USUAL_TASK_SIZE 500

struct tally {
    struct autoplay_score score;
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

static bool follow_hint(struct instance *instance, struct tally *tally,
                        enum gamehost_result *result)
{
    struct gamehost_hint hint;
    instance_hint(instance, &hint);
    if (!hint.move[0]) {
        return FAIL(&tally->error, "gives no hint: %s", hint.reason);
    }
    const struct answer *answer = instance_feed(instance, span_of(hint.move));
    *result = answer->result;
    tally->score.moves++;
    tally->score.guesses += hint.is_guess;
    if (answer->fault != FAULT_NONE) {
        return FAIL(&tally->error, "%s", answer_fault_text(answer->fault));
    }
    return *result != GAMEHOST_REJECTED ||
           FAIL(&tally->error, "rejected its own hint '%s'", hint.move);
}

static enum status play_game(struct instance *instance, const struct autoplay *autoplay,
                             struct worker *worker)
{
    struct tally *tally = worker_notes(worker);
    const struct answer *first = instance_start(instance, tally->seed, autoplay->arguments);
    enum gamehost_result result = first->result;
    if (result == GAMEHOST_REJECTED) {
        instance_describe_rejection(first->output, autoplay->game, &tally->error);
        return STATUS_USAGE;
    }
    bool ok =
        first->fault == FAULT_NONE || FAIL(&tally->error, "%s", answer_fault_text(first->fault));
    for (unsigned moves = 0; ok && !instance_is_over(instance); moves++) {
        worker_set_deadline(worker, MOVE_SECONDS);
        ok = moves < MOVE_LIMIT ? follow_hint(instance, tally, &result)
                                : FAIL(&tally->error, "is not finished after %d hints", MOVE_LIMIT);
    }
    tally->score.wins += result == GAMEHOST_WON;
    return ok ? STATUS_OK : STATUS_FAILED;
}

static void play_games(const struct series *series, size_t task, const struct plugin *plugin,
                       struct worker *worker)
{
    const struct autoplay *autoplay = series->autoplay;
    struct tally *tally = worker_notes(worker);
    const uint64_t first = task * series->task_size;
    struct instance *instance = instance_create(plugin_game(plugin));
    data_files_allow_reading(instance_files(instance), plugin_path(plugin));
    instance_set_muted(instance, true);
    for (uint64_t i = first;
         i - first < series->task_size && i < autoplay->games && tally->status == STATUS_OK; i++) {
        tally->seed = autoplay->first_seed + i;
        worker_set_deadline(worker, MOVE_SECONDS);
        tally->status = play_game(instance, autoplay, worker);
    }
    instance_destroy(instance);
}

static void run_task(void *context, size_t task, struct worker *worker)
{
    const struct series *series = context;
    const struct autoplay *autoplay = series->autoplay;
    struct tally *tally = worker_notes(worker);
    tally->seed = autoplay->first_seed + task * series->task_size;
    worker_set_deadline(worker, MOVE_SECONDS);
    struct plugin *plugin = plugin_load(autoplay->folders, autoplay->game, &tally->error);
    if (plugin && plugin_game(plugin)->hint) {
        play_games(series, task, plugin, worker);
    } else {
        tally->status = STATUS_USAGE;
        if (plugin) {
            set_error(&tally->error, "the game '%s' has no hints to follow", autoplay->game);
        }
    }
    plugin_unload(plugin);
}

static bool add_task(void *context, const struct pool_result *result)
{
    struct series *series = context;
    const struct tally *tally = result->notes;
    struct tally *total = &series->total;
    total->score.wins += tally->score.wins;
    total->score.moves += tally->score.moves;
    total->score.guesses += tally->score.guesses;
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

static uint64_t task_size_for(uint64_t games)
{
    const uint64_t fine = games / FEWEST_TASKS + 1;
    const uint64_t coarse = games / MOST_TASKS + 1;
    return fine < USUAL_TASK_SIZE ? fine : coarse > USUAL_TASK_SIZE ? coarse : USUAL_TASK_SIZE;
}

enum status autoplay_run(const struct autoplay *autoplay, struct autoplay_score *score,
                         struct error *error)
{
    struct series series = {
        .autoplay = autoplay,
        .task_size = task_size_for(autoplay->games),
        .progress = progress_start("games", autoplay->games),
    };
    const struct pool_plan plan = {
        .task_count = (size_t)((autoplay->games - 1) / series.task_size + 1),
        .jobs = autoplay->jobs,
        .notes_size = sizeof(struct tally),
        .context = &series,
        .run = run_task,
        .deliver = add_task,
        .progress = &series.progress,
        .units_per_task = series.task_size,
    };
    if (!pool_run(&plan, error)) {
        return STATUS_FAILED;
    }
    *score = series.total.score;
    *error = series.total.error;
    return series.total.status;
}
