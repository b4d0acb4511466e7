/* A person's play of an outside program, which is written down as a test. */
#ifndef TOOLS_RECORDER_H
#define TOOLS_RECORDER_H

#include "play/recording.h"
#include "transcript/writer.h"

/* A command that is recorded as a test. All is borrowed, and all but `subject` may be zeroed. */
struct program_settings {
    struct subject *subject;
    struct heading heading;
    struct conditions conditions;
    const struct file_set *written;
    bool records_end;  /* What it does at the end of input is part of the test. */
    const char *notes; /* As in a launch. */

    /* For a screen, as in a launch. With these, the recorder echoes nothing. */
    bool (*watch)(void *context, struct span output);
    bool (*has_next_key)(void *context);
    void *context;
};

struct recorder {
    const struct program_settings *program;
    struct launch launch;
    const struct reply *reply; /* The last; NULL before the start. */
    bool moves_by_itself;      /* As any reply has said. */

    bool echoes;   /* The output goes to standard output as it is printed. */
    size_t echoed; /* Of the last reply. */

    struct recording *file;  /* May be NULL. */
    struct buffer unwritten; /* The turns wait here while there is no file. */
};

/* `given` may be NULL, and all is borrowed. The recorder must not move once it has started. */
struct recorder recorder_of(const struct program_settings *program, const struct words *arguments,
                            uint64_t seed, const struct file_set *given);

/* Opens the file, before the start or later on, and writes the turns so far. */
enum status recorder_open(struct recorder *recorder, const char *path, bool force,
                          struct error *error);

enum status recorder_start(struct recorder *recorder, struct error *error);

enum step_outcome recorder_send_line(struct recorder *recorder, struct span line,
                                     struct error *error);
enum step_outcome recorder_send_key(struct recorder *recorder, struct key key, struct error *error);

/* A program that then neither ends nor crashes is refused: the recording leaves it waiting. */
enum step_outcome recorder_end_input(struct recorder *recorder, struct error *error);

/* Plays the lines of standard input, and complains of whatever goes wrong. */
enum status recorder_play_lines(struct recorder *recorder);

/* Ends the transcript, and adds what the program has left in this file. */
bool recorder_add_written_file(struct recorder *recorder, const char *name, struct error *error);

/* Stops the program. Complains, and returns 1, if the file cannot be finished. */
enum status recorder_close(struct recorder *recorder);

static inline bool recorder_is_over(const struct recorder *recorder)
{
    return recorder->reply->kind != REPLY_WAITING;
}

#endif
