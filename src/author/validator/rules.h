/* The rules that one play can break. Each plays the trial's script, and may fail the trial. */
#ifndef VALIDATOR_RULES_H
#define VALIDATOR_RULES_H

#include "author/validator/trial.h"

/* Calls every entry between the lines. A start that is rejected must say why. */
void rule_survives(struct trial *trial);

void rule_view_is_legal(struct trial *trial);
void rule_hints_are_legal(struct trial *trial);

#endif
