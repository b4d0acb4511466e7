#include "harness/report.h"

#include "harness/result.h"
#include "transcript/diff.h"
#include "util/file.h"
#include "util/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define BOLD "1"
#define BOLD_RED "1;31"
#define GREEN "32"
#define CYAN "36"

struct report_totals {
    size_t passed, failed;
    size_t updated;  /* Of those that passed. */
    size_t unusable; /* Of those that failed. */
    double score, deducted;
    bool is_colored;
};

/* Each entry adds text to `out`. */
struct format {
    const char *name;

    /* The opening needs the totals, so the results are held in a temporary file till then. */
    bool opens_with_totals;

    /* May be NULL. */
    void (*open)(struct buffer *out, const struct report_totals *totals);

    /* The totals include this result. */
    void (*add)(struct buffer *out, const struct report_totals *totals,
                const struct result *result);
    void (*close)(struct buffer *out, const struct report_totals *totals);
};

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

static void add_in(struct buffer *out, const struct report_totals *totals, const char *color,
                   struct span text)
{
    const bool is_colored = totals->is_colored && color;
    if (is_colored) {
        buffer_print(out, "\033[%sm", color);
    }
    buffer_add(out, text);
    buffer_add_text(out, is_colored ? "\033[m" : "");
}

static void text_add(struct buffer *out, const struct report_totals *totals,
                     const struct result *result)
{
    if (result->verdict == VERDICT_PASSED) {
        return;
    }
    const bool is_update = result->verdict == VERDICT_UPDATED;
    add_in(out, totals, is_update ? CYAN : BOLD_RED,
           span_of(is_update                           ? "updated "
                   : result->verdict == VERDICT_NEARLY ? "NEARLY "
                                                       : "FAIL "));
    add_in(out, totals, is_update ? NULL : BOLD, result->texts[RESULT_NAME]);
    buffer_add_byte(out, '\n');
    if (is_update) {
        return;
    }
    buffer_add(out, result->texts[RESULT_MESSAGE]);
    buffer_add_byte(out, '\n');
    diff_print(out, result->texts[RESULT_DIFF], totals->is_colored ? DIFF_COLORED : DIFF_CARETS);
    buffer_add(out, result->texts[RESULT_DETAIL]);
    buffer_add(out, result->texts[RESULT_INPUT]);
    buffer_add_byte(out, '\n');
}

static void text_close(struct buffer *out, const struct report_totals *totals)
{
    SCOPED(buffer) line = {0};
    buffer_print(&line, "%zu passed, %zu failed", totals->passed, totals->failed);
    add_in(out, totals, totals->failed > 0 ? BOLD_RED : GREEN, buffer_span(&line));
    buffer_add_byte(out, '\n');
}

/* The Test Anything Protocol, in version 13: prove rejects 14. */

static void tap_open(struct buffer *out, const struct report_totals *totals)
{
    (void)totals;
    buffer_add_text(out, "TAP version 13\n");
}

static void add_comment(struct buffer *out, struct span line)
{
    buffer_add_text(out, "# ");
    buffer_add(out, line);
    buffer_add_byte(out, '\n');
}

static void tap_add(struct buffer *out, const struct report_totals *totals,
                    const struct result *result)
{
    buffer_print(out, "%sok %zu - ", verdict_is_pass(result->verdict) ? "" : "not ",
                 totals->passed + totals->failed);
    /* An unescaped "# TODO" in a title would turn a failure into a pass. */
    add_backslashed(out, result->texts[RESULT_NAME], '#');
    buffer_add_text(out, result->verdict == VERDICT_UPDATED ? "\n# updated\n" : "\n");
    add_explanation(out, result, add_comment);
}

static void tap_close(struct buffer *out, const struct report_totals *totals)
{
    buffer_print(out, "1..%zu\n", totals->passed + totals->failed);
}

/* JUnit XML. Every time is 0, so that the same run gives the same bytes: some readers need one. */

static void add_counts(struct buffer *out, const char *element, const struct report_totals *totals)
{
    buffer_print(
        out, "<%s name=\"gamehost\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"0\">\n",
        element, totals->passed + totals->failed, totals->failed - totals->unusable,
        totals->unusable);
}

static void junit_open(struct buffer *out, const struct report_totals *totals)
{
    buffer_add_text(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    add_counts(out, "testsuites", totals);
    add_counts(out, "testsuite", totals);
}

static void add_xml_line(struct buffer *out, struct span line)
{
    add_markup_text(out, line);
    buffer_add_byte(out, '\n');
}

static void add_failure(struct buffer *out, const struct result *result)
{
    const char *element = result->verdict == VERDICT_UNUSABLE ? "error" : "failure";
    buffer_print(out, "<%s type=\"%s\" message=\"", element, verdict_name(result->verdict));
    add_markup_text(out, result->texts[RESULT_MESSAGE]);
    buffer_add_text(out, "\">");
    add_explanation(out, result, add_xml_line);
    buffer_print(out, "</%s>", element);
}

static void junit_add(struct buffer *out, const struct report_totals *totals,
                      const struct result *result)
{
    (void)totals;
    buffer_add_text(out, "  <testcase classname=\"gamehost\" name=\"");
    add_markup_text(out, result->texts[RESULT_NAME]);
    buffer_add_text(out, "\" time=\"0\">");
    if (!verdict_is_pass(result->verdict)) {
        add_failure(out, result);
    } else if (result->texts[RESULT_WARNINGS].length > 0) {
        buffer_add_text(out, "<system-err>");
        add_explanation(out, result, add_xml_line);
        buffer_add_text(out, "</system-err>");
    }
    buffer_add_text(out, "</testcase>\n");
}

static void junit_close(struct buffer *out, const struct report_totals *totals)
{
    (void)totals;
    buffer_add_text(out, "</testsuite>\n</testsuites>\n");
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

static void add_json_repeat(struct buffer *out, const struct result *result)
{
    buffer_add_text(out, result->texts[RESULT_REPEAT].length > 0 ? "\\nTo repeat it:\\n" : "");
    add_json_lines(out, result->texts[RESULT_REPEAT]);
    for (struct span rest = result->texts[RESULT_LARGE_FILES]; rest.length > 0;) {
        add_json_text(out, span_take(&rest, '\0'));
        buffer_add_text(out, ":\\n");
        add_json_lines(out, span_take(&rest, '\0'));
    }
}

static void gradescope_open(struct buffer *out, const struct report_totals *totals)
{
    (void)totals;
    buffer_add_text(out, "{\"tests\": [");
}

static void gradescope_add(struct buffer *out, const struct report_totals *totals,
                           const struct result *result)
{
    const bool is_pass = verdict_is_pass(result->verdict);
    buffer_add_text(out, totals->passed + totals->failed > 1 ? ",\n" : "\n");
    buffer_add_text(out, "  {\"name\": \"");
    add_json_text(out, result->texts[RESULT_NAME]);
    buffer_print(out, "\", \"status\": \"%s\", \"score\": %.12g, \"max_score\": %.12g, ",
                 is_pass ? "passed" : "failed", result->earned, result->points);
    buffer_add_text(out, result->is_hidden ? "\"visibility\": \"hidden\", " : "");
    buffer_add_text(out, "\"name_format\": \"text\", \"output_format\": \"text\", \"output\": \"");
    if (!result->is_hidden) {
        add_explanation(out, result, add_json_line);
        add_json_repeat(out, result);
        if (result->deducted > 0) {
            buffer_print(out, "%.12g is deducted from the total for a wording here.",
                         result->deducted);
        }
    }
    buffer_add_text(out, "\"}");
}

static void gradescope_close(struct buffer *out, const struct report_totals *totals)
{
    buffer_print(out, "\n], \"score\": %.12g, \"output\": \"%zu passed, %zu failed",
                 totals->score > totals->deducted ? totals->score - totals->deducted : 0,
                 totals->passed, totals->failed);
    if (totals->deducted > 0) {
        buffer_print(out, "; %.12g deducted for wording", totals->deducted);
    }
    buffer_add_text(out, "\"}\n");
}

/* Writing a report. */

static const struct format formats[] = {
    [REPORT_TEXT] = {"text", false, NULL, text_add, text_close},
    [REPORT_TAP] = {"tap", false, tap_open, tap_add, tap_close},
    [REPORT_JUNIT] = {"junit", true, junit_open, junit_add, junit_close},
    [REPORT_GRADESCOPE] = {"gradescope", false, gradescope_open, gradescope_add, gradescope_close},
};

struct report {
    const struct format *format;
    struct report_totals totals;
    struct spool body; /* Only if the format opens with the totals. */
    struct buffer text;
    int write_error;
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
    print(report, buffer_span(&report->text));
    buffer_clear(&report->text);
}

static void print_opening(struct report *report)
{
    if (report->format->open) {
        report->format->open(&report->text, &report->totals);
        print_text(report);
    }
}

struct report *report_create(enum report_format format, bool is_colored, struct error *error)
{
    struct report *report = allocate(1, sizeof *report);
    report->format = &formats[format];
    report->totals.is_colored = is_colored;
    if (!report->format->opens_with_totals) {
        print_opening(report);
    } else if (!spool_add(&report->body, span_of(""))) {
        set_error(error, "cannot make a temporary file for the report: %s", strerror(errno));
        free(report);
        return NULL;
    }
    return report;
}

static bool streams_are_one(void)
{
    struct stat out;
    struct stat err;
    return fstat(STDOUT_FILENO, &out) == 0 && fstat(STDERR_FILENO, &err) == 0 &&
           is_same_file(&out, &err);
}

static void send_diagnostics(const struct result *result)
{
    for (struct span rest = result->texts[RESULT_WARNINGS]; rest.length > 0;) {
        const struct span line = span_take(&rest, '\n');
        fflush(stdout);
        complain("warning: %.*s", (int)line.length, line.bytes);
    }
    /* The report gives the cause too, and nobody wants to read it twice. */
    if (result->verdict == VERDICT_UNUSABLE && !streams_are_one()) {
        const struct span message = result->texts[RESULT_MESSAGE];
        complain("%.*s", (int)message.length, message.bytes);
    }
}

bool report_add(struct report *report, const struct result *result)
{
    struct report_totals *totals = &report->totals;
    const bool is_pass = verdict_is_pass(result->verdict);
    totals->passed += is_pass;
    totals->failed += !is_pass;
    totals->updated += result->verdict == VERDICT_UPDATED;
    totals->unusable += result->verdict == VERDICT_UNUSABLE;
    totals->score += result->earned;
    totals->deducted += result->deducted;
    send_diagnostics(result);
    report->format->add(&report->text, totals, result);
    if (report->format->opens_with_totals) {
        note_outcome(report, spool_add(&report->body, buffer_span(&report->text)));
        buffer_clear(&report->text);
    } else if (report->text.length > 0) {
        print_text(report);
    }
    return report->write_error == 0;
}

bool report_close(struct report *report)
{
    if (report->format->opens_with_totals) {
        print_opening(report);
        note_outcome(report, spool_drain(&report->body, print, report));
    }
    report->format->close(&report->text, &report->totals);
    print_text(report);
    note_outcome(report, fflush(stdout) == 0);
    const bool ok = report->write_error == 0;
    if (!ok) {
        complain("cannot write the report: %s", strerror(report->write_error));
        clearerr(stdout);
    }
    buffer_free(&report->text);
    free(report);
    return ok;
}

enum status report_finish(struct report *report)
{
    const struct report_totals totals = report->totals;
    const bool is_written = report_close(report);
    if (totals.unusable > 0) {
        return STATUS_USAGE;
    }
    return totals.failed > 0 || !is_written ? STATUS_FAILED : STATUS_OK;
}
