#include "tui/help.h"

#include "line_mode/replies.h"
#include "tui/bindings.h"
#include "tui/widgets.h"

#define PAGE_WIDTH 78

struct help_page {
    const char *title;
    struct buffer text;
    int first_line;
    int height; /* As last drawn. */
};

static void add_key(struct buffer *out, int key, const char *meaning)
{
    buffer_print(out, "  %-26c%s\n", key, meaning);
}

static void add_game_keys(struct buffer *out, const struct session *session)
{
    struct scene scene = {0};
    char keys[SCENE_ACTION_LIMIT];
    scene_capture(&scene, session_instance(session));
    bind_actions(&scene, keys);
    if (scene.cells) {
        buffer_add_text(out, "  Arrows, h j k l, wheel    move\n"
                             "  PgUp PgDn Home End        move far\n");
    }
    if (scene.left_verb) {
        buffer_print(out, "  Enter, space, left click  %s\n", scene.left_verb);
    }
    if (scene.right_verb) {
        buffer_print(out, "  %c, right click            %s\n", HOST_KEY_SECOND, scene.right_verb);
    }
    for (size_t i = 0; i < scene.action_count; i++) {
        add_key(out, keys[i], scene.actions[i].name);
    }
    scene_free(&scene);
}

static void write_help(struct buffer *out, const struct session *session)
{
    const struct gamehost_game *game = session_game(session);
    buffer_print(out, "%s\n\nKeys:\n", game->summary);
    add_game_keys(out, session);
    if (game->hint) {
        add_key(out, HOST_KEY_HINT, "suggest a move, and say why");
    }
    if (!(game->flags & GAMEHOST_KEEPS_SECRET)) {
        add_key(out, HOST_KEY_UNDO, "take back a move");
        add_key(out, HOST_KEY_REDO, "play it again");
        add_key(out, HOST_KEY_RESTART, "start this game again");
    }
    add_key(out, HOST_KEY_NEW, "deal a new game");
    add_key(out, HOST_KEY_SAVE, "save; gamehost --tui --resume=FILE goes on");
    add_key(out, HOST_KEY_QUIT, "leave");
    buffer_add_text(out, "\nTo deal this game again:\n  ");
    reply_with_seed(out, session);
    add_game_help(out, "\nThe moves, as hints and saved games spell them", game->moves);
}

static void draw_page(struct canvas *canvas, void *context)
{
    struct help_page *page = context;
    const struct rect area = centred_column(canvas, 2, canvas->height - 3, PAGE_WIDTH);
    struct span text = buffer_span(&page->text);
    const int hidden_lines = text_height(text, area.width) - area.height;
    page->height = area.height;
    page->first_line = clamp(page->first_line, 0, hidden_lines);
    for (int i = 0; i < page->first_line; i++) {
        text_take_line(&text, area.width);
    }
    const int left = draw_title_bar(canvas, ROLE_BAR, page->title) + 1;
    canvas_write(canvas, (struct point){0, left}, ROLE_BAR, "Help");
    draw_paragraph(canvas, area, ROLE_TEXT, ALIGN_LEFT, text);
    struct key_row keys = {0};
    if (hidden_lines > 0) {
        key_row_add(&keys, INPUT_NONE, page->first_line < hidden_lines ? "read on" : "read back");
    }
    key_row_add(&keys, INPUT_ESCAPE, "back to the game");
    draw_key_row(canvas, canvas->height - 1, &keys);
}

void help_show(struct window *window, const struct session *session)
{
    struct help_page page = {.title = session_game_name(session)};
    write_help(&page.text, session);
    int lines = 0;
    do {
        const int key = usual_key(window_next_event(window, draw_page, &page).key);
        lines = lines_to_go(key, page.height);
        page.first_line += lines;
    } while (lines != 0);
    buffer_free(&page.text);
}
