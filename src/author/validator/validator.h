/* Checks a plugin against the contract in gamehost.h, and reports on standard output. */
#ifndef VALIDATOR_VALIDATOR_H
#define VALIDATOR_VALIDATOR_H

#include "author/validator/trial.h"

/* Adds the transcript of each fault that has one to `transcripts`. */
enum status validator_run(const struct trial_settings *settings, bool has_color,
                          struct buffer *transcripts);

#endif
