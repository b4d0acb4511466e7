/* A file that is written bit by bit, and takes the old one's place only once it is complete. So a
 * run that fails or is stopped leaves the last marks as they were. */
#ifndef GRADE_DESTINATION_H
#define GRADE_DESTINATION_H

#include "util/error.h"
#include "util/span.h"

struct destination;

/* Whether `path` is "-", or another name of the standard output. */
bool destination_is_stdout(const char *path);

/* NULL on failure. A device or a pipe is written as it is. */
struct destination *destination_open(const char *path, struct error *error);

/* False once anything could not be written. */
bool destination_write(struct destination *destination, struct span text);

/* Keeps text aside, on disk, until destination_release() writes it. */
bool destination_hold(struct destination *destination, struct span text);
void destination_release(struct destination *destination);

/* Frees it. False if anything could not be written. */
bool destination_close(struct destination *destination, bool is_complete, struct error *error);

#endif
