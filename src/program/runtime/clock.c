/* The pinned clock. clock.h says how it moves. */
#include "clock.h"

#include "pin.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/single_threaded.h>

#define TICK MICROSECOND
#define TICKS_BETWEEN_PAUSES 1024

static _Atomic int64_t elapsed;

static struct {
    _Atomic int64_t real_due; /* On the monotonic clock; 0 if no timer is set. */
    _Atomic int64_t due, interval;
} timer;

static THREAD_LOCAL int64_t last_timeout, last_monotonic;

static atomic_bool has_runtime_threads;
static THREAD_LOCAL bool is_program_thread;

void gamehost_pin_program_thread(void)
{
    has_runtime_threads = true;
    is_program_thread = true;
}

static int64_t first_moment(void)
{
    return (FIRST_SECOND + (int64_t)(pinned_seed() % SPAN_SECONDS)) * SECOND;
}

/* Returns whether that moved the clock. */
static bool move_on_to(int64_t moment)
{
    const int64_t wanted = moment - first_moment();
    int64_t old = elapsed;
    while (old < wanted && !atomic_compare_exchange_weak(&elapsed, &old, wanted)) {
    }
    return old < wanted;
}

/* When a timeout or the timer last came due, as far as this thread knows. */
static int64_t last_due(void)
{
    const int64_t real_due = timer.real_due;
    const int64_t late = real_due ? clock_read_real(CLOCK_MONOTONIC) - real_due : -1;
    if (late < 0) {
        return last_timeout;
    }
    const int64_t interval = timer.interval;
    const int64_t fired = timer.due + (interval > 0 ? late - late % interval : 0);
    return fired > last_timeout ? fired : last_timeout;
}

/* A reading takes less than its tick. A thread that spins until a deadline would then give up on
 * the others too soon, so it is slowed to the pace of real time. */
static void keep_pace(void)
{
    static THREAD_LOCAL int64_t ticks, earliest;
    if (!__libc_single_threaded && !is_format_1() && ticks++ % TICKS_BETWEEN_PAUSES == 0) {
        const struct timespec until = timespec_of(earliest);
        if (clock_read_real(CLOCK_MONOTONIC) < earliest) {
            REAL(clock_nanosleep)(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
        }
        earliest = clock_read_real(CLOCK_MONOTONIC) + TICKS_BETWEEN_PAUSES * TICK;
    }
}

int64_t clock_read(void)
{
    if (has_runtime_threads && !is_program_thread) {
        return first_moment() + elapsed;
    }
    keep_pace();
    if (move_on_to(last_due())) {
        leave_note(PIN_NOTE_TIMER);
    }
    return first_moment() + atomic_fetch_add(&elapsed, TICK) + TICK;
}

int64_t clock_peek(void)
{
    const int64_t now = first_moment() + elapsed;
    const int64_t due = last_due();
    return now > due ? now : due;
}

int64_t clock_read_real(clockid_t clock)
{
    struct timespec now = {0};
    REAL(clock_gettime)(clock, &now);
    return nanoseconds_of(now);
}

bool clock_is_pinned_moment(int64_t moment)
{
    return moment > first_moment() - DAY && llabs(moment - clock_read_real(CLOCK_REALTIME)) > DAY;
}

void clock_count_sleep(int64_t start, int64_t length)
{
    if (is_format_1()) {
        elapsed += length;
    } else if (!has_runtime_threads) {
        move_on_to(start + length); /* Threads that sleep side by side do not add up. */
    }
}

void clock_count_timeout(int64_t end)
{
    last_timeout = end > last_timeout ? end : last_timeout;
}

void clock_follow_timer(int64_t first, int64_t interval)
{
    move_on_to(last_due());
    timer.real_due = 0;
    timer.due = clock_peek() + first;
    timer.interval = interval;
    timer.real_due = first > 0 ? clock_read_real(CLOCK_MONOTONIC) + first : 0;
}

void clock_remember_monotonic(int64_t reading)
{
    last_monotonic = reading;
}

int64_t clock_length_until_monotonic(int64_t deadline)
{
    return last_monotonic > 0 && deadline > last_monotonic ? deadline - last_monotonic : 0;
}
