#include "tools/validate/validator.h"

#include "tools/validate/reproducer.h"
#include "util/text.h"

#include <stdio.h>

#define VERDICT_WIDTH 9
#define NAME_WIDTH 10
#define INDENT "    "
#define TRANSCRIPT_LINES_SHOWN 60
#define TRANSCRIPT_WIDTH_SHOWN 200

struct validation {
    const struct validator_settings *settings;
    bool has_color;
    struct buffer *transcripts;
    const struct plugin_check *failed_prerequisite;
    size_t passed, failed, skipped;
    struct child_notes notes;
    struct script sample; /* The last of the random plays. */
};

static void print_verdict(const struct validation *validation, const struct plugin_check *check,
                          enum child_outcome outcome, const char *text)
{
    static const struct {
        const char *word;
        const char *color;
    } verdicts[] = {
        [OUTCOME_PASSED] = {"ok", "\033[32m"},
        [OUTCOME_SKIPPED] = {"skipped", "\033[2m"},
        [OUTCOME_FAILED] = {"failed", "\033[1;31m"},
        [OUTCOME_CRASHED] = {"crashed", "\033[1;31m"},
        [OUTCOME_TIMED_OUT] = {"timed out", "\033[1;31m"},
    };
    printf("%s%-*s%s %-*s %s\n", validation->has_color ? verdicts[outcome].color : "",
           VERDICT_WIDTH, verdicts[outcome].word, validation->has_color ? "\033[m" : "", NAME_WIDTH,
           check->name, text);
}

static void print_indented(struct span lines)
{
    struct buffer shown = {0};
    for (size_t count = 0; lines.length > 0 && count < TRANSCRIPT_LINES_SHOWN; count++) {
        buffer_clear(&shown);
        add_visible_start(&shown, span_take(&lines, '\n'), TRANSCRIPT_WIDTH_SHOWN);
        printf("%s%s\n", shown.length > 0 ? INDENT : "", buffer_string(&shown));
    }
    if (lines.length > 0) {
        printf(INDENT "(and %zu more lines; --record=FILE writes them all)\n",
               span_count(lines, '\n'));
    }
    buffer_free(&shown);
}

static void explain_fault(struct validation *validation, const struct plugin_check *check)
{
    struct child_notes *notes = &validation->notes;
    const bool recurs = notes->has_script && reproducer_shrink(validation->settings, check, notes);
    print_indented(span_of(notes->detail.message));
    if (!notes->has_script) {
        return;
    }
    puts(recurs ? INDENT "the shortest play found that leads to it:\n"
                : INDENT "it came in this play, but not when that was played alone; it may depend "
                         "on earlier games:\n");
    struct error title;
    struct span detail = span_of(notes->detail.message);
    const struct span first_line = span_take(&detail, '\n');
    set_error(&title, "%s: %.*s", check->name, (int)first_line.length, first_line.bytes);
    const size_t start = validation->transcripts->length;
    reproducer_write(validation->transcripts, validation->settings, title.message, notes);
    print_indented(span_from(buffer_span(validation->transcripts), start));
    putchar('\n');
}

static void run_check(struct validation *validation, const struct plugin_check *check)
{
    struct child_notes *notes = &validation->notes;
    const struct script *sample = check->plays == PLAYS_SOME ? &validation->sample : NULL;
    if (validation->failed_prerequisite) {
        notes->outcome = OUTCOME_SKIPPED;
        set_error(&notes->detail, "'%s' must pass first", validation->failed_prerequisite->name);
    } else {
        child_run(validation->settings, &(struct child_task){check_everything, check, sample, NULL},
                  notes);
    }
    if (check->plays == PLAYS_RANDOM) {
        validation->sample = notes->script;
    }
}

static void report_check(struct validation *validation, const struct plugin_check *check)
{
    const struct child_notes *notes = &validation->notes;
    if (notes->outcome == OUTCOME_SKIPPED) {
        validation->skipped++;
        print_verdict(validation, check, notes->outcome, notes->detail.message);
    } else if (notes->outcome == OUTCOME_PASSED) {
        validation->passed++;
        print_verdict(validation, check, notes->outcome, check->claim);
        print_indented(span_of(notes->detail.message));
    } else if (outcome_is_fault(notes->outcome)) {
        validation->failed++;
        validation->failed_prerequisite = check->is_prerequisite ? check : NULL;
        print_verdict(validation, check, notes->outcome, check->claim);
        explain_fault(validation, check);
    }
}

enum status validator_run(const struct validator_settings *settings, bool has_color,
                          struct buffer *transcripts)
{
    struct validation validation = {
        .settings = settings, .has_color = has_color, .transcripts = transcripts};
    for (size_t i = 0; i < check_count; i++) {
        run_check(&validation, &checks[i]);
        report_check(&validation, &checks[i]);
        if (validation.notes.outcome == OUTCOME_UNUSABLE) {
            fflush(stdout);
            complain("%s", validation.notes.detail.message);
            return STATUS_USAGE;
        }
    }
    printf("%zu passed, %zu failed", validation.passed, validation.failed);
    if (validation.skipped > 0) {
        printf(", %zu skipped", validation.skipped);
    }
    putchar('\n');
    return validation.failed > 0 ? STATUS_FAILED : STATUS_OK;
}
