#include "play/tui/widgets.h"

#include "util/text.h"

#include <inttypes.h>
#include <stdio.h>

#define LABEL_GAP 2

static int key_label_width(struct key_label label)
{
    return (int)strlen(label.keys) + 1 + text_width(span_of(label.meaning));
}

/* Of the labels from `first` on, those that share its line: sets their width, returns their end. */
static size_t line_end(const struct canvas *canvas, const struct key_row *row, size_t first,
                       int *width)
{
    size_t end = first + 1;
    *width = key_label_width(row->labels[first]);
    while (end < row->count &&
           *width + LABEL_GAP + key_label_width(row->labels[end]) <= canvas->width) {
        *width += LABEL_GAP + key_label_width(row->labels[end++]);
    }
    return end;
}

static int key_row_height(const struct canvas *canvas, const struct key_row *row)
{
    int height = 0;
    int width = 0;
    for (size_t first = 0; first < row->count; first = line_end(canvas, row, first, &width)) {
        height++;
    }
    return height;
}

void draw_key_row(struct canvas *canvas, int top, const struct key_row *row)
{
    for (size_t i = 0; i < row->count; top++) {
        int width = 0;
        const size_t end = line_end(canvas, row, i, &width);
        for (int x = larger(0, canvas->width - width) / 2; i < end; i++) {
            const struct key_label label = row->labels[i];
            const int after_keys = canvas_write(canvas, top, x, ROLE_STRONG, label.keys);
            canvas_write(canvas, top, after_keys + 1, ROLE_QUIET, label.meaning);
            canvas_add_button(canvas, top, x, key_label_width(label), label.key);
            x += key_label_width(label) + LABEL_GAP;
        }
    }
}

void fill_lines(const struct canvas *canvas, int top, int height, enum role role)
{
    canvas_fill(canvas, (struct rect){top, 0, height, canvas->width}, canvas->looks[role], " ");
}

int draw_title_bar(const struct canvas *canvas, enum role role, const char *title)
{
    SCOPED_FREE char *padded = format_string(" %s ", title);
    fill_lines(canvas, 0, 1, role);
    return canvas_write(canvas, 0, 0, ROLE_ACCENT, padded);
}

int draw_paragraph(const struct canvas *canvas, struct rect area, enum role role,
                   enum text_alignment alignment, struct span text)
{
    int height = 0;
    for (; text.length > 0 && height < area.height; height++) {
        const struct span line = text_take_line(&text, area.width);
        const int indent = alignment == ALIGN_CENTRE ? (area.width - text_width(line)) / 2 : 0;
        canvas_put(canvas, area.top + height, area.left + larger(0, indent), area.width,
                   canvas->looks[role], line);
    }
    return height;
}

void draw_field(struct canvas *canvas, struct rect area, enum role label_role, const char *label,
                enum role role, const struct field *field)
{
    const int used = canvas_put(canvas, area.top, area.left, area.width - 1,
                                canvas->looks[label_role], span_of(label));
    const struct rect line = {area.top, area.left + used, 1, area.width - used};
    const struct span text = buffer_span(&field->text);
    struct span before = span_slice(text, 0, field->caret);
    int caret = text_width(before);
    while (caret >= line.width && before.length > 0) {
        char character[ESCAPE_SIZE];
        caret -= text_width((struct span){character, take_visible(&before, character)});
    }
    const struct span shown = span_from(text, field->caret - before.length);
    canvas_fill(canvas, line, canvas->looks[role], " ");
    canvas_put(canvas, line.top, line.left, line.width, canvas->looks[role], shown);
    canvas->caret = (struct point){line.top, line.left + caret};
    canvas->shows_caret = true;
}

struct rect centred_column(const struct canvas *canvas, int top, int height, int width)
{
    const int fitted = clamp(width, 1, canvas->width - 2);
    return (struct rect){top, (canvas->width - fitted) / 2, height, fitted};
}

/* The frame */

#define STATUS_HEIGHT_LIMIT 3
#define BOARD_HEIGHT_WANTED 4 /* The footer gives way before the board gets less. */
#define PROMPT_WIDTH 60

/* Returns its height: what the game says goes on lines of its own if it does not fit the first. */
static int draw_status(const struct canvas *canvas, const struct frame *frame)
{
    const enum role role = frame->bar;
    const struct span status = span_of(frame->status);
    const int left = draw_title_bar(canvas, role, frame->title) + 1;
    const int right = larger(left, canvas->width - (int)strlen(frame->counters));
    canvas_write(canvas, 0, right, role, frame->counters);
    if (status.length == 0 || left + text_width(status) + 2 <= right) {
        canvas_write(canvas, 0, left, role, frame->status);
        return 1;
    }
    struct rect area = centred_column(canvas, 1, 0, canvas->width);
    area.height = smaller(text_height(status, area.width), STATUS_HEIGHT_LIMIT - 1);
    fill_lines(canvas, 1, area.height, role);
    return 1 + draw_paragraph(canvas, area, role, ALIGN_LEFT, status);
}

/* The keys follow it. An empty row of them keeps its line, so that the board stays put when the
 * game ends. */
static int message_line(const struct canvas *canvas, const struct frame *frame)
{
    return canvas->height - 1 - larger(1, key_row_height(canvas, &frame->game_keys)) -
           key_row_height(canvas, &frame->host_keys);
}

struct rect frame_draw_top(struct canvas *canvas, struct frame *frame)
{
    const int top = draw_status(canvas, frame);
    if (message_line(canvas, frame) - top < BOARD_HEIGHT_WANTED) {
        frame->game_keys = (struct key_row){0};
        frame->host_keys = frame->fewest_keys;
    }
    return (struct rect){top, 0, message_line(canvas, frame) - top, canvas->width};
}

/* A long message takes the free lines under the board, then the footer's, and only then the
 * board's, which never moves for it. Returns the line after it. */
static int draw_message(const struct canvas *canvas, const struct frame *frame, int board_end)
{
    const struct span message = frame->message;
    const int line = message_line(canvas, frame);
    struct rect area = centred_column(canvas, 0, 0, canvas->width);
    area.height = smaller(text_height(message, area.width), canvas->height);
    area.top = clamp(line + 1 - area.height, smaller(board_end, line), line);
    area.top = smaller(area.top, canvas->height - area.height);
    const enum role role = frame->is_message_faint ? ROLE_QUIET : ROLE_STRONG;
    fill_lines(canvas, area.top, area.height, ROLE_TEXT);
    return area.top + draw_paragraph(canvas, area, role, ALIGN_CENTRE, message);
}

static void draw_file_prompt(struct canvas *canvas, const struct field *name)
{
    struct key_row keys = {0};
    key_row_add(&keys, INPUT_ENTER, "save");
    key_row_add(&keys, INPUT_ESCAPE, "cancel");
    const int top = larger(0, canvas->height - 1 - key_row_height(canvas, &keys));
    const struct rect line = centred_column(canvas, top, 1, PROMPT_WIDTH);
    fill_lines(canvas, top, canvas->height - top, ROLE_TEXT);
    draw_field(canvas, line, ROLE_STRONG, "Save as: ", ROLE_BAR, name);
    draw_key_row(canvas, top + 1, &keys);
}

void frame_draw_bottom(struct canvas *canvas, const struct frame *frame, int game_end)
{
    if (frame->file_name) {
        draw_file_prompt(canvas, frame->file_name);
        return;
    }
    const int used = frame->message.length > 0 ? draw_message(canvas, frame, game_end) : game_end;
    const int game_top = message_line(canvas, frame) + 1;
    const int host_top = canvas->height - key_row_height(canvas, &frame->host_keys);
    if (game_top >= used && frame->banner.length > 0) {
        const struct rect line = centred_column(canvas, game_top, 1, canvas->width);
        fill_lines(canvas, game_top, 1, frame->bar);
        draw_paragraph(canvas, line, frame->bar, ALIGN_CENTRE, frame->banner);
    } else if (game_top >= used) {
        draw_key_row(canvas, game_top, &frame->game_keys);
    }
    if (host_top >= used) {
        draw_key_row(canvas, host_top, &frame->host_keys);
    }
}

/* Lists */

#define NAME_WIDTH_LIMIT 32
#define MARK_WIDTH 2
#define NAME_GAP 2

void list_add(struct list *list, const char *name, const char *text)
{
    words_add(&list->names, span_of(name));
    words_add(&list->texts, span_of(text));
}

void list_clear(struct list *list)
{
    words_free(&list->names);
    words_free(&list->texts);
    list->place = (struct rect){0};
}

bool list_is_clicked(const struct list *list, struct event event)
{
    return is_left_click_in(event, list->place) && event.pressed_at.y == event.at.y;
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

static void draw_list_row(struct canvas *canvas, const struct list *list, int index, int name_width,
                          enum list_mark mark)
{
    const int y = list->place.top + index - list->first;
    const int left = list->place.left;
    const int indent = MARK_WIDTH + name_width + NAME_GAP;
    const bool is_lit = mark == LIST_FOCUSED;
    const struct look name_look = canvas->looks[is_lit ? ROLE_ACCENT : ROLE_STRONG];
    struct look text_look = canvas->looks[is_lit ? ROLE_ACCENT : ROLE_TEXT];
    text_look.emphasis &= ~(unsigned)LOOK_BOLD;
    canvas_fill(canvas, (struct rect){y, left, 1, list->place.width}, text_look, " ");
    canvas_put(canvas, y, left, 1, name_look, span_of(mark == LIST_UNMARKED ? "" : ">"));
    canvas_put_cut(canvas, y, left + MARK_WIDTH, name_width, name_look,
                   span_of(list->names.items[index]), false);
    canvas_put_cut(canvas, y, left + indent, list->place.width - indent, text_look,
                   span_of(list->texts.items[index]), false);
    canvas->caret = is_lit ? (struct point){y, left} : canvas->caret;
}

int list_draw(struct canvas *canvas, struct rect place, struct list *list, enum list_mark mark)
{
    const int count = list_count(list);
    int name_width = 0;
    for (int i = 0; i < count; i++) {
        name_width = clamp(text_width(span_of(list->names.items[i])), name_width, NAME_WIDTH_LIMIT);
    }
    place.height = clamp(place.height, 0, count);
    list->place = place;
    list->first = clamp(list->first, list->chosen - place.height + 1, list->chosen);
    list->first = clamp(list->first, 0, count - place.height);
    for (int i = list->first; i < list->first + place.height; i++) {
        draw_list_row(canvas, list, i, name_width, i == list->chosen ? mark : LIST_UNMARKED);
    }
    return place.top + place.height;
}

/* Times and dates */

struct time_text format_time(uint64_t milliseconds)
{
    const uint64_t seconds = milliseconds / 1000;
    struct time_text time;
    snprintf(time.text, sizeof time.text, "%" PRIu64 ":%02" PRIu64, seconds / 60, seconds % 60);
    return time;
}

struct time_text format_result(bool is_score, int64_t score, uint64_t milliseconds)
{
    struct time_text result = format_time(milliseconds);
    const size_t end = strlen(result.text);
    if (is_score) {
        snprintf(result.text, sizeof result.text, "%" PRId64, score);
    } else {
        snprintf(result.text + end, sizeof result.text - end, ".%" PRIu64, milliseconds / 100 % 10);
    }
    return result;
}

struct time_text format_date(time_t date)
{
    struct time_text time = {""};
    struct tm parts;
    if (localtime_r(&date, &parts)) {
        strftime(time.text, sizeof time.text, "%Y-%m-%d %H:%M", &parts);
    }
    return time;
}
