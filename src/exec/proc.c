#include "exec/proc.h"

#include "util/number.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#define PATH_SIZE 96
#define READ_SIZE (4 * KIB)

static int open_file(struct thread thread, const char *name)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "/proc/%d/task/%d/%s", thread.process, thread.id, name);
    return open(path, O_RDONLY | O_CLOEXEC);
}

const char *proc_read(struct thread thread, const char *name, struct buffer *out)
{
    const int fd = open_file(thread, name);
    if (fd < 0) {
        return NULL;
    }
    buffer_clear(out);
    ssize_t count = 0;
    while ((count = read(fd, buffer_reserve(out, READ_SIZE), READ_SIZE)) > 0) {
        out->length += (size_t)count;
    }
    close(fd);
    return count == 0 ? buffer_string(out) : NULL;
}

bool proc_stat_descriptor(struct thread thread, int fd, struct stat *file)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "/proc/%d/task/%d/fd/%d", thread.process, thread.id, fd);
    return stat(path, file) == 0;
}

bool proc_read_memory(struct thread thread, uint64_t address, void *bytes, size_t length)
{
    const int fd = open_file(thread, "mem");
    if (fd < 0) {
        return false;
    }
    const bool ok = pread(fd, bytes, length, (off_t)address) == (ssize_t)length;
    close(fd);
    return ok;
}
