#include "play/tui/field.h"

#include "play/tui/event.h"
#include "util/line_reader.h"

void field_set(struct field *field, const char *text)
{
    buffer_set(&field->text, span_of(text));
    field->caret = field->text.length;
}

static bool is_inside_character(const struct field *field, size_t offset)
{
    return offset > 0 && offset < field->text.length && (field->text.bytes[offset] & 0xC0) == 0x80;
}

static size_t character_before(const struct field *field)
{
    size_t offset = field->caret - (field->caret > 0);
    while (is_inside_character(field, offset)) {
        offset--;
    }
    return offset;
}

static size_t character_after(const struct field *field)
{
    size_t offset = field->caret + (field->caret < field->text.length);
    while (is_inside_character(field, offset)) {
        offset++;
    }
    return offset;
}

static size_t word_before(const struct field *field)
{
    size_t offset = span_trim_end(span_slice(buffer_span(&field->text), 0, field->caret)).length;
    while (offset > 0 && !is_blank(field->text.bytes[offset - 1])) {
        offset--;
    }
    return offset;
}

static void cut(struct field *field, size_t start, size_t end)
{
    if (start < end) {
        memmove(field->text.bytes + start, field->text.bytes + end, field->text.length - end);
        field->text.length -= end - start;
        field->caret = start;
    }
}

static void insert(struct field *field, char byte)
{
    buffer_add_byte(&field->text, byte);
    char *gap = field->text.bytes + field->caret++;
    memmove(gap + 1, gap, field->text.length - field->caret);
    *gap = byte;
}

void field_take_key(struct field *field, int key)
{
    switch (key) {
    case INPUT_LEFT:
        field->caret = character_before(field);
        break;
    case INPUT_RIGHT:
        field->caret = character_after(field);
        break;
    case INPUT_HOME:
    case CONTROL('a'):
        field->caret = 0;
        break;
    case INPUT_END:
    case CONTROL('e'):
        field->caret = field->text.length;
        break;
    case INPUT_BACKSPACE:
        cut(field, character_before(field), field->caret);
        break;
    case INPUT_DELETE:
        cut(field, field->caret, character_after(field));
        break;
    case CONTROL('w'):
        cut(field, word_before(field), field->caret);
        break;
    case CONTROL('u'):
        cut(field, 0, field->caret);
        break;
    default:
        if (key >= ' ' && key < INPUT_NONE && field->text.length < INPUT_LINE_LIMIT) {
            insert(field, (char)key);
        }
    }
}

bool field_uses_key(int key)
{
    return key < INPUT_NONE || key == INPUT_LEFT || key == INPUT_RIGHT || key == INPUT_HOME ||
           key == INPUT_END || key == INPUT_BACKSPACE || key == INPUT_DELETE;
}

void field_free(struct field *field)
{
    buffer_free(&field->text);
    field->caret = 0;
}
