#include "harness/report.h"

#include "harness/report_format.h"
#include "util/file.h"
#include "util/memory.h"
#include "util/spool.h"
#include "util/suggest.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct format *const formats[] = {
    [REPORT_TEXT] = &text_format,
    [REPORT_TAP] = &tap_format,
    [REPORT_JUNIT] = &junit_format,
    [REPORT_GRADESCOPE] = &gradescope_format,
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
        if (strcmp(name, formats[i]->name) == 0) {
            *format = (enum report_format)i;
            return true;
        }
        suggestion_offer(&suggestion, formats[i]->name);
    }
    set_error(error, "expected text, tap, junit or gradescope, not '%s'", name);
    suggestion_add_to(&suggestion, error);
    return false;
}

void add_explanation(struct buffer *out, const struct result *result,
                     void (*add_line)(struct buffer *out, struct span line))
{
    static const enum result_text parts[] = {RESULT_WARNINGS, RESULT_MESSAGE, RESULT_DETAIL};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        for (struct span rest = result->texts[parts[i]]; rest.length > 0;) {
            add_line(out, span_take(&rest, '\n'));
        }
    }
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
    report->format = formats[format];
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

static enum status status_of(const struct report *report)
{
    return report->totals.unusable > 0 ? STATUS_USAGE
           : report->totals.failed > 0 ? STATUS_FAILED
                                       : STATUS_OK;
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
    const enum status status = status_of(report);
    return report_close(report) || status != STATUS_OK ? status : STATUS_FAILED;
}
