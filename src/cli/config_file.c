#include "cli/config_file.h"

#include "config.h"
#include "util/file.h"
#include "util/number.h"

#ifdef HAVE_INIH
#include <ini.h>
#include <stdio.h>

#define CONFIG_SIZE_LIMIT MIB

/* inih cuts a line at 200 bytes and at " ;", and joins an indented line to the one before. Each
 * would change a build command in silence, and only Debian's build can be told not to. So it is
 * given each line's start, unindented, and a value is taken from the whole line. */
struct config_reader {
    struct span rest;
    struct span line;
    int line_number;
    config_setter *set;
    void *context;
    int failed_line; /* 0 until `error` is set. */
    struct error *error;
};

static char *give_line(char *start, int size, void *context)
{
    struct config_reader *reader = context;
    if (reader->rest.length == 0 || reader->failed_line) {
        return NULL;
    }
    reader->line = span_trim(span_take(&reader->rest, '\n'));
    reader->line_number++;
    if (span_count(reader->line, '\0') > 0 || span_count(reader->line, '\r') > 0) {
        set_error(reader->error, "save the file as UTF-8 text, with LF or CRLF line ends");
        reader->failed_line = reader->line_number;
        return NULL;
    }
    /* A full buffer would tell inih that the line goes on. */
    snprintf(start, (size_t)size - 1, "%.*s", (int)reader->line.length, reader->line.bytes);
    return start;
}

/* A comment starts at a # with white space on both sides, outside quotes. "Lab #3" has none. */
static struct span without_comment(struct span text)
{
    for (size_t i = 0; i < text.length; i++) {
        const char byte = text.bytes[i];
        const bool stands_alone = i > 0 && is_blank(text.bytes[i - 1]) &&
                                  (i + 1 == text.length || is_blank(text.bytes[i + 1]));
        if (byte == '"' || byte == '\'') {
            const char *closing = memchr(text.bytes + i + 1, byte, text.length - i - 1);
            i = closing ? (size_t)(closing - text.bytes) : i;
        } else if (byte == '#' && stands_alone) {
            return span_slice(text, 0, i);
        }
    }
    return text;
}

/* Quotes around a whole value are dropped, as a shell drops them from an option. */
static struct span without_quotes(struct span text)
{
    const bool is_quoted = text.length >= 2 && (text.bytes[0] == '"' || text.bytes[0] == '\'') &&
                           text.bytes[text.length - 1] == text.bytes[0] &&
                           span_count(text, text.bytes[0]) == 2;
    return is_quoted ? span_slice(text, 1, text.length - 1) : text;
}

static struct span value_in(struct span line)
{
    size_t sign = 0;
    while (line.bytes[sign] != '=' && line.bytes[sign] != ':') {
        sign++;
    }
    return without_quotes(span_trim(without_comment(span_from(line, sign + 1))));
}

static int take_setting(void *context, const char *section, const char *name, const char *cut_value)
{
    (void)cut_value;
    struct config_reader *reader = context;
    const bool is_set =
        section[0] ? FAIL(reader->error, "this file has no sections; remove [%s]", section)
                   : reader->set(reader->context, name, value_in(reader->line), reader->error);
    reader->failed_line = is_set ? 0 : reader->line_number;
    return is_set;
}

bool config_file_read(const char *path, config_setter *set, void *context, struct error *error)
{
    struct contents file = {0};
    if (!contents_load(&file, path, CONFIG_SIZE_LIMIT, error)) {
        contents_free(&file);
        return FAIL(error, "%s: %s", path, error->message);
    }
    struct config_reader reader = {
        .rest = file.bytes, .set = set, .context = context, .error = error};
    const int first_bad_line = ini_parse_stream(give_line, &reader, take_setting, &reader);
    contents_free(&file);
    if (first_bad_line != 0 && first_bad_line != reader.failed_line) {
        return FAIL(error, "%s:%d: expected NAME = VALUE on one line, or a # comment", path,
                    first_bad_line);
    }
    return !reader.failed_line ||
           FAIL(error, "%s:%d: %s", path, reader.failed_line, error->message);
}
#else
bool config_file_read(const char *path, config_setter *set, void *context, struct error *error)
{
    (void)set, (void)context;
    return FAIL(error, "%s: this gamehost was built without inih, which --config needs", path);
}
#endif
