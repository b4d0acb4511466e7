#include "play/tui/list.h"

#include "play/tui/keys.h"

#define NAME_WIDTH_LIMIT 32
#define MARK_WIDTH 2
#define GAP 2

void list_add(struct list *list, const char *name, const char *text)
{
    words_add(&list->names, span_of(name));
    words_add(&list->texts, span_of(text));
}

void list_clear(struct list *list)
{
    words_clear(&list->names);
    words_clear(&list->texts);
    list->place = (struct rect){0};
}

void list_free(struct list *list)
{
    words_free(&list->names);
    words_free(&list->texts);
}

bool list_is_clicked(const struct list *list, struct event event)
{
    return event.key == INPUT_LEFT_CLICK && rect_holds(list->place, event.at);
}

bool list_take_event(struct list *list, struct event event)
{
    const int before = list->chosen;
    if (list_is_clicked(list, event)) {
        list->chosen = list->first + event.at.y - list->place.top;
        return list->chosen == before;
    }
    const int key = usual_key(event.key);
    const int wanted = key == INPUT_HOME  ? 0
                       : key == INPUT_END ? list_count(list)
                                          : before + lines_to_go(key, list->place.height);
    list->chosen = clamp(wanted, 0, list_count(list) - 1);
    return key == INPUT_ENTER && list_count(list) > 0;
}

static int name_width(const struct list *list)
{
    int width = 0;
    for (size_t i = 0; i < list->names.count; i++) {
        width = larger(width, text_width(span_of(list->names.items[i])));
    }
    return smaller(width, NAME_WIDTH_LIMIT);
}

static void draw_row(struct canvas *canvas, const struct list *list, int index, int names,
                     enum list_mark mark)
{
    const struct rect line = {list->place.top + index - list->first, list->place.left, 1,
                              list->place.width};
    const bool is_lit = mark == LIST_FOCUSED;
    const struct look name_look = canvas_look(canvas, is_lit ? ROLE_ACCENT : ROLE_STRONG);
    struct look text_look = canvas_look(canvas, is_lit ? ROLE_ACCENT : ROLE_TEXT);
    text_look.emphasis &= ~(unsigned)LOOK_BOLD;
    const int indent = MARK_WIDTH + names + GAP;
    canvas_fill(canvas, line, text_look, " ");
    canvas_put(canvas, (struct point){line.top, line.left}, 1, name_look,
               span_of(mark == LIST_UNMARKED ? "" : ">"));
    canvas_put(canvas, (struct point){line.top, line.left + MARK_WIDTH}, names, name_look,
               span_of(list->names.items[index]));
    canvas_put(canvas, (struct point){line.top, line.left + indent}, line.width - indent, text_look,
               span_of(list->texts.items[index]));
    if (is_lit) {
        canvas->caret = (struct point){line.top, line.left};
    }
}

int list_draw(struct canvas *canvas, struct rect place, struct list *list, enum list_mark mark)
{
    const int count = list_count(list);
    const int names = name_width(list);
    place.height = clamp(place.height, 0, count);
    list->place = place;
    list->first = clamp(list->first, list->chosen - place.height + 1, list->chosen);
    list->first = clamp(list->first, 0, count - place.height);
    for (int i = list->first; i < list->first + place.height; i++) {
        draw_row(canvas, list, i, names, i == list->chosen ? mark : LIST_UNMARKED);
    }
    return place.top + place.height;
}
