/* Rows of a name and a text, of which the player chooses one. A zeroed list is empty. */
#ifndef PLAY_TUI_LIST_H
#define PLAY_TUI_LIST_H

#include "play/tui/canvas.h"
#include "play/tui/event.h"
#include "util/words.h"

struct list {
    struct words names, texts;
    int chosen;

    /* As last drawn. */
    struct rect place;
    int first;
};

void list_add(struct list *list, const char *name, const char *text);

/* Keeps the place of the chosen row, for the rows that come next. */
void list_clear(struct list *list);
void list_free(struct list *list);

static inline int list_count(const struct list *list)
{
    return (int)list->names.count;
}

bool list_is_clicked(const struct list *list, struct event event);

/* Keys and a click choose a row. Returns true for Enter, or a click on the chosen row. */
bool list_take_event(struct list *list, struct event event);

enum list_mark {
    LIST_UNMARKED,
    LIST_MARKED, /* The chosen row has a mark. */
    LIST_FOCUSED /* It is lit too, since the keys go to this list. */
};

/* Returns the line after it. */
int list_draw(struct canvas *canvas, struct rect place, struct list *list, enum list_mark mark);

#endif
