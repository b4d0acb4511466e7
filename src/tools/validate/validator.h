/* Checks a plugin against the contract in gamehost.h, and reports on standard output. */
#ifndef TOOLS_VALIDATE_VALIDATOR_H
#define TOOLS_VALIDATE_VALIDATOR_H

#include "tools/validate/child_run.h"

/* Adds the transcript of each fault that has one to `transcripts`. */
enum status validator_run(const struct validator_settings *settings, bool has_color,
                          struct buffer *transcripts);

#endif
