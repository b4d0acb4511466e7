/* --update. A worker works out each transcript's edit, and its parent writes those of a file. */
#ifndef HARNESS_UPDATE_H
#define HARNESS_UPDATE_H

#include "harness/explain.h"

/* A zeroed struct is ready, and one struct can hold edit after edit. */
struct edit {
    size_t offset; /* Of the old bytes, in the file. */
    struct span old_bytes, new_bytes;
    struct buffer text; /* Holds the new bytes. */
};

/* Whether the play failed as `python3 mian.py` does, which says nothing of what the right output
 * is; if so, explains that. */
bool update_refuses(const struct comparison *comparison, struct explanation *out);

/* Works out the edit after which the play passes. It must have read all of its input, ended
 * without a fault and left its files. Adds a line to `warnings` for each pattern that is dropped.
 */
void edit_make(struct edit *edit, const struct comparison *comparison, struct buffer *warnings);
void edit_free(struct edit *edit);

/* `results` are packed, and all of that file's. It is replaced whole, or left as it is. */
bool update_file(const struct file_list *files, size_t file, struct span results,
                 struct error *error);

#endif
