/* The rules that say "this makes no difference": each plays the trial's script twice, once with
 * the thing and once without, and fails the trial if the game can tell. */
#ifndef VALIDATOR_COMPARE_H
#define VALIDATOR_COMPARE_H

#include "author/validator/trial.h"

void compare_repeated(struct trial *trial);
void compare_interleaved(struct trial *trial);
void compare_muted(struct trial *trial);
void compare_without_rejected(struct trial *trial);
void compare_with_show(struct trial *trial);
void compare_with_view(struct trial *trial);
void compare_with_hint(struct trial *trial);

#endif
