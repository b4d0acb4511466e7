/* Takes off what students wrap their files in: archives, and a folder that stands alone. */
#ifndef TOOLS_GRADE_TIDY_H
#define TOOLS_GRADE_TIDY_H

#include "tools/grade/copy.h"

/* What the teacher's commands name is left as it is. */
enum copy_outcome tidy(struct copy *copy, struct error *error);

/* Whether tidy() has anything to take off. */
bool is_wrapped(const struct copy *copy);

/* Moves the entries of `inner` to `folder`, which holds it at any depth, and removes it. Where a
 * name is taken, the outer entry stays. */
bool lift_folder(const char *inner, const char *folder, struct error *error);

#endif
