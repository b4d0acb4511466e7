#include "play/tui/frame.h"

#include "play/tui/event.h"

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
    canvas_write(canvas, (struct point){0, right}, role, frame->counters);
    if (status.length == 0 || left + text_width(status) + 2 <= right) {
        canvas_write(canvas, (struct point){0, left}, role, frame->status);
        return 1;
    }
    struct rect area = centred_column(canvas, 1, 0, canvas->width);
    area.height = smaller(text_height(status, area.width), STATUS_HEIGHT_LIMIT - 1);
    canvas_fill(canvas, (struct rect){1, 0, area.height, canvas->width}, canvas_look(canvas, role),
                " ");
    return 1 + draw_paragraph(canvas, area, role, ALIGN_LEFT, status);
}

static int footer_height(const struct canvas *canvas, const struct frame *frame)
{
    /* An empty row keeps its line, so that the board stays put when the game ends. */
    return larger(1, key_row_height(canvas, &frame->game_keys)) +
           key_row_height(canvas, &frame->host_keys);
}

static int message_line(const struct canvas *canvas, const struct frame *frame)
{
    return canvas->height - footer_height(canvas, frame) - 1;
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

static void blank_lines(const struct canvas *canvas, int top, int height)
{
    canvas_fill(canvas, (struct rect){top, 0, height, canvas->width},
                canvas_look(canvas, ROLE_TEXT), " ");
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
    blank_lines(canvas, area.top, area.height);
    return area.top + draw_paragraph(canvas, area,
                                     frame->is_message_faint ? ROLE_QUIET : ROLE_STRONG,
                                     ALIGN_CENTRE, message);
}

static void draw_footer(struct canvas *canvas, const struct frame *frame, int first_free_line)
{
    const int game_top = canvas->height - footer_height(canvas, frame);
    const int host_top = canvas->height - key_row_height(canvas, &frame->host_keys);
    if (game_top >= first_free_line && frame->banner.length > 0) {
        canvas_fill(canvas, (struct rect){game_top, 0, 1, canvas->width},
                    canvas_look(canvas, frame->bar), " ");
        draw_paragraph(canvas, centred_column(canvas, game_top, 1, canvas->width), frame->bar,
                       ALIGN_CENTRE, frame->banner);
    } else if (game_top >= first_free_line) {
        draw_key_row(canvas, game_top, &frame->game_keys);
    }
    if (host_top >= first_free_line) {
        draw_key_row(canvas, host_top, &frame->host_keys);
    }
}

static void draw_file_prompt(struct canvas *canvas, const struct field *name)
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
    draw_field(canvas, area, ROLE_BAR, name);
    draw_key_row(canvas, top + 1, &keys);
}

void frame_draw_bottom(struct canvas *canvas, const struct frame *frame, int game_end)
{
    if (frame->file_name) {
        draw_file_prompt(canvas, frame->file_name);
    } else if (frame->message.length > 0) {
        draw_footer(canvas, frame, draw_message(canvas, frame, game_end));
    } else {
        draw_footer(canvas, frame, game_end);
    }
}
