/* The three streams of a program, as seen from outside. */
#ifndef EXEC_STREAMS_H
#define EXEC_STREAMS_H

#include "exec/pty.h"

enum errors_to {
    ERRORS_KEPT, /* Their end is kept apart from the output. */
    ERRORS_IN_OUTPUT,
    ERRORS_PASSED_ON /* To this process's standard error. */
};

struct streams {
    struct pty pty;
    int input_file;    /* In the place of the terminal, or -1. */
    int error_pipe[2]; /* For ERRORS_KEPT, or -1. */
    int input, errors; /* What the program gets: each is one of the above, or our own. */
    struct buffer output, error_tail;
};

/* With `input`, the program reads that as a file. streams_close() follows also after a failure. */
bool streams_open(struct streams *streams, const struct span *input, enum errors_to errors,
                  struct error *error);
void streams_close(struct streams *streams);

/* Moves bytes both ways. Returns once any have moved, `wake` is readable or `seconds`, which are
 * less than 1, are over. */
void streams_pump(struct streams *streams, int wake, double seconds);

/* Takes in all that the program has written by now, but stops soon after `limit` bytes. */
void streams_drain(struct streams *streams, size_t limit);

#endif
