/* What a student is told, on their page or on their terminal, in words that need no manual. */
#ifndef TOOLS_GRADE_FEEDBACK_H
#define TOOLS_GRADE_FEEDBACK_H

#include "tools/grade/sheet.h"

/* "Too slow" */
const char *feedback_headline(enum verdict verdict);

/* What went wrong, with no word of an option. */
struct span feedback_cause(const struct result *result);

/* Adds "Before any input, the program crashed (Aborted). Look for ...". */
void feedback_add_explanation(struct buffer *out, const struct result *result);

/* Each adds whole lines of visible text. */
void feedback_add_command(struct buffer *out, const char *label, const char *command);
void feedback_add_repeat(struct buffer *out, const struct grade_settings *settings,
                         const struct result *result);

/* Adds "3 of 4 points; 1 of 2 tests passed". */
void feedback_add_score(struct buffer *out, const struct class_totals *totals,
                        const struct mark *mark);

#endif
