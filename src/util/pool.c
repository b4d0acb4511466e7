#include "util/pool.h"

#include "util/clock.h"
#include "util/memory.h"
#include "util/signals.h"

#include <poll.h>
#include <sched.h>
#include <stdlib.h>

#define TICK_MILLISECONDS 20
#define GRACE_SECONDS 2.0

/* A task's result, kept until all earlier tasks are delivered. */
struct task {
    struct buffer sent;
    struct worker_end end;
    void *notes; /* A copy, made when the task has finished. */
};

struct lane {
    const struct pool_plan *plan;
    struct worker *worker;
    size_t task;
};

struct pool {
    const struct pool_plan *plan;
    struct progress *progress; /* Never NULL. */
    struct task *tasks;
    struct lane *lanes;
    struct pollfd *polled;
    size_t lane_count;
    size_t started, finished, delivered;
};

static volatile sig_atomic_t caught_signal;

static void note_signal(int number)
{
    caught_signal = number;
}

static bool is_busy(const struct lane *lane)
{
    return worker_descriptor(lane->worker) >= 0;
}

static void run_task(void *context, struct worker *worker)
{
    const struct lane *lane = context;
    lane->plan->run(lane->plan->context, lane->task, worker);
}

static bool fill_lanes(struct pool *pool, struct error *error)
{
    for (size_t i = 0; i < pool->lane_count && pool->started < pool->plan->task_count; i++) {
        struct lane *lane = &pool->lanes[i];
        if (is_busy(lane)) {
            continue;
        }
        lane->task = pool->started++;
        memset(worker_notes(lane->worker), 0, pool->plan->notes_size);
        if (!worker_start(lane->worker, run_task, lane, error)) {
            return false;
        }
    }
    return true;
}

/* Returns how many lanes were busy. */
static size_t wait_for_news(struct pool *pool)
{
    size_t busy = 0;
    for (size_t i = 0; i < pool->lane_count; i++) {
        pool->polled[i] = (struct pollfd){worker_descriptor(pool->lanes[i].worker), POLLIN, 0};
        busy += is_busy(&pool->lanes[i]);
    }
    if (busy > 0) {
        poll(pool->polled, pool->lane_count, TICK_MILLISECONDS);
    }
    return busy;
}

static bool tend_lane(struct pool *pool, size_t index, struct error *error)
{
    const struct pool_plan *plan = pool->plan;
    struct lane *lane = &pool->lanes[index];
    struct task *task = &pool->tasks[lane->task];
    const bool is_open = !pool->polled[index].revents || worker_receive(lane->worker, &task->sent);
    if (is_open && !worker_is_overdue(lane->worker)) {
        return true;
    }
    task->end = worker_reap(lane->worker, &task->sent);
    const struct pool_result result = {lane->task, &task->sent, worker_notes(lane->worker),
                                       task->end};
    if (!caught_signal && plan->goes_on && plan->goes_on(plan->context, &result)) {
        return worker_start(lane->worker, run_task, lane, error);
    }
    task->notes = memcpy(allocate(1, plan->notes_size), result.notes, plan->notes_size);
    pool->finished++;
    return true;
}

static void task_free(struct task *task)
{
    buffer_free(&task->sent);
    free(task->notes);
    task->notes = NULL;
}

/* False once there is nothing more to deliver. */
static bool deliver_finished(struct pool *pool)
{
    const struct pool_plan *plan = pool->plan;
    while (!caught_signal && pool->delivered < plan->task_count) {
        struct task *task = &pool->tasks[pool->delivered];
        if (!task->notes) {
            return true;
        }
        const struct pool_result result = {pool->delivered++, &task->sent, task->notes, task->end};
        progress_erase(pool->progress);
        const bool wants_more = plan->deliver(plan->context, &result);
        task_free(task);
        if (!wants_more) {
            break;
        }
    }
    return false;
}

static bool run_tasks(struct pool *pool, struct error *error)
{
    /* Lanes are filled before results are delivered, so that no core waits for a report. */
    while (!caught_signal) {
        if (!fill_lanes(pool, error)) {
            return false;
        }
        if (!deliver_finished(pool)) {
            break;
        }
        progress_show(pool->progress, pool->finished * pool->plan->units_per_task);
        wait_for_news(pool);
        for (size_t i = 0; i < pool->lane_count; i++) {
            if (is_busy(&pool->lanes[i]) && !tend_lane(pool, i, error)) {
                return false;
            }
        }
    }
    return true;
}

static void stop_workers(struct pool *pool)
{
    for (size_t i = 0; i < pool->lane_count; i++) {
        if (is_busy(&pool->lanes[i])) {
            worker_ask_to_stop(pool->lanes[i].worker);
        }
    }
    const double deadline = clock_seconds() + GRACE_SECONDS;
    while (wait_for_news(pool) > 0) {
        for (struct lane *lane = pool->lanes; lane < pool->lanes + pool->lane_count; lane++) {
            struct buffer *sent = &pool->tasks[lane->task].sent;
            if (is_busy(lane) &&
                (!worker_receive(lane->worker, sent) || clock_seconds() > deadline)) {
                worker_reap(lane->worker, sent);
            }
        }
    }
}

static struct pool pool_create(const struct pool_plan *plan)
{
    struct pool pool = {.plan = plan};
    pool.lane_count = plan->jobs < plan->task_count ? plan->jobs : plan->task_count;
    pool.tasks = allocate(plan->task_count, sizeof *pool.tasks);
    pool.lanes = allocate(pool.lane_count, sizeof *pool.lanes);
    pool.polled = allocate(pool.lane_count, sizeof *pool.polled);
    for (size_t i = 0; i < pool.lane_count; i++) {
        pool.lanes[i] = (struct lane){.plan = plan, .worker = worker_create(plan->notes_size)};
    }
    return pool;
}

static void pool_free(struct pool *pool)
{
    for (size_t i = 0; i < pool->lane_count; i++) {
        worker_destroy(pool->lanes[i].worker);
    }
    for (size_t i = 0; i < pool->started; i++) {
        task_free(&pool->tasks[i]);
    }
    free(pool->polled);
    free(pool->lanes);
    free(pool->tasks);
}

bool pool_run(const struct pool_plan *plan, struct error *error)
{
    struct progress hidden = {0};
    struct pool pool = pool_create(plan);
    pool.progress = plan->progress ? plan->progress : &hidden;
    /* An inherited SIG_IGN would throw away the workers' exit statuses. */
    signal(SIGCHLD, SIG_DFL);
    const struct stop_actions before = signals_catch(note_signal);
    const bool ok = run_tasks(&pool, error);
    stop_workers(&pool);
    progress_erase(pool.progress);
    pool_free(&pool);
    signals_restore(&before);
    const int number = caught_signal;
    if (number) {
        caught_signal = 0;
        raise(number);
        signals_die_by(number);
    }
    return ok;
}

unsigned pool_default_jobs(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}
