/* Writes the edits that the results of one file carry. */
#ifndef HARNESS_UPDATE_H
#define HARNESS_UPDATE_H

#include "util/error.h"
#include "util/span.h"

/* `results` are packed, and all of the file at `path`. It is replaced whole, or left as it is. */
bool update_file(const char *path, struct span results, struct error *error);

#endif
