#include "program/cells.h"

#include "util/memory.h"
#include "util/text.h"

#define SECOND_HALF UINT32_MAX /* Of a wide character. */
#define BASIC_COLORS 8

enum attribute {
    BOLD = 1 << 0,
    ITALIC = 1 << 1,
    UNDERLINE = 1 << 2,
    BLINK = 1 << 3,
    REVERSE = 1 << 4,
    STRIKE = 1 << 5
};

static const struct {
    const char *name;
    int code;
} attributes[] = {{"bold", 1},  {"italic", 3},  {"underline", 4},
                  {"blink", 5}, {"reverse", 7}, {"strike", 9}};

static const char *const color_names[BASIC_COLORS] = {"black", "red",     "green", "yellow",
                                                      "blue",  "magenta", "cyan",  "white"};

/* A colour is a number of the palette, or TRUE_COLOR with 0xRRGGBB. */
enum {
    DEFAULT_COLOR = -1,
    TRUE_COLOR = 1 << 24
};

struct cell_style {
    unsigned attributes;
    int ink, paper;
};

static const struct cell_style plain = {0, DEFAULT_COLOR, DEFAULT_COLOR};

static bool is_same(struct cell_style a, struct cell_style b)
{
    return a.attributes == b.attributes && a.ink == b.ink && a.paper == b.paper;
}

static int color_of(const VTermColor *color)
{
    if (color->type & VTERM_COLOR_DEFAULT_MASK) {
        return DEFAULT_COLOR;
    }
    return VTERM_COLOR_IS_INDEXED(color)
               ? color->indexed.idx
               : TRUE_COLOR | color->rgb.red << 16 | color->rgb.green << 8 | color->rgb.blue;
}

/* What can be seen of a style where there is no character. */
static struct cell_style on_a_blank(struct cell_style style)
{
    style.attributes &= UNDERLINE | REVERSE | STRIKE;
    style.ink = style.attributes ? style.ink : DEFAULT_COLOR;
    return style;
}

static bool is_blank_cell(const VTermScreenCell *cell)
{
    const uint32_t first = cell->chars[0];
    return first == 0 || first == SECOND_HALF || (first == ' ' && cell->chars[1] == 0);
}

static struct cell_style style_of(const VTermScreenCell *cell)
{
    const VTermScreenCellAttrs set = cell->attrs;
    const struct cell_style style = {
        (set.bold ? BOLD : 0U) | (set.italic ? ITALIC : 0U) | (set.underline ? UNDERLINE : 0U) |
            (set.blink ? BLINK : 0U) | (set.reverse ? REVERSE : 0U) | (set.strike ? STRIKE : 0U),
        color_of(&cell->fg), color_of(&cell->bg)};
    return is_blank_cell(cell) ? on_a_blank(style) : style;
}

/* A narrow character that was written over a wide one is still followed by its second half. */
static int width_of(const VTermScreenCell *cell)
{
    if (cell->width < 2 || is_blank_cell(cell)) {
        return 1;
    }
    struct buffer first = {0};
    add_utf8(&first, cell->chars[0]);
    const int width = columns_of(buffer_span(&first)) > 1 ? 2 : 1;
    buffer_free(&first);
    return width;
}

static void add_characters(struct buffer *out, const VTermScreenCell *cell)
{
    if (is_blank_cell(cell)) {
        buffer_add_byte(out, ' ');
        return;
    }
    for (int i = 0; i < VTERM_MAX_CHARS_PER_CELL && cell->chars[i]; i++) {
        add_utf8(out, cell->chars[i]);
    }
}

void row_add_text(struct buffer *out, struct cell_row row)
{
    while (row.count > 0 && is_blank_cell(&row.cells[row.count - 1])) {
        row.count--;
    }
    for (int column = 0; column < row.count; column += width_of(&row.cells[column])) {
        add_characters(out, &row.cells[column]);
    }
}

static void add_color_name(struct buffer *out, const char *before, int color)
{
    if (color >= TRUE_COLOR) {
        buffer_print(out, "%s#%06x", before, (unsigned)(color - TRUE_COLOR));
    } else if (color >= 2 * BASIC_COLORS) {
        buffer_print(out, "%scolour-%d", before, color);
    } else if (color != DEFAULT_COLOR) {
        buffer_print(out, "%s%s%s", before, color >= BASIC_COLORS ? "bright-" : "",
                     color_names[color % BASIC_COLORS]);
    }
}

static void add_stretch(struct buffer *out, int row, int first, int last, struct cell_style style)
{
    if (first == last) {
        buffer_print(out, "-- row %d, column %d:", row, first);
    } else {
        buffer_print(out, "-- row %d, columns %d-%d:", row, first, last);
    }
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        if (style.attributes & 1U << i) {
            buffer_print(out, " %s", attributes[i].name);
        }
    }
    add_color_name(out, " ", style.ink);
    add_color_name(out, " on ", style.paper);
    buffer_add_byte(out, '\n');
}

/* A stretch goes on across blanks that would look the same in its style, as between bold words. */
static int end_of_stretch(struct cell_row row, int start, struct cell_style style)
{
    int end = start;
    for (int column = start; column < row.count; column += width_of(&row.cells[column])) {
        const VTermScreenCell *cell = &row.cells[column];
        if (is_same(style_of(cell), style)) {
            end = column + width_of(cell);
        } else if (!is_blank_cell(cell) || !is_same(style_of(cell), on_a_blank(style))) {
            break;
        }
    }
    return end;
}

void row_add_styles(struct buffer *out, struct cell_row row)
{
    for (int column = 0; column < row.count;) {
        const struct cell_style style = style_of(&row.cells[column]);
        const int end = end_of_stretch(row, column, style);
        if (!is_same(style, plain)) {
            add_stretch(out, row.number, column + 1, end, style);
        }
        column = end;
    }
}

/* `base` is 30 for the ink and 40 for the paper. */
static void add_color_code(struct buffer *out, int base, int color)
{
    if (color >= TRUE_COLOR) {
        buffer_print(out, ";%d;2;%d;%d;%d", base + 8, color >> 16 & 0xFF, color >> 8 & 0xFF,
                     color & 0xFF);
    } else if (color >= BASIC_COLORS) {
        buffer_print(out, ";%d;5;%d", base + 8, color);
    } else if (color != DEFAULT_COLOR) {
        buffer_print(out, ";%d", base + color);
    }
}

static void add_style_code(struct buffer *out, struct cell_style style)
{
    buffer_add_text(out, "\033[0");
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        if (style.attributes & 1U << i) {
            buffer_print(out, ";%d", attributes[i].code);
        }
    }
    add_color_code(out, 30, style.ink);
    add_color_code(out, 40, style.paper);
    buffer_add_byte(out, 'm');
}

void row_add_codes(struct buffer *out, struct cell_row row)
{
    while (row.count > 0 && is_blank_cell(&row.cells[row.count - 1]) &&
           is_same(style_of(&row.cells[row.count - 1]), plain)) {
        row.count--;
    }
    buffer_print(out, "\033[%dH\033[K", row.number);
    struct cell_style last = plain;
    for (int column = 0; column < row.count; column += width_of(&row.cells[column])) {
        const struct cell_style style = style_of(&row.cells[column]);
        if (!is_same(style, last)) {
            add_style_code(out, style);
        }
        add_characters(out, &row.cells[column]);
        last = style;
    }
    buffer_add_text(out, "\033[0m");
}
