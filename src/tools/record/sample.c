#include "tools/record/sample.h"

#include "transcript/highlight.h"
#include "util/line_reader.h"
#include "util/memory.h"
#include "util/text.h"

#include <unistd.h>

#define SHOWN_BEFORE 100 /* Bytes of a line, up to the difference. */
#define SHOWN_IN_ALL 200
#define NO_BREAK_SPACE "\u00A0"

/* What a word processor puts in the place of a plain character. */
static const struct lookalike {
    const char *text, *name;
} lookalikes[] = {
    {NO_BREAK_SPACE, "a non-breaking space (U+00A0)"},
    {"\u202F", "a narrow non-breaking space (U+202F)"},
    {"\u200B", "a zero-width space (U+200B)"},
    {"\u2018", "a curly quote (U+2018)"},
    {"\u2019", "a curly quote (U+2019)"},
    {"\u201C", "a curly quote (U+201C)"},
    {"\u201D", "a curly quote (U+201D)"},
    {"\u2013", "a dash (U+2013)"},
    {"\u2014", "a dash (U+2014)"},
    {"\u2212", "a minus sign (U+2212)"},
    {"\u2026", "an ellipsis in one character (U+2026)"},
    {"\uFB01", "the ligature fi (U+FB01)"},
    {"\uFB02", "the ligature fl (U+FB02)"},
};

static const struct lookalike *lookalike_at(struct span text)
{
    for (size_t i = 0; i < COUNT_OF(lookalikes); i++) {
        if (span_starts_with(text, span_of(lookalikes[i].text))) {
            return &lookalikes[i];
        }
    }
    return NULL;
}

static struct span skip_white_space(struct span text)
{
    while (text.length > 0 && (is_blank(text.bytes[0]) || text.bytes[0] == '\n')) {
        text = span_from(text, 1);
    }
    return text;
}

bool sample_load(struct sample *sample, const char *path, struct error *error)
{
    sample->path = path;
    if (!contents_load(&sample->contents, path, TRANSCRIPT_SIZE_LIMIT, error)) {
        return FAIL(error, "%s: %s", path, error->message);
    }
    sample->text = sample->rest = without_byte_order_mark(sample->contents.bytes);
    if (is_utf16(sample->text)) {
        return FAIL(error, "%s:1: the file is in UTF-16; save it as UTF-8", path);
    }
    if (span_count(sample->text, '\n') == 0 && span_count(span_trim(sample->text), '\r') > 0) {
        return FAIL(error, "%s:1: its lines end in CR alone; save it with LF or CRLF", path);
    }
    return skip_white_space(sample->text).length > 0 ||
           FAIL(error, "%s:1: the sample is empty", path);
}

static size_t line_number(const struct sample *sample, const char *at)
{
    return span_count(span_slice(sample->text, 0, (size_t)(at - sample->text.bytes)), '\n') + 1;
}

/* Adds the line of `text` in which its end `rest` starts, as a line of a diff. */
static void add_line(struct buffer *out, char sign, struct span text, struct span rest)
{
    if (rest.length == 0) {
        return;
    }
    const size_t before = span_last_line(span_slice(text, 0, text.length - rest.length)).length;
    const size_t shown = before < SHOWN_BEFORE ? before : SHOWN_BEFORE;
    struct span lines = span_from(text, text.length - rest.length - shown);
    buffer_print(out, "%c| ", sign);
    add_visible_start(out, span_trim(span_take(&lines, '\n')), SHOWN_IN_ALL);
    buffer_add_byte(out, '\n');
}

static const char *describe_difference(struct span expected, struct span actual)
{
    return expected.length == 0 ? "the sample ends here, but the program prints more"
           : actual.length == 0 ? "the program has ended, but the sample goes on"
                                : "the program's output differs from the sample";
}

/* Says what the two lines would not show. */
static void add_cause(struct buffer *out, const struct sample *sample, struct span expected,
                      struct span actual)
{
    const struct lookalike *in_sample = lookalike_at(expected);
    const struct lookalike *lookalike = in_sample ? in_sample : lookalike_at(actual);
    uint32_t unused;
    if (expected.length > 0 && utf8_decode(expected, &unused) == 0) {
        buffer_add_text(out, "the sample is not in UTF-8; save it as that\n");
    } else if (lookalike) {
        buffer_print(out, "the difference is %s in the %s\n", lookalike->name,
                     in_sample ? "sample" : "program's output");
    } else if (sample->bare_enter) {
        buffer_print(out, "a bare Enter was typed for line %zu of the sample\n",
                     line_number(sample, sample->bare_enter));
    }
}

static void show_difference(const struct sample *sample, struct span output, struct span actual,
                            bool is_colored)
{
    const struct span expected = skip_white_space(sample->rest);
    const char *at = expected.length > 0 ? expected.bytes : sample->rest.bytes;
    complain("%s:%zu: %s; nothing is written", sample->path, line_number(sample, at),
             describe_difference(expected, actual));
    struct buffer diff = {0};
    buffer_add_text(&diff, "@@ -the sample +the program @@\n");
    add_line(&diff, '-', sample->text, expected);
    add_line(&diff, '+', output, actual);
    add_cause(&diff, sample, expected, actual);
    struct buffer text = {0};
    highlight_for_terminal(&text, buffer_span(&diff), is_colored);
    write_all(STDERR_FILENO, buffer_span(&text));
    buffer_free(&text);
    buffer_free(&diff);
}

/* Takes the output off the sample, as far as they agree, and returns what is left of it. */
static struct span take_output(struct sample *sample, struct span output)
{
    while ((output = skip_white_space(output)).length > 0) {
        uint32_t unused;
        const size_t length = utf8_decode(output, &unused);
        const struct span character = span_slice(output, 0, length > 0 ? length : 1);
        const struct span expected = skip_white_space(sample->rest);
        if (!span_starts_with(expected, character)) {
            break;
        }
        sample->rest = span_from(expected, character.length);
        output = span_from(output, character.length);
    }
    return output;
}

/* An empty line of the sample is a bare Enter only if the program did not print it. */
static void take_line_ends(struct sample *sample, struct span output)
{
    for (size_t i = output.length; i > 0; i--) {
        struct span after = sample->rest;
        if (output.bytes[i - 1] != '\n' && !is_blank(output.bytes[i - 1])) {
            return;
        }
        if (output.bytes[i - 1] == '\n') {
            if (span_trim(span_take(&after, '\n')).length > 0) {
                return;
            }
            sample->rest = after;
        }
    }
}

/* In the input, nothing would show that a character is not the one that it looks like. A
 * non-breaking space is never meant: it is most often the end of the prompt. */
static bool check_input(const struct sample *sample, struct span line, struct error *error)
{
    if (memmem(line.bytes, line.length, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE))) {
        return FAIL(error, "the input has %s; type a plain one there", lookalikes[0].name);
    }
    for (size_t i = 0; i < line.length; i++) {
        const struct lookalike *lookalike = lookalike_at(span_from(line, i));
        if (lookalike) {
            complain("%s:%zu: warning: the input has %s, which is typed as it stands", sample->path,
                     line_number(sample, line.bytes), lookalike->name);
            break;
        }
    }
    return check_input_line(line, error);
}

bool sample_play(struct sample *sample, struct session *session, bool is_colored)
{
    while (true) {
        const struct span output = session_reply(session)->output;
        const struct span unmatched = take_output(sample, output);
        const bool has_more = skip_white_space(sample->rest).length > 0;
        if (unmatched.length > 0 || (has_more && session_is_over(session))) {
            show_difference(sample, output, unmatched, is_colored);
            return false;
        }
        if (!has_more) {
            return true;
        }
        take_line_ends(sample, output);
        const struct span line = span_trim(span_take(&sample->rest, '\n'));
        sample->bare_enter = line.length == 0 ? line.bytes : NULL;
        struct error error;
        if (!check_input(sample, line, &error) ||
            session_play(session, line, &error) != STEP_DONE) {
            complain("%s:%zu: %s; nothing is written", sample->path,
                     line_number(sample, line.bytes), error.message);
            return false;
        }
    }
}

void sample_free(struct sample *sample)
{
    contents_free(&sample->contents);
}
