#include "util/number.h"

#include "util/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define MOST_FRACTION_DIGITS 9

static const struct unit {
    const char *name, *letter;
    uint64_t size;
} units[] = {{"GiB", "G", GIB}, {"MiB", "M", MIB}, {"KiB", "K", KIB}, {"bytes", "", 1}};

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

bool parse_whole(struct span text, uint64_t *value)
{
    uint64_t total = 0;
    for (size_t i = 0; i < text.length; i++) {
        const uint64_t digit = (uint64_t)(text.bytes[i] - '0');
        if (!is_digit(text.bytes[i]) || total > (UINT64_MAX - digit) / 10) {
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
    size_t digits = 0;
    while (digits < text.length && is_digit(text.bytes[digits])) {
        digits++;
    }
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
    size_t end = at + (at < text.length && text.bytes[at] && strchr(leads, text.bytes[at]));
    const size_t first = end;
    while (end < text.length && is_digit(text.bytes[end])) {
        end++;
    }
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
    char *text = copy_span(numeral.text);
    const double value = strtod(text, NULL);
    free(text);
    return value;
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
