/* Plays a plugin's game in this process, and writes such a play as a transcript. */
#ifndef HOST_PLUGIN_SUBJECT_H
#define HOST_PLUGIN_SUBJECT_H

#include "host/subject.h"

/* `game` must outlive the subject. */
struct subject *plugin_subject_create(const struct gamehost_game *game);

struct lines_to_record {
    struct buffer *out;
    const char *title; /* May be NULL. */
    struct span lines; /* As a player types them, each with a newline. */

    /* May be NULL. Called before each turn is played, when `out` already has its input line. A
     * caller that may not survive the turn can hand that on, and empty it. */
    void (*before_turn)(void *context);
    void *context;
};

enum recorded_end {
    RECORDED_WAITING, /* These two when all the lines were played. */
    RECORDED_EXITED,
    RECORDED_PART, /* It exited with lines to spare, refused one, or passed the size limit. */
    RECORDED_FAULT
};

/* Plays the lines, and adds the whole transcript, with an ending in every case. For a fault,
 * `error` gives the cause. The caller stops the subject. */
enum recorded_end record_lines(const struct lines_to_record *request, struct subject *subject,
                               const struct launch *launch, struct error *error);

#endif
