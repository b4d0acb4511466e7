/* A line of text that the player edits. A zeroed field is empty. */
#ifndef PLAY_TUI_FIELD_H
#define PLAY_TUI_FIELD_H

#include "util/buffer.h"

struct field {
    struct buffer text;
    size_t caret; /* An offset in `text`. */
};

void field_set(struct field *field, const char *text);

/* Types or edits. A key that does neither is ignored. */
void field_take_key(struct field *field, int key);
bool field_uses_key(int key);

void field_free(struct field *field);

#endif
