/* libvterm reads the codes and moves the cursor, but the cells are kept here. Its own differ from
 * release to release: in how wide an emoji is, and in what an erased cell keeps of the style. */
#include "program/screen.h"

#include "util/hash.h"
#include "util/text.h"

#include <vterm.h>

#define SECOND_HALF UINT32_MAX /* Of a wide character. */
#define CHARACTERS_IN_CELL 6
#define NOWHERE ((VTermPos){-1, -1})
#define BASIC_COLORS 8

/* A style has a bit for each of these, in this order. */
static const struct {
    const char *name;
    int code;
    VTermAttr in_libvterm;
} attributes[] = {
    {"bold", 1, VTERM_ATTR_BOLD},           {"italic", 3, VTERM_ATTR_ITALIC},
    {"underline", 4, VTERM_ATTR_UNDERLINE}, {"blink", 5, VTERM_ATTR_BLINK},
    {"reverse", 7, VTERM_ATTR_REVERSE},     {"strike", 9, VTERM_ATTR_STRIKE},
};

#define SEEN_ON_BLANKS (1U << 2 | 1U << 4 | 1U << 5) /* Underline, reverse and strike. */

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

/* A character and its accents. A blank cell has no character. */
struct screen_cell {
    uint32_t characters[CHARACTERS_IN_CELL];
    struct cell_style style;
    bool is_wide;
};

struct emulator {
    struct screen_choice choice;
    VTerm *terminal;
    struct screen_cell *screens; /* The usual screen, row by row, and then the alternate one. */
    struct screen_cell *cells;   /* The one that shows. */
    struct cell_style pen;
    uint32_t character;     /* The one that libvterm is being given a stand-in for, or 0. */
    VTermPos row_filled_at; /* Where the last character went, if that filled its row. */
    bool is_cursor_shown, has_rung, wants_clicks;

    struct buffer unfinished; /* The start of a character or a code. */
    bool is_in_string;        /* Such as a window's title, which no screen shows. */
    uint32_t last_character;  /* 0 if there has been none. */

    struct buffer text, styles;
    uint64_t hash_when_asked;
    bool is_text_current;
    uint64_t *painted; /* A hash of the codes that each row was last drawn with. */
    struct buffer codes;
};

/* What libvterm asks to be done to the cells. Each callback is true once it has been done. */

/* A program that asks and never listens gets no more answers than this. */
#define ANSWER_LIMIT (64 * KIB)

static struct screen_cell *cell_at(const struct emulator *emulator, int row, int column)
{
    return &emulator->cells[(size_t)row * emulator->choice.columns + (size_t)column];
}

static bool is_on_screen(const struct emulator *emulator, VTermRect area)
{
    return area.start_row >= 0 && area.end_row <= (int)emulator->choice.rows &&
           area.start_col >= 0 && area.start_col < area.end_col &&
           area.end_col <= (int)emulator->choice.columns;
}

/* Blanks the wide characters of which only a half lies in the area. */
static void blank_halves(const struct emulator *emulator, VTermRect area)
{
    for (int row = area.start_row; row < area.end_row; row++) {
        struct screen_cell *first = cell_at(emulator, row, area.start_col);
        struct screen_cell *last = cell_at(emulator, row, area.end_col - 1);
        if (first->characters[0] == SECOND_HALF) {
            first[-1] = first[0] = (struct screen_cell){.style = plain};
        }
        if (last->is_wide) {
            last[0] = last[1] = (struct screen_cell){.style = plain};
        }
    }
}

static int on_character(VTermGlyphInfo *glyph, VTermPos place, void *context)
{
    struct emulator *emulator = context;
    const VTermRect area = {place.row, place.row + 1, place.col, place.col + glyph->width};
    if (!is_on_screen(emulator, area)) {
        return true;
    }
    blank_halves(emulator, area);
    struct screen_cell *cell = cell_at(emulator, place.row, place.col);
    const uint32_t character = emulator->character ? emulator->character : glyph->chars[0];
    cell[0] = (struct screen_cell){{character}, emulator->pen, .is_wide = glyph->width > 1};
    if (cell->is_wide) {
        cell[1] = (struct screen_cell){.characters = {SECOND_HALF}, .style = emulator->pen};
    }
    emulator->row_filled_at = area.end_col == (int)emulator->choice.columns ? place : NOWHERE;
    return true;
}

/* An erased cell keeps only the background. */
static int erase_cells(VTermRect area, int is_selective, void *context)
{
    (void)is_selective;
    const struct emulator *emulator = context;
    const struct screen_cell blank = {.style = {0, DEFAULT_COLOR, emulator->pen.paper}};
    for (int row = area.start_row; row < area.end_row; row++) {
        struct screen_cell *cells = cell_at(emulator, row, 0);
        for (int column = area.start_col; column < area.end_col; column++) {
            cells[column] = blank;
        }
    }
    return true;
}

/* As in tmux, there is no selective erasing. */
static int on_erase(VTermRect area, int is_selective, void *context)
{
    if (!is_selective && is_on_screen(context, area)) {
        blank_halves(context, area);
        erase_cells(area, false, context);
    }
    return true;
}

static int move_cells(VTermRect to, VTermRect from, void *context)
{
    const int height = from.end_row - from.start_row;
    for (int i = 0; i < height; i++) {
        const int row = to.start_row > from.start_row ? height - 1 - i : i;
        memmove(cell_at(context, to.start_row + row, to.start_col),
                cell_at(context, from.start_row + row, from.start_col),
                (size_t)(from.end_col - from.start_col) * sizeof(struct screen_cell));
    }
    return true;
}

static int on_scroll(VTermRect area, int upward, int leftward, void *context)
{
    VTermRect kept = area;
    kept.start_col += leftward > 0 ? leftward : 0;
    kept.end_col += leftward < 0 ? leftward : 0;
    if (is_on_screen(context, kept)) {
        blank_halves(context, kept);
    }
    if (is_on_screen(context, area)) {
        blank_halves(context, area);
        vterm_scroll_rect(area, upward, leftward, move_cells, erase_cells, context);
    }
    return true;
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

static int on_pen(VTermAttr which, VTermValue *value, void *context)
{
    struct cell_style *pen = &((struct emulator *)context)->pen;
    if (which == VTERM_ATTR_FOREGROUND) {
        pen->ink = color_of(&value->color);
    } else if (which == VTERM_ATTR_BACKGROUND) {
        pen->paper = color_of(&value->color);
    }
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        if (attributes[i].in_libvterm == which) {
            const bool is_on = which == VTERM_ATTR_UNDERLINE ? value->number : value->boolean;
            pen->attributes = is_on ? pen->attributes | 1U << i : pen->attributes & ~(1U << i);
        }
    }
    return true;
}

static int on_property(VTermProp property, VTermValue *value, void *context)
{
    struct emulator *emulator = context;
    if (property == VTERM_PROP_CURSORVISIBLE) {
        emulator->is_cursor_shown = value->boolean;
    } else if (property == VTERM_PROP_MOUSE) {
        emulator->wants_clicks = value->number != VTERM_PROP_MOUSE_NONE;
    } else if (property == VTERM_PROP_ALTSCREEN) {
        const size_t size = (size_t)emulator->choice.rows * emulator->choice.columns;
        emulator->cells = emulator->screens + (value->boolean ? size : 0);
    }
    return true;
}

static int on_bell(void *context)
{
    ((struct emulator *)context)->has_rung = true;
    return true;
}

static void on_answer(const char *bytes, size_t length, void *context)
{
    struct buffer *keyboard = context;
    if (keyboard->length < ANSWER_LIMIT) {
        buffer_add(keyboard, (struct span){bytes, length});
    }
}

/* The program's output is made fit for libvterm, which trusts what it is given. It crashes or hangs
 * on some bytes, such as a C1 control or a repeat of nothing, and it misreads a few codes that
 * programs do use. */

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

static void give(struct emulator *emulator, struct span bytes)
{
    vterm_input_write(emulator->terminal, bytes.bytes, bytes.length);
}

static VTermPos cursor_of(const struct emulator *emulator)
{
    VTermPos cursor;
    vterm_state_get_cursorpos(vterm_obtain_state(emulator->terminal), &cursor);
    return cursor;
}

/* The C library's answer, as in tmux, but for characters on which its releases disagree. */
static size_t width_of_character(uint32_t character)
{
    static const struct {
        uint32_t first, last;
        size_t width;
    } settled[] = {
        {0x2630, 0x2637, 1},   {0x268A, 0x268F, 1},   {0x1D300, 0x1D376, 1}, /* Such as trigrams. */
        {0x1F6D5, 0x1F6DF, 2}, {0x1FA70, 0x1FAFF, 2}, /* Where new emoji go. */
        {0x20000, 0x3FFFD, 2},                        /* Where new ideographs go. */
    };
    for (size_t i = 0; i < COUNT_OF(settled); i++) {
        if (character >= settled[i].first && character <= settled[i].last) {
            return settled[i].width;
        }
    }
    SCOPED(buffer) text = {0};
    add_utf8(&text, character);
    return columns_of(buffer_span(&text));
}

/* It joins the character before the cursor, which does not move on from the last column. */
static void add_accent(struct emulator *emulator, uint32_t accent)
{
    const VTermPos cursor = cursor_of(emulator);
    const int column =
        vterm_pos_cmp(cursor, emulator->row_filled_at) == 0 ? cursor.col : cursor.col - 1;
    if (column < 0) {
        return;
    }
    struct screen_cell *cell = cell_at(emulator, cursor.row, column);
    cell -= cell->characters[0] == SECOND_HALF;
    cell->characters[0] = cell->characters[0] ? cell->characters[0] : ' ';
    for (size_t i = 1; i < CHARACTERS_IN_CELL; i++) {
        if (cell->characters[i] == 0) {
            cell->characters[i] = accent;
            return;
        }
    }
}

/* Beyond ASCII, libvterm gets a stand-in whose width all of its releases agree on. */
static void put_character(struct emulator *emulator, uint32_t character)
{
    if (character < 0x80) {
        give(emulator, (struct span){&(char){(char)character}, 1});
        return;
    }
    const size_t width = width_of_character(character);
    if (width == 0) {
        add_accent(emulator, character);
        return;
    }
    emulator->character = character;
    give(emulator, span_of(width > 1 ? "\u4E00" : "\u00E9"));
    emulator->character = 0;
}

/* libvterm wraps a line too early after a repeat that ends beside the margin. */
static void put_repeats(struct emulator *emulator, struct span parameters)
{
    uint64_t count = 0;
    if (!parse_whole(parameters, &count) || count == 0) {
        count = 1;
    }
    for (uint64_t i = 0; i < count && i < MOST_REPEATS && emulator->last_character; i++) {
        put_character(emulator, emulator->last_character);
    }
}

/* `code` is ESC [, parameters and a last byte. */
static void pass_control_sequence(struct emulator *emulator, struct span code)
{
    struct span parameters = span_slice(code, 2, code.length - 1);
    const char last = code.bytes[code.length - 1];
    /* Only newer releases know the soft reset, which tmux ignores, and tell their version. */
    if (!has_safe_parameters(parameters) || span_ends_with(code, "!p") ||
        (last == 'q' && span_starts_with(parameters, span_of(">")))) {
        return;
    }
    if (last == 'b') {
        put_repeats(emulator, parameters);
    } else if (is_one_of(last, "su")) {
        /* They save and restore the cursor. libvterm would set margins. */
        give(emulator, span_of(parameters.length > 0 ? "" : last == 's' ? "\0337" : "\0338"));
    } else if (is_one_of(last, "hl") && span_starts_with(parameters, span_of("?"))) {
        /* Of several modes, it would set only the first. */
        for (parameters = span_from(parameters, 1); parameters.length > 0;) {
            give(emulator, span_of("\033[?"));
            give(emulator, span_take(&parameters, ';'));
            give(emulator, (struct span){&last, 1});
        }
    } else {
        /* It would take the empty colour space of 38:2::R:G:B for the red. */
        for (const char *gap; (gap = memmem(code.bytes, code.length, ":2::", strlen(":2::")));) {
            const size_t length = (size_t)(gap - code.bytes) + strlen(":2");
            give(emulator, span_slice(code, 0, length));
            code = span_from(code, length + 1);
        }
        give(emulator, code);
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

/* Of the longer codes, only the choice of a character set: lines of double width have no place in
 * a transcript, and releases of libvterm read the rest differently. tmux has no single shifts. */
static bool is_useful_code(struct span code)
{
    if (code.length == 2) {
        return !is_one_of(code.bytes[1], "NO");
    }
    return code.length == 3 && is_one_of(code.bytes[1], "()*+") && is_one_of(code.bytes[2], "0AB");
}

/* Each of these returns how many bytes of `text` it has dealt with: 0 if it needs more. */

static size_t pass_code(struct emulator *emulator, struct span text)
{
    emulator->is_in_string = text.length > 1 && is_one_of(text.bytes[1], "]PX^_");
    if (emulator->is_in_string) {
        return 2;
    }
    text.length = text.length < LONGEST_CODE ? text.length : LONGEST_CODE;
    const struct span code = {text.bytes, escape_code_length(text)};
    if (code.length == 0) {
        return may_become_code(text) ? 0 : 1;
    }
    if (code.bytes[1] == '[') {
        pass_control_sequence(emulator, code);
    } else if (is_useful_code(code)) {
        give(emulator, code);
    }
    return code.length;
}

static size_t pass_character(struct emulator *emulator, struct span text)
{
    if (emulator->is_in_string) {
        emulator->is_in_string = text.bytes[0] != '\a';
        return 1;
    }
    uint32_t character = 0;
    const size_t length = utf8_decode(text, &character);
    if (length == 0 && utf8_is_unfinished(text)) {
        return 0;
    }
    character = length > 0 ? character : REPLACEMENT_CHARACTER;
    if (character < 0x7F || character >= 0xA0) {
        put_character(emulator, character);
        emulator->last_character = character >= ' ' ? character : emulator->last_character;
    }
    return length > 0 ? length : 1;
}

/* What it draws does not depend on how the output is cut into pieces. */
void emulator_take(struct emulator *emulator, struct span output)
{
    struct buffer *held = &emulator->unfinished;
    emulator->is_text_current = false;
    buffer_add(held, output);
    struct span rest = buffer_span(held);
    for (size_t length = 1; rest.length > 0 && length > 0; rest = span_from(rest, length)) {
        length = (rest.bytes[0] == ESCAPE ? pass_code : pass_character)(emulator, rest);
    }
    memmove(held->bytes, rest.bytes, rest.length);
    held->length = rest.length;
}

/* A row of cells: as text, as its styles in words, and as codes for a terminal.
 * Transcripts hold the first two, so their notation is frozen. */

static bool is_same(struct cell_style a, struct cell_style b)
{
    return a.attributes == b.attributes && a.ink == b.ink && a.paper == b.paper;
}

/* What can be seen of a style where there is no character. */
static struct cell_style on_a_blank(struct cell_style style)
{
    style.attributes &= SEEN_ON_BLANKS;
    style.ink = style.attributes ? style.ink : DEFAULT_COLOR;
    return style;
}

static bool is_blank_cell(const struct screen_cell *cell)
{
    const uint32_t first = cell->characters[0];
    return first == 0 || first == SECOND_HALF || (first == ' ' && cell->characters[1] == 0);
}

static struct cell_style style_of(const struct screen_cell *cell)
{
    return is_blank_cell(cell) ? on_a_blank(cell->style) : cell->style;
}

static int width_of(const struct screen_cell *cell)
{
    return cell->is_wide ? 2 : 1;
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

/* A stretch goes on across blanks that would look the same in its style, as between bold words. */
static int end_of_stretch(const struct screen_cell *cells, int count, struct cell_style style)
{
    int end = 0;
    for (int column = 0; column < count; column += width_of(&cells[column])) {
        const struct screen_cell *cell = &cells[column];
        if (is_same(style_of(cell), style)) {
            end = column + width_of(cell);
        } else if (!is_blank_cell(cell) || !is_same(style_of(cell), on_a_blank(style))) {
            break;
        }
    }
    return end;
}

/* A line for each stretch that does not look plain. */
static void add_row_styles(struct buffer *out, const struct emulator *emulator, int row)
{
    const int count = (int)emulator->choice.columns;
    for (int start = 0, end = 0; start < count; start = end) {
        const struct screen_cell *first = cell_at(emulator, row, start);
        const struct cell_style style = style_of(first);
        end = start + end_of_stretch(first, count - start, style);
        if (is_same(style, plain)) {
            continue;
        }
        if (end == start + 1) {
            buffer_print(out, "-- row %d, column %d:", row + 1, end);
        } else {
            buffer_print(out, "-- row %d, columns %d-%d:", row + 1, start + 1, end);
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

/* Without the blanks at its end, and with no newline. With `has_codes`, it has its styles too. */
static void add_row(struct buffer *out, const struct emulator *emulator, int row, bool has_codes)
{
    const struct screen_cell *cell = cell_at(emulator, row, 0);
    const struct screen_cell *end = cell + emulator->choice.columns;
    while (end > cell && is_blank_cell(end - 1) &&
           (!has_codes || is_same(style_of(end - 1), plain))) {
        end--;
    }
    for (struct cell_style last = plain; cell < end; cell += width_of(cell)) {
        if (has_codes && !is_same(style_of(cell), last)) {
            last = style_of(cell);
            add_style_code(out, last);
        }
        add_utf8(out, is_blank_cell(cell) ? ' ' : cell->characters[0]);
        for (int i = 1; i < CHARACTERS_IN_CELL && cell->characters[i]; i++) {
            add_utf8(out, cell->characters[i]);
        }
    }
}

/* The emulator. */

struct emulator *emulator_create(struct screen_choice choice, struct buffer *keyboard,
                                 struct error *error)
{
    (void)error;
    static const VTermStateCallbacks callbacks = {.putglyph = on_character,
                                                  .scrollrect = on_scroll,
                                                  .erase = on_erase,
                                                  .setpenattr = on_pen,
                                                  .settermprop = on_property,
                                                  .bell = on_bell};
    struct emulator *emulator = allocate(1, sizeof *emulator);
    *emulator = (struct emulator){
        .choice = choice,
        .terminal = must_have(vterm_new((int)choice.rows, (int)choice.columns)),
        .screens = allocate((size_t)2 * choice.rows * choice.columns, sizeof *emulator->screens),
        .row_filled_at = NOWHERE,
        .painted = allocate(choice.rows, sizeof *emulator->painted),
    };
    emulator->cells = emulator->screens;
    vterm_set_utf8(emulator->terminal, true);
    vterm_output_set_callback(emulator->terminal, on_answer, keyboard);
    VTermState *state = vterm_obtain_state(emulator->terminal);
    vterm_state_set_callbacks(state, &callbacks, emulator);
    vterm_state_reset(state, true);
    return emulator;
}

void emulator_destroy(struct emulator *emulator)
{
    if (!emulator) {
        return;
    }
    vterm_free(emulator->terminal);
    buffer_free(&emulator->unfinished);
    buffer_free(&emulator->text);
    buffer_free(&emulator->styles);
    buffer_free(&emulator->codes);
    free(emulator->painted);
    free(emulator->screens);
    free(emulator);
}

struct span emulator_screen(struct emulator *emulator)
{
    struct buffer *text = &emulator->text;
    if (emulator->is_text_current) {
        return buffer_span(text);
    }
    emulator->is_text_current = true;
    buffer_clear(text);
    buffer_clear(&emulator->styles);
    size_t end = 0;
    for (int row = 0; row < (int)emulator->choice.rows; row++) {
        const size_t start = text->length;
        add_row(text, emulator, row, false);
        end = text->length > start ? text->length + 1 : end;
        buffer_add_byte(text, '\n');
        add_row_styles(&emulator->styles, emulator, row);
    }
    text->length = end;
    if (emulator->choice.has_styles) {
        const VTermPos cursor = cursor_of(emulator);
        if (emulator->is_cursor_shown) {
            buffer_print(text, "-- cursor: row %d, column %d\n", cursor.row + 1, cursor.col + 1);
        } else {
            buffer_add_text(text, "-- cursor: hidden\n");
        }
        buffer_add(text, buffer_span(&emulator->styles));
    }
    return buffer_span(text);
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
    buffer_set(codes, span_of(emulator->has_rung ? "\a\033[?25l" : "\033[?25l"));
    emulator->has_rung = false;
    for (int row = 0; row < (int)emulator->choice.rows; row++) {
        const size_t start = codes->length;
        buffer_print(codes, "\033[%dH\033[K", row + 1);
        add_row(codes, emulator, row, true);
        buffer_add_text(codes, "\033[0m");
        const uint64_t hash = hash_text(HASH_START, span_from(buffer_span(codes), start));
        codes->length = hash == emulator->painted[row] ? start : codes->length;
        emulator->painted[row] = hash;
    }
    const VTermPos cursor = cursor_of(emulator);
    buffer_print(codes, "\033[%d;%dH%s", cursor.row + 1, cursor.col + 1,
                 emulator->is_cursor_shown ? "\033[?25h" : "");
    /* A click cannot be recorded, but must arrive for the person to be told so. */
    buffer_add_text(codes, emulator->wants_clicks ? "\033[?1006h\033[?1000h" : "\033[?1000l");
    return buffer_span(codes);
}
