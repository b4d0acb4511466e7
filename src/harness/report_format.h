/* What a report format provides. Each entry adds text to `out`. */
#ifndef HARNESS_REPORT_FORMAT_H
#define HARNESS_REPORT_FORMAT_H

#include "harness/result.h"

struct report_totals {
    size_t passed, failed;
    size_t updated;  /* Of those that passed. */
    size_t unusable; /* Of those that failed. */
    double score;
    bool is_colored;
};

struct format {
    const char *name;

    /* The opening needs the totals, so the results are held in a temporary file till then. */
    bool opens_with_totals;

    /* May be NULL. */
    void (*open)(struct buffer *out, const struct report_totals *totals);

    /* The totals include this result. */
    void (*add)(struct buffer *out, const struct report_totals *totals,
                const struct result *result);
    void (*close)(struct buffer *out, const struct report_totals *totals);
};

extern const struct format text_format, tap_format, junit_format, gradescope_format;

/* Adds a result's warnings, message and detail, each line through `add_line`. */
void add_explanation(struct buffer *out, const struct result *result,
                     void (*add_line)(struct buffer *out, struct span line));

#endif
