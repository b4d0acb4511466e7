/* Plays each transcript against the game that it names. Each game is loaded once, when needed. */
#ifndef PLAY_GAME_SUBJECT_H
#define PLAY_GAME_SUBJECT_H

#include "host/subject.h"

/* `folders` must outlive the subject. */
struct subject *game_subject_create(const struct words *folders);

#endif
