/* What opening a cell is worth: its chance of being safe, times the mean outlook after the numbers
 * that it may show. */
#ifndef MINES_WORTH_H
#define MINES_WORTH_H

#include "odds.h"

/* Takes a census that has been weighed for an outcome of opening `spot`, and gives its outlook. */
struct judge {
    double (*outlook)(void *context, const struct census *census, int spot, int outcome);
    void *context;
};

/* Judges an outcome by outlook_of(). */
extern const struct judge judge_at_a_glance;

/* Any result up to `bar` means only that the cell is no better than that. So does 0, which is also
 * the result if the census runs out of steps. */
double worth_of(struct census *census, const struct odds *odds, int spot, const struct judge *judge,
                double bar);

#endif
