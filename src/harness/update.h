/* --update. A worker works out each transcript's edit, and its parent writes those of a file. */
#ifndef HARNESS_UPDATE_H
#define HARNESS_UPDATE_H

#include "harness/explain.h"

/* Whether a sanitizer has reported an error that the test does not expect; if so, explains that. */
bool update_refuses_report(const struct comparison *comparison, struct explanation *out);

/* Whether the play failed as `python3 mian.py` does, which says nothing of what the right output
 * is; if so, explains that. */
bool update_refuses(const struct comparison *comparison, struct explanation *out);

/* Adds the text with which the play passes, for the transcript's source or for the pair's output.
 * The play must have read all of its input, ended without a fault and left its files. Adds a line
 * to `warnings` for each pattern that is dropped. */
void update_add_text(struct buffer *text, const struct comparison *comparison,
                     struct buffer *warnings);

/* `results` are packed, and all of that file's. It is replaced whole, or left as it is. */
bool update_file(const struct file_list *files, size_t file, struct span results,
                 struct error *error);

#endif
