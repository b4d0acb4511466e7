#include "tools/validate/offered_lines.h"

static size_t key_slot_count(const struct scene *scene)
{
    return scene->action_count + scene->key_count;
}

/* Each action and key has a slot, and then each cell two. One that does nothing holds NULL. */
static size_t slot_count(const struct scene *scene)
{
    return key_slot_count(scene) + 2 * (size_t)scene->rows * (size_t)scene->columns;
}

static const char *line_in(const struct scene *scene, size_t slot)
{
    if (slot < scene->action_count) {
        return scene->actions[slot].line;
    }
    if (slot < key_slot_count(scene)) {
        return scene->keys[slot - scene->action_count].line;
    }
    const size_t click = slot - key_slot_count(scene);
    const struct scene_cell *cell = &scene->cells[click / 2];
    return click % 2 == 0 ? cell->left_line : cell->right_line;
}

enum line_offer offered_lines_find(const struct scene *scene, struct span line)
{
    for (size_t slot = 0; slot < slot_count(scene); slot++) {
        const char *offered = line_in(scene, slot);
        if (offered && span_is(line, offered)) {
            return slot < key_slot_count(scene) ? OFFER_KEY : OFFER_CLICK;
        }
    }
    return OFFER_NONE;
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
