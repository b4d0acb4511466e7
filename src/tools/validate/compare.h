/* The rules that say "this makes no difference": each plays the child's script twice, once with
 * the thing and once without, and fails the check if the game can tell. */
#ifndef TOOLS_VALIDATE_COMPARE_H
#define TOOLS_VALIDATE_COMPARE_H

#include "tools/validate/child_run.h"

void compare_repeated(struct child *child);
void compare_interleaved(struct child *child);
void compare_muted(struct child *child);
void compare_without_rejected(struct child *child);
void compare_with_show(struct child *child);
void compare_with_view(struct child *child);
void compare_with_hint(struct child *child);

#endif
