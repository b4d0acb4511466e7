/* The validator's checks, in the order in which they run. */
#ifndef VALIDATOR_CHECKS_H
#define VALIDATOR_CHECKS_H

#include "author/validator/trial.h"

enum check_plays {
    PLAYS_RANDOM,    /* The player's own play is the test; the rule only repeats it. */
    PLAYS_ALL,       /* The rule judges each of the player's games. */
    PLAYS_SOME,      /* It judges a share of them, since it plays each twice more. */
    PLAYS_ARGUMENTS, /* It judges starts with made-up arguments. */
    PLAYS_NONE
};

struct check {
    const char *name;
    const char *claim;
    void (*rule)(struct trial *trial);
    enum check_plays plays;
    enum entry needs;   /* An optional entry without which the check is skipped. */
    bool is_foundation; /* If it fails, the checks after it would only fail with it. */
};

extern const struct check checks[];
extern const size_t check_count;

/* Each is the work of a trial whose context is a check. This one does all of the check. It starts
 * with the trial's script, if there is one: a game that behaves differently just once in a process
 * would otherwise do so unseen, while the player makes the first script. */
void check_everything(struct trial *trial, const void *context);

/* This one only applies the rule to the trial's script. */
void check_one_script(struct trial *trial, const void *context);

#endif
