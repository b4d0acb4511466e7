/* The submissions of a class: the folders in one folder, but for hidden ones. */
#ifndef GRADE_CLASS_SUBMISSIONS_H
#define GRADE_CLASS_SUBMISSIONS_H

#include "util/words.h"

/* Adds their names, in byte order. Warns of what else is there. Finding none is a failure. */
bool submissions_find(struct words *names, const char *folder, struct error *error);

#endif
