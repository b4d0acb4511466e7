#include "util/words.h"

#include "util/text.h"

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
    words_add_each(words, words_argv(more));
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

/* `rest` starts after the opening quote, which is ', " or $'. False if none closes it. */
static bool take_quoted(struct span *rest, char opening, struct buffer *word)
{
    const char closing = opening == '"' ? '"' : '\'';
    while (rest->length > 0) {
        char byte = take_byte(rest);
        struct span after = *rest;
        char meant = '\0';
        if (byte == closing) {
            return true;
        }
        if (byte == '\\' && opening == '"' && rest->length > 0 &&
            strchr("\"\\$`", rest->bytes[0])) {
            byte = take_byte(rest);
        } else if (byte == '\\' && opening == '$' &&
                   take_escaped_byte(&after, "nrt\\'\"", &meant) && meant != '\0') {
            byte = meant;
            *rest = after;
        }
        buffer_add_byte(word, byte);
    }
    return false;
}

static bool take_word(struct span *rest, struct buffer *word, struct error *error)
{
    while (rest->length > 0 && !is_separator(rest->bytes[0])) {
        const char byte = take_byte(rest);
        if (byte == '\'' || byte == '"' || (byte == '$' && span_skip(rest, "'"))) {
            if (!take_quoted(rest, byte, word)) {
                return FAIL(error, "a quote is not closed");
            }
        } else if (byte != '\\') {
            buffer_add_byte(word, byte);
        } else if (rest->length > 0) {
            buffer_add_byte(word, take_byte(rest));
        } else {
            return FAIL(error, "a backslash has nothing after it");
        }
    }
    return true;
}

bool words_split(struct words *words, struct span text, struct error *error)
{
    if (memchr(text.bytes, '\0', text.length)) {
        return FAIL(error, "an argument cannot hold a NUL byte");
    }
    while (text.length > 0) {
        SCOPED(buffer) word = {0};
        if (is_separator(text.bytes[0])) {
            take_byte(&text);
        } else if (take_word(&text, &word, error)) {
            words_add(words, buffer_span(&word));
        } else {
            return false;
        }
    }
    return true;
}

void add_quoted(struct buffer *out, const char *word)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
    if (word[0] != '\0' && word[strspn(word, plain)] == '\0') {
        buffer_add_text(out, word);
        return;
    }
    SCOPED(buffer) escaped = {0};
    SCOPED(buffer) visible = {0};
    add_backslashed(&escaped, span_of(word), '\'');
    add_visible(&visible, buffer_span(&escaped));
    if (visible.length > escaped.length) {
        /* Only $'...' can hold a newline or a control byte on one line of text. */
        buffer_print(out, "$'%s'", buffer_string(&visible));
        return;
    }
    buffer_add_byte(out, '\'');
    for (const char *byte = word; *byte; byte++) {
        buffer_add(out, *byte == '\'' ? span_of("'\\''") : (struct span){byte, 1});
    }
    buffer_add_byte(out, '\'');
}

void add_quoted_words(struct buffer *out, const struct words *words)
{
    for (size_t i = 0; i < words->count; i++) {
        buffer_add_byte(out, ' ');
        add_quoted(out, words->items[i]);
    }
}
