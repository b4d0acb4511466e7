/* The terminal that a program runs on. */
#ifndef PROGRAM_PTY_H
#define PROGRAM_PTY_H

#include "transcript/transcript.h"

#include <sys/stat.h>

struct pty {
    int master; /* Never blocks. */
    int slave;  /* Kept open, to ask the kernel what the program has yet to read. */
    char path[32];
    struct stat identity;
    bool has_keyboard;   /* Enter is a carriage return, and Ctrl-C and the editing keys work. */
    struct buffer typed; /* Keys, of which the kernel has taken the first `sent`. */
    size_t sent;
};

/* Without a screen, it echoes nothing and changes no byte of the output.
 * pty_close() must follow, also after a failure. */
bool pty_open(struct pty *pty, const struct conditions *conditions, struct error *error);
void pty_close(struct pty *pty);

/* Types a line of any bytes and any length, and Enter. */
void pty_type_line(struct pty *pty, struct span line);

/* Types Ctrl-D, which ends the input for one read unless the terminal is in raw mode. */
void pty_type_end(struct pty *pty);

/* Types the bytes of one key, with whatever meaning the terminal's modes give them. Returns the
 * signal that it raised, or 0. */
int pty_type_key(struct pty *pty, struct span bytes);

/* Hands the kernel as much of what was typed as it will take. */
void pty_send(struct pty *pty);

static inline bool pty_has_unsent(const struct pty *pty)
{
    return pty->sent < pty->typed.length;
}

/* Whether the program has yet to read anything that was typed. */
bool pty_has_unread(const struct pty *pty);

/* Whether the program has set the terminal to hand over each key at once; to echo. */
bool pty_is_raw(const struct pty *pty);
bool pty_echoes(const struct pty *pty);

/* Whether it has set the terminal so that a read returns without waiting. */
bool pty_never_blocks(const struct pty *pty);

/* The seconds after which it has set a read to give up, or 0. */
double pty_read_timeout(const struct pty *pty);

/* Whether `file` is this terminal, under any name. */
bool pty_is_file(const struct pty *pty, const struct stat *file);

#endif
