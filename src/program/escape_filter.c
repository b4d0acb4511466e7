#include "program/escape_filter.h"

#include "util/number.h"
#include "util/text.h"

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

void escape_filter_pass(struct escape_filter *filter, struct span output, struct buffer *out)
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

void escape_filter_free(struct escape_filter *filter)
{
    buffer_free(&filter->unfinished);
}
