#include "play/tui/canvas.h"

#include "util/text.h"

#include <curses.h>
#include <wchar.h>

/* One character of a text as it is drawn: itself, or the escape that makes it visible. */
struct glyph {
    wchar_t characters[ESCAPE_SIZE + 1];
    int width;
};

static struct glyph take_glyph(struct span *rest)
{
    char bytes[ESCAPE_SIZE];
    struct span visible = {bytes, take_visible(rest, bytes)};
    struct glyph glyph = {0};
    for (wchar_t *out = glyph.characters; visible.length > 0; out++) {
        uint32_t code = 0;
        visible = span_from(visible, utf8_decode(visible, &code));
        /* The locale's character set may lack it. */
        *out = wcwidth((wchar_t)code) < 0 ? L'?' : (wchar_t)code;
        glyph.width += wcwidth(*out);
    }
    return glyph;
}

static void use_look(const struct canvas *canvas, struct look look)
{
    const attr_t attributes = (look.emphasis & LOOK_BOLD ? A_BOLD : 0) |
                              (look.emphasis & LOOK_DIM ? A_DIM : 0) |
                              (look.emphasis & LOOK_REVERSE ? A_REVERSE : 0);
    const bool has_color =
        canvas->palette != PALETTE_NONE && (look.ink != OWN_COLOR || look.paper != OWN_COLOR);
    const int pair = has_color ? alloc_pair(look.ink, look.paper) : 0;
    wattr_set(stdscr, attributes, (short)larger(pair, 0), NULL);
}

int canvas_put(const struct canvas *canvas, struct point at, int width, struct look look,
               struct span text)
{
    if (!rect_holds((struct rect){0, 0, canvas->height, canvas->width}, at)) {
        return 0;
    }
    const int room = smaller(width, canvas->width - at.x);
    int used = 0;
    use_look(canvas, look);
    wmove(stdscr, at.y, at.x);
    while (text.length > 0) {
        const struct glyph glyph = take_glyph(&text);
        if (used + glyph.width > room) {
            break;
        }
        used += glyph.width;
        /* A combining mark with nothing before it would join a neighbour's text. */
        if (used > 0) {
            waddwstr(stdscr, glyph.characters);
        }
    }
    return used;
}

int canvas_write(const struct canvas *canvas, struct point at, enum role role, const char *text)
{
    return at.x + canvas_put(canvas, at, canvas->width, canvas_look(canvas, role), span_of(text));
}

void canvas_fill(const struct canvas *canvas, struct rect area, struct look look, const char *glyph)
{
    for (int y = area.top; y < area.top + area.height; y++) {
        for (int x = area.left; x < area.left + area.width; x++) {
            canvas_put(canvas, (struct point){y, x}, 1, look, span_of(glyph));
        }
    }
}

void canvas_add_button(struct canvas *canvas, struct rect area, int key)
{
    if (canvas->button_count < BUTTON_LIMIT) {
        canvas->buttons[canvas->button_count++] = (struct button){area, key};
    }
}

int text_width(struct span text)
{
    int width = 0;
    while (text.length > 0) {
        width += take_glyph(&text).width;
    }
    return width;
}

/* The bytes that fit in `width` columns; at least one character, so that wrapping moves on. */
static size_t fitting_length(struct span line, int width)
{
    size_t length = 0;
    for (struct span rest = line; rest.length > 0; length = line.length - rest.length) {
        width -= take_glyph(&rest).width;
        if (width < 0 && length > 0) {
            break;
        }
    }
    return length;
}

struct span text_take_line(struct span *rest, int width)
{
    const struct span text = *rest;
    const struct span line = span_take(rest, '\n');
    const size_t length = fitting_length(line, width);
    if (length == line.length) {
        return line;
    }
    const size_t indent = span_run_length(line, ' ');
    size_t end = length;
    while (end > indent && line.bytes[end] != ' ') {
        end--;
    }
    end = end > indent ? end : length;
    *rest = span_from(text, end + span_run_length(span_from(line, end), ' '));
    return span_slice(line, 0, end);
}

int text_height(struct span text, int width)
{
    int height = 0;
    for (; text.length > 0; height++) {
        text_take_line(&text, width);
    }
    return height;
}
