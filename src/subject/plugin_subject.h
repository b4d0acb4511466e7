/* Plays a plugin's game, in this process. */
#ifndef SUBJECT_PLUGIN_SUBJECT_H
#define SUBJECT_PLUGIN_SUBJECT_H

#include "subject/subject.h"

/* `game` must outlive the subject. */
struct subject *plugin_subject_create(const struct gamehost_game *game);

#endif
