/* What the menu offers under one of its entries: a game's presets with their scores, or the games
 * that can be continued. A zeroed struct offers nothing. */
#ifndef PLAY_TUI_CHOICES_H
#define PLAY_TUI_CHOICES_H

#include "host/catalog.h"
#include "play/tui/list.h"

struct choice {
    char *game;      /* A name or a file. */
    char *arguments; /* Quoted as in a shell. */
    char *resume;    /* The saved game, or NULL. */
    bool has_best_times;
    bool is_saved_program;
};

struct choices {
    struct list list;
    struct choice *items; /* One for each row. */
    size_t capacity;
};

/* Each replaces what was offered. A game also gets a row for `typed` arguments, or if it has no
 * presets. */
void choices_of_game(struct choices *choices, const struct catalog_entry *game, const char *typed);
void choices_to_continue(struct choices *choices, const struct catalog *catalog);

void choices_free(struct choices *choices);

/* NULL if nothing is offered. */
const struct choice *choices_chosen(const struct choices *choices);

/* Removes a choice's saved game for good, unless another window has it. */
void discard_saved_game(const char *transcript);

#endif
