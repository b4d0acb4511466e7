/* The file for the course system to import: its own export, byte for byte, with the marks put in.
 */
#ifndef TOOLS_GRADE_GRADEBOOK_H
#define TOOLS_GRADE_GRADEBOOK_H

#include "tools/grade/settings.h"
#include "tools/grade/submissions.h"

struct gradebook;

/* Reads the roster, and finds each student's row. Warns of those who are in only one of the two.
 * NULL if it is unclear where any mark belongs. `class` must outlive it. */
struct gradebook *gradebook_create(const struct grade_settings *settings,
                                   const struct submissions *class, double total,
                                   struct error *error);

/* `book` may be NULL. */
void gradebook_destroy(struct gradebook *book);

void gradebook_set(struct gradebook *book, const struct submission *submission, double points);

/* Adds the whole file. A student with no mark keeps the cell that they had. */
void gradebook_add_text(struct buffer *out, const struct gradebook *book);

#endif
