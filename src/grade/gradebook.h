/* Writes each mark, as it comes, in every form that was asked for. */
#ifndef GRADE_GRADEBOOK_H
#define GRADE_GRADEBOOK_H

#include "grade/mark.h"
#include "grade/settings.h"

struct gradebook;

/* Complains and is NULL if a file cannot be made. `name_width` is that of the widest name. */
struct gradebook *gradebook_open(const struct grade_settings *settings, const struct rubric *rubric,
                                 size_t name_width);

/* False once there is nowhere left to write to. */
bool gradebook_add(struct gradebook *book, const struct mark *mark);

/* Frees it. The files replace the old ones only if `is_complete`. Complains, and is false, if
 * anything could not be written. */
bool gradebook_close(struct gradebook *book, bool is_complete);

#endif
