/* A position as a list of constraints, and the cells that they bind, in groups. Unknown cells
 * that no constraint binds are the interior. */
#ifndef MINES_FRONTIER_H
#define MINES_FRONTIER_H

#include "position.h"

enum {
    MAX_FRONTIER = 900, /* Cells. With more, a count of layouts could overflow a double. */
    MAX_CONSTRAINTS = 1024,
    MAX_ASSUMPTIONS = 2,
    ANY_NEED = -1,
    INTERIOR = MAX_FRONTIER /* Stands for a group. */
};

/* These cells hold exactly `need` mines. */
struct constraint {
    int need;
    struct spots cells;
};

/* The constraints on one cell, in rising order. */
struct constraint_list {
    int16_t count;
    int16_t constraint[NEIGHBOURS + MAX_ASSUMPTIONS];
};

/* Cells under the same constraints: only the number of mines among them matters. */
struct group {
    const struct constraint_list *constraints;
    struct spots cells;
};

struct frontier {
    const struct position *position;
    int unknown_count; /* The interior too. */
    int cell_count;
    int constraint_count;
    int group_count;
    struct constraint constraints[MAX_CONSTRAINTS];
    struct group groups[MAX_FRONTIER];
    struct constraint_list constraints_on[MAX_SPOTS];
    int16_t group_of[MAX_SPOTS]; /* For unknown cells. */
};

/* False if the frontier is too long. `position` must outlive it. */
bool frontier_read(struct frontier *frontier, const struct position *position);

/* Adds a constraint, to ask "what if?", and takes the latest one back. */
void frontier_assume(struct frontier *frontier, struct spots cells, int need);
void frontier_retract(struct frontier *frontier);

/* Forms the groups, starting from the latest constraint, and in such an order that at any point
 * few constraints have groups both before and after it. */
void frontier_group(struct frontier *frontier);

#endif
