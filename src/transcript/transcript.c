#include "transcript/transcript.h"

#include <math.h>

/* Lines */

struct line line_take(struct span *rest)
{
    static const uint8_t kinds[UINT8_MAX + 1] = {
        ['|'] = LINE_OUTPUT, ['?'] = LINE_PROMPT,    ['~'] = LINE_BLANKS, ['*'] = LINE_ANY,
        ['/'] = LINE_REGEX,  ['-'] = LINE_BAN,       ['^'] = LINE_KEY,    ['@'] = LINE_SECTION,
        ['>'] = LINE_INPUT,  ['<'] = LINE_INPUT_END, ['!'] = LINE_ENDING, ['#'] = LINE_COMMENT,
    };
    struct span raw = *rest;
    /* Joined files have a byte-order mark wherever one of them began. */
    struct span text = span_trim_end(without_byte_order_mark(span_take(rest, '\n')));
    raw.length -= rest->length;
    const enum line_kind kind = text.length > 0 ? kinds[(uint8_t)text.bytes[0]] : LINE_EMPTY;
    if (kind == LINE_UNMARKED && span_skip(&text, FORMAT_NAME)) {
        return (struct line){LINE_START, raw, span_trim(text)};
    }
    if (kind == LINE_EMPTY || kind == LINE_COMMENT || kind == LINE_UNMARKED) {
        return (struct line){kind, raw, text};
    }
    if (text.length > 1 && text.bytes[1] != ' ') {
        return (struct line){LINE_LACKS_SPACE, raw, text};
    }
    return (struct line){kind, raw, span_from(text, MIN(text.length, 2))};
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
    struct span rest = line->text;
    rest.length -= span_ends_with(rest, "$");
    for (struct span plain; span_cut(&rest, '\\', &plain);) {
        char byte = '\0';
        if (!take_escaped_byte(&rest, "\\tr", &byte)) {
            return FAIL(error, "unknown escape '\\%.*s'; the escapes are \\\\, \\t, \\r and \\xHH",
                        rest.length > 0, rest.bytes);
        }
        if (byte == '\n' && line->kind == LINE_INPUT) {
            return FAIL(error, "an input line cannot hold a newline; write two '>' lines");
        }
        buffer_add(out, plain);
        buffer_add_byte(out, byte);
    }
    buffer_add(out, rest);
    if (line->kind == LINE_OUTPUT) {
        buffer_add_byte(out, '\n');
    }
    return true;
}

void lines_decode(struct span lines, struct buffer *out, const char *in_its_place)
{
    struct error unused;
    while (lines.length > 0) {
        const struct line line = line_take(&lines);
        if (line_is_text(&line)) {
            line_decode(&line, out, &unused);
        } else {
            buffer_add_text(out, in_its_place);
        }
    }
}

/* What a comparison ignores */

/* A name comes before those that it covers. */
static const struct {
    const char *name;
    unsigned flags;
} ignore_names[] = {
    {"loose", IGNORE_LOOSE},
    {"trailing-space", IGNORE_TRAILING_SPACE},
    {"space", IGNORE_SPACE},
    {"blank-lines", IGNORE_BLANK_LINES},
    {"line-breaks", IGNORE_LINE_BREAKS},
    {"case", IGNORE_CASE},
    {"punctuation", IGNORE_PUNCTUATION},
    {"escapes", IGNORE_ESCAPES},
    {"echo", IGNORE_ECHO},
    {"exit-status", IGNORE_EXIT_STATUS},
};

static bool parse_ignore_name(struct span name, unsigned *flags, struct error *error)
{
    struct suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(ignore_names); i++) {
        if (span_is_any_case(name, ignore_names[i].name)) {
            *flags |= ignore_names[i].flags;
            return true;
        }
        suggestion_offer(&suggestion, ignore_names[i].name);
    }
    set_error(error,
              "cannot ignore '%.*s', only trailing-space, space, blank-lines, line-breaks, case, "
              "punctuation, escapes, echo, exit-status and loose",
              SPAN_SHOWN(name));
    suggestion_add_to(&suggestion, error);
    return false;
}

bool ignore_parse(struct span list, unsigned *flags, struct error *error)
{
    while (list.length > 0) {
        for (struct span part = span_take(&list, ','); part.length > 0;) {
            const struct span name = span_trim(span_take(&part, ' '));
            if (name.length > 0 && !parse_ignore_name(name, flags, error)) {
                return false;
            }
        }
    }
    return true;
}

void ignore_add_names(struct buffer *out, unsigned flags)
{
    const char *separator = "";
    for (size_t i = 0; i < COUNT_OF(ignore_names); i++) {
        if ((flags & ignore_names[i].flags) == ignore_names[i].flags) {
            buffer_print(out, "%s%s", separator, ignore_names[i].name);
            flags &= ~ignore_names[i].flags;
            separator = ",";
        }
    }
}

bool tolerance_parse(struct span text, double *tolerance, struct error *error)
{
    const struct numeral numeral = numeral_at(text);
    *tolerance = numeral_value(numeral);
    return (text.length > 0 && numeral.text.length == text.length && isfinite(*tolerance) &&
            *tolerance >= 0) ||
           FAIL(error, "a tolerance is a number from 0 up, such as 0.01 or 1e-6, not '%.*s'",
                SPAN_SHOWN(text));
}

/* Transcripts */

static const struct turn *turn_before(const struct transcript *transcript, size_t turn)
{
    static const struct turn nothing;
    return turn > 0 ? &transcript->turns[turn - 1] : &nothing;
}

struct setup transcript_setup(const struct transcript *transcript)
{
    return (struct setup){transcript->game.length > 0 ? transcript->game.bytes : NULL,
                          &transcript->arguments,
                          transcript->seed,
                          transcript->conditions,
                          &transcript->given,
                          &transcript->written,
                          transcript->is_hidden};
}

/* In a shared folder, a program could keep a hidden test's input, and print it in the next. */
bool setup_needs_fresh_folder(const struct setup *setup)
{
    return setup->conditions.format > 1 || setup->is_hidden ||
           (setup->given && setup->given->count > 0) ||
           (setup->written && setup->written->count > 0);
}

struct span transcript_input(const struct transcript *transcript, size_t turn)
{
    struct span line =
        span_slice(buffer_span(&transcript->input), turn_before(transcript, turn)->input_end,
                   transcript->turns[turn].input_end);
    line.length -= line.length > 0;
    return line;
}

static struct expectation expectation_between(const struct transcript *transcript,
                                              const struct turn *before, const struct turn *last)
{
    return (struct expectation){
        .output = buffer_span(&transcript->output).bytes,
        .start = before->output_end,
        .end = last->output_end,
        .patterns = transcript->patterns ? &transcript->patterns[before->pattern_end] : NULL,
        .pattern_count = last->pattern_end - before->pattern_end,
        .bans = transcript->bans ? &transcript->bans[before->ban_end] : NULL,
        .ban_count = last->ban_end - before->ban_end,
    };
}

struct expectation transcript_expectation(const struct transcript *transcript, size_t turn)
{
    const struct turn *before = turn_before(transcript, turn);
    const struct turn *own = &transcript->turns[turn];
    struct expectation expected = expectation_between(transcript, before, own);
    expected.is_screen = transcript->conditions.screen.columns > 0 && turn < transcript->turn_count;
    if (own->cause == TURN_INPUT) {
        expected.echo =
            span_slice(buffer_span(&transcript->input), before->input_end, own->input_end);
    }
    return expected;
}

struct expectation transcript_whole_expectation(const struct transcript *transcript)
{
    struct expectation expected = expectation_between(
        transcript, turn_before(transcript, 0), turn_before(transcript, transcript->turn_count));
    expected.ban_count = transcript->turn_count == 1 ? expected.ban_count : 0;
    return expected;
}

size_t transcript_line_of(const struct transcript *transcript, size_t turn, size_t offset)
{
    const size_t start = turn_before(transcript, turn)->output_end;
    size_t number = transcript->turns[turn].line;
    SCOPED(buffer) seen = {0};
    for (struct span rest = transcript->turns[turn].source;
         rest.length > 0 && start + seen.length <= offset; number++) {
        lines_decode(span_take(&rest, '\n'), &seen, "");
    }
    return number;
}

bool is_transcript_name(const char *path)
{
    const struct span name = span_of(path);
    return span_ends_with_any_case(name, TRANSCRIPT_SUFFIX) ||
           span_ends_with_any_case(name, TRANSCRIPT_SUFFIX ".txt");
}

bool check_game_name(struct span name, struct error *error)
{
    if (memchr(name.bytes, '/', name.length)) {
        return FAIL(error, "a transcript names its game, and never gives a path; "
                           "use --plugin-dir or --game to say where the game is");
    }
    return is_plain_name(name) || FAIL(error, "'%.*s' cannot be a game's name", SPAN_SHOWN(name));
}

void transcript_reset(struct transcript *transcript)
{
    while (transcript->pattern_count > 0) {
        regex_destroy(transcript->patterns[--transcript->pattern_count].regex);
    }
    while (transcript->ban_count > 0) {
        regex_destroy(transcript->bans[--transcript->ban_count].regex);
    }
    file_set_free(&transcript->given);
    file_set_free(&transcript->written);
    transcript->turn_count = 0;
    buffer_clear(&transcript->game);
    buffer_clear(&transcript->input);
    buffer_clear(&transcript->output);
    words_clear(&transcript->arguments);
    transcript->title = transcript->check = span_of("");
    transcript->seed = DEFAULT_SEED;
    transcript->conditions = (struct conditions){.format = 1};
    transcript->rules = (struct rules){0};
    transcript->is_hidden = false;
    transcript->points = 1;
    transcript->plays = 1;
    transcript->ending = (struct ending){ENDING_NONE, 0};
}

void transcript_free(struct transcript *transcript)
{
    transcript_reset(transcript);
    buffer_free(&transcript->game);
    buffer_free(&transcript->input);
    buffer_free(&transcript->output);
    words_free(&transcript->arguments);
    free(transcript->patterns);
    free(transcript->bans);
    free(transcript->turns);
    *transcript = (struct transcript){0};
}
