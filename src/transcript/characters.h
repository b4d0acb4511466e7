/* Finds the characters in which one row of a diff differs from another. */
#ifndef TRANSCRIPT_CHARACTERS_H
#define TRANSCRIPT_CHARACTERS_H

#include "util/span.h"

#define MOST_CHARACTERS 200

/* An escape such as \x1b counts as one, and so does a letter with its accents. */
struct character {
    struct span text;
    size_t width;
    bool differs;
    bool follows_gap; /* The other row has more before it. */
};

struct characters {
    struct character items[MOST_CHARACTERS + 1]; /* An empty one follows the last. */
    size_t count;
};

/* False if the text, which is visible text, has too many. */
bool characters_split(struct characters *row, struct span text);

/* The fewest characters to add, drop or change to make one row the other. */
size_t characters_distance(const struct characters *row, const struct characters *other);

/* Each marks `row`: where those edits are; or where `other` has something else in that column. */
void characters_mark_edits(struct characters *row, const struct characters *other);
void characters_mark_cells(struct characters *row, const struct characters *other);

#endif
