#include "play/tui/help.h"

#include "host/plugin.h"
#include "play/replies.h"
#include "util/memory.h"

#define PAGE_WIDTH 100

enum need {
    NEEDS_PLAY = 1,
    NEEDS_UNDO = 2,
    NEEDS_HINT = 4
};

static const struct host_command {
    enum host_key key;
    unsigned needs;
    const char *label, *meaning;
} commands[] = {
    {HOST_KEY_PAUSE, NEEDS_PLAY, "pause", "stop the clock, and hide the game"},
    {HOST_KEY_UNDO, NEEDS_UNDO, "undo", "take back a move, even the last of the game"},
    {HOST_KEY_REDO, NEEDS_UNDO | NEEDS_PLAY, "redo", "play a move that was taken back"},
    {HOST_KEY_HINT, NEEDS_HINT | NEEDS_PLAY, "hint", "suggest a move, and say why"},
    {HOST_KEY_RESTART, NEEDS_UNDO, "restart", "start this game again"},
    {HOST_KEY_NEW, 0, "new game", "deal a new game"},
    {HOST_KEY_SAVE, 0, "save", "save; gamehost --tui --resume=FILE goes on"},
    {HOST_KEY_HELP, 0, "help", "show this"},
    {HOST_KEY_QUIT, 0, NULL, "leave"},
};

static bool applies(const struct host_command *command, const struct session *session)
{
    const unsigned offered = (session_is_over(session) ? 0 : NEEDS_PLAY) |
                             (game_has_undo(session_game(session)) ? NEEDS_UNDO : 0) |
                             (session_game(session)->hint ? NEEDS_HINT : 0);
    return (command->needs & ~offered) == 0;
}

static bool works_as(const struct bindings *bindings, int key, enum key_use use)
{
    return bindings_use(bindings, (struct event){.key = key}) == use;
}

struct footer {
    const struct bindings *bindings;
    bool needs_escape; /* A key was left out, because the game has taken it. */
};

static void offer(struct footer *footer, struct key_row *row, int key, enum key_use use,
                  const char *meaning)
{
    if (meaning && works_as(footer->bindings, key, use)) {
        key_row_add(row, key, meaning);
    } else if (meaning) {
        footer->needs_escape = true;
    }
}

static void add_game_keys(struct footer *footer, struct key_row *row,
                          const struct current_game *game)
{
    static const int page_keys[] = {INPUT_PAGE_UP, INPUT_PAGE_DOWN};
    const struct bindings *bindings = footer->bindings;
    const struct game_area *area = &game->area;
    const struct scene *scene = &area->scene;
    const bool has_cursor = game_area_has_cursor(area);
    if (has_cursor && works_as(bindings, INPUT_LEFT, USE_HOST)) {
        key_row_add_arrows(row, "move");
    }
    if (game->hint.move[0]) {
        key_row_add(row, INPUT_ENTER, "play the hint");
    } else if (works_as(bindings, INPUT_ENTER, USE_TYPING)) {
        key_row_add(row, INPUT_ENTER, "send the line");
    } else {
        offer(footer, row, INPUT_ENTER, USE_HOST, has_cursor ? scene->left_verb : NULL);
    }
    offer(footer, row, HOST_KEY_SECOND, USE_HOST, has_cursor ? scene->right_verb : NULL);
    if (!bindings->is_after_escape) {
        add_owned_keys(row, scene);
    }
    for (size_t i = 0; i < scene->action_count; i++) {
        offer(footer, row, bindings->action_keys[i], USE_ACTION, scene->actions[i].name);
    }
    const struct gamehost_game *entries = session_game(area->session);
    offer(footer, row, HOST_KEY_NOTES, USE_HOST, entries->notes ? entries->notes_name : NULL);
    if (game_area_shows_text(area) && area->text.has_more) {
        key_row_add_group(row, page_keys, COUNT_OF(page_keys), "scroll");
    }
}

bool help_fill_footer(struct frame *frame, const struct current_game *game,
                      const struct bindings *bindings, const char *quit_label)
{
    struct footer footer = {.bindings = bindings};
    if (!session_is_over(game->area.session)) {
        add_game_keys(&footer, &frame->game_keys, game);
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (applies(&commands[i], game->area.session)) {
            offer(&footer, &frame->host_keys, commands[i].key, USE_HOST,
                  commands[i].label ? commands[i].label : quit_label);
        }
    }
    offer(&footer, &frame->fewest_keys, HOST_KEY_HELP, USE_HOST, "help");
    offer(&footer, &frame->fewest_keys, HOST_KEY_QUIT, USE_HOST, quit_label);
    if (footer.needs_escape && !bindings->is_after_escape) {
        const bool has_others = frame->host_keys.count > 1;
        key_row_add(&frame->host_keys, INPUT_ESCAPE, has_others ? "more" : "commands");
        key_row_add(&frame->fewest_keys, INPUT_ESCAPE, "commands");
    }
    return footer.needs_escape;
}

struct help_page {
    const char *title;
    struct buffer text;
    int first_line;
    int height; /* As last drawn. */
};

static void add_line(struct buffer *out, const char *keys, const char *meaning)
{
    if (meaning) {
        buffer_print(out, "  %-26s%s\n", keys, meaning);
    }
}

static void add_key(struct buffer *out, const struct bindings *bindings, int key, enum key_use use,
                    const char *meaning)
{
    char keys[] = "Esc, then ?";
    keys[sizeof keys - 2] = (char)key;
    add_line(out, works_as(bindings, key, use) ? keys + sizeof keys - 2 : keys, meaning);
}

static void explain_game_keys(struct buffer *out, const struct game_area *area,
                              const struct bindings *bindings)
{
    const struct scene *scene = &area->scene;
    const bool has_cursor = game_area_has_cursor(area);
    if (has_cursor) {
        add_line(out,
                 works_as(bindings, 'h', USE_HOST) ? "Arrows, h j k l, wheel" : "Arrows, wheel",
                 "move");
        add_line(out, "PgUp PgDn Home End", "move far");
    }
    add_line(out, has_cursor ? "Enter, space, left click" : "Left click", scene->left_verb);
    add_line(out, has_cursor ? "f, right click" : "Right click", scene->right_verb);
    add_line(out, "Middle click", owned_key_name(scene, INPUT_MIDDLE_CLICK));
    struct key_row owned = {0};
    add_owned_keys(&owned, scene);
    for (size_t i = 0; i < owned.count; i++) {
        add_line(out, owned.labels[i].keys, owned.labels[i].meaning);
    }
    for (size_t i = 0; i < scene->action_count; i++) {
        add_key(out, bindings, bindings->action_keys[i], USE_ACTION, scene->actions[i].name);
    }
    add_line(out, "PgUp PgDn", game_area_shows_text(area) ? "scroll the text" : NULL);
}

static void write_help(struct buffer *out, const struct game_area *area, struct bindings bindings)
{
    const struct gamehost_game *game = session_game(area->session);
    bindings.is_after_escape = false;
    buffer_print(out, "%s\n\nKeys:\n", game->summary);
    explain_game_keys(out, area, &bindings);
    add_key(out, &bindings, HOST_KEY_NOTES, USE_HOST, game->notes ? game->notes_name : NULL);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        add_key(out, &bindings, commands[i].key, USE_HOST,
                applies(&commands[i], area->session) ? commands[i].meaning : NULL);
    }
    buffer_add_text(out, "\nTo deal this game again:\n  ");
    reply_with_seed(out, area->session);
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
        key_row_add_arrows(&keys, page->first_line < hidden_lines ? "read on" : "read back");
    }
    key_row_add(&keys, INPUT_ESCAPE, "back to the game");
    draw_key_row(canvas, canvas->height - 1, &keys);
}

void help_show(struct window *window, const struct current_game *game,
               const struct bindings *bindings)
{
    struct help_page page = {.title = session_game_name(game->area.session)};
    write_help(&page.text, &game->area, *bindings);
    int lines = 0;
    do {
        const int key = usual_key(window_next_event(window, draw_page, &page).key);
        lines = lines_to_go(key, page.height);
        page.first_line += lines;
    } while (lines != 0);
    buffer_free(&page.text);
}
