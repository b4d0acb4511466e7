/* Numbers and words as people type them, and other people's bytes made fit to show. */
#ifndef UTIL_TEXT_H
#define UTIL_TEXT_H

#include "util/base.h"

/* Strict number parsing: no spaces, no locale, no overflow, and a sign only in a numeral. */

bool parse_whole(struct span text, uint64_t *value);

/* Digits with an optional fraction: 2, 2.5, .5 */
bool parse_decimal(struct span text, double *value);

/* A count of bytes with an optional binary unit: 4096, 64K, 16MiB, 1G */
bool parse_size(struct span text, uint64_t *value);

/* A number as programs print it: 3, -3.5, .5, 1e-6. */
struct numeral {
    struct span text; /* Empty if there is none. */
    bool is_whole;    /* It has neither a point nor an exponent. */
};

/* The one that `text` starts with. */
struct numeral numeral_at(struct span text);
double numeral_value(struct numeral numeral);

struct size_text {
    char text[32];
};

/* In the largest unit that divides it: "16 MiB". */
struct size_text format_size(uint64_t bytes);

/* "Did you mean": offer every known word, then add the nearest to an error. */

struct suggestion {
    struct span typed;
    const char *nearest; /* Borrowed. NULL while no word was near enough. */
    size_t distance;
};

void suggestion_offer(struct suggestion *suggestion, const char *word);

/* The index of the word that was typed, in any letter case; or `count`, with all of them offered.
 */
size_t find_or_suggest(struct suggestion *suggestion, const char *const *words, size_t count);

/* Adds "; did you mean 'word'?" to the message, if there is such a word. */
void suggestion_add_to(const struct suggestion *suggestion, struct error *error);

/* Other people's bytes, made fit to show. */

#define ESCAPE_SIZE 4 /* The length of "\xHH", and of the longest UTF-8 character. */

/* The length of the valid UTF-8 character that starts `text`, or 0. */
size_t utf8_decode(struct span text, uint32_t *code_point);

/* The length of the start of `text` that is valid UTF-8. */
size_t utf8_prefix(struct span text);

/* Whether `text` is the start of a character, cut short. */
bool utf8_is_unfinished(struct span text);

void add_utf8(struct buffer *out, uint32_t code_point);

/* The columns that valid UTF-8 takes on a terminal, whatever the locale. */
size_t columns_of(struct span text);

/* The length of the terminal's escape code that starts `text`, or 0. None holds a newline. */
size_t escape_code_length(struct span text);

/* Writes `byte` as \t, \r or \xHH, and returns the length. */
size_t escape_byte(char byte, char out[ESCAPE_SIZE]);

/* Takes off what follows a backslash, if it is "xHH" or one of `letters`. Of those, n, r and t
 * stand for controls, and the others for themselves. */
bool take_escaped_byte(struct span *rest, const char *letters, char *byte);

/* Whether it is not empty, and has no control character, and no white space at an end. */
bool is_plain_name(struct span name);

/* Moves one character from `rest` to `out`, and returns the length written. What is invalid,
 * invisible, a control or illegal in XML comes out as an escape. */
size_t take_visible(struct span *rest, char out[ESCAPE_SIZE]);
void add_visible_character(struct buffer *out, struct span *rest);

/* Adds `text` so that it is valid UTF-8 on one line, safe for a terminal, XML and JSON. */
void add_visible(struct buffer *out, struct span text);

/* The same, but newlines stay. */
void add_visible_lines(struct buffer *out, struct span text);

/* As add_visible(), cut with "..." after `limit` characters. */
void add_visible_start(struct buffer *out, struct span text, size_t limit);

/* Adds visible text with the characters of XML and HTML markup escaped. Newlines stay. */
void add_markup_text(struct buffer *out, struct span text);

/* As buffer_print(), with each string added as above, so that only the format can hold markup. It
 * knows %s, %.*s, %zu and %.12g. */
void print_markup(struct buffer *out, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Adds `text` with a backslash before each backslash and each `special`. */
void add_backslashed(struct buffer *out, struct span text, char special);

static inline struct span without_byte_order_mark(struct span text)
{
    span_skip(&text, "\xEF\xBB\xBF");
    return text;
}

/* Judged by the start of a file: a byte-order mark, or two ASCII characters of two bytes each. */
bool is_utf16(struct span text);

/* Whether the first line ends in CRLF. */
bool uses_crlf(struct span text);

/* Adds `text` with `line_end` in the place of each LF or CRLF. */
void add_with_line_ends(struct buffer *out, struct span text, const char *line_end);

/* "s", but for a count of 1. */
const char *plural(uint64_t count);

#endif
