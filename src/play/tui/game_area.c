#include "play/tui/game_area.h"

#include "host/plugin.h"
#include "transcript/reader.h"
#include "util/file.h"

/* The printed text */

#define KEPT_SIZE (64 * KIB) /* Drawing wraps all of it, so it must stay small. */
#define TAB_WIDTH 8

static bool continues_character(char byte)
{
    return (byte & 0xC0) == 0x80;
}

static void cut_to(struct printed_text *text, size_t length, size_t column)
{
    text->bytes.length = text->styles.length = length;
    text->column = column;
}

static void add_byte(struct printed_text *text, char byte, enum gamehost_style style)
{
    const struct pen pen = text->pen;
    if (style == GAMEHOST_PLAIN && pen.paper != GAMEHOST_PLAIN) {
        style = pen.paper - GAMEHOST_HUE_1 + GAMEHOST_TILE_1;
    } else if (style == GAMEHOST_PLAIN) {
        style = pen.ink == GAMEHOST_PLAIN && pen.is_bold ? GAMEHOST_STRONG : pen.ink;
    }
    buffer_add_byte(&text->bytes, byte);
    buffer_add_byte(&text->styles, (char)style);
    text->column = byte == '\n' ? 0 : text->column + !continues_character(byte);
}

static void erase_character(struct printed_text *text)
{
    size_t length = text->bytes.length;
    while (length > 0 && continues_character(text->bytes.bytes[length - 1])) {
        length--;
    }
    if (text->column > 0 && length > 0) {
        cut_to(text, length - 1, text->column - 1);
    }
}

/* Takes the numbers of an SGR code (ECMA-48). Black and white would vanish on one background or the
 * other, so they count as plain. A colour of the 256, or of more, ends the code. */
static void change_pen(struct pen *pen, struct span numbers)
{
    static const enum gamehost_style hues[10] = {[1] = GAMEHOST_HUE_3, GAMEHOST_HUE_2,
                                                 GAMEHOST_HUE_7,       GAMEHOST_HUE_1,
                                                 GAMEHOST_HUE_4,       GAMEHOST_HUE_6};
    uint64_t number = 0;
    do {
        const struct span digits = span_take(&numbers, ';');
        if (digits.length == 0 || !parse_whole(digits, &number) || number == 0) {
            *pen = (struct pen){0};
        } else if (number == 1 || number == 22) {
            pen->is_bold = number == 1;
        } else if (number / 10 == 3 || number / 10 == 9) {
            pen->ink = hues[number % 10];
        } else if (number / 10 == 4 || number / 10 == 10) {
            pen->paper = hues[number % 10];
        }
    } while (numbers.length > 0 && number != 38 && number != 48);
}

/* Returns the length of the escape code that starts `rest`. */
static size_t take_escape(struct printed_text *text, struct span rest)
{
    const struct span code = span_slice(rest, 0, escape_code_length(rest));
    if (span_is(code, "\033[2J") || span_is(code, "\033c") ||
        span_starts_with(rest, span_of("\033[H\033[J"))) {
        cut_to(text, 0, 0);
    } else if (span_starts_with(code, span_of("\033[")) && span_ends_with(code, "m")) {
        change_pen(&text->pen, span_slice(code, 2, code.length - 1));
    }
    return code.length > 0 ? code.length : 1;
}

/* Returns how many bytes it has used. */
static size_t take_printed(struct printed_text *text, struct span rest, enum gamehost_style style)
{
    switch (rest.bytes[0]) {
    case '\033':
        return take_escape(text, rest);
    case '\t':
        do {
            add_byte(text, ' ', style);
        } while (text->column % TAB_WIDTH != 0);
        break;
    case '\b':
        erase_character(text);
        break;
    case '\r':
        if (rest.length > 1 && rest.bytes[1] != '\n' && rest.bytes[1] != '\r') {
            cut_to(text, text->bytes.length - span_last_line(buffer_span(&text->bytes)).length, 0);
        }
        break;
    case '\a':
        break;
    default:
        add_byte(text, rest.bytes[0], style);
    }
    return 1;
}

static void drop_start(struct printed_text *text)
{
    size_t dropped = text->bytes.length - KEPT_SIZE;
    while (dropped < text->bytes.length && continues_character(text->bytes.bytes[dropped])) {
        dropped++;
    }
    cut_to(text, text->bytes.length - dropped, text->column);
    memmove(text->bytes.bytes, text->bytes.bytes + dropped, text->bytes.length);
    memmove(text->styles.bytes, text->styles.bytes + dropped, text->styles.length);
}

/* Tabs, backspaces, carriage returns and the codes for bold, the 16 basic colours and clearing the
 * screen take effect. Other escape codes are dropped. */
static void add_text(struct printed_text *text, struct span output, enum gamehost_style style)
{
    text->lines_back = 0;
    while (output.length > 0) {
        output = span_from(output, take_printed(text, output, style));
        if (text->bytes.length > 2 * KEPT_SIZE) {
            drop_start(text);
        }
    }
}

static void free_text(struct printed_text *text)
{
    buffer_free(&text->bytes);
    buffer_free(&text->styles);
    *text = (struct printed_text){0};
}

/* What the area holds */

void game_area_refresh(struct game_area *area)
{
    SCOPED(scene) before = area->scene;
    area->scene = (struct scene){0};
    scene_capture_played(&area->scene, session_instance(area->session),
                         session_is_over(area->session) ? area->milliseconds : 0, area->rejected);
    if (area->shows_notes && !session_is_over(area->session)) {
        scene_add_notes(&area->scene, session_instance(area->session));
    }
    if (!area->shows_notes) {
        area->board.grid.note_width = 0;
    }
    const uint32_t flags = game_flags(session_game(area->session)->vtable);
    area->has_cursor = area->scene.cells && !(flags & GAMEHOST_NO_CURSOR);
    area->shows_text = !area->scene.cells || (flags & GAMEHOST_SHOWS_TEXT);
    cursor_follow(&area->board, area->has_cursor ? NULL : &before);
}

static void add_output(struct printed_text *text, const struct reply *reply)
{
    enum gamehost_style style = GAMEHOST_PLAIN;
    size_t done = 0;
    for (size_t i = 0; i < reply->style_count; i++) {
        const struct style_change *change = &reply->styles[i];
        add_text(text, span_slice(reply->output, done, change->offset), style);
        done = change->offset;
        if (change->is_new_page) {
            cut_to(text, 0, 0);
        } else {
            style = (unsigned)change->style < GAMEHOST_NO_TILE ? change->style : GAMEHOST_PLAIN;
        }
    }
    add_text(text, span_from(reply->output, done), style);
}

static void add_typed_line(struct printed_text *text, struct span line)
{
    add_text(text, line, GAMEHOST_STRONG);
    add_text(text, span_of("\n"), GAMEHOST_PLAIN);
}

void game_area_begin(struct game_area *area)
{
    area->shows_notes = false;
    area->board = (struct board){.scene = &area->scene};
    free_text(&area->text);
    add_output(&area->text, session_game(area->session)->reply);
    game_area_refresh(area);
    cursor_reset(&area->board);
}

void game_area_recall_text(struct game_area *area, const char *path)
{
    if (!area->shows_text ||
        (game_flags(session_game(area->session)->vtable) & GAMEHOST_KEEPS_SECRET)) {
        return;
    }
    SCOPED(contents) contents = {0};
    SCOPED(transcript) transcript = {0};
    struct error unused;
    const bool is_loaded = contents_load(&contents, path, TRANSCRIPT_SIZE_LIMIT, &unused);
    struct reader reader = reader_of(contents.bytes);
    if (!is_loaded || !reader_last(&reader, &transcript, &unused)) {
        return;
    }
    free_text(&area->text);
    for (size_t turn = 1; turn < transcript.turn_count; turn++) {
        const struct expectation before = transcript_expectation(&transcript, turn - 1);
        const struct span output = {before.output + before.start, before.end - before.start};
        add_text(&area->text, output, GAMEHOST_PLAIN);
        add_typed_line(&area->text, transcript_input(&transcript, turn));
    }
    /* The last turn is the session's to show, since a transcript holds no styles. */
    add_output(&area->text, session_game(area->session)->reply);
}

void game_area_add_text(struct game_area *area, struct span line)
{
    if (!game_is_beat(session_game(area->session)->vtable, line)) {
        add_typed_line(&area->text, line);
    }
    add_output(&area->text, session_game(area->session)->reply);
}

void game_area_free(struct game_area *area)
{
    scene_free(&area->scene);
    free_text(&area->text);
    field_free(&area->line);
    free(area->rejected);
}

bool game_area_take_key(struct game_area *area, int key)
{
    const bool is_page = key == INPUT_PAGE_UP || key == INPUT_PAGE_DOWN;
    if (area->shows_text && (is_page || !area->has_cursor)) {
        const int lines = lines_to_go(key, area->text.height - 1);
        area->text.lines_back -= lines;
        return lines != 0;
    }
    return cursor_take_key(&area->board, key);
}

void game_area_describe(const struct game_area *area, struct frame *frame)
{
    const enum gamehost_result result = session_game(area->session)->reply->result;
    frame->bar = result == GAMEHOST_WON    ? ROLE_BAR_WON
                 : result == GAMEHOST_LOST ? ROLE_BAR_LOST
                                           : ROLE_BAR;
    frame->title = session_game(area->session)->name;
    frame->status = area->scene.status;
}

/* Drawing */

#define TEXT_WIDTH 100
#define CAPTION_WIDTH 78
#define FIELD_WIDTH 20 /* The least, beside a prompt. */

/* Draws a line, which is a part of its bytes, and returns the column after it. */
static int draw_styled_line(const struct canvas *canvas, int y, int x,
                            const struct printed_text *text, struct span line)
{
    while (line.length > 0) {
        const char *styles = text->styles.bytes + (line.bytes - text->bytes.bytes);
        const size_t length = span_run_length((struct span){styles, line.length}, styles[0]);
        const struct look look = theme_text(canvas->palette, (enum gamehost_style)styles[0]);
        x += canvas_put(canvas, y, x, canvas->width, look, span_slice(line, 0, length));
        line = span_from(line, length);
    }
    return x;
}

/* Draws the last lines that fit. As in a terminal, the player types behind the last thing that was
 * printed. Returns the line after them. */
static int draw_text(struct canvas *canvas, int top, int end, struct game_area *area,
                     bool asks_for_line)
{
    struct printed_text *text = &area->text;
    /* A program counts on all of 80 columns. */
    const int width = smaller(TEXT_WIDTH, canvas->width);
    const int left = (canvas->width - width) / 2;
    struct span rest = buffer_span(&text->bytes);
    struct span prompt = span_last_line(rest);
    if (!asks_for_line || text_width(prompt) > width - FIELD_WIDTH) {
        prompt.length = 0;
    }
    rest.length -= prompt.length;
    text->height = end - top - asks_for_line;
    const int hidden_lines = text_height(rest, width) - text->height;
    text->has_more = hidden_lines > 0;
    text->lines_back = clamp(text->lines_back, 0, hidden_lines);
    for (int i = text->lines_back; i < hidden_lines; i++) {
        text_take_line(&rest, width);
    }
    int y = top;
    for (; rest.length > 0 && y < top + text->height; y++) {
        draw_styled_line(canvas, y, left, text, text_take_line(&rest, width));
    }
    if (asks_for_line) {
        const char *label = area->scene.prompt ? area->scene.prompt : "> ";
        const int x = draw_styled_line(canvas, y, left, text, prompt);
        const struct rect line = {y, x, 1, left + width - x};
        draw_field(canvas, line, ROLE_TEXT, prompt.length ? "" : label, ROLE_STRONG, &area->line);
    }
    return y + asks_for_line;
}

/* Centres the block of lines, but keeps them under one another. Returns the line after it. */
static int draw_captions(const struct canvas *canvas, int top, int end, struct span captions)
{
    struct rect place = centred_column(canvas, top, end - top, CAPTION_WIDTH);
    place.left += larger(0, place.width - text_widest_line(captions, place.width)) / 2;
    /* The edge of the board's last row may lie here. */
    fill_lines(canvas, top, smaller(1, place.height), ROLE_TEXT);
    return top + draw_paragraph(canvas, place, ROLE_TEXT, ALIGN_LEFT, captions);
}

/* The board gives up room only when there are not `lines_below` it anyway, so that it seldom moves
 * when a caption comes or goes. Returns the line after it. */
static int draw_grid(struct canvas *canvas, struct rect place, struct game_area *area,
                     int lines_below)
{
    struct board *board = &area->board;
    const int end = place.top + place.height - lines_below;
    int used = board_place(canvas, place, board);
    if (used > end) {
        place.height = end - place.top;
        used = board_place(canvas, place, board);
    }
    if (area->scene.cells && board->grid.layout.rows.count == 0) {
        place.height = larger(1, place.height);
        return place.top +
               draw_paragraph(canvas, place, ROLE_TEXT, ALIGN_CENTRE, span_of("Window too small"));
    }
    board_draw(canvas, board, area->has_cursor && !session_is_over(area->session));
    return smaller(larger(used, axis_end(board->grid.layout.rows)), end);
}

int game_area_draw(struct canvas *canvas, struct rect place, struct game_area *area,
                   bool asks_for_line)
{
    const struct span captions = buffer_span(&area->scene.captions);
    const int caption_height =
        smaller(text_height(captions, centred_column(canvas, 0, 0, CAPTION_WIDTH).width),
                larger(1, place.height / 2));
    const int text_lines = area->shows_text ? larger(2, place.height / 3) : 2 * asks_for_line;
    /* With nothing after it, a caption's last line is the one for messages. */
    const int borrowed = caption_height > 0 && text_lines == 0 ? 1 : 0;
    const int end = place.top + place.height + borrowed;
    int top = place.top;
    area->board.grid.layout = (struct layout){0};
    if (area->scene.cells || area->scene.panel_count > 0) {
        top = draw_grid(canvas, place, area, caption_height + text_lines - borrowed);
    }
    if (caption_height > 0) {
        const bool has_spare_line = top + caption_height + text_lines < end;
        top += has_spare_line ? 1 : 0;
        top = draw_captions(canvas, top, smaller(top + caption_height, end), captions);
    }
    if (area->shows_text) {
        return draw_text(canvas, top, end, area, asks_for_line);
    }
    if (asks_for_line) {
        const char *prompt = area->scene.prompt;
        const int room = larger(FIELD_WIDTH, text_width(buffer_span(&area->line.text)) + 1);
        const int width = text_width(span_of(prompt)) + room;
        draw_field(canvas, centred_column(canvas, top + 1, 1, width), ROLE_TEXT, prompt, ROLE_BAR,
                   &area->line);
    }
    return top + text_lines;
}
