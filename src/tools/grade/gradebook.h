/* The file for the course system to import: its own export, byte for byte, with the marks in it. */
#ifndef TOOLS_GRADE_GRADEBOOK_H
#define TOOLS_GRADE_GRADEBOOK_H

#include "tools/grade/assignment.h"

struct gradebook;

/* Reads the roster, and finds each student's row. Warns of those who are in only one of the two.
 * NULL if it is unclear where any mark belongs. `assignment` must outlive it. */
struct gradebook *gradebook_create(const struct assignment *assignment, struct error *error);

/* `book` may be NULL. */
void gradebook_destroy(struct gradebook *book);

void gradebook_set(struct gradebook *book, const struct submission *submission, double points);

/* The file is opened only at the end, so that shards can share it. This tries it beforehand. */
bool gradebook_try_file(const char *path, struct error *error);

/* A student with no mark keeps the cell that they had: in the roster, or with --only and --shard in
 * the gradebook that is there. Fails if that cannot be used. */
bool gradebook_write(struct gradebook *book, struct error *error);

#endif
