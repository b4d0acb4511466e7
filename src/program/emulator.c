#include "program/emulator.h"

#include "program/cells.h"
#include "program/escape_filter.h"
#include "util/hash.h"
#include "util/memory.h"

#include <stdlib.h>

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
    escape_filter_free(&emulator->filter);
    for (unsigned row = 0; row < emulator->choice.rows; row++) {
        buffer_free(&emulator->painted[row]);
    }
    struct buffer *buffers[] = {&emulator->filtered, &emulator->text, &emulator->styles,
                                &emulator->codes};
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
        escape_filter_pass(&emulator->filter, span_slice(output, i, i + 1), filtered);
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
        row_add_text(text, row);
        end = text->length > start ? text->length + 1 : end;
        buffer_add_byte(text, '\n');
        row_add_styles(&emulator->styles, row);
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
        row_add_codes(codes, read_row(emulator, row));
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
