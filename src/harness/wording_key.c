#include "harness/wording_key.h"

#include "transcript/line.h"
#include "transcript/match.h"
#include "transcript/overlook.h"
#include "util/hash.h"

#include <ctype.h>

static uint64_t hash_on(uint64_t hash, struct span text, unsigned ignore)
{
    for (int byte; (byte = take_essential(&text, ignore)) != NO_BYTE;) {
        hash = hash_byte(hash, (unsigned char)byte);
    }
    return hash_number(hash, 0);
}

/* Takes the text up to the end of its first run of digits. Returns that run, or nothing. */
static struct span take_digits(struct span *text)
{
    size_t start = 0;
    while (start < text->length && !isdigit((unsigned char)text->bytes[start])) {
        start++;
    }
    size_t end = start;
    while (end < text->length && isdigit((unsigned char)text->bytes[end])) {
        end++;
    }
    const struct span digits = span_slice(*text, start, end);
    *text = span_from(*text, end);
    return digits;
}

static bool have_same_numbers(struct span a, struct span b)
{
    while (a.length > 0 || b.length > 0) {
        if (!span_equals(take_digits(&a), take_digits(&b))) {
            return false;
        }
    }
    return true;
}

static void zero_numbers(struct buffer *text)
{
    struct buffer zeroed = {0};
    for (struct span rest = buffer_span(text); rest.length > 0;) {
        const char *start = rest.bytes;
        const struct span digits = take_digits(&rest);
        buffer_add(&zeroed, (struct span){start, (size_t)(digits.bytes - start)});
        buffer_repeat(&zeroed, '0', digits.length > 0);
    }
    buffer_free(text);
    *text = zeroed;
}

struct wording_key wording_key_of(struct span lines, unsigned ignore)
{
    struct wording_key key = {0};
    struct error unused;
    while (lines.length > 0) {
        struct buffer *side = lines.bytes[0] == '-' ? &key.expected : &key.actual;
        lines = span_from(lines, 1);
        const struct line line = line_take(&lines);
        if (line.kind == LINE_REGEX) {
            buffer_print(side, "/ %.*s\n", (int)line.text.length, line.text.bytes);
        } else {
            line_decode(&line, side, &unused);
        }
    }
    /* "Sum: 5" for "Total: 5" is the same wording as "Sum: 12" for "Total: 12". */
    if (have_same_numbers(buffer_span(&key.expected), buffer_span(&key.actual))) {
        zero_numbers(&key.expected);
        zero_numbers(&key.actual);
    }
    key.hash = hash_on(hash_on(HASH_START, buffer_span(&key.expected), ignore),
                       buffer_span(&key.actual), ignore);
    return key;
}

void wording_key_free(struct wording_key *key)
{
    buffer_free(&key->expected);
    buffer_free(&key->actual);
}

static bool sides_agree(const struct buffer *a, const struct buffer *b, unsigned ignore)
{
    const struct expectation expected = {.output = buffer_span(a).bytes, .end = a->length};
    return output_matches(&expected, buffer_span(b), (struct rules){ignore, 0}, MATCH_ALL);
}

bool wording_keys_agree(const struct wording_key *a, const struct wording_key *b, unsigned ignore)
{
    return sides_agree(&a->expected, &b->expected, ignore) &&
           sides_agree(&a->actual, &b->actual, ignore);
}
