/* The rules that one play can break. Each plays the child's script, and may fail the check. */
#ifndef TOOLS_VALIDATE_RULES_H
#define TOOLS_VALIDATE_RULES_H

#include "tools/validate/child_run.h"

/* Calls every entry between the lines. A start that is rejected must say why. */
void rule_survives(struct child *child);

void rule_view_is_legal(struct child *child);
void rule_hints_are_legal(struct child *child);

#endif
