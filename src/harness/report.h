/* Writes results to standard output as they come, in one of the formats. */
#ifndef HARNESS_REPORT_H
#define HARNESS_REPORT_H

#include "harness/result.h"
#include "util/base.h"

enum report_format {
    REPORT_TEXT,
    REPORT_TAP,
    REPORT_JUNIT,
    REPORT_GRADESCOPE
};

bool report_format_parse(const char *name, enum report_format *format, struct error *error);

struct report;

/* NULL on failure. Only text is coloured. */
struct report *report_create(enum report_format format, bool is_colored, struct error *error);

/* Also sends warnings, and the cause of an unusable file, to standard error. False once the report
 * cannot be written. */
bool report_add(struct report *report, const struct result *result);

/* Ends and frees the report. Complains, and is false, if it could not be written. */
bool report_close(struct report *report);

/* The same, but returns the exit status that the results and the writing come to. */
enum status report_finish(struct report *report);

#endif
