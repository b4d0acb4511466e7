/* Sorts the command line into options, without judging their values. */
#ifndef MINES_ARGUMENTS_H
#define MINES_ARGUMENTS_H

#include "gamehost.h"

enum option {
    OPTION_LEVEL,
    OPTION_LAYOUT,
    OPTION_ROWS,
    OPTION_COLS,
    OPTION_MINES,
    OPTION_FIRST,
    OPTION_NO_GUESS, /* The only one that takes no value. */
    OPTION_COUNT
};

/* Each option's last value, or NULL if it was not given. */
struct arguments {
    const char *value[OPTION_COUNT];
};

/* As typed: "--level". */
const char *option_name(enum option option);

/* On failure, prints one line that says why. */
bool arguments_read(struct arguments *arguments, const struct gamehost_host *host,
                    const char *const *argv);

/* Prints what the user typed, in quotes, shortened, and with no control byte. */
void arguments_quote(const struct gamehost_host *host, const char *text);

#endif
