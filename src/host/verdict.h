/* What a test came to. A subject reports its own faults in these terms too. */
#ifndef HOST_VERDICT_H
#define HOST_VERDICT_H

enum verdict {
    VERDICT_PASSED,
    VERDICT_UPDATED, /* It failed, and was rewritten so that it passes. */
    VERDICT_NEARLY,  /* Only --ignore=loose accepts it, for a share of the points. */
    VERDICT_WRONG_OUTPUT,
    VERDICT_WHITE_SPACE, /* Wrong in that alone. */
    VERDICT_WRONG_EXIT,
    VERDICT_CRASHED,
    VERDICT_TIMED_OUT,
    VERDICT_TOO_MUCH_OUTPUT,
    VERDICT_CUT_SHORT,
    VERDICT_NOT_BUILT, /* A submission could not be built. */
    VERDICT_UNUSABLE   /* It cannot be read or parsed, or what it is to run cannot be loaded. */
};

#endif
