/* What a person or a transcript plays: a plugin, or an outside program. */
#ifndef HOST_SUBJECT_H
#define HOST_SUBJECT_H

#include "host/instance.h"
#include "host/verdict.h"
#include "transcript/key.h"
#include "transcript/transcript.h"

#define DEFAULT_TIMEOUT 10
#define DEFAULT_MAX_OUTPUT (16 * MIB)

struct history;

struct launch {
    struct setup setup;
    size_t output_limit; /* For the whole play. */
    double timeout;      /* Seconds, for the whole play; 0 for none. */
    int expected_status; /* An exit with this status is never taken for a crash. */
    bool is_pair;        /* For `run_whole`: as by `program <NAME.in >file`. */
    const char *notes;   /* Where the pinning library notes what it meets. May be NULL. */

    /* A person plays. The output limit is then for each turn, and the timeout only for the turn
     * after the end of input. Styles are kept, and standard error is not held back. */
    bool is_live;

    /* May be NULL. A program calls it with the turn's output whenever that has grown. True ends
     * the turn. With a screen, it is given the codes that bring a terminal up to date instead. */
    bool (*watch)(void *context, struct span output);

    /* May be NULL. Whether the person has typed ahead; a program's timers then get less time. */
    bool (*has_next_key)(void *context);
    void *context;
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

    /* A program has gone on printing, with no input, for so long that its turn was cut off. */
    bool moves_by_itself;

    /* How a program with a screen has set its terminal: to raw mode; to show what is typed. */
    bool takes_keys, echoes;

    bool is_refusal; /* A fault that changed nothing: a host command could not be carried out. */

    /* A plugin's. To a program every line is ACCEPTED. */
    enum gamehost_result result;
    const struct style_change *styles;
    size_t style_count;
};

static inline bool reply_is_played(const struct reply *reply)
{
    return reply->kind == REPLY_WAITING || reply->kind == REPLY_EXITED;
}

static inline struct reply reply_of_fault(enum verdict fault, const struct error *cause)
{
    return (struct reply){
        .kind = REPLY_FAULT, .output = span_of(""), .fault = fault, .cause = cause->message};
}

static inline struct reply reply_of_refusal(enum verdict fault, const struct error *cause)
{
    struct reply reply = reply_of_fault(fault, cause);
    reply.is_refusal = true;
    return reply;
}

/* How a transcript ends whose last reply this is. */
static inline struct ending reply_ending(const struct reply *reply)
{
    return (struct ending){reply->kind == REPLY_EXITED ? ENDING_EXIT : ENDING_WAITING,
                           reply->status};
}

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

    bool takes_commands; /* Its `send` carries out :undo and the rest; see undoable_takes(). */

    /* For a subject that plays many games, and else NULL. Sets the members above for the game that
     * is to be started next. */
    void (*choose)(struct subject *subject, const char *game);

    const struct reply *(*start)(struct subject *subject, const struct launch *launch);

    /* These two only after REPLY_WAITING. */
    const struct reply *(*send)(struct subject *subject, struct span line);
    const struct reply *(*end_input)(struct subject *subject);

    /* In the place of the three above; the reply holds all of the output. May be NULL for a
     * subject that is never unsure. */
    const struct reply *(*run_whole)(struct subject *subject, const struct launch *launch,
                                     const struct whole_input *input);

    /* These two are NULL but for a program. A key is sent as a line is. A file is read from the
     * play's folder, after the last turn and before `stop`; a failure's message is its bare cause.
     */
    const struct reply *(*send_key)(struct subject *subject, struct key key);
    bool (*read_file)(struct subject *subject, const char *name, struct buffer *out,
                      struct error *error);

    /* For a live play with a screen: lets the program go on drawing until `fd` is readable. False
     * if it has ended meanwhile. The last reply's output follows the screen. */
    bool (*idle)(struct subject *subject, int fd);

    /* These are for a subject that is one game, and else NULL. `go_to` takes the play to the
     * history's position and shows it; the history must stay until the next `send` or `stop`.
     * It may refuse. */
    const struct gamehost_game *game;
    const struct reply *(*go_to)(struct subject *subject, const struct history *history);
    const struct reply *(*show)(struct subject *subject);
    struct instance *(*instance)(struct subject *subject); /* Gives NULL for a program. */

    /* Ends the play, whatever state it is in. Follows every `start` and `run_whole`. */
    void (*stop)(struct subject *subject);
    void (*destroy)(struct subject *subject);
};

#endif
