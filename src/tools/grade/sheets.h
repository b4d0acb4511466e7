/* Writes each mark, as it comes, in every form that was asked for. */
#ifndef TOOLS_GRADE_SHEETS_H
#define TOOLS_GRADE_SHEETS_H

#include "tools/grade/gradebook.h"
#include "tools/grade/mark.h"

struct sheets;

/* For a run of `count` submissions, a part of the class: fails if it would replace the whole
 * class's CSV or page. */
bool sheets_check_part(const struct assignment *assignment, size_t count, struct error *error);

/* Complains and is NULL if a file cannot be made. `gradebook` may be NULL. `name_width` is the
 * columns that the widest name takes. */
struct sheets *sheets_open(const struct assignment *assignment, struct gradebook *gradebook,
                           size_t name_width);

/* False once there is nowhere left to write to. */
bool sheets_add(struct sheets *sheets, const struct mark *mark);

/* Frees it. The files replace the old ones only if `is_complete`. Complains, and is false, if
 * anything could not be written. */
bool sheets_close(struct sheets *sheets, bool is_complete);

#endif
