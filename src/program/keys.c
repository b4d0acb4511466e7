#include "program/keys.h"

#include "util/memory.h"
#include "util/text.h"

#define ESCAPE '\033'
#define CONTROL_MASK 0x1F /* What Ctrl leaves of a character. */
#define ALL_MODIFIERS (WITH_CTRL | WITH_ALT | WITH_SHIFT)

/* In the order of enum named_key. A key is one byte, or an escape code with this number and end. */
static const struct code {
    char byte;
    uint8_t number;
    char end;
} codes[] = {
    {.byte = '\r'}, {.byte = '\t'}, {.byte = ESCAPE}, {.byte = '\x7f'}, {0, 1, 'A'},  {0, 1, 'B'},
    {0, 1, 'D'},    {0, 1, 'C'},    {0, 1, 'H'},      {0, 1, 'F'},      {0, 5, '~'},  {0, 6, '~'},
    {0, 2, '~'},    {0, 3, '~'},    {0, 1, 'P'},      {0, 1, 'Q'},      {0, 1, 'R'},  {0, 1, 'S'},
    {0, 15, '~'},   {0, 17, '~'},   {0, 18, '~'},     {0, 19, '~'},     {0, 20, '~'}, {0, 21, '~'},
    {0, 23, '~'},   {0, 24, '~'},
};

/* What tmux, rxvt and the Linux console send in the place of some of those. */
static const struct {
    const char *bytes;
    uint32_t code;
} other_codes[] = {
    {"\033[1~", NAMED_KEY_HOME},    {"\033[7~", NAMED_KEY_HOME},    {"\033[4~", NAMED_KEY_END},
    {"\033[8~", NAMED_KEY_END},     {"\033[11~", NAMED_KEY_F1},     {"\033[12~", NAMED_KEY_F1 + 1},
    {"\033[13~", NAMED_KEY_F1 + 2}, {"\033[14~", NAMED_KEY_F1 + 3},
};

static void add_escape_code(struct buffer *out, struct key key, bool has_cursor_keys_on)
{
    const struct code *code = &codes[key.code - NAMED_KEY_ENTER];
    const unsigned held = (key.modifiers & WITH_SHIFT ? 1U : 0) +
                          (key.modifiers & WITH_ALT ? 2U : 0) +
                          (key.modifiers & WITH_CTRL ? 4U : 0);
    if (held > 0) {
        buffer_print(out, "\033[%u;%u%c", code->number, held + 1, code->end);
    } else if (code->end == '~') {
        buffer_print(out, "\033[%u~", code->number);
    } else {
        const bool is_other_form = has_cursor_keys_on || key.code >= NAMED_KEY_F1;
        buffer_print(out, "\033%c%c", is_other_form ? 'O' : '[', code->end);
    }
}

void key_add_bytes(struct buffer *out, struct key key, bool has_cursor_keys_on)
{
    const bool is_named = key.code >= NAMED_KEY_ENTER;
    if (is_named && !codes[key.code - NAMED_KEY_ENTER].byte) {
        add_escape_code(out, key, has_cursor_keys_on);
        return;
    }
    if (key.modifiers & WITH_ALT) {
        buffer_add_byte(out, ESCAPE);
    }
    if (key.code == NAMED_KEY_TAB && (key.modifiers & WITH_SHIFT)) {
        buffer_add_text(out, "\033[Z");
    } else if (key.code == NAMED_KEY_BACKSPACE && (key.modifiers & WITH_CTRL)) {
        buffer_add_byte(out, '\b');
    } else if (is_named) {
        buffer_add_byte(out, codes[key.code - NAMED_KEY_ENTER].byte);
    } else {
        add_utf8(out, key.modifiers & WITH_CTRL ? key.code & CONTROL_MASK : key.code);
    }
}

void keys_follow_mode(bool *has_cursor_keys_on, struct span output)
{
    const struct span start = span_of("\033[?1");
    for (const char *found;
         (found = memmem(output.bytes, output.length, start.bytes, start.length));) {
        output = span_from(output, (size_t)(found - output.bytes) + start.length);
        if (output.length > 0 && (output.bytes[0] == 'h' || output.bytes[0] == 'l')) {
            *has_cursor_keys_on = output.bytes[0] == 'h';
        }
    }
}

static bool find_named_key(struct span bytes, struct key *key)
{
    for (size_t i = 0; i < COUNT_OF(other_codes); i++) {
        if (span_is(bytes, other_codes[i].bytes)) {
            *key = (struct key){other_codes[i].code, 0};
            return true;
        }
    }
    struct buffer tried = {0};
    bool is_found = false;
    for (unsigned modifiers = 0; modifiers <= ALL_MODIFIERS && !is_found; modifiers++) {
        for (uint32_t i = 0; i < 2 * COUNT_OF(codes) && !is_found; i++) {
            *key = (struct key){NAMED_KEY_ENTER + i / 2, modifiers};
            buffer_clear(&tried);
            key_add_bytes(&tried, *key, i % 2 == 1);
            is_found = span_equals(buffer_span(&tried), bytes);
        }
    }
    buffer_free(&tried);
    return is_found;
}

/* Whether the bytes start a code, or else Escape is a key of its own or stands for Alt. */
static bool starts_code(struct span bytes)
{
    return bytes.length > 2 && bytes.bytes[0] == ESCAPE && bytes.bytes[1] &&
           strchr("[O]", bytes.bytes[1]);
}

static size_t length_of_key(struct span bytes)
{
    uint32_t code = 0;
    if (!starts_code(bytes)) {
        return utf8_decode(bytes, &code);
    }
    return bytes.bytes[1] == 'O' ? 3 : escape_code_length(bytes);
}

enum key_bytes key_take_bytes(struct span *rest, bool is_all, struct key *key)
{
    const size_t length = length_of_key(*rest);
    const bool may_start_code = rest->bytes[0] == ESCAPE && rest->length <= 2;
    if (!is_all && (length == 0 || may_start_code)) {
        return KEY_BYTES_UNFINISHED;
    }
    const struct span bytes = span_slice(*rest, 0, length > 0 ? length : 1);
    *rest = span_from(*rest, bytes.length);
    *key = (struct key){0};
    if (length == 0 || starts_code(bytes)) {
        return find_named_key(bytes, key) ? KEY_BYTES_TAKEN : KEY_BYTES_UNKNOWN;
    }
    utf8_decode(bytes, &key->code);
    const uint32_t code = key->code;
    if ((code < ' ' || code == '\x7f') && (code == '\b' || !find_named_key(bytes, key))) {
        *key = (struct key){code == 0 ? ' ' : code + '@', WITH_CTRL};
    }
    return KEY_BYTES_TAKEN;
}
