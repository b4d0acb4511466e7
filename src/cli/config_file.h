/* Reads a file of `name = value` lines. */
#ifndef CLI_CONFIG_FILE_H
#define CLI_CONFIG_FILE_H

#include "util/error.h"
#include "util/span.h"

typedef bool config_setter(void *context, const char *name, struct span value, struct error *error);

/* Calls `set` for each line in turn, until one fails. The message then starts "PATH:LINE: ". */
bool config_file_read(const char *path, config_setter *set, void *context, struct error *error);

#endif
