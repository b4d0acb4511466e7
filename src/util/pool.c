#include "util/pool.h"

#include "util/clock.h"
#include "util/file.h"
#include "util/guard.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* One worker */

#define READ_SIZE (64 * KIB)
#define STAT_START_SIZE 64
/* Keeps the notes of two workers, and the polled deadline, off each other's cache lines. */
#define NOTES_ALIGNMENT 128
/* Takes the place of a deadline that has passed. A process that finishes just too late stops
 * there, and so is never killed in the middle of what it does next. */
#define CONDEMNED (-1.0)
/* A longer gap between two looks at a process tells nothing of what it did in between. */
#define LONGEST_GAP 0.05

struct shared {
    _Atomic double deadline; /* On the wall clock, and so the earliest. */
    _Atomic double seconds;  /* That it was set for. */
    atomic_bool has_returned;
    _Alignas(NOTES_ALIGNMENT) unsigned char notes[];
};

struct worker {
    struct shared *shared;
    size_t task;
    pid_t pid;
    int pipe; /* The read end in the parent, the write end in the process; or -1 with none. */

    /* What the parent has seen since it first found this deadline set. */
    struct time_used {
        double deadline, last_look;
        double processor_before, asleep;
    } used;
};

void worker_describe_end(struct worker_end end, struct error *description)
{
    if (end.fate == WORKER_EXITED) {
        set_error(description, "called exit(%d)", end.code);
    } else if (end.fate == WORKER_CRASHED) {
        set_error(description, "crashed (%s)", strsignal(end.code));
    } else {
        set_error(description, end.fate == WORKER_TIMED_OUT ? "timed out" : "finished");
    }
}

void *worker_notes(const struct worker *worker)
{
    return worker->shared->notes;
}

void worker_set_deadline(struct worker *worker, double seconds)
{
    const double deadline = seconds > 0 ? clock_seconds() + seconds : 0;
    atomic_store_explicit(&worker->shared->seconds, seconds, memory_order_relaxed);
    if (atomic_exchange(&worker->shared->deadline, deadline) == CONDEMNED) {
        raise(SIGKILL);
    }
}

void worker_send(struct worker *worker, struct span bytes)
{
    if (!write_all(worker->pipe, bytes)) {
        _exit(STATUS_FAILED);
    }
}

/* Drops what the process must not inherit: the streams, the handlers and core dumps. */
static bool detach(pid_t parent)
{
    signals_catch(SIG_DFL);
    guard_blame(NULL);
    const int null = open("/dev/null", O_RDWR);
    return null >= 0 && dup2(null, STDIN_FILENO) >= 0 && dup2(null, STDOUT_FILENO) >= 0 &&
           (null <= STDERR_FILENO || close(null) == 0) &&
           setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) == 0 &&
           prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent;
}

/* Runs first if the work calls exit(), and keeps the parent's exit handlers from running here. */
static void exit_at_once(int status, void *unused)
{
    (void)unused;
    _exit(status);
}

/* Runs its task in a new process. A worker can be started again once it has ended. */
static bool worker_start(struct worker *worker, const struct pool_plan *plan, struct error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return FAIL_SYSTEM(error, "cannot start a worker");
    }
    worker->shared->deadline = 0;
    worker->shared->has_returned = false;
    fflush(NULL);
    const pid_t parent = getpid();
    const sigset_t before = signals_hold();
    worker->pid = fork();
    if (worker->pid == 0) {
        close(ends[0]);
        worker->pipe = ends[1];
        if (detach(parent) && on_exit(exit_at_once, NULL) == 0) {
            signals_release(&before);
            plan->run(plan->context, worker->task, worker);
            worker->shared->has_returned = true;
        }
        _exit(worker->shared->has_returned ? STATUS_OK : STATUS_FAILED);
    }
    signals_release(&before);
    close_fd(&ends[1]);
    if (worker->pid < 0) {
        close_fd(&ends[0]);
        return FAIL_SYSTEM(error, "cannot start a worker");
    }
    worker->pipe = ends[0];
    fcntl(worker->pipe, F_SETFL, O_NONBLOCK);
    return true;
}

/* Adds what the process has sent. False once it has closed its end. */
static bool worker_receive(struct worker *worker, struct buffer *received)
{
    char bytes[READ_SIZE];
    for (;;) {
        const ssize_t count = read(worker->pipe, bytes, sizeof bytes);
        if (count <= 0) {
            return count < 0 && (errno == EAGAIN || errno == EINTR);
        }
        buffer_add(received, (struct span){bytes, (size_t)count});
    }
}

static double processor_seconds(pid_t pid)
{
    clockid_t clock = 0;
    struct timespec used = {0};
    if (clock_getcpuclockid(pid, &clock) == 0) {
        clock_gettime(clock, &used);
    }
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

/* Whether it has a processor, or waits for one or for the disk. */
static bool is_running(pid_t pid)
{
    SCOPED_FREE char *path = format_string("/proc/%d/stat", pid);
    SCOPED_FD const int fd = open(path, O_RDONLY | O_CLOEXEC);
    char text[STAT_START_SIZE] = "";
    return fd >= 0 && read(fd, text, sizeof text - 1) > 0 &&
           (strstr(text, ") R ") || strstr(text, ") D "));
}

static bool has_used_its_time(struct worker *worker, double deadline)
{
    struct time_used *used = &worker->used;
    const double now = clock_seconds();
    const double seconds = worker->shared->seconds;
    if (used->deadline != deadline) {
        *used = (struct time_used){deadline, now, processor_seconds(worker->pid), 0};
        return false;
    }
    used->asleep += is_running(worker->pid) ? 0 : MIN(now - used->last_look, LONGEST_GAP);
    used->last_look = now;
    return now > deadline &&
           (processor_seconds(worker->pid) - used->processor_before + used->asleep > seconds ||
            now > deadline - seconds + wall_clock_limit(seconds));
}

/* To be asked every few hundredths of a second. */
static bool worker_is_overdue(struct worker *worker)
{
    double deadline = worker->shared->deadline;
    return deadline == CONDEMNED ||
           (deadline > 0 && has_used_its_time(worker, deadline) &&
            atomic_compare_exchange_strong(&worker->shared->deadline, &deadline, CONDEMNED));
}

/* Kills the process if it still runs, adds the last of what it sent, and tells how it ended. */
static struct worker_end worker_reap(struct worker *worker, struct buffer *received)
{
    const bool was_overdue = worker_is_overdue(worker);
    /* Harmless to a process that is already exiting: its status is settled by then. */
    kill(worker->pid, SIGKILL);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(worker->pid, &status, 0));
    worker_receive(worker, received);
    close_fd(&worker->pipe);

    if (worker->shared->has_returned) {
        return (struct worker_end){WORKER_RETURNED, 0};
    }
    if (WIFEXITED(status)) {
        return (struct worker_end){WORKER_EXITED, WEXITSTATUS(status)};
    }
    const bool timed_out = was_overdue && WTERMSIG(status) == SIGKILL;
    return (struct worker_end){timed_out ? WORKER_TIMED_OUT : WORKER_CRASHED, WTERMSIG(status)};
}

/* The pool */

#define TICK_MILLISECONDS 20
#define GRACE_SECONDS 2.0

/* A task's result, kept until all earlier tasks are delivered. */
struct task {
    struct buffer sent;
    struct worker_end end;
    void *notes; /* A copy, made when the task has finished. */
};

struct pool {
    const struct pool_plan *plan;
    struct progress *progress; /* Never NULL. */
    struct task *tasks;
    struct worker *workers;
    struct pollfd *polled;
    size_t worker_count;
    size_t started, finished, delivered;
};

static volatile sig_atomic_t caught_signal;

static void note_signal(int number)
{
    caught_signal = number;
}

static bool start_idle_workers(struct pool *pool, struct error *error)
{
    for (size_t i = 0; i < pool->worker_count && pool->started < pool->plan->task_count; i++) {
        struct worker *worker = &pool->workers[i];
        if (worker->pipe >= 0) {
            continue;
        }
        worker->task = pool->started++;
        memset(worker_notes(worker), 0, pool->plan->notes_size);
        if (!worker_start(worker, pool->plan, error)) {
            return false;
        }
    }
    return true;
}

/* Returns whether any worker was busy. */
static bool wait_for_news(struct pool *pool)
{
    bool is_busy = false;
    for (size_t i = 0; i < pool->worker_count; i++) {
        pool->polled[i] = (struct pollfd){pool->workers[i].pipe, POLLIN, 0};
        is_busy = is_busy || pool->workers[i].pipe >= 0;
    }
    poll(pool->polled, pool->worker_count, is_busy ? TICK_MILLISECONDS : 0);
    return is_busy;
}

static bool tend_worker(struct pool *pool, size_t index, struct error *error)
{
    const struct pool_plan *plan = pool->plan;
    struct worker *worker = &pool->workers[index];
    struct task *task = &pool->tasks[worker->task];
    const bool is_open = !pool->polled[index].revents || worker_receive(worker, &task->sent);
    if (is_open && !worker_is_overdue(worker)) {
        return true;
    }
    task->end = worker_reap(worker, &task->sent);
    const struct pool_result result = {worker->task, &task->sent, worker_notes(worker), task->end};
    if (!caught_signal && plan->goes_on && plan->goes_on(plan->context, &result)) {
        return worker_start(worker, plan, error);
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
    for (bool wants_more = true;
         wants_more && !caught_signal && pool->delivered < plan->task_count;) {
        struct task *task = &pool->tasks[pool->delivered];
        if (!task->notes) {
            return true;
        }
        const struct pool_result result = {pool->delivered++, &task->sent, task->notes, task->end};
        progress_erase(pool->progress);
        wants_more = plan->deliver(plan->context, &result);
        task_free(task);
    }
    return false;
}

static bool run_tasks(struct pool *pool, struct error *error)
{
    /* Workers are started before results are delivered, so that no core waits for a report. */
    while (!caught_signal) {
        if (!start_idle_workers(pool, error)) {
            return false;
        }
        if (!deliver_finished(pool)) {
            break;
        }
        progress_show(pool->progress, pool->finished * pool->plan->units_per_task);
        wait_for_news(pool);
        for (size_t i = 0; i < pool->worker_count; i++) {
            if (pool->workers[i].pipe >= 0 && !tend_worker(pool, i, error)) {
                return false;
            }
        }
    }
    return true;
}

static void stop_workers(struct pool *pool)
{
    struct worker *const end = pool->workers + pool->worker_count;
    for (const struct worker *worker = pool->workers; worker < end; worker++) {
        if (worker->pipe >= 0) {
            kill(worker->pid, SIGTERM); /* So that the process can clean up after itself. */
        }
    }
    const double deadline = clock_seconds() + GRACE_SECONDS;
    while (wait_for_news(pool)) {
        for (struct worker *worker = pool->workers; worker < end; worker++) {
            struct buffer *sent = &pool->tasks[worker->task].sent;
            if (worker->pipe >= 0 &&
                (!worker_receive(worker, sent) || clock_seconds() > deadline)) {
                worker_reap(worker, sent);
            }
        }
    }
}

static struct pool pool_create(const struct pool_plan *plan)
{
    struct pool pool = {.plan = plan, .worker_count = MIN(plan->jobs, plan->task_count)};
    pool.tasks = allocate(plan->task_count, sizeof *pool.tasks);
    pool.workers = allocate(pool.worker_count, sizeof *pool.workers);
    pool.polled = allocate(pool.worker_count, sizeof *pool.polled);
    for (size_t i = 0; i < pool.worker_count; i++) {
        void *shared = mmap(NULL, sizeof(struct shared) + plan->notes_size, PROT_READ | PROT_WRITE,
                            MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        pool.workers[i].shared = must_have(shared == MAP_FAILED ? NULL : shared);
        pool.workers[i].pipe = -1;
    }
    return pool;
}

static void pool_free(struct pool *pool)
{
    for (size_t i = 0; i < pool->worker_count; i++) {
        munmap(pool->workers[i].shared, sizeof(struct shared) + pool->plan->notes_size);
    }
    for (size_t i = 0; i < pool->started; i++) {
        task_free(&pool->tasks[i]);
    }
    free(pool->polled);
    free(pool->workers);
    free(pool->tasks);
}

bool pool_run(const struct pool_plan *plan, struct error *error)
{
    struct progress hidden = {0};
    SCOPED(pool) pool = pool_create(plan);
    pool.progress = plan->progress ? plan->progress : &hidden;
    /* An inherited SIG_IGN would throw away the workers' exit statuses. */
    signal(SIGCHLD, SIG_DFL);
    const struct stop_actions before = signals_catch(note_signal);
    const bool ok = run_tasks(&pool, error);
    stop_workers(&pool);
    progress_erase(pool.progress);
    signals_restore(&before);
    const int number = caught_signal;
    if (number) {
        caught_signal = 0;
        raise(number);
    }
    if (number && !plan->outlives_signal) {
        signals_die_by(number);
    }
    return ok;
}

unsigned pool_default_jobs(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}
