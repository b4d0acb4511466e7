#include "program/proc.h"

#include "util/number.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#define PATH_SIZE 96
#define READ_SIZE (4 * KIB)

static int open_file(struct thread thread, const char *name)
{
    char path[PATH_SIZE];
    /* Only the process's own "stat" holds the times of threads that have ended. */
    if (strcmp(name, "stat") == 0) {
        snprintf(path, sizeof path, "/proc/%d/stat", thread.process);
    } else {
        snprintf(path, sizeof path, "/proc/%d/task/%d/%s", thread.process, thread.id, name);
    }
    return open(path, O_RDONLY | O_CLOEXEC);
}

static const char *read_text(int fd, struct buffer *text)
{
    buffer_clear(text);
    ssize_t count = 0;
    do {
        count = pread(fd, buffer_reserve(text, READ_SIZE), READ_SIZE, (off_t)text->length);
        text->length += count > 0 ? (size_t)count : 0;
        /* The kernel stops short of the end only at an entry that does not fit, and all but a
         * file's first are small. */
    } while (count > (ssize_t)READ_SIZE / 2);
    return count >= 0 ? buffer_string(text) : NULL;
}

/* Its number may pass to a new thread, for which the old descriptors say nothing. */
static void forget_thread(struct proc *proc, pid_t id)
{
    for (size_t i = proc->kept_count; i-- > 0;) {
        if (proc->kept[i].thread.id == id) {
            close(proc->kept[i].fd);
            proc->kept[i] = proc->kept[--proc->kept_count];
        }
    }
}

static const char *read_kept(struct proc *proc, struct thread thread, const char *name)
{
    for (const struct proc_file *file = proc->kept; file < proc->kept + proc->kept_count; file++) {
        if (file->thread.id == thread.id && strcmp(file->name, name) == 0) {
            const char *text = read_text(file->fd, &proc->text);
            if (!text) {
                forget_thread(proc, thread.id);
            }
            return text;
        }
    }
    return NULL;
}

const char *proc_read(struct proc *proc, struct thread thread, const char *name)
{
    const char *text = read_kept(proc, thread, name);
    const int fd = text ? -1 : open_file(thread, name);
    if (fd < 0) {
        return text;
    }
    text = read_text(fd, &proc->text);
    if (text && proc->kept_count < PROC_KEPT_LIMIT) {
        struct proc_file *file = &proc->kept[proc->kept_count++];
        *file = (struct proc_file){.thread = thread, .fd = fd};
        snprintf(file->name, sizeof file->name, "%s", name);
    } else {
        close(fd);
    }
    return text;
}

void proc_free(struct proc *proc)
{
    while (proc->kept_count > 0) {
        close(proc->kept[--proc->kept_count].fd);
    }
    buffer_free(&proc->text);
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
