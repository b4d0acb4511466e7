/* Checks a stretch of the file list in a worker process, and in as many more as its faults take.
 *
 * A plugin runs inside the worker, so one transcript can spoil the next. A failure therefore counts
 * only as the first case of a process: any other makes the worker stop, and is played again. */
#ifndef HARNESS_BATCH_H
#define HARNESS_BATCH_H

#include "harness/check.h"
#include "util/pool.h"

struct batch {
    const struct check_settings *settings;
    struct subject *subject;
    const struct file_list *files;
    size_t first, end;
};

/* What a pool's `notes_size` must be. */
size_t batch_notes_size(void);

/* A pool's `run` and `goes_on`. Between them they leave every result packed in `sent`. */
void batch_run(const struct batch *batch, struct worker *worker);
bool batch_goes_on(const struct batch *batch, const struct pool_result *stint);

#endif
