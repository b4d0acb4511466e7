#include "transcript/reader.h"

#include "transcript/header.h"
#include "transcript/key.h"
#include "transcript/line.h"
#include "util/line_reader.h"
#include "util/memory.h"
#include "util/text.h"

#define HIGHEST_STATUS 255

enum part {
    PART_HEADERS,
    PART_GIVEN,
    PART_BODY,
    PART_AFTER_ENDING,
    PART_WRITTEN
};

struct parse {
    struct reader *reader;
    struct transcript *transcript;
    struct error *error;
    enum part part;
    unsigned headers_seen;
    size_t given_size;
};

static const char *end_of(struct span span)
{
    return span.bytes + span.length;
}

/* Or the last written file. */
static struct turn *last_turn(const struct parse *parse)
{
    const struct transcript *transcript = parse->transcript;
    return &transcript->turns[transcript->turn_count + transcript->written.count - 1];
}

/* Makes `line` the last that belongs to the last turn. */
static inline void extend_turn(struct parse *parse, const struct line *line)
{
    struct transcript *transcript = parse->transcript;
    struct turn *turn = last_turn(parse);
    turn->source.length = (size_t)(end_of(line->raw) - turn->source.bytes);
    turn->input_end = transcript->input.length;
    turn->output_end = transcript->output.length;
    turn->pattern_end = transcript->pattern_count;
    turn->ban_end = transcript->ban_count;
    if (parse->part != PART_WRITTEN) {
        transcript->ending_line = parse->reader->line;
        transcript->ending_source = (struct span){end_of(line->raw), 0};
    }
}

static void begin_turn(struct parse *parse, enum turn_cause cause, const struct line *line)
{
    struct transcript *transcript = parse->transcript;
    transcript->turn_count += parse->part != PART_WRITTEN;
    transcript->turns =
        grow(transcript->turns, &transcript->turn_capacity,
             transcript->turn_count + transcript->written.count, sizeof *transcript->turns);
    *last_turn(parse) = (struct turn){
        .cause = cause,
        .line = parse->reader->line,
        .input_source = line->raw.bytes,
        .source = {end_of(line->raw), 0},
    };
    extend_turn(parse, line);
}

/* The first turn starts after the headers and the empty lines that follow them, or after '@ play'.
 */
static void begin_first_turn(struct parse *parse, const struct line *line)
{
    parse->transcript->turn_count = 0;
    begin_turn(parse, TURN_START, line);
}

static bool read_key(struct parse *parse, const struct line *line)
{
    struct key key;
    if (!key_parse(span_trim(line->text), &key, parse->error)) {
        return false;
    }
    key_add_name(&parse->transcript->input, key);
    buffer_add_byte(&parse->transcript->input, '\n');
    parse->transcript->conditions.has_keys = true;
    begin_turn(parse, TURN_KEY, line);
    return true;
}

static bool read_input(struct parse *parse, const struct line *line)
{
    struct buffer *input = &parse->transcript->input;
    if (last_turn(parse)->cause == TURN_END_OF_INPUT) {
        return FAIL(parse->error, "no input can follow '< end'");
    }
    if (line->kind == LINE_INPUT_END) {
        begin_turn(parse, TURN_END_OF_INPUT, line);
        return span_is(line->text, "end") || FAIL(parse->error, "expected '< end'");
    }
    if (line->kind == LINE_KEY) {
        return read_key(parse, line);
    }
    const size_t start = input->length;
    if (!line_decode(line, input, parse->error) ||
        !check_input_line(span_from(buffer_span(input), start), parse->error)) {
        return false;
    }
    buffer_add_byte(input, '\n');
    begin_turn(parse, TURN_INPUT, line);
    return true;
}

static void add_pattern(struct pattern **patterns, size_t *count, size_t *capacity,
                        struct pattern pattern)
{
    *patterns = grow(*patterns, capacity, *count + 1, sizeof pattern);
    (*patterns)[(*count)++] = pattern;
}

static bool read_pattern(struct parse *parse, const struct line *line)
{
    struct transcript *transcript = parse->transcript;
    struct pattern pattern = {transcript->output.length, parse->reader->line, NULL};
    if (line->kind == LINE_ANY && line->text.length > 0) {
        return FAIL(parse->error, "'*' stands alone on its line");
    }
    if (line->kind == LINE_BAN && line->text.length == 0) {
        return FAIL(parse->error, "'-' needs the regular expression that no line may hold");
    }
    if (line->kind != LINE_ANY) {
        pattern.regex = regex_create(
            line->text, line->kind == LINE_BAN ? REGEX_ANYWHERE : REGEX_WHOLE_LINE, parse->error);
        if (!pattern.regex) {
            return false;
        }
    }
    if (line->kind == LINE_BAN) {
        add_pattern(&transcript->bans, &transcript->ban_count, &transcript->ban_capacity, pattern);
    } else {
        add_pattern(&transcript->patterns, &transcript->pattern_count,
                    &transcript->pattern_capacity, pattern);
    }
    return true;
}

static inline bool read_output(struct parse *parse, const struct line *line)
{
    const bool ok = line_is_text(line) ? line_decode(line, &parse->transcript->output, parse->error)
                                       : read_pattern(parse, line);
    extend_turn(parse, line);
    return ok;
}

static bool read_given_line(struct parse *parse, const struct line *line)
{
    const struct file_set *given = &parse->transcript->given;
    struct buffer *bytes = &given->files[given->count - 1].bytes;
    const size_t before = bytes->length;
    if (!line_is_text(line)) {
        return FAIL(parse->error, "a given file holds only |, ? and ~ lines; '@ play' ends it");
    }
    if (!line_decode(line, bytes, parse->error)) {
        return false;
    }
    parse->given_size += bytes->length - before;
    return parse->given_size <= TRANSCRIPT_SIZE_LIMIT ||
           FAIL(parse->error, "the given files are larger than the limit of %s",
                format_size(TRANSCRIPT_SIZE_LIMIT).text);
}

static bool begin_written_file(struct parse *parse, const struct line *line, struct span name)
{
    if (parse->part < PART_AFTER_ENDING) {
        return FAIL(parse->error, "'@ written' comes after the ending, such as '! exit 0'");
    }
    if (!file_set_add(&parse->transcript->written, name, span_of(""), parse->error)) {
        return false;
    }
    parse->part = PART_WRITTEN;
    begin_turn(parse, TURN_START, line);
    return true;
}

static bool read_section(struct parse *parse, const struct line *line)
{
    struct span name = span_trim(line->text);
    const struct span kind = span_take(&name, ' ');
    const bool is_given = span_is(kind, "given");
    if (span_is(kind, "written")) {
        return begin_written_file(parse, line, span_trim(name));
    }
    if (!is_given && !(span_is(kind, "play") && name.length == 0)) {
        return FAIL(parse->error, "expected '@ given NAME', '@ play' or '@ written NAME'");
    }
    if (parse->part > PART_GIVEN) {
        return FAIL(parse->error, "'@ %s' comes before the play's first line",
                    is_given ? "given" : "play");
    }
    parse->part = is_given ? PART_GIVEN : PART_BODY;
    begin_first_turn(parse, line);
    return !is_given ||
           file_set_add(&parse->transcript->given, span_trim(name), span_of(""), parse->error);
}

static bool read_ending(struct parse *parse, const struct line *line)
{
    struct transcript *transcript = parse->transcript;
    struct span words = line->text;
    uint64_t status = 0;
    if (span_is(words, "waiting")) {
        transcript->ending = (struct ending){ENDING_WAITING, 0};
    } else if (span_is(words, "any")) {
        transcript->ending = (struct ending){ENDING_ANY, 0};
    } else if (span_is(span_take(&words, ' '), "exit") && parse_whole(words, &status) &&
               status <= HIGHEST_STATUS) {
        transcript->ending = (struct ending){ENDING_EXIT, (int)status};
    } else {
        return FAIL(parse->error,
                    "expected '! waiting', '! any', or '! exit N' with N from 0 to 255");
    }
    transcript->ending_line = parse->reader->line;
    transcript->ending_source = line->raw;
    parse->part = PART_AFTER_ENDING;
    return true;
}

static bool read_unmarked(struct parse *parse, const struct line *line)
{
    if (parse->part == PART_HEADERS && looks_like_header(line->text)) {
        begin_first_turn(parse, line);
        return header_read(parse->transcript, line->text, &parse->headers_seen, parse->error);
    }
    return FAIL(parse->error,
                "unknown mark in '%.*s'; a line starts with one of | ? > < ^ ~ * / - ! @ #%s",
                SPAN_SHOWN(line->text),
                looks_like_header(line->text) ? ", and headers come before them all" : "");
}

static bool read_marked(struct parse *parse, const struct line *line)
{
    if (line->kind == LINE_LACKS_SPACE) {
        return FAIL(parse->error, "a space must follow the mark in '%.*s'", SPAN_SHOWN(line->text));
    }
    if (parse->part == PART_GIVEN) {
        return read_given_line(parse, line);
    }
    const bool is_input =
        line->kind == LINE_INPUT || line->kind == LINE_INPUT_END || line->kind == LINE_KEY;
    if (parse->part == PART_WRITTEN) {
        return is_input || line->kind == LINE_ENDING
                   ? FAIL(parse->error, "a written file holds only lines of output and patterns")
                   : read_output(parse, line);
    }
    parse->part = PART_BODY;
    return (is_input                    ? read_input
            : line->kind == LINE_ENDING ? read_ending
                                        : read_output)(parse, line);
}

static bool read_line(struct parse *parse, const struct line *line)
{
    /* Nearly every line is one of these, so they are asked about first. */
    if (parse->part == PART_BODY && line_is_text(line)) {
        return read_output(parse, line);
    }
    if (line->kind == LINE_EMPTY && parse->part == PART_HEADERS) {
        begin_first_turn(parse, line);
    }
    if (line->kind == LINE_EMPTY || line->kind == LINE_COMMENT) {
        return true;
    }
    if (line->kind == LINE_SECTION) {
        return read_section(parse, line);
    }
    if (parse->part == PART_AFTER_ENDING) {
        return FAIL(parse->error, "the transcript ended on line %zu; another starts with '%s %u'",
                    parse->transcript->ending_line, FORMAT_NAME,
                    parse->transcript->conditions.format);
    }
    return (line->kind == LINE_UNMARKED ? read_unmarked : read_marked)(parse, line);
}

static bool read_first_line(const struct line *line, unsigned *format, struct error *error)
{
    uint64_t version = 0;
    if (line->kind == LINE_START && parse_whole(line->text, &version) && version > 0) {
        *format = (unsigned)version;
        return version <= NEWEST_FORMAT ||
               FAIL(error,
                    "transcript format %.*s is newer than this gamehost, which reads up to %d",
                    SPAN_SHOWN(line->text), NEWEST_FORMAT);
    }
    if (is_utf16(line->raw)) {
        return FAIL(error, "the file is in UTF-16; save it as UTF-8");
    }
    if (memchr(line->text.bytes, '\r', line->text.length)) {
        return FAIL(error, "lines end in CR alone; save the file with LF or CRLF");
    }
    return FAIL(error, "not a transcript: expected '%s %d'", FORMAT_NAME, NEWEST_FORMAT);
}

static struct line take_first_line(struct reader *reader)
{
    struct line line;
    do {
        line = line_take(&reader->rest);
        reader->line++;
    } while ((line.kind == LINE_EMPTY || line.kind == LINE_COMMENT) && reader_has_more(reader));
    return line;
}

bool reader_next(struct reader *reader, struct transcript *transcript, struct error *error)
{
    struct parse parse = {.reader = reader, .transcript = transcript, .error = error};
    transcript_reset(transcript);
    const struct line first = take_first_line(reader);
    if (!read_first_line(&first, &transcript->conditions.format, error)) {
        return false;
    }
    transcript->line = reader->line;
    begin_first_turn(&parse, &first);
    for (struct span rest = reader->rest; rest.length > 0;) {
        const struct line line = line_take(&rest);
        if (line.kind == LINE_START) {
            break;
        }
        reader->rest = rest;
        reader->line++;
        if (!read_line(&parse, &line)) {
            return false;
        }
    }
    transcript->source =
        (struct span){first.raw.bytes, (size_t)(reader->rest.bytes - first.raw.bytes)};
    return parse.part != PART_GIVEN || FAIL(error, "'@ play' is missing after the given files");
}

bool reader_last(struct reader *reader, struct transcript *transcript, struct error *error)
{
    do {
        if (!reader_next(reader, transcript, error)) {
            return false;
        }
    } while (reader_has_more(reader));
    return true;
}
