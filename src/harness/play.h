/* What a subject did with a test's input: all that judging needs of it.
 * A zeroed struct is empty, and one struct can hold play after play. */
#ifndef HARNESS_PLAY_H
#define HARNESS_PLAY_H

#include "subject/subject.h"
#include "util/memory.h"

enum play_text {
    PLAY_NOUN,   /* "game" or "program". */
    PLAY_OUTPUT, /* That of all turns. */
    PLAY_CAUSE,  /* Of a fault. */
    PLAY_ERRORS, /* The end of its standard error. */
    PLAY_DOUBT,  /* Why its turns could not be told apart; empty if they could. */
    PLAY_TEXT_COUNT
};

/* The last turn's reply. Every earlier turn ended in waiting. */
struct play_end {
    enum reply_kind kind;
    int status;
    enum verdict fault;
};

struct play {
    struct buffer texts[PLAY_TEXT_COUNT];
    size_t *turn_ends; /* Where each turn's share of the output ends. */
    size_t turn_count, turn_capacity;
    struct play_end end;
    bool is_whole;   /* It was given all of its input at once, and so has one turn. */
    bool is_partial; /* It was stopped for what it printed, so it serves no other expectation. */
};

static inline struct span play_text(const struct play *play, enum play_text text)
{
    return buffer_span(&play->texts[text]);
}

static inline struct span play_output(const struct play *play, size_t turn)
{
    return span_slice(play_text(play, PLAY_OUTPUT), turn > 0 ? play->turn_ends[turn - 1] : 0,
                      play->turn_ends[turn]);
}

static inline void play_add_turn(struct play *play, struct span output)
{
    if (play->turn_count == play->turn_capacity) {
        play->turn_ends = grow(play->turn_ends, &play->turn_capacity, play->turn_count + 1,
                               sizeof *play->turn_ends);
    }
    buffer_add(&play->texts[PLAY_OUTPUT], output);
    play->turn_ends[play->turn_count++] = play->texts[PLAY_OUTPUT].length;
}

/* To keep a play for a later run of the same program. Unpacking is false for damaged bytes. */
void play_pack(struct buffer *out, const struct play *play);
bool play_unpack(struct span bytes, struct play *play);

void play_clear(struct play *play);
void play_free(struct play *play);

#endif
