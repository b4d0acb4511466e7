/* Tells the person who has just recorded a program why the recording may not serve as a test. */
#ifndef TOOLS_RECORD_REVIEW_H
#define TOOLS_RECORD_REVIEW_H

#include "program/pin_notes.h"
#include "tools/record/record.h"

struct review {
    const struct record_settings *settings;
    struct subject *subject;
    struct pin_notes *notes;
    double seconds; /* That the play took, the person's thinking included. */
    bool moves_by_itself;
};

/* While the session is still open: warns of an ending that was hardly meant. */
void review_last_turn(struct review *review, const struct session *session);

/* Warns of a program that needs a screen, and was recorded as lines. */
void review_curses(const struct review *review);

/* Replays the finished file, unless the settings say not to. If it does not repeat, shows the
 * first difference and the likely cause, and returns 1. */
enum status review_recording(const struct review *review);

/* For --exec --record, which writes format 1: points to `record` where that would do better. */
void review_older_spelling(const struct review *review);

#endif
