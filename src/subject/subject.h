/* What a person or a transcript plays: a plugin, or an outside program. */
#ifndef SUBJECT_SUBJECT_H
#define SUBJECT_SUBJECT_H

#include "subject/verdict.h"
#include "transcript/transcript.h"

struct launch {
    struct deal deal;
    size_t output_limit; /* For the whole play. */
    double timeout;      /* Seconds, for the whole play; 0 for none. */
    int expected_status; /* An exit with this status is never taken for a crash. */
};

enum reply_kind {
    REPLY_WAITING,
    REPLY_EXITED,
    REPLY_FAULT, /* The play cannot go on. */
    REPLY_UNSURE /* There is no telling when it waits for input: only `run_whole` will do. */
};

/* What one turn came to. The subject owns it, and it is valid until the subject is next called. */
struct reply {
    enum reply_kind kind;
    struct span output;
    int status;         /* For REPLY_EXITED. */
    enum verdict fault; /* For REPLY_FAULT. */
    const char *cause;  /* For a fault, "the game crashed (...)"; or why the subject is unsure. */
    struct span errors; /* The end of its standard error, to show with a failure. May be zeroed. */
};

/* All of a play's input at once. */
struct whole_input {
    struct span lines;

    /* NULL if the input then ends. If not, the subject is run until this is true of its output. */
    bool (*is_enough)(void *context, struct span output);
    void *context;
};

/* An implementation puts this first in its own struct. */
struct subject {
    const char *noun; /* "game" or "program". */

    /* Each play is a process of its own: the subject keeps the timeout itself, and no play can
     * spoil the next. */
    bool is_isolated;

    const struct reply *(*start)(struct subject *subject, const struct launch *launch);

    /* These two only after REPLY_WAITING. */
    const struct reply *(*send)(struct subject *subject, struct span line);
    const struct reply *(*end_input)(struct subject *subject);

    /* In the place of the three above; the reply holds all of the output. May be NULL for a
     * subject that is never unsure. */
    const struct reply *(*run_whole)(struct subject *subject, const struct launch *launch,
                                     const struct whole_input *input);

    /* Ends the play, whatever state it is in. Follows every `start` and `run_whole`. */
    void (*stop)(struct subject *subject);
    void (*destroy)(struct subject *subject);
};

#endif
