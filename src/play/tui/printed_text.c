#include "play/tui/printed_text.h"

#include "util/number.h"
#include "util/text.h"

#define KEPT_SIZE (64 * KIB) /* Drawing wraps all of it, so it must stay small. */
#define TAB_WIDTH 8

static bool continues_character(char byte)
{
    return (byte & 0xC0) == 0x80;
}

static void cut_to(struct printed_text *text, size_t length)
{
    text->bytes.length = text->styles.length = length;
}

static enum gamehost_style style_of(struct pen pen)
{
    if (pen.paper != GAMEHOST_PLAIN) {
        return pen.paper - GAMEHOST_HUE_1 + GAMEHOST_TILE_1;
    }
    return pen.ink == GAMEHOST_PLAIN && pen.is_bold ? GAMEHOST_STRONG : pen.ink;
}

static void add_byte(struct printed_text *text, char byte, enum gamehost_style style)
{
    style = style == GAMEHOST_PLAIN ? style_of(text->pen) : style;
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
        cut_to(text, length - 1);
        text->column--;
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
        printed_text_clear(text);
    } else if (span_starts_with(code, span_of("\033[")) && span_ends_with(code, "m")) {
        change_pen(&text->pen, span_slice(code, 2, code.length - 1));
    }
    return code.length > 0 ? code.length : 1;
}

/* Returns how many bytes it has used. */
static size_t take(struct printed_text *text, struct span rest, enum gamehost_style style)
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
            cut_to(text, text->bytes.length - span_last_line(buffer_span(&text->bytes)).length);
            text->column = 0;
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
    cut_to(text, text->bytes.length - dropped);
    memmove(text->bytes.bytes, text->bytes.bytes + dropped, text->bytes.length);
    memmove(text->styles.bytes, text->styles.bytes + dropped, text->styles.length);
}

void printed_text_add(struct printed_text *text, struct span output, enum gamehost_style style)
{
    text->lines_back = 0;
    while (output.length > 0) {
        output = span_from(output, take(text, output, style));
        if (text->bytes.length > 2 * KEPT_SIZE) {
            drop_start(text);
        }
    }
}

void printed_text_clear(struct printed_text *text)
{
    cut_to(text, 0);
    text->column = 0;
}

void printed_text_free(struct printed_text *text)
{
    buffer_free(&text->bytes);
    buffer_free(&text->styles);
    *text = (struct printed_text){0};
}

int printed_text_draw_line(const struct canvas *canvas, struct point at,
                           const struct printed_text *text, struct span line)
{
    const int left = at.x;
    while (line.length > 0) {
        const struct span styles = {text->styles.bytes + (line.bytes - text->bytes.bytes),
                                    line.length};
        const size_t length = span_run_length(styles, styles.bytes[0]);
        const struct look look = theme_text(canvas->palette, (enum gamehost_style)styles.bytes[0]);
        at.x += canvas_put(canvas, at, canvas->width, look, span_slice(line, 0, length));
        line = span_from(line, length);
    }
    return at.x - left;
}

int printed_text_draw(const struct canvas *canvas, struct rect area, struct printed_text *text,
                      size_t length)
{
    struct span rest = span_slice(buffer_span(&text->bytes), 0, length);
    const int hidden_lines = text_height(rest, area.width) - area.height;
    text->height = area.height;
    text->has_more = hidden_lines > 0;
    text->lines_back = clamp(text->lines_back, 0, hidden_lines);
    for (int i = text->lines_back; i < hidden_lines; i++) {
        text_take_line(&rest, area.width);
    }
    int height = 0;
    for (; rest.length > 0 && height < area.height; height++) {
        printed_text_draw_line(canvas, (struct point){area.top + height, area.left}, text,
                               text_take_line(&rest, area.width));
    }
    return height;
}
