/* The key of a '^' line, and its name: a, Space, PageDown, F1, Ctrl-C, Alt-x, Shift-Tab. */
#ifndef TRANSCRIPT_KEY_H
#define TRANSCRIPT_KEY_H

#include "util/base.h"

/* These follow the last character of Unicode. */
enum named_key {
    NAMED_KEY_ENTER = 0x110000,
    NAMED_KEY_TAB,
    NAMED_KEY_ESCAPE,
    NAMED_KEY_BACKSPACE,
    NAMED_KEY_UP,
    NAMED_KEY_DOWN,
    NAMED_KEY_LEFT,
    NAMED_KEY_RIGHT,
    NAMED_KEY_HOME,
    NAMED_KEY_END,
    NAMED_KEY_PAGE_UP,
    NAMED_KEY_PAGE_DOWN,
    NAMED_KEY_INSERT,
    NAMED_KEY_DELETE,
    NAMED_KEY_F1,
    NAMED_KEY_F12 = NAMED_KEY_F1 + 11
};

enum key_modifier {
    WITH_CTRL = 1,
    WITH_ALT = 2,
    WITH_SHIFT = 4 /* Only with a named key. */
};

struct key {
    uint32_t code; /* A named key, or a character but no control. After Ctrl: @ to _, or Space. */
    unsigned modifiers;
};

/* Names are read in any letter case. */
bool key_parse(struct span name, struct key *key, struct error *error);
void key_add_name(struct buffer *out, struct key key);

#endif
