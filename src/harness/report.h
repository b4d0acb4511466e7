/* Writes results to standard output as they come, in one of the formats. */
#ifndef HARNESS_REPORT_H
#define HARNESS_REPORT_H

#include "harness/result.h"
#include "util/file.h"

/* How every report prints points: with few enough digits that 0.1 + 0.2 is 0.3. */
#define POINTS "%.12g"

enum report_format {
    REPORT_TEXT,
    REPORT_TAP,
    REPORT_JUNIT,
    REPORT_GRADESCOPE
};

bool report_format_parse(const char *name, enum report_format *format, struct error *error);

/* Fill in the first two, and zero the rest. */
struct report {
    enum report_format format;
    bool is_colored; /* Only text ever is. */

    size_t passed, failed;
    size_t unusable; /* Of those that failed. */
    double score, deducted;
    struct buffer text; /* Yet to be written. */
    struct spool cases; /* JUnit opens with the totals, so its results wait here. */
    int write_error;
};

bool report_open(struct report *report, struct error *error);

/* Also sends warnings, and the cause of an unusable file, to standard error. False once the report
 * cannot be written. */
bool report_add(struct report *report, const struct result *result);

/* Complains, and is false, if it could not be written. */
bool report_close(struct report *report);

#endif
