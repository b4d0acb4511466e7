/* The three streams of a program, as seen from outside. */
#ifndef PROGRAM_STREAMS_H
#define PROGRAM_STREAMS_H

#include "program/emulator.h"
#include "program/pty.h"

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

struct streams {
    struct pty pty;
    struct emulator *emulator;   /* It is shown the output. NULL without a screen. */
    int input_file, output_file; /* Or -1. */
    int error_pipe[2];           /* For ERRORS_KEPT, or -1. */
    int input, errors;           /* What the program gets: one of the above, or a standard one. */
    struct buffer output, error_tail;
};

/* streams_close() follows also after a failure. */
bool streams_open(struct streams *streams, const struct conditions *conditions,
                  struct redirection redirection, struct error *error);
void streams_close(struct streams *streams);

/* Moves bytes both ways. Returns once any have moved, `wake` is readable or `seconds`, which are
 * less than 1, are over. */
void streams_pump(struct streams *streams, int wake, double seconds);

/* Takes in all that the program has written by now, but stops soon after `limit` bytes. False if
 * there was nothing. */
bool streams_drain(struct streams *streams, size_t limit);

/* The length of the output, with what a file holds that has not been read yet. */
size_t streams_output_length(const struct streams *streams);

#endif
