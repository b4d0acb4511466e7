/* The validator's checks, in the order in which they run. */
#ifndef TOOLS_VALIDATE_CHECKS_H
#define TOOLS_VALIDATE_CHECKS_H

#include "tools/validate/child.h"

enum check_plays {
    PLAYS_NONE,
    PLAYS_RANDOM,   /* The player's own play is the test; the rule only repeats it. */
    PLAYS_ALL,      /* The rule judges each of the player's games. */
    PLAYS_SOME,     /* It judges a share of them, since it plays each twice more. */
    PLAYS_ARGUMENTS /* It judges a game of each preset, and starts with made-up arguments. */
};

struct plugin_check {
    const char *name;
    const char *claim;

    /* May be NULL. Called first, in each child. False if no game needs to be played. */
    bool (*prepare)(struct child *child);
    void (*rule)(struct child *child);
    enum check_plays plays;
    enum game_entry needs; /* An optional entry without which the check is skipped. */
    bool is_prerequisite;  /* If it fails, the checks after it would only fail with it. */
};

extern const struct plugin_check checks[];
extern const size_t check_count;

/* Work for a child, with a check as its context. This one does all of the check. It starts
 * with the child's script, if there is one: a game that behaves differently just once in a process
 * would otherwise do so unseen, while the player makes the first script. */
void check_everything(struct child *child, const void *context);

/* This one only applies the rule to the child's script. */
void check_one_script(struct child *child, const void *context);

#endif
