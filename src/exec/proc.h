/* What /proc tells of one thread. proc(5) gives the formats. */
#ifndef EXEC_PROC_H
#define EXEC_PROC_H

#include "util/buffer.h"

#include <stdint.h>
#include <sys/stat.h>
#include <sys/types.h>

struct thread {
    pid_t process, id;
};

/* Puts the text of one of the thread's files, such as "status", in `out`. NULL on failure. */
const char *proc_read(struct thread thread, const char *name, struct buffer *out);

/* Describes the file that the thread has open as `fd`. */
bool proc_stat_descriptor(struct thread thread, int fd, struct stat *file);

bool proc_read_memory(struct thread thread, uint64_t address, void *bytes, size_t length);

#endif
