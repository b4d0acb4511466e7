/* Which column of a roster takes the marks. */
#ifndef TOOLS_GRADE_ROSTER_COLUMN_H
#define TOOLS_GRADE_ROSTER_COLUMN_H

#include "tools/grade/roster.h"

/* `name` is that of --column, and `title` that of the assignment; either may be NULL. Fails unless
 * exactly one column fits. */
bool roster_choose_column(const struct roster *roster, const char *name, const char *title,
                          size_t *column, struct error *error);

/* The points that the roster says the column is out of, as it spells them. Empty if it does not. */
struct span roster_maximum(const struct roster *roster, size_t column);

#endif
