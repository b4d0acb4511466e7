#include "transcript/overlook.h"

#include "util/number.h"
#include "util/text.h"

#include <ctype.h>
#include <math.h>

/* So that 1.1 is within 0.1 of 1.0, though none of the three is exact in binary. */
#define ROUNDING_ROOM (1 + 1e-9)

static struct span skip_escapes(struct span text, unsigned ignore)
{
    for (size_t length = 0; (ignore & IGNORE_ESCAPES) && (length = escape_code_length(text)) > 0;) {
        text = span_from(text, length);
    }
    return text;
}

static bool starts_with_mark(struct span text, unsigned ignore)
{
    static const char marks[] = {'.', ',', ':', ';', '!', '?', '\'', '"'};
    return (ignore & IGNORE_PUNCTUATION) && text.length > 0 &&
           memchr(marks, text.bytes[0], sizeof marks);
}

/* A mark before a digit may be part of a number. */
static bool starts_with_optional_mark(struct span text, unsigned ignore)
{
    if (!starts_with_mark(text, ignore)) {
        return false;
    }
    text = skip_escapes(span_from(text, 1), ignore);
    return text.length == 0 || !isdigit((unsigned char)text.bytes[0]);
}

/* The last mark of a run stays, since the other text may need it: "Total:5" needs its colon, and
 * finds it in "Total: 5". */
static bool starts_with_nothing(struct span text, unsigned ignore)
{
    const char byte = text.bytes[0];
    if (byte == '\n' || is_blank(byte)) {
        return byte == '\n' ? (ignore & IGNORE_LINE_BREAKS) != 0 : ignores_space(ignore);
    }
    return starts_with_mark(text, ignore) &&
           starts_with_mark(skip_escapes(span_from(text, 1), ignore), ignore);
}

static struct span skip_ignored(struct span text, unsigned ignore)
{
    text = skip_escapes(text, ignore);
    while (text.length > 0 && starts_with_nothing(text, ignore)) {
        text = skip_escapes(span_from(text, 1), ignore);
    }
    return text;
}

static int folded(char byte, unsigned ignore)
{
    return ignore & IGNORE_CASE ? tolower((unsigned char)byte) : (unsigned char)byte;
}

static bool numbers_agree(struct numeral expected, struct numeral actual, double tolerance)
{
    if (span_equals(expected.text, actual.text)) {
        return true;
    }
    const double wanted = numeral_value(expected);
    const double gap = fabs(wanted - numeral_value(actual));
    const double scale = fabs(wanted) > 1 ? fabs(wanted) : 1;
    return !(expected.is_whole && actual.is_whole) && isfinite(gap) &&
           gap <= tolerance * scale * ROUNDING_ROOM;
}

/* Takes something off one text or both, which are not empty. False if they differ here. */
static bool take_next(struct span *expected, struct span *actual, struct rules rules)
{
    if (rules.tolerance > 0) {
        const struct numeral wanted = numeral_at(*expected);
        const struct numeral printed = wanted.text.length > 0 ? numeral_at(*actual) : wanted;
        if (printed.text.length > 0) {
            if (!numbers_agree(wanted, printed, rules.tolerance)) {
                return false;
            }
            *expected = span_from(*expected, wanted.text.length);
            *actual = span_from(*actual, printed.text.length);
            return true;
        }
    }
    if (folded(expected->bytes[0], rules.ignore) == folded(actual->bytes[0], rules.ignore)) {
        *expected = span_from(*expected, 1);
        *actual = span_from(*actual, 1);
        return true;
    }
    struct span *marked = starts_with_optional_mark(*expected, rules.ignore) ? expected
                          : starts_with_optional_mark(*actual, rules.ignore) ? actual
                                                                             : NULL;
    if (marked) {
        *marked = span_from(*marked, 1);
    }
    return marked != NULL;
}

/* Takes off as much of both as agrees. Marks at the end of `expected` take none from a later line.
 */
static void take_agreeing(struct span *expected, struct span *actual, struct rules rules)
{
    bool is_on_later_line = false;
    for (struct span ahead = *actual;;) {
        const char *before = ahead.bytes;
        ahead = skip_ignored(ahead, rules.ignore);
        *expected = skip_ignored(*expected, rules.ignore);
        is_on_later_line =
            starts_with_optional_mark(*expected, rules.ignore) &&
            (is_on_later_line || memchr(before, '\n', (size_t)(ahead.bytes - before)));
        if (expected->length == 0 || ahead.length == 0 || !take_next(expected, &ahead, rules)) {
            return;
        }
        *actual = is_on_later_line ? *actual : ahead;
    }
}

bool is_overlooked(struct span text, unsigned ignore)
{
    ignore |= ignores_trailing_space(ignore) ? IGNORE_SPACE : 0;
    text = skip_ignored(text, ignore);
    while (starts_with_optional_mark(text, ignore)) {
        text = skip_ignored(span_from(text, 1), ignore);
    }
    return text.length == 0;
}

bool texts_agree(struct span expected, struct span actual, struct rules rules)
{
    if (rules.ignore == IGNORE_NOTHING && rules.tolerance == 0) {
        return span_equals(expected, actual);
    }
    take_agreeing(&expected, &actual, rules);
    return is_overlooked(expected, rules.ignore) && is_overlooked(actual, rules.ignore);
}

bool take_text(struct span *rest, struct span text, struct rules rules)
{
    take_agreeing(&text, rest, rules);
    return is_overlooked(text, rules.ignore & ~(unsigned)IGNORE_TRAILING_SPACE);
}

void add_without_overlooked(struct buffer *out, struct span line, unsigned ignore)
{
    for (; (line = skip_escapes(line, ignore)).length > 0; line = span_from(line, 1)) {
        if (!starts_with_optional_mark(line, ignore)) {
            buffer_add_byte(out, line.bytes[0]);
        }
    }
}

int take_essential(struct span *rest, unsigned ignore)
{
    while ((*rest = skip_escapes(*rest, ignore)).length > 0) {
        const char byte = rest->bytes[0];
        const bool may_go = byte == '\n' ? ignores_blank_lines(ignore)
                            : is_blank(byte)
                                ? ignores_blank_lines(ignore) || ignores_trailing_space(ignore)
                                : starts_with_mark(*rest, ignore);
        *rest = span_from(*rest, 1);
        if (!may_go) {
            return folded(byte, ignore);
        }
    }
    return NO_BYTE;
}
