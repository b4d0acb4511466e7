/* Plays a plugin's game, in this process. */
#ifndef HOST_PLUGIN_SUBJECT_H
#define HOST_PLUGIN_SUBJECT_H

#include "host/subject.h"

/* `game` must outlive the subject. */
struct subject *plugin_subject_create(const struct gamehost_game *game);

#endif
