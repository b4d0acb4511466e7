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

    /* If not NULL, a plugin may read files that it is not given: here, or beside this file. */
    const char *plugin_file;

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

/* What is played. An implementation puts this first in its own struct. */
struct subject {
    const char *noun; /* "game" or "program". */

    /* Each play is a process of its own: the subject keeps the timeout itself, and no play can
     * spoil the next. */
    bool is_isolated;

    /* A play is `start`, then `send` or `end_input` for as long as the reply is REPLY_WAITING, and
     * then `stop`, whatever state it is in. */
    const struct reply *(*start)(struct subject *subject, const struct launch *launch);
    const struct reply *(*send)(struct subject *subject, struct span line);
    const struct reply *(*end_input)(struct subject *subject);
    void (*stop)(struct subject *subject);
    void (*destroy)(struct subject *subject);

    /* What else it can do. Each table is NULL, or has every entry. */
    const struct as_game *game;
    const struct as_program *program;

    /* NULL but in a subject that plays whichever game a setup names, and whose `send` carries out
     * :undo and the rest. Sets the noun and `is_isolated` for the game that is started next. */
    void (*choose_game)(struct subject *subject, const char *game);
};

/* One game, which host/undo.h can play. */
struct as_game {
    const struct gamehost_game *vtable; /* For a program, one with no entries. */
    struct file_set *files; /* For a setup to give it. A plugin adds those that it reads. */
    struct instance *(*instance)(struct subject *subject); /* Returns NULL for a program. */

    /* Takes the play to the history's position and shows it, or refuses. The history must stay
     * until the next `send` or `stop`. */
    const struct reply *(*go_to)(struct subject *subject, const struct history *history);
    const struct reply *(*show)(struct subject *subject);
};

/* An outside program under test. */
struct as_program {
    /* In the place of `start`, `send` and `end_input`; the reply holds all of the output. */
    const struct reply *(*run_whole)(struct subject *subject, const struct launch *launch,
                                     const struct whole_input *input);

    const struct reply *(*send_key)(struct subject *subject, struct key key);

    /* From the play's folder, after the last turn and before `stop`. A failure's message is its
     * bare cause. */
    bool (*read_file)(struct subject *subject, const char *name, struct buffer *out,
                      struct error *error);

    /* For a live play with a screen: lets the program go on drawing until `fd` is readable. False
     * if it has ended meanwhile. The last reply's output follows the screen. */
    bool (*idle)(struct subject *subject, int fd);
};

#endif
