/* "Did you mean ...?" for a mistyped option. */
#ifndef MINES_TYPOS_H
#define MINES_TYPOS_H

enum {
    OPTION_NAME_SIZE = 12
};

/* The one of `names`, each like "--level", that `argument` was probably meant to be, or NULL. */
const char *typos_nearest_option(const char *argument, const char names[][OPTION_NAME_SIZE],
                                 int count);

#endif
