/* A forked process that does one piece of work and sends bytes back. Its standard input and
 * output are /dev/null, so that nothing it runs can spoil a report. It dies with its parent. */
#ifndef UTIL_WORKER_H
#define UTIL_WORKER_H

#include "util/buffer.h"
#include "util/error.h"

struct worker;

enum worker_fate {
    WORKER_RETURNED,
    WORKER_EXITED,  /* Something called exit(); `code` is the status. */
    WORKER_CRASHED, /* `code` is the signal. */
    WORKER_TIMED_OUT
};

struct worker_end {
    enum worker_fate fate;
    int code;
};

/* "crashed (Segmentation fault)", "called exit(3)", "timed out". */
void worker_describe_end(struct worker_end end, struct error *description);

/* `notes_size` bytes of zeroed memory are shared by the parent and the process. They outlive a
 * crash, so the process can note there what it is about to try. */
struct worker *worker_create(size_t notes_size);
void worker_destroy(struct worker *worker);
void *worker_notes(const struct worker *worker);

/* In the process. */

/* Has the process killed in `seconds`, unless it sets another deadline first. 0 means never. Time
 * spent waiting for a processor does not count. */
void worker_set_deadline(struct worker *worker, double seconds);
void worker_send(struct worker *worker, struct span bytes);

/* In the parent. */

/* Runs `work` in a new process. A worker can be started again once it has ended. */
bool worker_start(struct worker *worker, void (*work)(void *context, struct worker *worker),
                  void *context, struct error *error);

/* The descriptor to poll, or -1 when there is no process. */
int worker_descriptor(const struct worker *worker);

/* Adds what the process has sent. False once it has closed its end. */
bool worker_receive(struct worker *worker, struct buffer *received);

/* To be asked every few hundredths of a second. */
bool worker_is_overdue(struct worker *worker);

/* Kills the process if it still runs, adds the last of what it sent, and tells how it ended. */
struct worker_end worker_reap(struct worker *worker, struct buffer *received);

/* Sends SIGTERM, so that the process can clean up after itself. */
void worker_ask_to_stop(struct worker *worker);

#endif
