/* Lets the user play a program, and writes down each turn. */
#ifndef EXEC_RECORDING_H
#define EXEC_RECORDING_H

#include "exec/command.h"
#include "session/recorder.h"

/* Complains of what goes wrong. A turn that ends badly is left out, so that the rest replays. */
enum status record_program(const struct command *command, const struct deal *deal, bool is_pinned,
                           struct recorder *recorder);

#endif
