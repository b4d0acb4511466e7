#include "validator/offered_lines.h"

/* Each action has a slot, and each cell two. The slot of a click that does nothing is NULL. */
static size_t slot_count(const struct scene *scene)
{
    return scene->action_count + 2 * (size_t)scene->rows * (size_t)scene->columns;
}

static const char *line_in(const struct scene *scene, size_t slot)
{
    if (slot < scene->action_count) {
        return scene->actions[slot].line;
    }
    const size_t click = slot - scene->action_count;
    const struct scene_cell *cell = &scene->cells[click / 2];
    return click % 2 == 0 ? cell->left_line : cell->right_line;
}

bool offered_lines_include(const struct scene *scene, struct span line)
{
    for (size_t slot = 0; slot < slot_count(scene); slot++) {
        const char *offered = line_in(scene, slot);
        if (offered && span_is(line, offered)) {
            return true;
        }
    }
    return false;
}

const char *offered_lines_pick(const struct scene *scene, struct random *random)
{
    /* The nth line replaces the choice with a chance of 1 in n, so all are equally likely. */
    const char *choice = NULL;
    uint64_t seen = 0;
    for (size_t slot = 0; slot < slot_count(scene); slot++) {
        const char *offered = line_in(scene, slot);
        if (offered && random_below(random, ++seen) == 0) {
            choice = offered;
        }
    }
    return choice;
}
