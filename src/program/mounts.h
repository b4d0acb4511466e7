/* What can be read in a sandbox, as options of bubblewrap. */
#ifndef PROGRAM_MOUNTS_H
#define PROGRAM_MOUNTS_H

#include "util/words.h"

/* Shows the system's programs and libraries, and each folder of `exposed` under its own name. The
 * files and folders of `secrets` cannot be read, even where they lie in a folder that is shown. All
 * are absolute paths free of links. */
void mounts_add(struct words *options, const struct words *exposed, const struct words *secrets);

#endif
