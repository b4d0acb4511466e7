/* From the top down: the games, the chosen one's arguments and what they may be, and the keys. */
#include "tui/menu_state.h"

#include "tui/bindings.h"
#include "tui/widgets.h"

#include <stdio.h>

#define MENU_WIDTH 80
#define NAME_WIDTH_LIMIT 20
#define MARK_WIDTH 2

static int name_width(const struct catalog *catalog)
{
    int width = 0;
    for (size_t i = 0; i < catalog->count; i++) {
        width = larger(width, text_width(span_of(catalog->entries[i].name)));
    }
    return smaller(width, NAME_WIDTH_LIMIT);
}

static void draw_entry(const struct canvas *canvas, struct rect line, int names,
                       const struct catalog_entry *entry, bool is_chosen)
{
    const enum role name_role = entry->is_broken ? ROLE_QUIET : ROLE_STRONG;
    const enum role text_role = entry->is_broken ? ROLE_QUIET : ROLE_TEXT;
    const struct look name_look = canvas_look(canvas, is_chosen ? ROLE_ACCENT : name_role);
    struct look text_look = canvas_look(canvas, is_chosen ? ROLE_ACCENT : text_role);
    text_look.emphasis &= ~(unsigned)LOOK_BOLD;
    const int indent = MARK_WIDTH + names + 2;
    canvas_fill(canvas, line, text_look, " ");
    canvas_put(canvas, (struct point){line.top, line.left}, 1, name_look,
               span_of(is_chosen ? ">" : ""));
    canvas_put(canvas, (struct point){line.top, line.left + MARK_WIDTH}, names, name_look,
               span_of(entry->name));
    canvas_put(canvas, (struct point){line.top, line.left + indent}, line.width - indent, text_look,
               span_of(entry->is_broken ? "(broken)" : entry->text));
}

/* Takes at most half of `area`. */
static void draw_list(struct canvas *canvas, struct menu *menu, struct rect area)
{
    const int count = (int)menu->catalog->count;
    const int names = name_width(menu->catalog);
    area.height = clamp(area.height / 2, 1, count);
    menu->list = area;
    menu->first_listed = clamp(menu->first_listed, menu->chosen - area.height + 1, menu->chosen);
    menu->first_listed = clamp(menu->first_listed, 0, count - area.height);
    for (int i = 0; i < area.height; i++) {
        const int index = menu->first_listed + i;
        draw_entry(canvas, (struct rect){area.top + i, area.left, 1, area.width}, names,
                   &menu->catalog->entries[index], index == menu->chosen);
    }
    canvas->caret = (struct point){area.top + menu->chosen - menu->first_listed, area.left};
}

static void draw_arguments(struct canvas *canvas, const struct menu *menu, struct rect area)
{
    const struct field *field = &menu->arguments[menu->chosen];
    const int left = canvas_write(canvas, (struct point){area.top, area.left + MARK_WIDTH},
                                  ROLE_STRONG, "Arguments: ");
    const struct rect box = {area.top, left, 1, area.left + area.width - left};
    if (menu->is_editing) {
        draw_field(canvas, box, field);
        return;
    }
    const bool is_empty = field->text.length == 0;
    draw_paragraph(canvas, box, is_empty ? ROLE_QUIET : ROLE_TEXT, ALIGN_LEFT,
                   is_empty ? span_of("none") : buffer_span(&field->text));
    canvas_add_button(canvas, (struct rect){area.top, area.left, 1, area.width},
                      MENU_KEY_ARGUMENTS);
}

static void draw_details(struct canvas *canvas, const struct menu *menu, struct rect area)
{
    const struct catalog_entry *entry = &menu->catalog->entries[menu->chosen];
    if (entry->is_broken) {
        draw_paragraph(canvas, area, ROLE_TEXT, ALIGN_LEFT, span_of(entry->text));
    } else if (area.height > 0 && (entry->options[0] || menu->is_editing ||
                                   menu->arguments[menu->chosen].text.length > 0)) {
        draw_arguments(canvas, menu, area);
        area.top += 2;
        area.height -= 2;
        draw_paragraph(canvas, area, ROLE_TEXT, ALIGN_LEFT, span_of(entry->options));
    }
}

static struct key_row keys_of(const struct menu *menu)
{
    struct key_row keys = {0};
    if (menu->is_editing) {
        key_row_add(&keys, INPUT_ENTER, "play");
        key_row_add(&keys, INPUT_ESCAPE, "back to the list");
        return keys;
    }
    key_row_add(&keys, INPUT_NONE, "choose");
    key_row_add(&keys, INPUT_ENTER, "play");
    if (menu->catalog->entries[menu->chosen].options[0]) {
        key_row_add(&keys, MENU_KEY_ARGUMENTS, "arguments");
    }
    key_row_add(&keys, HOST_KEY_QUIT, "quit");
    return keys;
}

static void draw_heading(const struct canvas *canvas, const struct menu *menu)
{
    char position[32];
    const int length =
        snprintf(position, sizeof position, "%d of %zu ", menu->chosen + 1, menu->catalog->count);
    const int left = draw_title_bar(canvas, ROLE_BAR, "gamehost") + 1;
    const int end = canvas_write(canvas, (struct point){0, left}, ROLE_BAR, "Choose a game  ");
    canvas_write(canvas, (struct point){0, larger(end, canvas->width - length)}, ROLE_BAR,
                 position);
}

void menu_draw(struct canvas *canvas, void *context)
{
    struct menu *menu = context;
    const struct key_row keys = keys_of(menu);
    const struct span message = buffer_span(&menu->message);
    const int width = smaller(MENU_WIDTH, canvas->width);
    const int left = (canvas->width - width) / 2;
    const int keys_top = canvas->height - key_row_height(canvas, &keys);
    const int message_height = text_height(message, width);
    const int message_top = keys_top - 1 - message_height;
    draw_heading(canvas, menu);
    draw_list(canvas, menu, (struct rect){2, left, keys_top - 3, width});
    const int list_end = menu->list.top + menu->list.height;
    draw_details(canvas, menu,
                 (struct rect){list_end + 1, left, message_top - list_end - 1, width});
    draw_paragraph(canvas,
                   (struct rect){larger(list_end, message_top), left, message_height, width},
                   ROLE_STRONG, ALIGN_CENTRE, message);
    if (keys_top >= list_end) {
        draw_key_row(canvas, keys_top, &keys);
    }
}
