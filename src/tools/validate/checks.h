/* The validator's checks, in the order in which they run. */
#ifndef TOOLS_VALIDATE_CHECKS_H
#define TOOLS_VALIDATE_CHECKS_H

#include "tools/validate/player.h"

struct plugin_check {
    const char *name;
    const char *claim;

    /* May be NULL. Called first, in each child. False if no game needs to be played. */
    bool (*prepare)(struct child *child);

    /* Its rule is one of these; with neither, the game has only to survive. */
    const struct promise *promise;
    const struct play_pair *pair;

    enum check_plays plays;
    enum game_entry needs; /* An optional entry without which the check is skipped. */
    bool is_prerequisite;  /* If it fails, the checks after it would only fail with it. */
};

extern const struct plugin_check checks[];
extern const size_t check_count;

/* Work for a child. This one does all of its check. It starts with the child's script, if there is
 * one: a game that behaves differently just once in a process would otherwise do so unseen, while
 * the player makes the first script. */
void check_everything(struct child *child);

/* This one only applies the check's rule to the script. */
void check_one_script(struct child *child);

#endif
