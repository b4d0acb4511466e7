/* --update. A worker works out each transcript's edit, and its parent writes those of a file. */
#ifndef HARNESS_UPDATE_H
#define HARNESS_UPDATE_H

#include "harness/compare.h"
#include "transcript/revision.h"

/* A zeroed struct is ready, and one struct can hold edit after edit. */
struct edit {
    size_t offset; /* Of the old bytes, in the file. */
    struct span old_bytes, new_bytes;
    struct revision revision; /* The new bytes lie in one of these two. */
    struct buffer pair_output;
};

/* Works out the edit after which the play passes. It must have read all of its input and ended
 * without a fault. Adds a line to `warnings` for each pattern that is dropped. */
void edit_make(struct edit *edit, const struct comparison *comparison, struct buffer *warnings);
void edit_free(struct edit *edit);

/* `results` are packed, and all of the file at `path`. It is replaced whole, or left as it is. */
bool update_file(const char *path, struct span results, struct error *error);

#endif
