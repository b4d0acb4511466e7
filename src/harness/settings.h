/* How transcripts are played and judged: the options that replay and grade share. */
#ifndef HARNESS_SETTINGS_H
#define HARNESS_SETTINGS_H

#include "transcript/transcript.h"

#define DEFAULT_MATCH_TIMEOUT 10

struct wordings;

struct check_settings {
    const char *game; /* If not NULL, it is played whatever the transcript names. */
    double timeout;
    size_t max_output; /* Beyond the expected length. */
    bool plays_on;     /* Go on past a wrong turn, as an update and wordings do anyway. */

    struct rules rules;
    double loose_credit; /* A share of the points, from 0 to 1. */
    double match_timeout;
    bool updates; /* Work out the edit that would make a failing transcript pass. */

    struct wordings *wordings; /* May be NULL. */
    const char *wordings_path;
    bool lists_differences; /* In each result, for wordings_count(). */

    const char *checker;        /* A command, or NULL. */
    const char *checker_folder; /* Where it starts; NULL for here. */
};

#endif
