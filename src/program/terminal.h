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

enum key_bytes {
    KEY_BYTES_TAKEN,
    KEY_BYTES_CLICK,     /* Taken too, but they are the mouse's. */
    KEY_BYTES_UNKNOWN,   /* Taken too, but they name no key, as a terminal's answer does not. */
    KEY_BYTES_UNFINISHED /* Nothing was taken. */
};

/* Takes one key's bytes off the front of `rest`, which is not empty. Unless `is_all`, more may
 * come. */
enum key_bytes key_take_bytes(struct span *rest, bool is_all, struct key *key);

enum errors_to {
    ERRORS_KEPT, /* Their end is kept apart from the output. */
    ERRORS_IN_OUTPUT,
    ERRORS_PASSED_ON /* To this process's standard error. */
};

struct terminal {
    int master; /* Never blocks. */
    int slave;  /* Kept open, to ask the kernel what the program has yet to read. */
    char path[32];
    struct stat identity;
    bool has_keyboard; /* Enter is a carriage return, and Ctrl-C and the editing keys work. */
    bool has_cursor_keys_on;
    struct buffer typed; /* Keys, of which the kernel has taken the first `sent`. */
    size_t sent;

    int input_file, output_file, error_pipe[2]; /* Each may be -1. */
    int errors;                                 /* What the program gets as its standard error. */
    struct buffer output, error_tail;
    struct emulator *emulator; /* It is shown the output. NULL without a screen. */
    double drawing_seconds;    /* The processor time that the emulator has taken. */
};

/* Without a screen, it echoes nothing and changes no byte of the output. As in a shell, files may
 * take its place: `input`, unless it is NULL, and one for the output, which is then read only when
 * the turn is over. terminal_close() follows also after a failure. */
bool terminal_open(struct terminal *terminal, const struct conditions *conditions,
                   const struct span *input, bool output_is_file, enum errors_to errors,
                   struct error *error);
void terminal_close(struct terminal *terminal);

/* As the program has set them. */
struct terminal_modes {
    bool is_raw, echoes;
    bool may_give_up;    /* A read may return with no byte, */
    double read_timeout; /* after so many seconds. */
};

struct terminal_modes terminal_modes(const struct terminal *terminal);

/* Types a line of any bytes and any length, and Enter. */
void terminal_type_line(struct terminal *terminal, struct span line);

/* Types Ctrl-D, which ends the input for one read unless the terminal is in raw mode. */
void terminal_type_end(struct terminal *terminal);

/* With whatever meaning the terminal's modes give it. Returns the signal that it raised, or 0. */
int terminal_type_key(struct terminal *terminal, struct key key);

/* Whether the program has yet to read anything that was typed. */
bool terminal_has_unread(const struct terminal *terminal);

/* Moves bytes both ways. Returns once any have moved, `wake` is readable or `seconds`, which are
 * less than 1, are over. */
void terminal_pump(struct terminal *terminal, int wake, double seconds);

/* Takes in all that the program has written by now, but stops soon after `limit` bytes, or
 * after a moment of drawing. False if there was nothing. */
bool terminal_drain(struct terminal *terminal, size_t limit);

/* The length of the output, with what a file holds that has not been read yet. */
size_t terminal_output_length(const struct terminal *terminal);
void terminal_clear_output(struct terminal *terminal);

#endif
