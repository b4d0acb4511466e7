/* Plays transcripts against plugins, in this process. Each plugin is loaded once, when needed. */
#ifndef SUBJECT_GAME_SUBJECT_H
#define SUBJECT_GAME_SUBJECT_H

#include "subject/subject.h"

/* `folders` must outlive the subject. */
struct subject *game_subject_create(const struct words *folders);

#endif
