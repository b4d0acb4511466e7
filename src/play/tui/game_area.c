#include "play/tui/game_area.h"

#include "host/plugin.h"
#include "play/tui/board.h"
#include "play/tui/keys.h"
#include "transcript/reader.h"
#include "util/file.h"

#define TEXT_WIDTH 100
#define CAPTION_WIDTH 78
#define FIELD_WIDTH 20 /* The least, beside a prompt. */

static bool has_flag(const struct game_area *area, enum gamehost_flag flag)
{
    return (game_flags(session_game(area->session)) & flag) != 0;
}

bool game_area_has_cursor(const struct game_area *area)
{
    return area->scene.cells && !has_flag(area, GAMEHOST_NO_CURSOR);
}

bool game_area_shows_text(const struct game_area *area)
{
    return !area->scene.cells || has_flag(area, GAMEHOST_SHOWS_TEXT);
}

void game_area_refresh(struct game_area *area)
{
    struct scene before = area->scene;
    area->scene = (struct scene){0};
    scene_capture(&area->scene, session_instance(area->session));
    if (area->shows_notes && !session_is_over(area->session)) {
        scene_add_notes(&area->scene, session_instance(area->session));
    }
    if (has_flag(area, GAMEHOST_NO_CURSOR)) {
        cursor_go_to_change(&area->cursor, &before, &area->scene);
    }
    cursor_keep_on_board(&area->cursor, &area->scene);
    scene_free(&before);
}

static void add_output(struct printed_text *text, const struct reply *reply)
{
    enum gamehost_style style = GAMEHOST_PLAIN;
    size_t done = 0;
    for (size_t i = 0; i < reply->style_count; i++) {
        const struct style_change *change = &reply->styles[i];
        printed_text_add(text, span_slice(reply->output, done, change->offset), style);
        done = change->offset;
        if (change->is_new_page) {
            printed_text_clear(text);
        } else {
            style = (unsigned)change->style < GAMEHOST_NO_TILE ? change->style : GAMEHOST_PLAIN;
        }
    }
    printed_text_add(text, span_from(reply->output, done), style);
}

static void add_typed_line(struct printed_text *text, struct span line)
{
    printed_text_add(text, line, GAMEHOST_STRONG);
    printed_text_add(text, span_of("\n"), GAMEHOST_PLAIN);
}

void game_area_begin(struct game_area *area)
{
    area->shows_notes = false;
    printed_text_free(&area->text);
    add_output(&area->text, session_reply(area->session));
    game_area_refresh(area);
    cursor_reset(&area->cursor, &area->scene);
}

/* The last turn is the session's to show, since a transcript holds no styles. */
static void add_earlier_turns(struct printed_text *text, const struct transcript *transcript)
{
    for (size_t turn = 1; turn < transcript->turn_count; turn++) {
        const struct expectation before = transcript_expectation(transcript, turn - 1);
        printed_text_add(text,
                         (struct span){before.output + before.start, before.end - before.start},
                         GAMEHOST_PLAIN);
        add_typed_line(text, transcript_input(transcript, turn));
    }
}

void game_area_recall_text(struct game_area *area, const char *path)
{
    if (!game_area_shows_text(area) || has_flag(area, GAMEHOST_KEEPS_SECRET)) {
        return;
    }
    struct contents contents = {0};
    struct transcript transcript = {0};
    struct error unused;
    const bool is_loaded = contents_load(&contents, path, TRANSCRIPT_SIZE_LIMIT, &unused);
    struct reader reader = reader_of(contents.bytes);
    if (is_loaded && reader_last(&reader, &transcript, &unused)) {
        printed_text_free(&area->text);
        add_earlier_turns(&area->text, &transcript);
        add_output(&area->text, session_reply(area->session));
    }
    transcript_free(&transcript);
    contents_free(&contents);
}

void game_area_add_text(struct game_area *area, struct span line)
{
    add_typed_line(&area->text, line);
    add_output(&area->text, session_reply(area->session));
}

void game_area_free(struct game_area *area)
{
    scene_free(&area->scene);
    printed_text_free(&area->text);
    field_free(&area->line);
}

bool game_area_take_key(struct game_area *area, int key)
{
    const bool is_page = key == INPUT_PAGE_UP || key == INPUT_PAGE_DOWN;
    if (game_area_shows_text(area) && (is_page || !game_area_has_cursor(area))) {
        const int lines = lines_to_go(key, area->text.height - 1);
        area->text.lines_back -= lines;
        return lines != 0;
    }
    return cursor_take_key(&area->cursor, &area->scene, key);
}

void game_area_describe(const struct game_area *area, struct frame *frame)
{
    const enum gamehost_result result = session_reply(area->session)->result;
    frame->bar = result == GAMEHOST_WON    ? ROLE_BAR_WON
                 : result == GAMEHOST_LOST ? ROLE_BAR_LOST
                                           : ROLE_BAR;
    frame->title = session_game_name(area->session);
    frame->status = area->scene.status;
}

static void draw_input(struct canvas *canvas, struct rect line, struct span prompt,
                       const struct field *field, enum role role)
{
    const int used = canvas_put(canvas, (struct point){line.top, line.left}, line.width - 1,
                                canvas_look(canvas, ROLE_TEXT), prompt);
    draw_field(canvas, (struct rect){line.top, line.left + used, 1, line.width - used}, role,
               field);
}

/* As in a terminal, the player types behind the last thing that was printed. */
static int draw_text(struct canvas *canvas, struct rect place, struct game_area *area,
                     bool asks_for_line)
{
    const struct span all = buffer_span(&area->text.bytes);
    struct span prompt = asks_for_line ? span_last_line(all) : span_of("");
    /* A program counts on all of 80 columns. */
    const int width = smaller(TEXT_WIDTH, place.width);
    if (text_width(prompt) > width - FIELD_WIDTH) {
        prompt.length = 0;
    }
    place =
        (struct rect){place.top, (place.width - width) / 2, place.height - asks_for_line, width};
    place.top += printed_text_draw(canvas, place, &area->text, all.length - prompt.length);
    if (asks_for_line && prompt.length > 0) {
        const int used = printed_text_draw_line(canvas, (struct point){place.top, place.left},
                                                &area->text, prompt);
        draw_field(canvas, (struct rect){place.top, place.left + used, 1, width - used},
                   ROLE_STRONG, &area->line);
    } else if (asks_for_line) {
        draw_input(canvas, place, span_of(area->scene.prompt ? area->scene.prompt : "> "),
                   &area->line, ROLE_STRONG);
    }
    return place.top + asks_for_line;
}

static void draw_prompt(struct canvas *canvas, int top, const struct game_area *area)
{
    const struct span prompt = span_of(area->scene.prompt);
    const int width =
        text_width(prompt) + larger(FIELD_WIDTH, text_width(buffer_span(&area->line.text)) + 1);
    draw_input(canvas, centred_column(canvas, top, 1, width), prompt, &area->line, ROLE_BAR);
}

/* Centres the block of lines, but keeps them under one another. Returns the line after it. */
static int draw_captions(const struct canvas *canvas, int top, int end, struct span captions)
{
    struct rect place = centred_column(canvas, top, end - top, CAPTION_WIDTH);
    int widest = 0;
    for (struct span rest = captions; rest.length > 0;) {
        widest = larger(widest, text_width(text_take_line(&rest, place.width)));
    }
    place.left += larger(0, place.width - widest) / 2;
    return top + draw_paragraph(canvas, place, ROLE_TEXT, ALIGN_LEFT, captions);
}

/* The board gives up room only when there are not `lines_below` it anyway, so that it seldom moves
 * when a caption comes or goes. Returns the line after it. */
static int draw_grid(struct canvas *canvas, struct rect place, struct game_area *area,
                     int lines_below)
{
    struct cursor *cursor = &area->cursor;
    const int end = place.top + place.height - lines_below;
    cursor->layout = place_board(canvas, place, &area->scene, cursor->viewpoint);
    if (last_board_line(&cursor->layout) >= end) {
        place.height = end - place.top;
        cursor->layout = place_board(canvas, place, &area->scene, cursor->viewpoint);
    }
    if (cursor->layout.rows.count == 0) {
        place.height = larger(1, place.height);
        return place.top +
               draw_paragraph(canvas, place, ROLE_TEXT, ALIGN_CENTRE, span_of("Window too small"));
    }
    const bool shows_cursor =
        game_area_has_cursor(area) && !cursor->is_hidden && !session_is_over(area->session);
    draw_board(canvas, cursor->layout, &area->scene,
               shows_cursor ? &cursor->viewpoint.cursor : NULL);
    return smaller(axis_end(cursor->layout.rows), end);
}

int game_area_draw(struct canvas *canvas, struct rect place, struct game_area *area,
                   bool asks_for_line)
{
    const struct span captions = buffer_span(&area->scene.captions);
    const int caption_height =
        smaller(text_height(captions, centred_column(canvas, 0, 0, CAPTION_WIDTH).width),
                larger(1, place.height / 2));
    const bool shows_text = game_area_shows_text(area);
    const int text_lines = shows_text ? larger(2, place.height / 3) : 2 * asks_for_line;
    /* With nothing after it, a caption's last line is the one for messages. */
    const int borrowed = caption_height > 0 && text_lines == 0 ? 1 : 0;
    const int end = place.top + place.height + borrowed;
    int top = place.top;
    area->cursor.layout = (struct layout){0};
    if (area->scene.cells) {
        top = draw_grid(canvas, place, area, caption_height + text_lines - borrowed);
    }
    if (caption_height > 0) {
        const bool has_spare_line = top + caption_height + text_lines < end;
        top += has_spare_line ? 1 : 0;
        top = draw_captions(canvas, top, smaller(top + caption_height, end), captions);
    }
    if (shows_text) {
        return draw_text(canvas, (struct rect){top, 0, end - top, place.width}, area,
                         asks_for_line);
    }
    if (asks_for_line) {
        draw_prompt(canvas, top + 1, area);
    }
    return top + text_lines;
}
