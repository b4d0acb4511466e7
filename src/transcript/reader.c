#include "transcript/reader.h"

#include "transcript/header.h"
#include "transcript/line.h"
#include "util/line_reader.h"
#include "util/memory.h"
#include "util/text.h"

#define HIGHEST_STATUS 255

enum part {
    PART_HEADERS,
    PART_BODY,
    PART_AFTER_ENDING
};

struct parse {
    struct reader *reader;
    struct transcript *transcript;
    struct error *error;
    enum part part;
    unsigned headers_seen;
};

static const char *end_of(struct span span)
{
    return span.bytes + span.length;
}

static struct turn *last_turn(const struct parse *parse)
{
    return &parse->transcript->turns[parse->transcript->turn_count - 1];
}

/* Makes `line` the last that belongs to the last turn. */
static void extend_turn(struct parse *parse, const struct line *line)
{
    struct transcript *transcript = parse->transcript;
    struct turn *turn = last_turn(parse);
    turn->source.length = (size_t)(end_of(line->raw) - turn->source.bytes);
    turn->input_end = transcript->input.length;
    turn->output_end = transcript->output.length;
    turn->pattern_end = transcript->pattern_count;
    transcript->ending_line = parse->reader->line;
    transcript->ending_source = (struct span){end_of(line->raw), 0};
}

static void begin_turn(struct parse *parse, enum turn_cause cause, const struct line *line)
{
    struct transcript *transcript = parse->transcript;
    transcript->turns = grow(transcript->turns, &transcript->turn_capacity,
                             transcript->turn_count + 1, sizeof *transcript->turns);
    transcript->turns[transcript->turn_count++] = (struct turn){
        .cause = cause,
        .line = parse->reader->line,
        .input_source = line->raw.bytes,
        .source = {end_of(line->raw), 0},
    };
    extend_turn(parse, line);
}

/* The first turn starts after the headers and the empty lines that follow them. */
static void begin_first_turn(struct parse *parse, const struct line *line)
{
    parse->transcript->turn_count = 0;
    begin_turn(parse, TURN_START, line);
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
    const size_t start = input->length;
    if (!line_decode(line, input, parse->error) ||
        !check_input_line(span_from(buffer_span(input), start), parse->error)) {
        return false;
    }
    buffer_add_byte(input, '\n');
    begin_turn(parse, TURN_INPUT, line);
    return true;
}

static bool read_pattern(struct parse *parse, const struct line *line)
{
    struct transcript *transcript = parse->transcript;
    struct pattern pattern = {transcript->output.length, parse->reader->line, NULL};
    if (line->kind == LINE_ANY && line->text.length > 0) {
        return FAIL(parse->error, "'*' stands alone on its line");
    }
    if (line->kind == LINE_REGEX) {
        pattern.regex = regex_create(line->text, parse->error);
        if (!pattern.regex) {
            return false;
        }
    }
    transcript->patterns = grow(transcript->patterns, &transcript->pattern_capacity,
                                transcript->pattern_count + 1, sizeof pattern);
    transcript->patterns[transcript->pattern_count++] = pattern;
    return true;
}

static bool read_output(struct parse *parse, const struct line *line)
{
    const bool ok = line->kind == LINE_ANY || line->kind == LINE_REGEX
                        ? read_pattern(parse, line)
                        : line_decode(line, &parse->transcript->output, parse->error);
    extend_turn(parse, line);
    return ok;
}

static bool read_ending(struct parse *parse, const struct line *line)
{
    struct transcript *transcript = parse->transcript;
    struct span words = line->text;
    uint64_t status = 0;
    if (span_is(words, "waiting")) {
        transcript->ending = (struct ending){ENDING_WAITING, 0};
    } else if (span_is(span_take(&words, ' '), "exit") && parse_whole(words, &status) &&
               status <= HIGHEST_STATUS) {
        transcript->ending = (struct ending){ENDING_EXIT, (int)status};
    } else {
        return FAIL(parse->error, "expected '! waiting', or '! exit N' with N from 0 to 255");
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
                "unknown mark in '%.*s'; a line starts with one of | ? > < ~ * / ! #%s",
                SPAN_SHOWN(line->text),
                looks_like_header(line->text) ? ", and headers come before them all" : "");
}

static bool read_line(struct parse *parse, const struct line *line)
{
    if (line->kind == LINE_EMPTY && parse->part == PART_HEADERS) {
        begin_first_turn(parse, line);
    }
    if (line->kind == LINE_EMPTY || line->kind == LINE_COMMENT) {
        return true;
    }
    if (parse->part == PART_AFTER_ENDING) {
        return FAIL(parse->error, "the transcript ended on line %zu; another starts with '%s %d'",
                    parse->transcript->ending_line, FORMAT_NAME, FORMAT_VERSION);
    }
    if (line->kind == LINE_UNMARKED) {
        return read_unmarked(parse, line);
    }
    parse->part = PART_BODY;
    switch (line->kind) {
    case LINE_LACKS_SPACE:
        return FAIL(parse->error, "a space must follow the mark in '%.*s'", SPAN_SHOWN(line->text));
    case LINE_INPUT:
    case LINE_INPUT_END:
        return read_input(parse, line);
    case LINE_ENDING:
        return read_ending(parse, line);
    default:
        return read_output(parse, line);
    }
}

static bool check_first_line(const struct line *line, struct error *error)
{
    uint64_t version = 0;
    if (line->kind == LINE_START && parse_whole(line->text, &version) && version > 0) {
        return version <= FORMAT_VERSION ||
               FAIL(error, "transcript format %.*s is newer than this gamehost, which reads %d",
                    SPAN_SHOWN(line->text), FORMAT_VERSION);
    }
    if (is_utf16(line->raw)) {
        return FAIL(error, "the file is in UTF-16; save it as UTF-8");
    }
    if (memchr(line->text.bytes, '\r', line->text.length)) {
        return FAIL(error, "lines end in CR alone; save the file with LF or CRLF");
    }
    return FAIL(error, "not a transcript: expected '%s %d'", FORMAT_NAME, FORMAT_VERSION);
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
    struct parse parse = {reader, transcript, error, PART_HEADERS, 0};
    transcript_reset(transcript);
    const struct line first = take_first_line(reader);
    if (!check_first_line(&first, error)) {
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
    return true;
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
