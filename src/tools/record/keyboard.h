/* Standard input as keys: those of a terminal in raw mode, or the bytes of a pipe. */
#ifndef TOOLS_RECORD_KEYBOARD_H
#define TOOLS_RECORD_KEYBOARD_H

#include "transcript/key.h"

/* Zero it but for `is_terminal`. */
struct keyboard {
    bool is_terminal;
    struct buffer pending;
    size_t taken;
    bool has_ended;
    int failure; /* An errno, if that is why it has ended. */
};

/* What has been typed and not yet taken. Never waits. */
struct span keyboard_ahead(struct keyboard *keyboard);

/* Waits for a key. False at the end of input. What names no key, such as a click, is skipped. */
bool keyboard_next(struct keyboard *keyboard, struct key *key);

void keyboard_free(struct keyboard *keyboard);

#endif
