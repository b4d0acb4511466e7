/* Checks a plugin against the contract in gamehost.h, and reports on standard output. */
#ifndef TOOLS_VALIDATE_VALIDATE_H
#define TOOLS_VALIDATE_VALIDATE_H

#include "tools/validate/child.h"

/* Adds the transcript of each fault that has one to `transcripts`. */
enum status validate_plugin(struct validator_settings settings, bool has_color,
                            struct buffer *transcripts);

#endif
