#include "harness/check.h"

#include "harness/check_turns.h"
#include "harness/check_whole.h"
#include "util/memory.h"
#include "util/text.h"

#include <stdlib.h>

struct checker {
    struct finding finding;
    struct revision revision;
    struct buffer new_output; /* For a pair's update. */
    struct buffer name;
    struct result result;
};

struct checker *checker_create(const struct check_settings *settings, struct subject *subject,
                               struct trail *trail)
{
    struct checker *checker = allocate(1, sizeof *checker);
    checker->finding = (struct finding){.settings = settings, .subject = subject, .trail = trail};
    return checker;
}

void checker_destroy(struct checker *checker)
{
    buffer_free(&checker->finding.message);
    buffer_free(&checker->finding.detail);
    buffer_free(&checker->finding.warnings);
    revision_free(&checker->revision);
    buffer_free(&checker->new_output);
    buffer_free(&checker->name);
    free(checker);
}

static void begin_finding(struct finding *finding, const struct test_case *test_case)
{
    finding->test_case = test_case;
    finding->transcript = test_case->transcript;
    finding->verdict = VERDICT_PASSED;
    finding->would_ignore = IGNORE_NOTHING;
    finding->is_beyond_ignoring = false;
    finding->edit_offset = 0;
    finding->old_bytes = finding->new_bytes = span_of("");
    buffer_clear(&finding->message);
    buffer_clear(&finding->detail);
    buffer_clear(&finding->warnings);
}

static void prepare_launch(struct finding *finding)
{
    const struct check_settings *settings = finding->settings;
    finding->ignore = settings->ignore | finding->transcript->ignore;
    finding->launch = (struct launch){
        .deal = transcript_deal(finding->transcript),
        .output_limit = finding->transcript->output.length + settings->max_output,
        .timeout = settings->timeout,
        .expected_status = finding->transcript->ending.status,
    };
    if (settings->game) {
        finding->launch.deal.game = settings->game;
    }
}

static void judge(struct checker *checker, const struct test_case *test_case)
{
    struct finding *finding = &checker->finding;
    if (!test_case->transcript) {
        finding->verdict = VERDICT_UNUSABLE;
        add_visible(&finding->message, span_of(test_case->problem));
        return;
    }
    prepare_launch(finding);
    if (test_case->is_pair) {
        check_pair(finding, &checker->new_output);
    } else if (test_case->transcript->ending.kind == ENDING_NONE && !finding->settings->updates) {
        buffer_add_text(finding_fail_at(finding, VERDICT_CUT_SHORT, test_case->path,
                                        test_case->transcript->ending_line),
                        "the transcript was cut short: it ends with neither '! exit N' nor "
                        "'! waiting'; replay --update completes it");
    } else if (!check_turns(finding, &checker->revision)) {
        check_unsure(finding);
    }
    finding_add_advice(finding);
}

const struct result *checker_run(struct checker *checker, const struct test_case *test_case)
{
    struct finding *finding = &checker->finding;
    trail_enter_case(finding->trail, test_case);
    begin_finding(finding, test_case);
    judge(checker, test_case);
    buffer_clear(&checker->name);
    trail_add_name(&checker->name, finding->trail, test_case->path);
    checker->result = (struct result){
        .file = test_case->position.file,
        .verdict = finding->verdict,
        .points = finding->trail->points,
        .edit_offset = finding->edit_offset,
        .texts = {buffer_span(&checker->name), buffer_span(&finding->message),
                  buffer_span(&finding->detail), buffer_span(&finding->warnings),
                  finding->old_bytes, finding->new_bytes},
    };
    return &checker->result;
}
