/* The terminal that a program runs on, the keys that are typed on it, and the files and pipes that
 * may take its place. */
#ifndef PROGRAM_TERMINAL_H
#define PROGRAM_TERMINAL_H

#include "program/screen.h"
#include "transcript/key.h"
#include "transcript/transcript.h"

#include <sys/stat.h>

/* Adds the bytes that an xterm sends for the key. A program switches the "application cursor keys"
 * on to get other codes for the arrows. */
void key_add_bytes(struct buffer *out, struct key key, bool has_cursor_keys_on);

/* Keeps that switch up to date with what the program has printed. */
void keys_follow_mode(bool *has_cursor_keys_on, struct span output);

enum key_bytes {
    KEY_BYTES_TAKEN,
    KEY_BYTES_CLICK,     /* Taken too, but they are the mouse's. */
    KEY_BYTES_UNKNOWN,   /* Taken too, but they name no key, as a terminal's answer does not. */
    KEY_BYTES_UNFINISHED /* Nothing was taken. */
};

/* Takes one key's bytes off the front of `rest`, which is not empty. Unless `is_all`, more may
 * come. */
enum key_bytes key_take_bytes(struct span *rest, bool is_all, struct key *key);

struct pty {
    int master; /* Never blocks. */
    int slave;  /* Kept open, to ask the kernel what the program has yet to read. */
    char path[32];
    struct stat identity;
    bool has_keyboard;   /* Enter is a carriage return, and Ctrl-C and the editing keys work. */
    struct buffer typed; /* Keys, of which the kernel has taken the first `sent`. */
    size_t sent;
};

/* Types a line of any bytes and any length, and Enter. */
void pty_type_line(struct pty *pty, struct span line);

/* Types Ctrl-D, which ends the input for one read unless the terminal is in raw mode. */
void pty_type_end(struct pty *pty);

/* Types the bytes of one key, with whatever meaning the terminal's modes give them. Returns the
 * signal that it raised, or 0. */
int pty_type_key(struct pty *pty, struct span bytes);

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

enum errors_to {
    ERRORS_KEPT, /* Their end is kept apart from the output. */
    ERRORS_IN_OUTPUT,
    ERRORS_PASSED_ON /* To this process's standard error. */
};

/* What takes the place of the terminal, as in a shell. */
struct redirection {
    const struct span *input; /* If not NULL, the program reads this as a file. */
    bool output_is_file;      /* It is then read only when the turn is over. */
    enum errors_to errors;
};

/* A program's three streams, as seen from outside. */
struct streams {
    struct pty pty;
    struct emulator *emulator;   /* It is shown the output. NULL without a screen. */
    int input_file, output_file; /* Or -1. */
    int error_pipe[2];           /* For ERRORS_KEPT, or -1. */
    int input, errors;           /* What the program gets: one of the above, or a standard one. */
    struct buffer output, error_tail;
    double drawing_seconds; /* The processor time that the emulator has taken. */
};

/* streams_close() follows also after a failure. */
bool streams_open(struct streams *streams, const struct conditions *conditions,
                  struct redirection redirection, struct error *error);
void streams_close(struct streams *streams);

/* Moves bytes both ways. Returns once any have moved, `wake` is readable or `seconds`, which are
 * less than 1, are over. */
void streams_pump(struct streams *streams, int wake, double seconds);

/* Takes in all that the program has written by now, but stops soon after `limit` bytes, or
 * after a moment of drawing. False if there was nothing. */
bool streams_drain(struct streams *streams, size_t limit);

/* The length of the output, with what a file holds that has not been read yet. */
size_t streams_output_length(const struct streams *streams);

#endif
