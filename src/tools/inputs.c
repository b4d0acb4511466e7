#include "tools/inputs.h"

#include "util/file.h"

#include <ctype.h>

#define SHORT_RUN 4
#define PICK(random, array) ((array)[below(random, COUNT_OF(array))])

static const char *const odd_numbers[] = {
    "0",   "-1",    "00",         "99",          "100",        "256",
    "1e9", "65536", "2147483647", "-2147483648", "4294967297", "99999999999999999999999",
    "1.5", "0x10",
};

static const char *const odd_texts[] = {
    "", " ", "\t", "\r", ",", "-", "--", "=", ":", "\\", "%s%s%s%s%n", "\033[A", "\xC3\xA9", "\xFF",
};

static size_t below(struct random *random, size_t bound)
{
    return (size_t)random_below(random, bound);
}

static char random_byte(struct random *random)
{
    const char byte = (char)below(random, UINT8_MAX + 1);
    return (char)(byte == '\n' ? '\0' : byte);
}

static bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '-' || byte == '=';
}

struct span pick_word(struct random *random, struct span text)
{
    size_t start = text.length > 0 ? below(random, text.length) : 0;
    while (start < text.length && !is_word_byte(text.bytes[start])) {
        start++;
    }
    size_t end = start;
    while (end < text.length && is_word_byte(text.bytes[end])) {
        end++;
    }
    while (start > 0 && is_word_byte(text.bytes[start - 1])) {
        start--;
    }
    return span_slice(text, start, end);
}

/* A word with the one after it, since a text adventure names its commands so: "take lamp". */
static struct span pick_phrase(struct random *random, struct span text)
{
    struct span phrase = pick_word(random, text);
    const struct span rest = span_from(text, (size_t)(phrase.bytes - text.bytes));
    if (phrase.length < rest.length && rest.bytes[phrase.length] == ' ') {
        do {
            phrase.length++;
        } while (phrase.length < rest.length && is_word_byte(rest.bytes[phrase.length]));
    }
    return phrase;
}

static void add_token(struct buffer *line, struct random *random, struct span vocabulary)
{
    switch (below(random, 8)) {
    case 0:
    case 1:
        buffer_add(line, pick_word(random, vocabulary));
        break;
    case 2:
        buffer_add_byte(line, (char)('a' + below(random, 26)));
        break;
    case 3:
        buffer_add_byte(line, "abcdABCD"[below(random, 8)]);
        buffer_print(line, "%zu", below(random, 9));
        break;
    case 4:
        buffer_print(line, "%zu", below(random, 101));
        break;
    default:
        buffer_print(line, "%zu", 1 + below(random, 1 + below(random, 9)));
        break;
    }
}

void add_random_guess(struct buffer *line, struct random *random, struct span vocabulary)
{
    static const size_t token_counts[] = {1, 1, 1, 2, 2, 3};
    if (below(random, 5) == 0) {
        buffer_add(line, pick_phrase(random, vocabulary));
        return;
    }
    for (size_t left = PICK(random, token_counts); left > 0; left--) {
        add_token(line, random, vocabulary);
        buffer_add_text(line, left > 1 ? " " : "");
    }
}

static void add_long_run(struct buffer *line, struct random *random)
{
    static const size_t lengths[] = {40, 40, 100, 100, 300, 300, 1100, 5000, INPUT_LINE_LIMIT - 1};
    static const char bytes[] = {'1', '9', 'a', ' '};
    const char byte = PICK(random, bytes);
    buffer_repeat(line, byte, PICK(random, lengths));
}

void add_random_garbage(struct buffer *line, struct random *random)
{
    switch (below(random, 6)) {
    case 0:
        add_long_run(line, random);
        break;
    case 1:
        for (size_t left = 1 + below(random, 12); left > 0; left--) {
            buffer_add_byte(line, random_byte(random));
        }
        break;
    case 2:
    case 3:
        buffer_add_text(line, PICK(random, odd_numbers));
        break;
    default:
        buffer_add_text(line, PICK(random, odd_texts));
        break;
    }
}

void add_random_near_miss(struct buffer *line, struct random *random, struct span move)
{
    const size_t cut = move.length > 0 ? below(random, move.length) : 0;
    buffer_add(line, span_slice(move, 0, cut));
    switch (below(random, 5)) {
    case 0:
        return;
    case 1:
        buffer_add(line, span_from(move, cut));
        buffer_add_byte(line, ' ');
        buffer_add(line, move);
        return;
    case 2:
        buffer_add_byte(line, random_byte(random));
        break;
    case 3:
        buffer_add_byte(line, (char)('0' + below(random, 10)));
        break;
    default:
        buffer_add_text(line, PICK(random, odd_numbers));
        break;
    }
    buffer_add(line, span_from(move, cut < move.length ? cut + 1 : cut));
}

void add_random_argument(struct buffer *line, struct random *random, struct span help)
{
    /* Most words of the help are prose, so it takes a few tries to hit an option. */
    for (int tries = below(random, 4) == 0 ? 0 : 40; tries > 0; tries--) {
        struct span word = pick_word(random, help);
        if (span_starts_with(word, span_of("-"))) {
            const size_t length = word.length;
            const struct span name = span_take(&word, '=');
            buffer_add(line, name);
            if (name.length == length) {
                return;
            }
            buffer_add_byte(line, '=');
            break;
        }
    }
    add_random_garbage(line, random);
    line->length = strlen(buffer_string(line));
}

void shrink_play(size_t count, shrink_attempt *try_without, void *context)
{
    /* The first run is all but the last turn, which is often enough alone. Every short length is
     * tried, since the turns of a menu's choice can only go together. */
    for (size_t run = count > 1 ? count - 1 : count; run > 0;) {
        const size_t before = count;
        for (size_t first = 0; first < count;) {
            const size_t left =
                try_without(context, first, first + run < count ? first + run : count);
            first += left < count ? 0 : run;
            count = left;
        }
        const size_t shorter = run > SHORT_RUN ? MAX(run / 2, SHORT_RUN) : run - 1;
        run = run == 1 && count < before ? 1 : MIN(shorter, count);
    }
}
