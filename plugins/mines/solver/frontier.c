#include "frontier.h"

#include <string.h>

void frontier_assume(struct frontier *frontier, struct spots cells, int need)
{
    const int index = frontier->constraint_count++;
    frontier->constraints[index] = (struct constraint){need, cells};
    for (int i = 0; i < cells.count; i++) {
        struct constraint_list *list = &frontier->constraints_on[cells.at[i]];
        frontier->cell_count += list->count == 0;
        list->constraint[list->count++] = (int16_t)index;
    }
}

void frontier_retract(struct frontier *frontier)
{
    const struct spots *cells = &frontier->constraints[--frontier->constraint_count].cells;
    for (int i = 0; i < cells->count; i++) {
        frontier->cell_count -= --frontier->constraints_on[cells->at[i]].count == 0;
    }
}

bool frontier_read(struct frontier *frontier, const struct position *position)
{
    const struct grid *grid = &position->grid;
    frontier->position = position;
    frontier->unknown_count = position_count_unknown(position);
    frontier->cell_count = frontier->constraint_count = frontier->group_count = 0;
    memset(frontier->constraints_on, 0, (size_t)grid->size * sizeof frontier->constraints_on[0]);
    for (int spot = 0; spot < grid->size; spot++) {
        frontier->group_of[spot] = INTERIOR;
    }
    for (int clue = position_next_clue(position, grid->first); clue < grid->end;
         clue = position_next_clue(position, clue + 1)) {
        frontier_assume(frontier, position_unknown_around(position, clue), position->need[clue]);
        if (frontier->constraint_count > MAX_CONSTRAINTS - MAX_ASSUMPTIONS ||
            frontier->cell_count > MAX_FRONTIER - MAX_ASSUMPTIONS * NEIGHBOURS) {
            return false;
        }
    }
    return true;
}

/* Constraints are visited breadth first, which moves along a frontier like a wave. */
struct queue {
    int count;
    int constraints[MAX_CONSTRAINTS];
    bool has_had[MAX_CONSTRAINTS];
};

static void enqueue_once(struct queue *queue, int constraint)
{
    if (!queue->has_had[constraint]) {
        queue->has_had[constraint] = true;
        queue->constraints[queue->count++] = constraint;
    }
}

static bool same_constraints(const struct constraint_list *a, const struct constraint_list *b)
{
    bool same = a->count == b->count;
    for (int i = 0; same && i < a->count; i++) {
        same = a->constraint[i] == b->constraint[i];
    }
    return same;
}

/* Puts the cell in a group from `first_group` on, or in a new one. */
static void group_cell(struct frontier *frontier, struct queue *queue, int spot, int first_group)
{
    const struct constraint_list *list = &frontier->constraints_on[spot];
    int group = first_group;
    while (group < frontier->group_count &&
           !same_constraints(frontier->groups[group].constraints, list)) {
        group++;
    }
    if (group == frontier->group_count) {
        frontier->groups[frontier->group_count++] = (struct group){.constraints = list};
    }
    spots_add(&frontier->groups[group].cells, spot);
    frontier->group_of[spot] = (int16_t)group;
    for (int i = 0; i < list->count; i++) {
        enqueue_once(queue, list->constraint[i]);
    }
}

static void dissolve_groups(struct frontier *frontier)
{
    while (frontier->group_count > 0) {
        const struct spots *cells = &frontier->groups[--frontier->group_count].cells;
        for (int i = 0; i < cells->count; i++) {
            frontier->group_of[cells->at[i]] = INTERIOR;
        }
    }
}

void frontier_group(struct frontier *frontier)
{
    dissolve_groups(frontier);
    struct queue queue;
    queue.count = 0;
    memset(queue.has_had, 0, (size_t)frontier->constraint_count);
    int fresh = frontier->constraint_count;
    for (int visited = 0; visited < frontier->constraint_count; visited++) {
        while (queue.count == visited) {
            enqueue_once(&queue, --fresh);
        }
        const struct spots *cells = &frontier->constraints[queue.constraints[visited]].cells;
        const int first_group = frontier->group_count;
        for (int i = 0; i < cells->count; i++) {
            if (frontier->group_of[cells->at[i]] == INTERIOR) {
                group_cell(frontier, &queue, cells->at[i], first_group);
            }
        }
    }
}
