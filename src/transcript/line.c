#include "transcript/line.h"

#include "transcript/transcript.h"
#include "util/text.h"

static enum line_kind kind_of_mark(char mark)
{
    switch (mark) {
    case '|':
        return LINE_OUTPUT;
    case '?':
        return LINE_PROMPT;
    case '~':
        return LINE_BLANKS;
    case '*':
        return LINE_ANY;
    case '/':
        return LINE_REGEX;
    case '-':
        return LINE_BAN;
    case '^':
        return LINE_KEY;
    case '@':
        return LINE_SECTION;
    case '>':
        return LINE_INPUT;
    case '<':
        return LINE_INPUT_END;
    case '!':
        return LINE_ENDING;
    case '#':
        return LINE_COMMENT;
    default:
        return LINE_UNMARKED;
    }
}

static struct line classify(struct span raw, struct span text)
{
    const enum line_kind kind = text.length > 0 ? kind_of_mark(text.bytes[0]) : LINE_EMPTY;
    if (kind == LINE_UNMARKED && span_starts_with(text, span_of(FORMAT_NAME))) {
        return (struct line){LINE_START, raw, span_trim(span_from(text, strlen(FORMAT_NAME)))};
    }
    if (kind == LINE_EMPTY || kind == LINE_COMMENT || kind == LINE_UNMARKED) {
        return (struct line){kind, raw, text};
    }
    if (text.length > 1 && text.bytes[1] != ' ') {
        return (struct line){LINE_LACKS_SPACE, raw, text};
    }
    return (struct line){kind, raw, span_from(text, text.length == 1 ? 1 : 2)};
}

struct line line_take(struct span *rest)
{
    const struct span before = *rest;
    /* Joined files have a byte-order mark wherever one of them began. */
    const struct span text = span_trim_end(without_byte_order_mark(span_take(rest, '\n')));
    return classify(span_slice(before, 0, before.length - rest->length), text);
}

/* `rest` starts just after the backslash. */
static bool take_escape(struct span *rest, char *byte, struct error *error)
{
    if (parse_hex_escape(*rest, byte)) {
        *rest = span_from(*rest, strlen("xHH"));
        return true;
    }
    const int letter = rest->length > 0 ? rest->bytes[0] : '\0';
    if (letter != '\\' && letter != 't' && letter != 'r') {
        return FAIL(error, "unknown escape '\\%.*s'; the escapes are \\\\, \\t, \\r and \\xHH",
                    rest->length > 0, rest->bytes);
    }
    *byte = (char)(letter == 't' ? '\t' : letter == 'r' ? '\r' : '\\');
    *rest = span_from(*rest, 1);
    return true;
}

static bool decode_text(const struct line *line, struct buffer *out, struct error *error)
{
    struct span rest = line->text;
    rest.length -= span_ends_with(rest, "$");
    for (;;) {
        const size_t length = rest.length;
        const struct span plain = span_take(&rest, '\\');
        buffer_add(out, plain);
        char byte = '\0';
        if (plain.length == length) {
            return true;
        }
        if (!take_escape(&rest, &byte, error)) {
            return false;
        }
        if (byte == '\n' && line->kind == LINE_INPUT) {
            return FAIL(error, "an input line cannot hold a newline; write two '>' lines");
        }
        buffer_add_byte(out, byte);
    }
}

static bool decode_blanks(struct span text, struct buffer *out, struct error *error)
{
    uint64_t count = 0;
    if (!parse_whole(span_take(&text, ' '), &count) ||
        !(span_is(text, "blank lines") || span_is(text, "blank line"))) {
        return FAIL(error, "expected '~ N blank lines'");
    }
    if (count > TRANSCRIPT_SIZE_LIMIT || out->length + count > TRANSCRIPT_SIZE_LIMIT) {
        return FAIL(error, "the expected output is larger than the limit of %s",
                    format_size(TRANSCRIPT_SIZE_LIMIT).text);
    }
    buffer_repeat(out, '\n', (size_t)count);
    return true;
}

bool line_decode(const struct line *line, struct buffer *out, struct error *error)
{
    if (line->kind == LINE_BLANKS) {
        return decode_blanks(line->text, out, error);
    }
    if (!decode_text(line, out, error)) {
        return false;
    }
    if (line->kind == LINE_OUTPUT) {
        buffer_add_byte(out, '\n');
    }
    return true;
}
