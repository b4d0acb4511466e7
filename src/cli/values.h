/* Readers for the kinds of option value, and the options that several commands share. */
#ifndef CLI_VALUES_H
#define CLI_VALUES_H

#include "cli/options.h"
#include "util/terminal.h"

#include <stdint.h>

struct seed_choice {
    bool is_given;
    uint64_t value;
};

/* Each comment gives the type of the target. */
option_reader read_flag;    /* bool */
option_reader read_text;    /* const char *, never empty */
option_reader read_count;   /* uint64_t, from 1 */
option_reader read_seconds; /* double, above 0 */
option_reader read_size;    /* size_t */

struct option seed_option(struct seed_choice *seed, const char *help);
struct option jobs_option(unsigned *jobs); /* Also sets the default. */
struct option color_option(enum color_choice *color);
struct option plugin_dir_option(struct words *folders);

/* The seed that was given, or one from the system. */
uint64_t seed_of(struct seed_choice seed);

#endif
