#include "transcript/reader.h"

#include "transcript/key.h"

#include <ctype.h>
#include <inttypes.h>

#define POINTS_LIMIT 1000000
#define PLAYS_LIMIT 1000
#define SMALLEST_SCREEN_SIDE 2
#define HIGHEST_STATUS 255

/* Headers: the "name: value" lines at the top */

static const char *const headers[] = {
    "game",  "seed",       "args",   "title", "ignore", "points", "tolerance",
    "check", "visibility", "stderr", "pin",   "screen", "plays",
};

/* On failure, `number` stays. */
static bool parse_in_range(struct span text, unsigned least, unsigned most, unsigned *number)
{
    uint64_t whole = 0;
    const bool ok = parse_whole(text, &whole) && whole >= least && whole <= most;
    *number = ok ? (unsigned)whole : *number;
    return ok;
}

bool points_parse(struct span value, double *points, struct error *error)
{
    return (parse_decimal(value, points) && *points <= POINTS_LIMIT) ||
           FAIL(error, "points are a number from 0 to %d, such as 2 or 0.5, not '%.*s'",
                POINTS_LIMIT, SPAN_SHOWN(value));
}

bool screen_size_parse(struct span text, struct screen_choice *screen, struct error *error)
{
    struct span rows = text;
    const struct span columns = span_take(&rows, memchr(text.bytes, 'X', text.length) ? 'X' : 'x');
    return (parse_in_range(columns, SMALLEST_SCREEN_SIDE, LARGEST_SCREEN_SIDE, &screen->columns) &&
            parse_in_range(rows, SMALLEST_SCREEN_SIDE, LARGEST_SCREEN_SIDE, &screen->rows)) ||
           FAIL(error, "a screen is COLUMNSxROWS, each from %d to %d, such as 80x24; not '%.*s'",
                SMALLEST_SCREEN_SIDE, LARGEST_SCREEN_SIDE, SPAN_SHOWN(text));
}

static bool read_screen(struct span value, struct screen_choice *screen, struct error *error)
{
    if (!screen_size_parse(span_take(&value, ' '), screen, error)) {
        return false;
    }
    screen->has_styles = span_is_any_case(span_trim(value), "styles");
    return screen->has_styles || value.length == 0 ||
           FAIL(error, "only 'styles' can follow a screen's size, not '%.*s'", SPAN_SHOWN(value));
}

/* For a header that has one value, since its absence says the opposite. */
static bool read_only_word(const char *header, const char *word, struct span value, bool *is_given,
                           struct error *error)
{
    *is_given = true;
    return span_is_any_case(value, word) ||
           FAIL(error, "write '%s: %s' or leave the header out; it cannot be '%.*s'", header, word,
                SPAN_SHOWN(value));
}

/* `header` is one of `headers`. A title needs no check. */
static bool read_value(struct transcript *transcript, const char *header, struct span value,
                       struct error *error)
{
    struct conditions *conditions = &transcript->conditions;
    if (strcmp(header, "game") == 0) {
        buffer_set(&transcript->game, value);
        buffer_string(&transcript->game);
        return check_game_name(value, error);
    }
    if (strcmp(header, "seed") == 0) {
        return parse_whole(value, &transcript->seed) ||
               FAIL(error, "the seed is a whole number from 0 to %" PRIu64 ", not '%.*s'",
                    UINT64_MAX, SPAN_SHOWN(value));
    }
    if (strcmp(header, "args") == 0) {
        return words_split(&transcript->arguments, value, error) ||
               FAIL(error, "args: %s", error->message);
    }
    if (strcmp(header, "ignore") == 0) {
        return ignore_parse(value, &transcript->rules.ignore, error);
    }
    if (strcmp(header, "points") == 0) {
        return points_parse(value, &transcript->points, error);
    }
    if (strcmp(header, "tolerance") == 0) {
        return tolerance_parse(value, &transcript->rules.tolerance, error);
    }
    if (strcmp(header, "check") == 0) {
        transcript->check = value;
        return value.length > 0 || FAIL(error, "check: needs a name, which goes to the checker");
    }
    if (strcmp(header, "visibility") == 0) {
        return read_only_word(header, "hidden", value, &transcript->is_hidden, error);
    }
    if (strcmp(header, "stderr") == 0) {
        return read_only_word(header, "ignored", value, &conditions->ignores_errors, error);
    }
    if (strcmp(header, "pin") == 0) {
        return read_only_word(header, "none", value, &conditions->is_unpinned, error);
    }
    if (strcmp(header, "screen") == 0) {
        return read_screen(value, &conditions->screen, error);
    }
    if (strcmp(header, "plays") == 0) {
        return parse_in_range(value, 1, PLAYS_LIMIT, &transcript->plays) ||
               FAIL(error, "plays is a whole number from 1 to %d, not '%.*s'", PLAYS_LIMIT,
                    SPAN_SHOWN(value));
    }
    transcript->title = value;
    return true;
}

/* Whether the line has the shape of a header, whatever its name. */
static bool looks_like_header(struct span line)
{
    const struct span name = span_trim_end(span_take(&(struct span){line.bytes, line.length}, ':'));
    bool is_word = name.length > 0 && name.length < line.length;
    for (size_t i = 0; is_word && i < name.length; i++) {
        is_word = isalpha((unsigned char)name.bytes[i]) || (i > 0 && name.bytes[i] == '-');
    }
    return is_word;
}

/* `seen` starts as 0 for each transcript, and catches a header that is given twice. */
static bool read_header(struct transcript *transcript, struct span line, unsigned *seen,
                        struct error *error)
{
    const struct span name = span_trim_end(span_take(&line, ':'));
    struct suggestion suggestion = {.typed = name};
    const size_t index = find_or_suggest(&suggestion, headers, COUNT_OF(headers));
    if (index == COUNT_OF(headers)) {
        set_error(error, "unknown header '%.*s'%s", SPAN_SHOWN(name),
                  suggestion.nearest ? "" : "; they are");
        for (size_t i = 0; !suggestion.nearest && i < index; i++) {
            const char *joint = i == 0 ? "" : i + 1 < index ? "," : " and";
            set_error(error, "%s%s %s", error->message, joint, headers[i]);
        }
        suggestion_add_to(&suggestion, error);
        return false;
    }
    if (*seen & 1U << index) {
        return FAIL(error, "the header '%s' is given twice", headers[index]);
    }
    *seen |= 1U << index;
    return read_value(transcript, headers[index], span_trim(line), error);
}

/* The lines of a transcript */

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
    struct turn *turn; /* The last, or the last written file. */
    size_t last_line;  /* That belongs to a turn. */
};

/* Makes `line` the last that belongs to the last turn. */
static inline void extend_turn(struct parse *parse, const struct line *line)
{
    struct turn *turn = parse->turn;
    turn->source.length = (size_t)(line->raw.bytes + line->raw.length - turn->source.bytes);
    turn->output_end = parse->transcript->output.length;
    parse->last_line = parse->reader->line;
}

static void begin_turn(struct parse *parse, enum turn_cause cause, const struct line *line)
{
    struct transcript *transcript = parse->transcript;
    transcript->turn_count += parse->part != PART_WRITTEN;
    const size_t count = transcript->turn_count + transcript->written.count;
    transcript->turns =
        grow(transcript->turns, &transcript->turn_capacity, count, sizeof *parse->turn);
    parse->turn = &transcript->turns[count - 1];
    *parse->turn = (struct turn){.cause = cause,
                                 .line = parse->reader->line,
                                 .input_source = line->raw.bytes,
                                 .source = span_from(line->raw, line->raw.length),
                                 .input_end = transcript->input.length,
                                 .pattern_end = transcript->pattern_count,
                                 .ban_end = transcript->ban_count};
    extend_turn(parse, line);
}

/* The first turn starts after the headers and the empty lines below them, or after '@ play'. */
static void begin_first_turn(struct parse *parse, const struct line *line)
{
    parse->transcript->turn_count = 0;
    begin_turn(parse, TURN_START, line);
}

static bool read_input(struct parse *parse, const struct line *line)
{
    struct buffer *input = &parse->transcript->input;
    if (parse->turn->cause == TURN_END_OF_INPUT) {
        return FAIL(parse->error, "no input can follow '< end'");
    }
    if (line->kind == LINE_INPUT_END) {
        begin_turn(parse, TURN_END_OF_INPUT, line);
        return span_is(line->text, "end") || FAIL(parse->error, "expected '< end'");
    }
    const size_t start = input->length;
    if (line->kind == LINE_KEY) {
        struct key key;
        if (!key_parse(span_trim(line->text), &key, parse->error)) {
            return false;
        }
        key_add_name(input, key);
        parse->transcript->conditions.has_keys = true;
    } else if (!line_decode(line, input, parse->error) ||
               !check_input_line(span_from(buffer_span(input), start), parse->error)) {
        return false;
    }
    buffer_add_byte(input, '\n');
    begin_turn(parse, line->kind == LINE_KEY ? TURN_KEY : TURN_INPUT, line);
    return true;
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
        APPEND(transcript->bans, transcript->ban_count, transcript->ban_capacity, pattern);
    } else {
        APPEND(transcript->patterns, transcript->pattern_count, transcript->pattern_capacity,
               pattern);
    }
    parse->turn->pattern_end = transcript->pattern_count;
    parse->turn->ban_end = transcript->ban_count;
    extend_turn(parse, line);
    return true;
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
    if (parse->transcript->ending.kind == ENDING_CONTINUE) {
        return FAIL(parse->error, "'@ written' cannot follow '! continue'");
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
    if (is_given) {
        return file_set_add(&parse->transcript->given, span_trim(name), span_of(""), parse->error);
    }
    return true;
}

static bool read_ending(struct parse *parse, const struct line *line)
{
    struct transcript *transcript = parse->transcript;
    struct span words = line->text;
    unsigned status = 0;
    if (span_is(words, "waiting")) {
        transcript->ending = (struct ending){ENDING_WAITING, 0};
    } else if (span_is(words, "any")) {
        transcript->ending = (struct ending){ENDING_ANY, 0};
    } else if (span_is(words, "continue")) {
        if (transcript->check.length == 0) {
            return FAIL(parse->error, "'! continue' needs the header 'check: NAME'");
        }
        transcript->ending = (struct ending){ENDING_CONTINUE, 0};
    } else if (span_skip(&words, "exit ") && parse_in_range(words, 0, HIGHEST_STATUS, &status)) {
        transcript->ending = (struct ending){ENDING_EXIT, (int)status};
    } else {
        return FAIL(parse->error, "expected '! waiting', '! any', '! continue', or '! exit N' "
                                  "with N from 0 to 255");
    }
    transcript->ending_line = parse->reader->line;
    transcript->ending_source = line->raw;
    parse->part = PART_AFTER_ENDING;
    return true;
}

static bool read_line(struct parse *parse, const struct line *line)
{
    /* Nearly every line is one of these, so they are asked about first. */
    if (line_is_text(line) && parse->part != PART_GIVEN && parse->part != PART_AFTER_ENDING) {
        const bool ok = line_decode(line, &parse->transcript->output, parse->error);
        parse->part = MAX(parse->part, PART_BODY);
        extend_turn(parse, line);
        return ok;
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
    if (line->kind == LINE_UNMARKED && parse->part == PART_HEADERS &&
        looks_like_header(line->text)) {
        begin_first_turn(parse, line);
        return read_header(parse->transcript, line->text, &parse->headers_seen, parse->error);
    }
    if (line->kind == LINE_UNMARKED) {
        return FAIL(parse->error,
                    "unknown mark in '%.*s'; a line starts with one of | ? > < ^ ~ * / - ! @ #%s",
                    SPAN_SHOWN(line->text),
                    looks_like_header(line->text) ? ", and headers come before them all" : "");
    }
    if (line->kind == LINE_LACKS_SPACE) {
        return FAIL(parse->error, "a space must follow the mark in '%.*s'", SPAN_SHOWN(line->text));
    }
    if (parse->part == PART_GIVEN) {
        return read_given_line(parse, line);
    }
    parse->part = MAX(parse->part, PART_BODY);
    const bool is_input =
        line->kind == LINE_INPUT || line->kind == LINE_INPUT_END || line->kind == LINE_KEY;
    if (!is_input && line->kind != LINE_ENDING) {
        return read_pattern(parse, line);
    }
    if (parse->part == PART_WRITTEN) {
        return FAIL(parse->error, "a written file holds only lines of output and patterns");
    }
    return is_input ? read_input(parse, line) : read_ending(parse, line);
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

bool reader_next(struct reader *reader, struct transcript *transcript, struct error *error)
{
    struct parse parse = {.reader = reader, .transcript = transcript, .error = error};
    transcript_reset(transcript);
    struct line first;
    do {
        first = line_take(&reader->rest);
        reader->line++;
    } while ((first.kind == LINE_EMPTY || first.kind == LINE_COMMENT) && reader_has_more(reader));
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
    if (transcript->ending.kind == ENDING_NONE) {
        const struct span last = parse.turn->source;
        transcript->ending_line = parse.last_line;
        transcript->ending_source = span_from(last, last.length);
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

/* Pairs */

static bool load(const char *path, struct contents *file, struct error *error)
{
    if (!path) {
        contents_free(file);
        return true;
    }
    return contents_load(file, path, TRANSCRIPT_SIZE_LIMIT, error) ||
           FAIL(error, "%s: %s", path, error->message);
}

/* Adds the file's text to `out`, with no byte-order mark and no CRLF. */
static bool load_text(const char *path, struct contents *file, struct buffer *out,
                      struct error *error)
{
    if (!load(path, file, error)) {
        return false;
    }
    if (is_utf16(file->bytes)) {
        return FAIL(error, "%s:1: the file is in UTF-16; save it as UTF-8", path);
    }
    add_with_line_ends(out, without_byte_order_mark(file->bytes), "\n");
    return true;
}

/* The turn takes all the output so far, which is none until the last. */
static void add_pair_turn(struct transcript *transcript, enum turn_cause cause, size_t input_end)
{
    const struct turn turn = {.cause = cause,
                              .line = transcript->turn_count,
                              .source = span_of(""),
                              .input_end = input_end,
                              .output_end = transcript->output.length};
    APPEND(transcript->turns, transcript->turn_count, transcript->turn_capacity, turn);
}

static bool read_pair_input(struct transcript *transcript, const char *path, enum pair_input form,
                            struct contents *file, struct error *error)
{
    struct buffer *input = &transcript->input;
    if (form == PAIR_AS_BYTES) {
        const bool ok = load(path, file, error);
        buffer_add(input, ok ? file->bytes : span_of(""));
        return ok;
    }
    if (!load_text(path, file, input, error)) {
        return false;
    }
    buffer_add_text(input, span_last_line(buffer_span(input)).length > 0 ? "\n" : "");
    for (struct span rest = buffer_span(input); rest.length > 0;) {
        if (!check_input_line(span_take(&rest, '\n'), error)) {
            return FAIL(error, "%s:%zu: %s", path, transcript->turn_count, error->message);
        }
        add_pair_turn(transcript, TURN_INPUT, input->length - rest.length);
    }
    return true;
}

bool pair_read(struct transcript *transcript, const struct pair_files *files, enum pair_input form,
               struct contents *file, struct error *error)
{
    SCOPED(buffer) arguments = {0};
    transcript_reset(transcript);
    transcript->line = 1;
    add_pair_turn(transcript, TURN_START, 0);
    if (!read_pair_input(transcript, files->input, form, file, error) ||
        !load_text(files->arguments, file, &arguments, error)) {
        return false;
    }
    if (!words_split(&transcript->arguments, buffer_span(&arguments), error)) {
        return FAIL(error, "%s:1: %s", files->arguments, error->message);
    }
    if (!load_text(files->output, file, &transcript->output, error)) {
        return false;
    }
    add_pair_turn(transcript, TURN_END_OF_INPUT, transcript->input.length);
    return true;
}
