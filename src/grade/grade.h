/* Marks a class: every submission against every transcript, side by side. */
#ifndef GRADE_GRADE_H
#define GRADE_GRADE_H

#include "grade/settings.h"

/* Complains of what goes wrong. STATUS_OK means that everyone was graded, whatever the marks. */
enum status grade_class(const struct grade_settings *settings, const struct file_list *transcripts);

#endif
