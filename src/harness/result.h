/* What the harness makes of a test: first the play, and from that the result. */
#ifndef HARNESS_RESULT_H
#define HARNESS_RESULT_H

#include "host/subject.h"

enum play_text {
    PLAY_OUTPUT,  /* That of all turns, and then the files that were read. */
    PLAY_CAUSE,   /* Of a fault. */
    PLAY_ERRORS,  /* The end of its standard error. */
    PLAY_UNSURE,  /* Why its turns could not be told apart; empty if they could. */
    PLAY_NO_FILE, /* Why the next written file could not be read. */

    /* Of its checker. */
    PLAY_MOVES,     /* For each, the byte of its cause, its text and a newline. */
    PLAY_NOTES,     /* The start of its other lines. */
    PLAY_OBJECTION, /* The cause of its verdict. */
    PLAY_REASON,    /* The detail, as in a result. */
    PLAY_TEXT_COUNT
};

/* The last turn's reply. Every earlier turn ended in waiting. */
struct play_end {
    enum reply_kind kind;
    int status;
    enum verdict fault;
};

/* What a subject did with a test's input: all that judging needs of it. A zeroed struct is empty,
 * and one struct can hold play after play. */
struct play {
    struct play_end end;
    enum verdict checked; /* The verdict of its checker. */
    bool is_of_program;
    bool is_whole;   /* It was given all of its input at once, and so has one turn. */
    bool is_partial; /* It was stopped for what it printed, so it serves no other expectation. */
    bool moves_by_itself;
    size_t output_limit;
    size_t turn_count;

    struct buffer texts[PLAY_TEXT_COUNT]; /* All members above this are packed as they are. */

    /* The output's parts are the turns, and after them the written files, as in a transcript. */
    size_t *part_ends;
    size_t part_count, part_capacity;
};

static inline const char *play_noun(const struct play *play)
{
    return play->is_of_program ? "program" : "game";
}

static inline struct span play_text(const struct play *play, enum play_text text)
{
    return buffer_span(&play->texts[text]);
}

static inline struct span play_part(const struct play *play, size_t part)
{
    return span_slice(play_text(play, PLAY_OUTPUT), part > 0 ? play->part_ends[part - 1] : 0,
                      play->part_ends[part]);
}

/* What all turns printed. */
static inline struct span play_printed(const struct play *play)
{
    return span_slice(play_text(play, PLAY_OUTPUT), 0, play->part_ends[play->turn_count - 1]);
}

static inline bool play_exits_in(const struct play *play, size_t turn)
{
    return turn + 1 == play->turn_count && play->end.kind == REPLY_EXITED;
}

static inline void play_add_part(struct play *play, struct span output)
{
    if (play->part_count == play->part_capacity) {
        play->part_ends = grow(play->part_ends, &play->part_capacity, play->part_count + 1,
                               sizeof *play->part_ends);
    }
    buffer_add(&play->texts[PLAY_OUTPUT], output);
    play->part_ends[play->part_count++] = play->texts[PLAY_OUTPUT].length;
}

static inline void play_add_turn(struct play *play, struct span output)
{
    play_add_part(play, output);
    play->turn_count++;
}

/* What starts a turn. */
struct move {
    enum turn_cause cause;
    struct span text; /* The line, or the name of the key. */
};

void play_add_move(struct play *play, struct move move);

/* The transcript's move for this turn, or else the next of a play's PLAY_MOVES. */
struct move take_move(const struct transcript *transcript, size_t turn, struct span *moves);

/* To keep a play for a later run of the same program. Unpacking is false for damaged bytes. */
void play_pack(struct buffer *out, const struct play *play);
bool play_unpack(struct span bytes, struct play *play);

/* For a play that this machine could not carry out. */
void play_make_unusable(struct play *play, const char *cause);

void play_clear(struct play *play);
void play_free(struct play *play);

static inline bool verdict_is_pass(enum verdict verdict)
{
    return verdict <= VERDICT_UPDATED;
}

/* As reports spell it: "wrong-output". */
const char *verdict_name(enum verdict verdict);

enum result_text {
    /* These are visible text, as util/text.h makes it. */
    RESULT_NAME,     /* "FILE: title", with ":LINE" for all but a file's first transcript. */
    RESULT_MESSAGE,  /* "FILE:LINE: what went wrong", with no newline. Empty for a pass. */
    RESULT_CAUSE,    /* What went wrong alone, with no place and no advice on options. */
    RESULT_DETAIL,   /* Whole lines: the checker's reason and the play, standard error. */
    RESULT_REPEAT,   /* Whole lines: the arguments, the seed and the input up to the failure. */
    RESULT_INPUT,    /* One whole line with the seed and the input, if a checker chose that. */
    RESULT_WARNINGS, /* Whole lines, each "FILE:LINE: what". */

    RESULT_DIFF,        /* As transcript/diff.h makes it. It is shown before the detail. */
    RESULT_WORDINGS,    /* For wordings_count(). */
    RESULT_DEDUCTIONS,  /* For wordings_charge(). */
    RESULT_LARGE_FILES, /* The name and the indented lines of each given file that RESULT_REPEAT
                           only names, with a NUL after both. */
    RESULT_OLD_BYTES, /* For an update: the file's bytes at `edit_offset`, and their replacement. */
    RESULT_NEW_BYTES,
    RESULT_TEXT_COUNT
};

/* What checking one case came to. */
struct result {
    size_t file; /* An index into the file list. */
    size_t turn; /* The one that failed, from 1; or 0 if it is no one turn. */
    size_t edit_offset;
    double points, earned;
    double deducted; /* From the whole mark, by wordings_charge(). */
    enum verdict verdict;
    bool is_hidden; /* The student is to see no more than the name, the verdict and the points. */
    struct span texts[RESULT_TEXT_COUNT]; /* All members above this are packed as they are. */
};

/* To send a result to another process of the same program. The unpacked one points into `rest`. */
void result_pack(struct buffer *out, const struct result *result);
bool result_unpack(struct span *rest, struct result *result);

/* Is handed each result in order. False ends the run. */
typedef bool result_taker(void *context, const struct result *result);

#endif
