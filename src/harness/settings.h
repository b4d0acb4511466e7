/* How transcripts are played and judged: the options that replay and grade share. */
#ifndef HARNESS_SETTINGS_H
#define HARNESS_SETTINGS_H

#include "util/number.h"

struct check_settings {
    const char *game; /* If not NULL, it is played whatever the transcript names. */
    unsigned ignore;
    double timeout;
    size_t max_output; /* Beyond the expected length. */
    bool updates;      /* Work out the edit that would make a failing transcript pass. */
    bool plays_on;     /* Go on past a wrong turn, as an update does anyway. */
};

#endif
