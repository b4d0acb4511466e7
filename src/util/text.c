#include "util/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <wchar.h>

/* Numbers */

#define MOST_FRACTION_DIGITS 9

static const struct unit {
    const char *name, *letter;
    uint64_t size;
} units[] = {{"GiB", "G", GIB}, {"MiB", "M", MIB}, {"KiB", "K", KIB}, {"bytes", "", 1}};

/* Where the run of bytes from `first` to `last` that starts at `at` ends. */
static size_t skip_range(struct span text, size_t at, int first, int last)
{
    while (at < text.length && (unsigned char)text.bytes[at] >= first &&
           (unsigned char)text.bytes[at] <= last) {
        at++;
    }
    return at;
}

bool parse_whole(struct span text, uint64_t *value)
{
    uint64_t total = 0;
    for (size_t i = 0; i < text.length; i++) {
        const uint64_t digit = (uint64_t)(text.bytes[i] - '0');
        if (digit > 9 || total > (UINT64_MAX - digit) / 10) {
            return false;
        }
        total = total * 10 + digit;
    }
    *value = total;
    return text.length > 0;
}

bool parse_decimal(struct span text, double *value)
{
    const struct span before = span_take(&text, '.');
    uint64_t whole = 0;
    uint64_t fraction = 0;
    if ((before.length == 0 && text.length == 0) || text.length > MOST_FRACTION_DIGITS ||
        (before.length > 0 && !parse_whole(before, &whole)) ||
        (text.length > 0 && !parse_whole(text, &fraction))) {
        return false;
    }
    double scale = 1;
    for (size_t i = 0; i < text.length; i++) {
        scale *= 10;
    }
    *value = (double)whole + (double)fraction / scale;
    return true;
}

bool parse_size(struct span text, uint64_t *value)
{
    const size_t digits = skip_range(text, 0, '0', '9');
    uint64_t count = 0;
    if (!parse_whole(span_slice(text, 0, digits), &count)) {
        return false;
    }
    const struct span suffix = span_from(text, digits);
    for (const struct unit *unit = units; unit < units + COUNT_OF(units); unit++) {
        if (span_is_any_case(suffix, unit->name) || span_is_any_case(suffix, unit->letter)) {
            *value = count * unit->size;
            return count <= UINT64_MAX / unit->size;
        }
    }
    return false;
}

/* Past a byte of `leads` and the digits after it; or `at`, if they do not stand there. */
static size_t after_digits(struct span text, size_t at, const char *leads)
{
    const size_t first = at + (at < text.length && text.bytes[at] && strchr(leads, text.bytes[at]));
    const size_t end = skip_range(text, first, '0', '9');
    return end > first ? end : at;
}

struct numeral numeral_at(struct span text)
{
    const size_t sign = span_starts_with(text, span_of("-"));
    const size_t whole = after_digits(text, sign, "");
    size_t end = after_digits(text, whole, ".");
    if (end == sign) {
        return (struct numeral){span_of(""), true};
    }
    if (end < text.length && (text.bytes[end] == 'e' || text.bytes[end] == 'E')) {
        const size_t exponent_end = after_digits(text, end + 1, "+-");
        end = exponent_end > end + 1 ? exponent_end : end;
    }
    return (struct numeral){span_slice(text, 0, end), end == whole};
}

double numeral_value(struct numeral numeral)
{
    SCOPED_FREE char *text = copy_span(numeral.text);
    return strtod(text, NULL);
}

struct size_text format_size(uint64_t bytes)
{
    const struct unit *unit = units;
    while (unit->size > 1 && (bytes == 0 || bytes % unit->size != 0)) {
        unit++;
    }
    struct size_text size;
    snprintf(size.text, sizeof size.text, "%" PRIu64 " %s", bytes / unit->size, unit->name);
    return size;
}

/* "Did you mean" */

#define LONGEST_WORD 40

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Edits between two words, where swapping neighbours counts as one. */
static size_t edit_distance(struct span a, struct span b)
{
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= a.length; i++) {
        for (size_t j = 0; j <= b.length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            const size_t replace =
                cost[i - 1][j - 1] + !same_letter(a.bytes[i - 1], b.bytes[j - 1]);
            const size_t gap = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            cost[i][j] = MIN(replace, gap);
            if (i > 1 && j > 1 && same_letter(a.bytes[i - 1], b.bytes[j - 2]) &&
                same_letter(a.bytes[i - 2], b.bytes[j - 1])) {
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[a.length][b.length];
}

void suggestion_offer(struct suggestion *suggestion, const char *word)
{
    const struct span typed = suggestion->typed;
    const struct span known = span_of(word);
    if (typed.length > LONGEST_WORD || known.length > LONGEST_WORD) {
        return;
    }
    const size_t distance = edit_distance(typed, known);
    const bool is_abbreviation = typed.length >= 4 && span_starts_with(known, typed);
    const bool is_near = distance <= (known.length <= 6 ? 1U : 2U) || is_abbreviation;
    if (is_near && (!suggestion->nearest || distance < suggestion->distance)) {
        suggestion->nearest = word;
        suggestion->distance = distance;
    }
}

size_t find_or_suggest(struct suggestion *suggestion, const char *const *words, size_t count)
{
    size_t index = 0;
    while (index < count && !span_is_any_case(suggestion->typed, words[index])) {
        index++;
    }
    for (size_t i = 0; index == count && i < count; i++) {
        suggestion_offer(suggestion, words[i]);
    }
    return index;
}

void suggestion_add_to(const struct suggestion *suggestion, struct error *error)
{
    if (suggestion->nearest) {
        set_error(error, "%s; did you mean '%s'?", error->message, suggestion->nearest);
    }
}

/* Characters, escapes and line ends */

static size_t utf8_length(unsigned char lead)
{
    if (lead < 0x80) {
        return 1;
    }
    if (lead < 0xC2 || lead > 0xF4) {
        return 0;
    }
    return lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
}

size_t utf8_decode(struct span text, uint32_t *code_point)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text.bytes;
    const size_t length = text.length > 0 ? utf8_length(bytes[0]) : 0;
    if (length == 0 || length > text.length) {
        return 0;
    }
    uint32_t code = length == 1 ? bytes[0] : bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    *code_point = code;
    return code < smallest[length] || code > 0x10FFFF || is_surrogate ? 0 : length;
}

size_t utf8_prefix(struct span text)
{
    size_t valid = 0;
    uint32_t unused;
    for (size_t length; (length = utf8_decode(span_from(text, valid), &unused)) > 0;) {
        valid += length;
    }
    return valid;
}

bool utf8_is_unfinished(struct span text)
{
    return skip_range(text, 1, 0x80, 0xBF) == text.length &&
           text.length < utf8_length((unsigned char)text.bytes[0]);
}

void add_utf8(struct buffer *out, uint32_t code_point)
{
    static const uint32_t leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    unsigned more = code_point < 0x80 ? 0 : code_point < 0x800 ? 1 : code_point < 0x10000 ? 2 : 3;
    buffer_add_byte(out, (char)(leads[more] | code_point >> 6 * more));
    while (more-- > 0) {
        buffer_add_byte(out, (char)(0x80 | (code_point >> 6 * more & 0x3F)));
    }
}

size_t columns_of(struct span text)
{
    /* Kept for good, and NULL where there is no such locale: then each character counts as one. */
    static locale_t unicode;
    unicode = unicode ? unicode : newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t before = uselocale(unicode);
    size_t width = 0;
    uint32_t code = 0;
    for (size_t length = 0; (length = utf8_decode(text, &code)); text = span_from(text, length)) {
        const int columns = wcwidth((wchar_t)code);
        width += columns < 0 ? 1 : (size_t)columns;
    }
    uselocale(before);
    return width;
}

/* The forms are those of ECMA-48, and xterm's titles that end in BEL. */
size_t escape_code_length(struct span text)
{
    if (text.length < 2 || text.bytes[0] != '\033') {
        return 0;
    }
    if (text.bytes[1] == ']') {
        struct span rest = span_from(text, skip_range(text, 2, ' ', UINT8_MAX));
        const bool is_ended = span_skip(&rest, "\a") || span_skip(&rest, "\033\\");
        return is_ended ? text.length - rest.length : 0;
    }
    const size_t parameters_end = text.bytes[1] == '[' ? skip_range(text, 2, '0', '?') : 1;
    const size_t end = skip_range(text, parameters_end, ' ', '/');
    return end < text.length && text.bytes[end] >= '0' && text.bytes[end] <= '~' ? end + 1 : 0;
}

size_t escape_byte(char byte, char out[ESCAPE_SIZE])
{
    static const char digits[] = "0123456789abcdef";
    out[0] = '\\';
    if (byte == '\t' || byte == '\r') {
        out[1] = byte == '\t' ? 't' : 'r';
        return 2;
    }
    out[1] = 'x';
    out[2] = digits[(unsigned char)byte >> 4];
    out[3] = digits[(unsigned char)byte & 0xF];
    return ESCAPE_SIZE;
}

bool take_escaped_byte(struct span *rest, const char *letters, char *byte)
{
    const char *at = rest->bytes;
    if (rest->length >= 3 && at[0] == 'x' && isxdigit((uint8_t)at[1]) && isxdigit((uint8_t)at[2])) {
        *byte = (char)strtol((const char[]){at[1], at[2], '\0'}, NULL, 16);
        *rest = span_from(*rest, 3);
        return true;
    }
    if (rest->length == 0 || at[0] == '\0' || !strchr(letters, at[0])) {
        return false;
    }
    *byte = (char)(at[0] == 'n' ? '\n' : at[0] == 'r' ? '\r' : at[0] == 't' ? '\t' : at[0]);
    *rest = span_from(*rest, 1);
    return true;
}

bool is_plain_name(struct span name)
{
    return name.length > 0 && span_trim(name).length == name.length &&
           skip_range(name, 0, ' ', UINT8_MAX) == name.length;
}

static bool is_invisible(uint32_t code)
{
    static const struct {
        uint32_t first, last;
    } ranges[] = {
        {0x00, 0x1F},     /* Controls */
        {0x7F, 0xA0},     /* More controls, and the no-break space */
        {0xAD, 0xAD},     /* The soft hyphen */
        {0x2000, 0x200F}, /* Spaces of other widths, and direction marks */
        {0x2028, 0x202F}, /* Line separators, and direction overrides */
        {0x2060, 0x2069}, /* Joiners and isolates */
        {0xFEFF, 0xFEFF}, /* The byte-order mark */
        {0xFFFE, 0xFFFF}, /* Illegal in XML */
    };
    for (size_t i = 0; i < COUNT_OF(ranges) && code >= ranges[i].first; i++) {
        if (code <= ranges[i].last) {
            return true;
        }
    }
    return false;
}

size_t take_visible(struct span *rest, char out[ESCAPE_SIZE])
{
    uint32_t code = 0;
    const size_t length = utf8_decode(*rest, &code);
    if (length > 0 && !is_invisible(code)) {
        memcpy(out, rest->bytes, length);
        *rest = span_from(*rest, length);
        return length;
    }
    /* The character's other bytes are invalid alone, so they are escaped in their turn. */
    const char byte = rest->bytes[0];
    *rest = span_from(*rest, 1);
    return escape_byte(byte, out);
}

void add_visible_character(struct buffer *out, struct span *rest)
{
    const size_t length = take_visible(rest, buffer_reserve(out, ESCAPE_SIZE));
    out->length += length;
}

void add_visible_start(struct buffer *out, struct span text, size_t limit)
{
    /* Most text is printable ASCII from end to end, and is copied in one piece. */
    size_t shown = skip_range(span_slice(text, 0, MIN(text.length, limit)), 0, ' ', '~');
    buffer_add(out, span_slice(text, 0, shown));
    for (text = span_from(text, shown); text.length > 0 && shown < limit; shown++) {
        add_visible_character(out, &text);
    }
    if (text.length > 0) {
        buffer_add_text(out, "...");
    }
}

void add_visible(struct buffer *out, struct span text)
{
    add_visible_start(out, text, SIZE_MAX);
}

void add_visible_lines(struct buffer *out, struct span text)
{
    for (struct span line; span_cut(&text, '\n', &line);) {
        add_visible(out, line);
        buffer_add_byte(out, '\n');
    }
    add_visible(out, text);
}

void add_markup_text(struct buffer *out, struct span text)
{
    static const char *const entities[UINT8_MAX + 1] = {
        ['&'] = "&amp;",  ['<'] = "&lt;",   ['>'] = "&gt;",
        ['"'] = "&quot;", ['\''] = "&#39;", ['\n'] = "\n",
    };
    while (text.length > 0) {
        const char *entity = entities[(uint8_t)text.bytes[0]];
        if (entity) {
            buffer_add_text(out, entity);
            text = span_from(text, 1);
        } else {
            add_visible_character(out, &text);
        }
    }
}

void print_markup(struct buffer *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    for (struct span rest = span_of(format); rest.length > 0;) {
        buffer_add(out, span_take(&rest, '%'));
        if (span_skip(&rest, "s")) {
            add_markup_text(out, span_of(va_arg(arguments, const char *)));
        } else if (span_skip(&rest, ".*s")) {
            const size_t length = (size_t)va_arg(arguments, int);
            add_markup_text(out, (struct span){va_arg(arguments, const char *), length});
        } else if (span_skip(&rest, "zu")) {
            buffer_print(out, "%zu", va_arg(arguments, size_t));
        } else if (span_skip(&rest, ".12g")) {
            buffer_print(out, "%.12g", va_arg(arguments, double));
        } else if (rest.length > 0) {
            abort();
        }
    }
    va_end(arguments);
}

void add_backslashed(struct buffer *out, struct span text, char special)
{
    for (size_t i = 0; i < text.length; i++) {
        if (text.bytes[i] == special || text.bytes[i] == '\\') {
            buffer_add_byte(out, '\\');
        }
        buffer_add_byte(out, text.bytes[i]);
    }
}

bool is_utf16(struct span text)
{
    if (span_skip(&text, "\xFF\xFE") || span_skip(&text, "\xFE\xFF")) {
        return true;
    }
    const char *at = text.bytes;
    return text.length >= 4 && !at[0] == !at[2] && !at[1] == !at[3] && !at[0] != !at[1];
}

bool uses_crlf(struct span text)
{
    return span_ends_with(span_take(&text, '\n'), "\r");
}

void add_with_line_ends(struct buffer *out, struct span text, const char *line_end)
{
    for (struct span line; span_cut(&text, '\n', &line);) {
        line.length -= span_ends_with(line, "\r");
        buffer_add(out, line);
        buffer_add_text(out, line_end);
    }
    buffer_add(out, text);
}

const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}
