/* The terminal that a program runs on. It echoes nothing, and changes no byte either way. */
#ifndef EXEC_PTY_H
#define EXEC_PTY_H

#include "util/buffer.h"
#include "util/error.h"

#include <sys/stat.h>

struct pty {
    int master; /* Never blocks. */
    int slave;  /* Kept open, to ask the kernel what the program has yet to read. */
    char path[32];
    struct stat identity;
    struct buffer typed; /* Keys, of which the kernel has taken the first `sent`. */
    size_t sent;
};

/* pty_close() must follow, also after a failure. */
bool pty_open(struct pty *pty, struct error *error);
void pty_close(struct pty *pty);

/* Types a line of any bytes and any length, and a newline. */
void pty_type_line(struct pty *pty, struct span line);

/* Types Ctrl-D, which ends the input for one read. */
void pty_type_end(struct pty *pty);

/* Hands the kernel as much of what was typed as it will take. */
void pty_send(struct pty *pty);

static inline bool pty_has_unsent(const struct pty *pty)
{
    return pty->sent < pty->typed.length;
}

/* Whether the program has yet to read anything that was typed. */
bool pty_has_unread(const struct pty *pty);

/* Whether the program has set the terminal so that a read returns without waiting. */
bool pty_never_blocks(const struct pty *pty);

/* Whether `file` is this terminal, under any name. */
bool pty_is_file(const struct pty *pty, const struct stat *file);

#endif
