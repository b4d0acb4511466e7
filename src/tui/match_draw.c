/* From the top down: the status line, the board, a line for messages, and the keys. */
#include "tui/match_state.h"

#include "tui/bindings.h"
#include "tui/board.h"
#include "tui/widgets.h"

#include <stdio.h>

#define STATUS_HEIGHT_LIMIT 3
#define BOARD_HEIGHT_WANTED 4 /* The footer gives way before the board gets less. */
#define PROMPT_WIDTH 60

struct footer {
    struct key_row game_keys, host_keys;
};

struct counters {
    char text[64];
};

static struct counters count(struct canvas *canvas, const struct match *match)
{
    const double exact = match_seconds(match);
    const long seconds = (long)exact;
    canvas->lifetime = match->stopwatch.is_running ? (double)(seconds + 1) - exact : 0;
    struct counters counters;
    snprintf(counters.text, sizeof counters.text, "Moves: %zu  Time: %ld:%02ld ",
             session_step_count(match->session), seconds / 60, seconds % 60);
    return counters;
}

/* Returns its height: what the game says goes on lines of its own if it does not fit the first. */
static int draw_status(struct canvas *canvas, const struct match *match)
{
    const enum role role = match->phase == MATCH_WON    ? ROLE_BAR_WON
                           : match->phase == MATCH_LOST ? ROLE_BAR_LOST
                                                        : ROLE_BAR;
    const struct counters counters = count(canvas, match);
    const struct span status = span_of(match->scene.status);
    const int left = draw_title_bar(canvas, role, session_game_name(match->session)) + 1;
    const int right = larger(left, canvas->width - (int)strlen(counters.text));
    canvas_write(canvas, (struct point){0, right}, role, counters.text);
    if (status.length == 0 || left + text_width(status) + 2 <= right) {
        canvas_write(canvas, (struct point){0, left}, role, match->scene.status);
        return 1;
    }
    struct rect area = centred_column(canvas, 1, 0, canvas->width);
    area.height = smaller(text_height(status, area.width), STATUS_HEIGHT_LIMIT - 1);
    canvas_fill(canvas, (struct rect){1, 0, area.height, canvas->width}, canvas_look(canvas, role),
                " ");
    return 1 + draw_paragraph(canvas, area, role, ALIGN_LEFT, status);
}

static void add_game_keys(struct key_row *row, const struct match *match)
{
    const struct scene *scene = &match->scene;
    if (scene->cells) {
        key_row_add(row, INPUT_NONE, "move");
    }
    if (match->hint.move[0]) {
        key_row_add(row, INPUT_ENTER, "play the hint");
    } else if (scene->left_verb) {
        key_row_add(row, INPUT_ENTER, scene->left_verb);
    }
    if (scene->right_verb) {
        key_row_add(row, HOST_KEY_SECOND, scene->right_verb);
    }
    for (size_t i = 0; i < scene->action_count; i++) {
        key_row_add(row, match->action_keys[i], scene->actions[i].name);
    }
}

static void add_host_keys(struct key_row *row, const struct match *match)
{
    const bool is_playing = match->phase == MATCH_PLAYING;
    if (is_playing && !keeps_secret(match)) {
        key_row_add(row, HOST_KEY_UNDO, "undo");
        key_row_add(row, HOST_KEY_REDO, "redo");
    }
    if (is_playing && session_game(match->session)->hint) {
        key_row_add(row, HOST_KEY_HINT, "hint");
    }
    if (!keeps_secret(match)) {
        key_row_add(row, HOST_KEY_RESTART, "restart");
    }
    key_row_add(row, HOST_KEY_NEW, "new game");
    key_row_add(row, HOST_KEY_SAVE, "save");
    key_row_add(row, HOST_KEY_HELP, "help");
    key_row_add(row, HOST_KEY_QUIT, match->way_out);
}

static int footer_height(const struct canvas *canvas, const struct footer *footer)
{
    /* An empty row keeps its line, so that the board stays put when the game ends. */
    return larger(1, key_row_height(canvas, &footer->game_keys)) +
           key_row_height(canvas, &footer->host_keys);
}

static struct footer choose_footer(const struct canvas *canvas, const struct match *match, int room)
{
    struct footer footer = {0};
    if (match->phase == MATCH_PLAYING) {
        add_game_keys(&footer.game_keys, match);
    }
    add_host_keys(&footer.host_keys, match);
    if (footer_height(canvas, &footer) > room) {
        footer = (struct footer){0};
        key_row_add(&footer.host_keys, HOST_KEY_HELP, "help");
        key_row_add(&footer.host_keys, HOST_KEY_QUIT, match->way_out);
    }
    return footer;
}

static void blank_lines(const struct canvas *canvas, int top, int height)
{
    canvas_fill(canvas, (struct rect){top, 0, height, canvas->width},
                canvas_look(canvas, ROLE_TEXT), " ");
}

/* A long message takes the free lines under the board, then the footer's, and only then the
 * board's, which never moves for it. Returns the line after it. */
static int draw_message(const struct canvas *canvas, struct span message, int board_end, int line)
{
    struct rect area = centred_column(canvas, 0, 0, canvas->width);
    area.height = smaller(text_height(message, area.width), canvas->height);
    area.top = clamp(line + 1 - area.height, smaller(board_end, line), line);
    area.top = smaller(area.top, canvas->height - area.height);
    blank_lines(canvas, area.top, area.height);
    return area.top + draw_paragraph(canvas, area, ROLE_STRONG, ALIGN_CENTRE, message);
}

static void draw_footer(struct canvas *canvas, const struct match *match,
                        const struct footer *footer, int first_free_line)
{
    const int game_top = canvas->height - footer_height(canvas, footer);
    const int host_top = canvas->height - key_row_height(canvas, &footer->host_keys);
    if (game_top >= first_free_line && match->phase == MATCH_PLAYING) {
        draw_key_row(canvas, game_top, &footer->game_keys);
    } else if (game_top >= first_free_line) {
        const char *ending = match->phase == MATCH_WON ? "You won. Press a key to leave."
                                                       : "You lost. Press a key to leave.";
        draw_paragraph(canvas, centred_column(canvas, game_top, 1, canvas->width), ROLE_TEXT,
                       ALIGN_CENTRE, span_of(ending));
    }
    if (host_top >= first_free_line) {
        draw_key_row(canvas, host_top, &footer->host_keys);
    }
}

static void draw_file_prompt(struct canvas *canvas, const struct match *match)
{
    struct key_row keys = {0};
    key_row_add(&keys, INPUT_ENTER, "save");
    key_row_add(&keys, INPUT_ESCAPE, "cancel");
    const int top = larger(0, canvas->height - 1 - key_row_height(canvas, &keys));
    struct rect area = centred_column(canvas, top, 1, PROMPT_WIDTH);
    blank_lines(canvas, top, canvas->height - top);
    const int left = canvas_write(canvas, (struct point){top, area.left}, ROLE_STRONG, "Save as: ");
    area.width -= left - area.left;
    area.left = left;
    draw_field(canvas, area, &match->file);
    draw_key_row(canvas, top + 1, &keys);
}

/* Returns the line after the board. */
static int draw_grid(struct canvas *canvas, struct match *match, struct rect area)
{
    struct cursor *cursor = &match->cursor;
    cursor->layout = (struct layout){0};
    if (!match->scene.cells) {
        return area.top;
    }
    const bool shows_cursor = match->phase == MATCH_PLAYING && !cursor->is_hidden;
    cursor->layout = draw_board(canvas, area, &match->scene, cursor->viewpoint, shows_cursor);
    if (cursor->layout.rows.count > 0) {
        return axis_end(cursor->layout.rows);
    }
    area.height = larger(1, area.height);
    return area.top +
           draw_paragraph(canvas, area, ROLE_TEXT, ALIGN_CENTRE, span_of("Window too small"));
}

void match_draw(struct canvas *canvas, void *context)
{
    struct match *match = context;
    const int top = draw_status(canvas, match);
    const struct footer footer =
        choose_footer(canvas, match, canvas->height - top - BOARD_HEIGHT_WANTED - 1);
    const int message_line = canvas->height - footer_height(canvas, &footer) - 1;
    const int board_end =
        draw_grid(canvas, match, (struct rect){top, 0, message_line - top, canvas->width});
    const struct span message = buffer_span(&match->message);
    if (match->asks_for_file) {
        draw_file_prompt(canvas, match);
    } else if (message.length > 0) {
        draw_footer(canvas, match, &footer, draw_message(canvas, message, board_end, message_line));
    } else {
        draw_footer(canvas, match, &footer, board_end);
    }
}
