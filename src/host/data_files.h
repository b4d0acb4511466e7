/* The files that a game reads through the host. Each is read once and kept, so undo and a replay
 * see the very same text. A zeroed struct holds none, and reads no path. */
#ifndef HOST_DATA_FILES_H
#define HOST_DATA_FILES_H

#include "util/file_set.h"
#include "util/number.h"
#include "util/words.h"

#define DATA_FILE_LIMIT 16
#define DATA_SIZE_LIMIT (16 * MIB) /* For all of them. */

struct data_files {
    struct file_set copies; /* Each under the last part of its path. */
    char *plugin_folder;    /* NULL while no path may be read. */
    struct words missing;   /* The paths that could not be read. */
};

/* From now on, a file that is not here yet is looked for in the current folder, and then beside
 * the plugin. */
void data_files_allow_reading(struct data_files *files, const char *plugin_path);

/* The text, which lasts until the files are freed; or NULL. */
const char *data_files_read(struct data_files *files, const char *path, struct error *error);

/* Leaves the struct zeroed. */
void data_files_free(struct data_files *files);

#endif
