/* The one way to write a file whole. The text goes to a draft, which takes the old file's place
 * only once it is complete, with the old mode and any symbolic link kept. So a run that fails or is
 * stopped leaves the old file, and no draft.
 *
 * The old file is locked from the opening to the close, as a recorder locks it. So a recording in
 * progress is never replaced, and what is read from the file meanwhile stays true.
 *
 * An error gives the cause, without the path. */
#ifndef UTIL_OUTPUT_FILE_H
#define UTIL_OUTPUT_FILE_H

#include "util/error.h"
#include "util/span.h"

struct output_file;

/* For a regular file, or a new one. NULL on failure. */
struct output_file *output_file_replace(const char *path, struct error *error);

/* The same, but the standard output, a device or a pipe is written as it is. */
struct output_file *output_file_open(const char *path, struct error *error);

/* False once anything could not be written. */
bool output_file_write(struct output_file *file, struct span text);

/* Frees it. The old file stays unless `is_complete`. False if anything could not be written. */
bool output_file_close(struct output_file *file, bool is_complete, struct error *error);

/* Replaces, writes and closes. */
bool replace_file(const char *path, struct span bytes, struct error *error);

/* Whether `path` is "-", or another name of the standard output. */
bool is_standard_output(const char *path);

#endif
