#include "util/words.h"

#include "util/text.h"

#include <stdlib.h>

void words_add(struct words *words, struct span word)
{
    words->items = grow(words->items, &words->capacity, words->count + 2, sizeof *words->items);
    words->items[words->count++] = copy_span(word);
    words->items[words->count] = NULL;
}

void words_add_each(struct words *words, const char *const *texts)
{
    for (; *texts; texts++) {
        words_add(words, span_of(*texts));
    }
}

void words_add_all(struct words *words, const struct words *more)
{
    for (size_t i = 0; i < more->count; i++) {
        words_add(words, span_of(more->items[i]));
    }
}

bool words_contain(const struct words *words, const char *word)
{
    for (size_t i = 0; i < words->count; i++) {
        if (strcmp(words->items[i], word) == 0) {
            return true;
        }
    }
    return false;
}

static int compare_words(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void words_sort(struct words *words)
{
    if (words->count > 1) {
        qsort(words->items, words->count, sizeof *words->items, compare_words);
    }
}

const char *const *words_argv(const struct words *words)
{
    static const char *const none[] = {NULL};
    return words->count > 0 ? (const char *const *)words->items : none;
}

void words_clear(struct words *words)
{
    while (words->count > 0) {
        free(words->items[--words->count]);
    }
}

void words_free(struct words *words)
{
    words_clear(words);
    free(words->items);
    *words = (struct words){0};
}

static char take_byte(struct span *rest)
{
    const char byte = rest->bytes[0];
    *rest = span_from(*rest, 1);
    return byte;
}

static bool is_separator(char byte)
{
    return is_blank(byte) || byte == '\n';
}

/* Adds what a backslash inside quotes stands for; `rest` starts after the backslash. */
typedef void unescaper(struct span *rest, struct buffer *word);

static void unescape_double_quoted(struct span *rest, struct buffer *word)
{
    if (rest->length > 0 && strchr("\"\\$`", rest->bytes[0])) {
        buffer_add_byte(word, take_byte(rest));
    } else {
        buffer_add_byte(word, '\\');
    }
}

static void unescape_dollar_quoted(struct span *rest, struct buffer *word)
{
    static const char letters[] = "nrt\\'\"";
    static const char meanings[] = "\n\r\t\\'\"";
    const char *letter = rest->length > 0 ? strchr(letters, rest->bytes[0]) : NULL;
    char byte = 0;
    if (letter) {
        take_byte(rest);
        buffer_add_byte(word, meanings[letter - letters]);
    } else if (parse_hex_escape(*rest, &byte) && byte != '\0') {
        *rest = span_from(*rest, ESCAPE_SIZE - 1);
        buffer_add_byte(word, byte);
    } else {
        buffer_add_byte(word, '\\');
    }
}

static bool take_quoted(struct span *rest, char quote, unescaper *unescape, struct buffer *word)
{
    while (rest->length > 0) {
        const char byte = take_byte(rest);
        if (byte == quote) {
            return true;
        }
        if (byte == '\\' && unescape) {
            unescape(rest, word);
        } else {
            buffer_add_byte(word, byte);
        }
    }
    return false;
}

static bool take_word(struct span *rest, struct buffer *word, struct error *error)
{
    bool closed = true;
    while (closed && rest->length > 0 && !is_separator(rest->bytes[0])) {
        const char byte = take_byte(rest);
        if (byte == '\'' || byte == '"') {
            closed = take_quoted(rest, byte, byte == '"' ? unescape_double_quoted : NULL, word);
        } else if (byte == '$' && span_starts_with(*rest, span_of("'"))) {
            closed = take_quoted(rest, take_byte(rest), unescape_dollar_quoted, word);
        } else if (byte != '\\') {
            buffer_add_byte(word, byte);
        } else if (rest->length > 0) {
            buffer_add_byte(word, take_byte(rest));
        } else {
            return FAIL(error, "a backslash has nothing after it");
        }
    }
    return closed || FAIL(error, "a quote is not closed");
}

bool words_split(struct words *words, struct span text, struct error *error)
{
    if (memchr(text.bytes, '\0', text.length)) {
        return FAIL(error, "an argument cannot hold a NUL byte");
    }
    SCOPED(buffer) word = {0};
    bool ok = true;
    while (ok && text.length > 0) {
        if (is_separator(text.bytes[0])) {
            take_byte(&text);
            continue;
        }
        buffer_clear(&word);
        ok = take_word(&text, &word, error);
        words_add(words, buffer_span(&word));
    }
    return ok;
}

static bool is_all_visible(struct span text)
{
    char shown[ESCAPE_SIZE];
    while (text.length > 0) {
        const char first = text.bytes[0];
        if (take_visible(&text, shown) > 0 && shown[0] != first) {
            return false;
        }
    }
    return true;
}

/* Only $'...' can hold a newline or a control byte on one line of text. */
static void add_dollar_quoted(struct buffer *out, struct span word)
{
    buffer_add_text(out, "$'");
    while (word.length > 0) {
        if (word.bytes[0] == '\\' || word.bytes[0] == '\'') {
            buffer_add_byte(out, '\\');
        }
        char shown[ESCAPE_SIZE];
        buffer_add(out, (struct span){shown, take_visible(&word, shown)});
    }
    buffer_add_byte(out, '\'');
}

void add_quoted(struct buffer *out, const char *word)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
    if (word[0] != '\0' && word[strspn(word, plain)] == '\0') {
        buffer_add_text(out, word);
    } else if (!is_all_visible(span_of(word))) {
        add_dollar_quoted(out, span_of(word));
    } else {
        buffer_add_byte(out, '\'');
        for (const char *byte = word; *byte; byte++) {
            buffer_add(out, *byte == '\'' ? span_of("'\\''") : (struct span){byte, 1});
        }
        buffer_add_byte(out, '\'');
    }
}

void add_quoted_words(struct buffer *out, const struct words *words)
{
    for (size_t i = 0; i < words->count; i++) {
        buffer_add_byte(out, ' ');
        add_quoted(out, words->items[i]);
    }
}
