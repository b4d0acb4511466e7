#include "play/tui/widgets.h"

#include "play/tui/event.h"
#include "util/text.h"

#define LABEL_GAP 2

static int label_width(struct key_label label)
{
    return (int)strlen(label.keys) + 1 + text_width(span_of(label.meaning));
}

/* Of the labels from `first` on, those that share its line: sets their width, returns their end. */
static size_t line_end(const struct canvas *canvas, const struct key_row *row, size_t first,
                       int *width)
{
    size_t end = first + 1;
    *width = label_width(row->labels[first]);
    while (end < row->count &&
           *width + LABEL_GAP + label_width(row->labels[end]) <= canvas->width) {
        *width += LABEL_GAP + label_width(row->labels[end++]);
    }
    return end;
}

int key_row_height(const struct canvas *canvas, const struct key_row *row)
{
    int height = 0;
    int width = 0;
    for (size_t first = 0; first < row->count; first = line_end(canvas, row, first, &width)) {
        height++;
    }
    return height;
}

static void draw_label(struct canvas *canvas, struct point at, struct key_label label)
{
    const int after_key = canvas_write(canvas, at, ROLE_STRONG, label.keys);
    canvas_write(canvas, (struct point){at.y, after_key + 1}, ROLE_QUIET, label.meaning);
    if (label.key != INPUT_NONE) {
        canvas_add_button(canvas, (struct rect){at.y, at.x, 1, label_width(label)}, label.key);
    }
}

void draw_key_row(struct canvas *canvas, int top, const struct key_row *row)
{
    for (size_t i = 0; i < row->count; top++) {
        int width = 0;
        const size_t end = line_end(canvas, row, i, &width);
        for (int x = larger(0, canvas->width - width) / 2; i < end; i++) {
            draw_label(canvas, (struct point){top, x}, row->labels[i]);
            x += label_width(row->labels[i]) + LABEL_GAP;
        }
    }
}

int draw_title_bar(const struct canvas *canvas, enum role role, const char *title)
{
    const int width = text_width(span_of(title)) + 2;
    canvas_fill(canvas, (struct rect){0, 0, 1, canvas->width}, canvas_look(canvas, role), " ");
    canvas_fill(canvas, (struct rect){0, 0, 1, width}, canvas_look(canvas, ROLE_ACCENT), " ");
    canvas_write(canvas, (struct point){0, 1}, ROLE_ACCENT, title);
    return width;
}

int draw_paragraph(const struct canvas *canvas, struct rect area, enum role role,
                   enum text_alignment alignment, struct span text)
{
    int height = 0;
    for (; text.length > 0 && height < area.height; height++) {
        const struct span line = text_take_line(&text, area.width);
        const int indent = alignment == ALIGN_CENTRE ? (area.width - text_width(line)) / 2 : 0;
        canvas_put(canvas, (struct point){area.top + height, area.left + larger(0, indent)},
                   area.width, canvas_look(canvas, role), line);
    }
    return height;
}

void draw_field(struct canvas *canvas, struct rect area, enum role role, const struct field *field)
{
    const struct span text = buffer_span(&field->text);
    struct span before = span_slice(text, 0, field->caret);
    int caret = text_width(before);
    while (caret >= area.width && before.length > 0) {
        char character[ESCAPE_SIZE];
        caret -= text_width((struct span){character, take_visible(&before, character)});
    }
    const struct look look = canvas_look(canvas, role);
    canvas_fill(canvas, (struct rect){area.top, area.left, 1, area.width}, look, " ");
    canvas_put(canvas, (struct point){area.top, area.left}, area.width, look,
               span_from(text, field->caret - before.length));
    canvas->caret = (struct point){area.top, area.left + caret};
    canvas->shows_caret = true;
}

struct rect centred_column(const struct canvas *canvas, int top, int height, int width)
{
    const int fitted = clamp(width, 1, canvas->width - 2);
    return (struct rect){top, (canvas->width - fitted) / 2, height, fitted};
}
