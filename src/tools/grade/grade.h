/* Marks a class: every submission against every transcript, side by side. */
#ifndef TOOLS_GRADE_GRADE_H
#define TOOLS_GRADE_GRADE_H

#include "tools/grade/assignment.h"

/* Complains of what goes wrong. STATUS_OK means that everyone was graded, whatever the marks. */
enum status grade_class(const struct grade_settings *settings, const struct file_list *transcripts);

#endif
