#include "program/screen.h"

#include "util/hash.h"
#include "util/text.h"

#include <stdint.h>
#include <stdlib.h>
#include <vterm.h>

/* The filter makes a program's output fit for libvterm, which trusts what it is given. It crashes
 * or hangs on some bytes, such as a C1 control or a repeat of nothing; it draws a character
 * differently if that comes in two pieces; and it misreads a few codes that programs do use. */

/* A zeroed struct is ready. */
struct escape_filter {
    struct buffer unfinished; /* The start of a character or a code. */
    bool is_in_string;        /* Such as a window's title, which no screen shows. */
    uint32_t last_character;  /* 0 if there has been none. */
};

#define ESCAPE '\033'
#define REPLACEMENT_CHARACTER 0xFFFD
#define LONGEST_CODE 128
#define PARAMETER_LIMIT 15 /* libvterm has room for 16, and does not check. */
#define LARGEST_NUMBER 9999
#define MOST_REPEATS 1000

static bool is_one_of(char byte, const char *bytes)
{
    return byte && strchr(bytes, byte);
}

static bool has_safe_parameters(struct span parameters)
{
    size_t count = 1;
    unsigned number = 0;
    for (size_t i = 0; i < parameters.length && number <= LARGEST_NUMBER; i++) {
        const char byte = parameters.bytes[i];
        number = byte >= '0' && byte <= '9' ? 10 * number + (unsigned)(byte - '0') : 0;
        count += is_one_of(byte, ";:");
    }
    return number <= LARGEST_NUMBER && count <= PARAMETER_LIMIT;
}

/* libvterm takes the tone and voicing marks of East Asia for wide, and adds their widths to that of
 * the letter, even beyond the screen's. It does not if a NUL parts them from what is around them.
 */
static void add_character(struct buffer *out, uint32_t character)
{
    const bool is_wide_mark =
        (character >= 0x302A && character <= 0x302F) || character == 0x3099 || character == 0x309A;
    buffer_repeat(out, '\0', is_wide_mark);
    add_utf8(out, character);
    buffer_repeat(out, '\0', is_wide_mark);
}

/* libvterm wraps a line too early after a repeat that ends beside the margin. */
static void add_repeats(const struct escape_filter *filter, struct span parameters,
                        struct buffer *out)
{
    uint64_t count = 0;
    if (!parse_whole(parameters, &count) || count == 0) {
        count = 1;
    }
    for (uint64_t i = 0; i < count && i < MOST_REPEATS && filter->last_character; i++) {
        add_character(out, filter->last_character);
    }
}

/* `code` is ESC [, parameters and a last byte. */
static void add_control_sequence(const struct escape_filter *filter, struct span code,
                                 struct buffer *out)
{
    struct span parameters = span_slice(code, 2, code.length - 1);
    const char last = code.bytes[code.length - 1];
    if (!has_safe_parameters(parameters)) {
        return;
    }
    if (last == 'b') {
        add_repeats(filter, parameters, out);
    } else if (is_one_of(last, "su")) {
        /* They save and restore the cursor. libvterm would set margins. */
        buffer_add_text(out, parameters.length > 0 ? "" : last == 's' ? "\0337" : "\0338");
    } else if (is_one_of(last, "hl") && span_starts_with(parameters, span_of("?"))) {
        /* Of several modes, it would set only the first. */
        for (parameters = span_from(parameters, 1); parameters.length > 0;) {
            const struct span mode = span_take(&parameters, ';');
            buffer_print(out, "\033[?%.*s%c", (int)mode.length, mode.bytes, last);
        }
    } else {
        buffer_add(out, code);
    }
}

static bool may_become_code(struct span text)
{
    size_t end = text.length > 1 && text.bytes[1] == '[' ? 2 : 1;
    while (end < text.length && text.bytes[end] >= ' ' && text.bytes[end] <= '?') {
        end++;
    }
    return end == text.length && end < LONGEST_CODE;
}

/* Each of these returns how many bytes of `text` it has dealt with: 0 if it needs more. */

static size_t pass_code(struct escape_filter *filter, struct span text, struct buffer *out)
{
    if (text.length > 1 && is_one_of(text.bytes[1], "]PX^_")) {
        filter->is_in_string = true;
        return 2;
    }
    text.length = text.length < LONGEST_CODE ? text.length : LONGEST_CODE;
    const struct span code = {text.bytes, escape_code_length(text)};
    if (code.length == 0) {
        return may_become_code(text) ? 0 : 1;
    }
    if (code.bytes[1] == '[') {
        add_control_sequence(filter, code, out);
    } else if (code.bytes[1] != '#') { /* Lines of double width have no place in a transcript. */
        buffer_add(out, code);
    }
    return code.length;
}

static size_t pass_character(struct escape_filter *filter, struct span text, struct buffer *out)
{
    uint32_t character = 0;
    const size_t length = utf8_decode(text, &character);
    if (length == 0 && utf8_is_unfinished(text)) {
        return 0;
    }
    character = length > 0 ? character : REPLACEMENT_CHARACTER;
    if (character < 0x7F || character >= 0xA0) {
        add_character(out, character);
        filter->last_character = character >= ' ' ? character : filter->last_character;
    }
    return length > 0 ? length : 1;
}

static size_t pass_one(struct escape_filter *filter, struct span text, struct buffer *out)
{
    if (text.bytes[0] == ESCAPE) {
        filter->is_in_string = false;
        return pass_code(filter, text, out);
    }
    if (filter->is_in_string) {
        filter->is_in_string = text.bytes[0] != '\a';
        return 1;
    }
    return pass_character(filter, text, out);
}

/* Adds whole characters and codes to `out`. What it adds in all does not depend on how the output
 * is cut into pieces. */
static void filter_output(struct escape_filter *filter, struct span output, struct buffer *out)
{
    struct buffer *held = &filter->unfinished;
    buffer_add(held, output);
    struct span rest = buffer_span(held);
    for (size_t length = 0; rest.length > 0 && (length = pass_one(filter, rest, out)) > 0;) {
        rest = span_from(rest, length);
    }
    memmove(held->bytes, rest.bytes, rest.length);
    held->length = rest.length;
}

/* A row of libvterm's cells: as text, as its styles in words, and as codes for a terminal.
 * Transcripts hold the first two, so their notation is frozen. */

struct cell_row {
    const VTermScreenCell *cells;
    int count;
    int number; /* From 1. */
};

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

/* Without its trailing spaces, and with no newline. */
static void add_row_text(struct buffer *out, struct cell_row row)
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

/* A line for each stretch that does not look plain. */
static void add_row_styles(struct buffer *out, struct cell_row row)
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

/* Draws all of the row in its place. */
static void add_row_codes(struct buffer *out, struct cell_row row)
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

/* The emulator. */

/* libvterm puts a run of text on the stack. */
#define LONGEST_RUN (16 * KIB)

/* A program that asks and never listens gets no more answers than this. */
#define ANSWER_LIMIT (64 * KIB)

struct emulator {
    struct screen_choice choice;
    VTerm *terminal;
    struct escape_filter filter;
    struct buffer filtered; /* What libvterm has yet to be given. */
    bool is_cursor_shown, has_rung;

    VTermScreenCell *cells; /* Of one row. */
    struct buffer text, styles;
    uint64_t hash_when_asked;
    bool is_text_stale;
    struct buffer *painted; /* The codes that each row was last drawn with. */
    struct buffer codes;
};

bool emulator_is_built(struct error *error)
{
    (void)error;
    return true;
}

static void on_answer(const char *bytes, size_t length, void *context)
{
    struct buffer *keyboard = context;
    if (keyboard->length < ANSWER_LIMIT) {
        buffer_add(keyboard, (struct span){bytes, length});
    }
}

static int on_property(VTermProp property, VTermValue *value, void *context)
{
    struct emulator *emulator = context;
    if (property == VTERM_PROP_CURSORVISIBLE) {
        emulator->is_cursor_shown = value->boolean;
    }
    return true;
}

static int on_bell(void *context)
{
    ((struct emulator *)context)->has_rung = true;
    return true;
}

struct emulator *emulator_create(struct screen_choice choice, struct buffer *keyboard)
{
    static const VTermScreenCallbacks callbacks = {.settermprop = on_property, .bell = on_bell};
    struct emulator *emulator = allocate(1, sizeof *emulator);
    *emulator = (struct emulator){
        .choice = choice,
        .terminal = must_have(vterm_new((int)choice.rows, (int)choice.columns)),
        .is_cursor_shown = true,
        .cells = allocate(choice.columns, sizeof *emulator->cells),
        .is_text_stale = true,
        .painted = allocate(choice.rows, sizeof *emulator->painted),
    };
    vterm_set_utf8(emulator->terminal, true);
    vterm_output_set_callback(emulator->terminal, on_answer, keyboard);
    VTermScreen *screen = vterm_obtain_screen(emulator->terminal);
    vterm_screen_set_callbacks(screen, &callbacks, emulator);
    vterm_screen_enable_altscreen(screen, true);
    vterm_screen_reset(screen, true);
    return emulator;
}

void emulator_destroy(struct emulator *emulator)
{
    if (!emulator) {
        return;
    }
    vterm_free(emulator->terminal);

    for (unsigned row = 0; row < emulator->choice.rows; row++) {
        buffer_free(&emulator->painted[row]);
    }
    struct buffer *buffers[] = {&emulator->filtered, &emulator->text, &emulator->styles,
                                &emulator->codes, &emulator->filter.unfinished};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        buffer_free(buffers[i]);
    }
    free(emulator->painted);
    free(emulator->cells);
    free(emulator);
}

static void draw(struct emulator *emulator)
{
    const struct span bytes = buffer_span(&emulator->filtered);
    vterm_input_write(emulator->terminal, bytes.bytes, bytes.length);
    buffer_clear(&emulator->filtered);
}

/* Text waits for what follows it, since libvterm drops an accent that comes apart from a letter in
 * the last column. A query must be answered at once. */
void emulator_take(struct emulator *emulator, struct span output)
{
    struct buffer *filtered = &emulator->filtered;
    emulator->is_text_stale = true;
    for (size_t i = 0; i < output.length; i++) {
        const size_t length = filtered->length;
        filter_output(&emulator->filter, span_slice(output, i, i + 1), filtered);
        if (filtered->length > LONGEST_RUN ||
            (filtered->length > length && (unsigned char)filtered->bytes[length] < ' ')) {
            draw(emulator);
        }
    }
}

static struct cell_row read_row(const struct emulator *emulator, int row)
{
    const VTermScreen *screen = vterm_obtain_screen(emulator->terminal);
    const int count = (int)emulator->choice.columns;
    for (int column = 0; column < count; column++) {
        vterm_screen_get_cell(screen, (VTermPos){row, column}, &emulator->cells[column]);
    }
    return (struct cell_row){emulator->cells, count, row + 1};
}

static VTermPos cursor_of(const struct emulator *emulator)
{
    VTermPos cursor;
    vterm_state_get_cursorpos(vterm_obtain_state(emulator->terminal), &cursor);
    return (VTermPos){cursor.row + 1, cursor.col + 1};
}

static void add_cursor(struct buffer *out, const struct emulator *emulator)
{
    const VTermPos cursor = cursor_of(emulator);
    if (emulator->is_cursor_shown) {
        buffer_print(out, "-- cursor: row %d, column %d\n", cursor.row, cursor.col);
    } else {
        buffer_add_text(out, "-- cursor: hidden\n");
    }
}

static void write_text(struct emulator *emulator)
{
    struct buffer *text = &emulator->text;
    buffer_clear(text);
    buffer_clear(&emulator->styles);
    size_t end = 0;
    for (int number = 0; number < (int)emulator->choice.rows; number++) {
        const struct cell_row row = read_row(emulator, number);
        const size_t start = text->length;
        add_row_text(text, row);
        end = text->length > start ? text->length + 1 : end;
        buffer_add_byte(text, '\n');
        add_row_styles(&emulator->styles, row);
    }
    text->length = end;
    if (emulator->choice.has_styles) {
        add_cursor(text, emulator);
        buffer_add(text, buffer_span(&emulator->styles));
    }
}

struct span emulator_screen(struct emulator *emulator)
{
    if (emulator->is_text_stale) {
        draw(emulator);
        write_text(emulator);
        emulator->is_text_stale = false;
    }
    return buffer_span(&emulator->text);
}

bool emulator_has_changed(struct emulator *emulator)
{
    uint64_t hash = hash_text(HASH_START, emulator_screen(emulator));
    hash = hash_text(hash, buffer_span(&emulator->styles));
    const bool has_changed = hash != emulator->hash_when_asked;
    emulator->hash_when_asked = hash;
    return has_changed;
}

struct span emulator_paint(struct emulator *emulator)
{
    struct buffer *codes = &emulator->codes;
    draw(emulator);
    buffer_set(codes, span_of(emulator->has_rung ? "\a\033[?25l" : "\033[?25l"));
    emulator->has_rung = false;
    for (int row = 0; row < (int)emulator->choice.rows; row++) {
        const size_t start = codes->length;
        add_row_codes(codes, read_row(emulator, row));
        const struct span fresh = span_from(buffer_span(codes), start);
        if (span_equals(fresh, buffer_span(&emulator->painted[row]))) {
            codes->length = start;
        } else {
            buffer_set(&emulator->painted[row], fresh);
        }
    }
    const VTermPos cursor = cursor_of(emulator);
    buffer_print(codes, "\033[%d;%dH%s", cursor.row, cursor.col,
                 emulator->is_cursor_shown ? "\033[?25h" : "");
    return buffer_span(codes);
}
