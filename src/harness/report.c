#include "harness/report.h"

#include "transcript/diff.h"

#include <errno.h>

#define BOLD "\033[1m"
#define BOLD_RED "\033[1;31m"
#define GREEN "\033[32m"
#define CYAN "\033[36m"
#define PLAIN "\033[m"

static void note_outcome(struct report *report, bool ok)
{
    if (!ok && report->write_error == 0) {
        report->write_error = errno;
    }
}

static void print(void *report, struct span text)
{
    note_outcome(report, fwrite(text.bytes, 1, text.length, stdout) == text.length);
}

static void print_text(struct report *report)
{
    if (report->text.length > 0) {
        print(report, buffer_span(&report->text));
        buffer_clear(&report->text);
    }
}

/* Adds a result's warnings, message, diff and detail, each line through `add_line`. */
static void add_explanation(struct buffer *out, const struct result *result,
                            void (*add_line)(struct buffer *out, struct span line))
{
    SCOPED(buffer) diff = {0};
    diff_print(&diff, result->texts[RESULT_DIFF], DIFF_PLAIN);
    const struct span parts[] = {result->texts[RESULT_WARNINGS], result->texts[RESULT_MESSAGE],
                                 buffer_span(&diff), result->texts[RESULT_DETAIL],
                                 result->texts[RESULT_INPUT]};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        for (struct span rest = parts[i]; rest.length > 0;) {
            add_line(out, span_take(&rest, '\n'));
        }
    }
}

/* The text report: silent on a pass, and one paragraph for each failure. */

static void add_in_color(struct report *report, const char *color, struct span text)
{
    buffer_print(&report->text, "%s%.*s%s", report->is_colored ? color : "", SPAN_WHOLE(text),
                 report->is_colored ? PLAIN : "");
}

static void text_add(struct report *report, const struct result *result)
{
    struct buffer *out = &report->text;
    if (result->verdict == VERDICT_UPDATED) {
        add_in_color(report, CYAN, span_of("updated "));
        buffer_print(out, "%.*s\n", SPAN_WHOLE(result->texts[RESULT_NAME]));
    } else if (result->verdict != VERDICT_PASSED) {
        add_in_color(report, BOLD_RED,
                     span_of(result->verdict == VERDICT_NEARLY ? "NEARLY " : "FAIL "));
        add_in_color(report, BOLD, result->texts[RESULT_NAME]);
        buffer_print(out, "\n%.*s\n", SPAN_WHOLE(result->texts[RESULT_MESSAGE]));
        diff_print(out, result->texts[RESULT_DIFF],
                   report->is_colored ? DIFF_COLORED : DIFF_CARETS);
        buffer_add(out, result->texts[RESULT_DETAIL]);
        buffer_print(out, "%.*s\n", SPAN_WHOLE(result->texts[RESULT_INPUT]));
    }
}

static void text_close(struct report *report)
{
    SCOPED_FREE char *line =
        format_string("%zu passed, %zu failed", report->passed, report->failed);
    add_in_color(report, report->failed > 0 ? BOLD_RED : GREEN, span_of(line));
    buffer_add_byte(&report->text, '\n');
}

/* The Test Anything Protocol, in version 13: prove rejects 14. */

static void add_comment(struct buffer *out, struct span line)
{
    buffer_print(out, "# %.*s\n", SPAN_WHOLE(line));
}

static void tap_add(struct report *report, const struct result *result)
{
    struct buffer *out = &report->text;
    buffer_print(out, "%sok %zu - ", verdict_is_pass(result->verdict) ? "" : "not ",
                 report->passed + report->failed);
    /* An unescaped "# TODO" in a title would turn a failure into a pass. */
    add_backslashed(out, result->texts[RESULT_NAME], '#');
    buffer_add_text(out, result->verdict == VERDICT_UPDATED ? "\n# updated\n" : "\n");
    add_explanation(out, result, add_comment);
}

static void tap_close(struct report *report)
{
    buffer_print(&report->text, "1..%zu\n", report->passed + report->failed);
}

/* JUnit XML. Every time is 0, so that the same run gives the same bytes: some readers need one. */

static void add_xml_line(struct buffer *out, struct span line)
{
    add_markup_text(out, line);
    buffer_add_byte(out, '\n');
}

static void junit_add(struct report *report, const struct result *result)
{
    struct buffer *out = &report->text;
    print_markup(out, "  <testcase classname=\"gamehost\" name=\"%.*s\" time=\"0\">",
                 SPAN_WHOLE(result->texts[RESULT_NAME]));
    if (!verdict_is_pass(result->verdict)) {
        const char *element = result->verdict == VERDICT_UNUSABLE ? "error" : "failure";
        print_markup(out, "<%s type=\"%s\" message=\"%.*s\">", element,
                     verdict_name(result->verdict), SPAN_WHOLE(result->texts[RESULT_MESSAGE]));
        add_explanation(out, result, add_xml_line);
        print_markup(out, "</%s>", element);
    } else if (result->texts[RESULT_WARNINGS].length > 0) {
        buffer_add_text(out, "<system-err>");
        add_explanation(out, result, add_xml_line);
        buffer_add_text(out, "</system-err>");
    }
    buffer_add_text(out, "</testcase>\n");
    note_outcome(report, spool_add(&report->cases, buffer_span(out)));
    buffer_clear(out);
}

static void junit_close(struct report *report)
{
    SCOPED_FREE char *counts = format_string(
        "name=\"gamehost\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"0\"",
        report->passed + report->failed, report->failed - report->unusable, report->unusable);
    buffer_add_text(&report->text, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    buffer_print(&report->text, "<testsuites %s>\n<testsuite %s>\n", counts, counts);
    print_text(report);
    note_outcome(report, spool_drain(&report->cases, print, report));
    buffer_add_text(&report->text, "</testsuite>\n</testsuites>\n");
}

/* The results.json of a Gradescope autograder. */

/* A result's text is visible UTF-8 already, so only quotes and backslashes need an escape. */
static void add_json_text(struct buffer *out, struct span text)
{
    add_backslashed(out, text, '"');
}

static void add_json_line(struct buffer *out, struct span line)
{
    add_json_text(out, line);
    buffer_add_text(out, "\\n");
}

static void add_json_lines(struct buffer *out, struct span lines)
{
    while (lines.length > 0) {
        add_json_line(out, span_take(&lines, '\n'));
    }
}

static void add_json_output(struct buffer *out, const struct result *result)
{
    add_explanation(out, result, add_json_line);
    buffer_add_text(out, result->texts[RESULT_REPEAT].length > 0 ? "\\nTo repeat it:\\n" : "");
    add_json_lines(out, result->texts[RESULT_REPEAT]);
    for (struct span rest = result->texts[RESULT_LARGE_FILES]; rest.length > 0;) {
        add_json_text(out, span_take(&rest, '\0'));
        buffer_add_text(out, ":\\n");
        add_json_lines(out, span_take(&rest, '\0'));
    }
    if (result->deducted > 0) {
        buffer_print(out, POINTS " is deducted from the total for a wording here.",
                     result->deducted);
    }
}

static void gradescope_add(struct report *report, const struct result *result)
{
    struct buffer *out = &report->text;
    buffer_print(out, "%s\n  {\"name\": \"", report->passed + report->failed > 1 ? "," : "");
    add_json_text(out, result->texts[RESULT_NAME]);
    buffer_print(out, "\", \"status\": \"%s\", \"score\": " POINTS ", \"max_score\": " POINTS ", ",
                 verdict_is_pass(result->verdict) ? "passed" : "failed", result->earned,
                 result->points);
    buffer_add_text(out, result->is_hidden ? "\"visibility\": \"hidden\", " : "");
    buffer_add_text(out, "\"name_format\": \"text\", \"output_format\": \"text\", \"output\": \"");
    if (!result->is_hidden) {
        add_json_output(out, result);
    }
    buffer_add_text(out, "\"}");
}

static void gradescope_close(struct report *report)
{
    struct buffer *out = &report->text;
    buffer_print(out, "\n], \"score\": " POINTS ", \"output\": \"%zu passed, %zu failed",
                 MAX(report->score - report->deducted, 0), report->passed, report->failed);
    if (report->deducted > 0) {
        buffer_print(out, "; " POINTS " deducted for wording", report->deducted);
    }
    buffer_add_text(out, "\"}\n");
}

/* Any format. */

static const struct {
    const char *name, *opening;
    void (*add)(struct report *report, const struct result *result); /* It is counted already. */
    void (*close)(struct report *report);
} formats[] = {
    [REPORT_TEXT] = {"text", "", text_add, text_close},
    [REPORT_TAP] = {"tap", "TAP version 13\n", tap_add, tap_close},
    [REPORT_JUNIT] = {"junit", "", junit_add, junit_close},
    [REPORT_GRADESCOPE] = {"gradescope", "{\"tests\": [", gradescope_add, gradescope_close},
};

bool report_format_parse(const char *name, enum report_format *format, struct error *error)
{
    struct suggestion suggestion = {.typed = span_of(name)};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (strcmp(name, formats[i].name) == 0) {
            *format = (enum report_format)i;
            return true;
        }
        suggestion_offer(&suggestion, formats[i].name);
    }
    set_error(error, "expected text, tap, junit or gradescope, not '%s'", name);
    suggestion_add_to(&suggestion, error);
    return false;
}

bool report_open(struct report *report, struct error *error)
{
    if (report->format == REPORT_JUNIT && !spool_add(&report->cases, span_of(""))) {
        return FAIL_SYSTEM(error, "cannot make a temporary file for the report");
    }
    print(report, span_of(formats[report->format].opening));
    return true;
}

bool report_add(struct report *report, const struct result *result)
{
    report->passed += verdict_is_pass(result->verdict);
    report->failed += !verdict_is_pass(result->verdict);
    report->unusable += result->verdict == VERDICT_UNUSABLE;
    report->score += result->earned;
    report->deducted += result->deducted;

    for (struct span rest = result->texts[RESULT_WARNINGS]; rest.length > 0;) {
        const struct span line = span_take(&rest, '\n');
        fflush(stdout);
        complain("warning: %.*s", SPAN_WHOLE(line));
    }
    /* The report gives the cause too, and nobody wants to read it twice. */
    if (result->verdict == VERDICT_UNUSABLE && !is_standard_output("/dev/stderr")) {
        complain("%.*s", SPAN_WHOLE(result->texts[RESULT_MESSAGE]));
    }

    formats[report->format].add(report, result);
    print_text(report);
    return report->write_error == 0;
}

bool report_close(struct report *report)
{
    formats[report->format].close(report);
    print_text(report);
    buffer_free(&report->text);
    note_outcome(report, fflush(stdout) == 0);
    if (report->write_error != 0) {
        complain("cannot write the report: %s", strerror(report->write_error));
        clearerr(stdout);
    }
    return report->write_error == 0;
}
