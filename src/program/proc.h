/* What /proc tells of one thread. proc(5) gives the formats. */
#ifndef PROGRAM_PROC_H
#define PROGRAM_PROC_H

#include "util/buffer.h"

#include <stdint.h>
#include <sys/stat.h>
#include <sys/types.h>

struct thread {
    pid_t process, id;
};

#define PROC_NAME_SIZE 24
#define PROC_KEPT_LIMIT 32

/* Opening a file costs more than reading it, and the same few are read at every turn. So the first
 * are kept open. A zeroed struct is ready. */
struct proc {
    struct proc_file {
        struct thread thread;
        char name[PROC_NAME_SIZE];
        int fd;
    } kept[PROC_KEPT_LIMIT];
    size_t kept_count;
    struct buffer text;
};

void proc_free(struct proc *proc);

/* The text of one of the thread's files, such as "status", until the next call. NULL on failure.
 * "stat" is of its whole process. */
const char *proc_read(struct proc *proc, struct thread thread, const char *name);

/* Describes the file that the thread has open as `fd`. */
bool proc_stat_descriptor(struct thread thread, int fd, struct stat *file);

bool proc_read_memory(struct thread thread, uint64_t address, void *bytes, size_t length);

#endif
