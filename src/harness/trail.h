/* How far a check has got. It holds no pointer, so it can lie in shared memory, where it lets the
 * parent of a worker that has died say which transcript, turn and input did it. */
#ifndef HARNESS_TRAIL_H
#define HARNESS_TRAIL_H

#include "harness/cases.h"

#define TRAIL_TITLE_SIZE 200
#define TRAIL_INPUT_SIZE 64

struct trail {
    bool has_case;
    struct position next;
    size_t case_line; /* 0 for a file's first transcript. */
    double points;
    size_t title_length;
    char title[TRAIL_TITLE_SIZE];

    size_t turn, line;
    enum turn_cause cause;
    size_t input_length; /* Of the whole line, of which the start is kept. */
    char input[TRAIL_INPUT_SIZE];
};

void trail_enter_case(struct trail *trail, const struct test_case *test_case);
void trail_enter_turn(struct trail *trail, const struct transcript *transcript, size_t turn);

/* Adds the case's name, as RESULT_NAME has it. */
void trail_add_name(struct buffer *out, const struct trail *trail, const char *path);

/* Adds "FILE:LINE: turn 2, after the input '1 1': ". */
void trail_add_place(struct buffer *out, const struct trail *trail, const char *path, size_t line);

/* Adds "FILE:LINE: ". */
void add_file_and_line(struct buffer *out, const char *path, size_t line);

#endif
