/* Keys with their names and meanings, as the footer and the help list them. */
#ifndef PLAY_TUI_KEY_ROW_H
#define PLAY_TUI_KEY_ROW_H

#include "play/tui/event.h"

#include <stddef.h>

#define KEY_ROW_LIMIT 128 /* More than a game has keys to ask for. */

struct key_label {
    int key;       /* INPUT_NONE for a group. */
    char keys[24]; /* "q", "Enter", "Arrows", "a-z". */
    const char *meaning;
};

/* A zeroed row is empty. */
struct key_row {
    struct key_label labels[KEY_ROW_LIMIT];
    size_t count;
};

void key_row_add(struct key_row *row, int key, const char *meaning);
void key_row_add_arrows(struct key_row *row, const char *meaning);

/* One entry for several different keys. */
void key_row_add_group(struct key_row *row, const int *keys, size_t count, const char *meaning);

#endif
