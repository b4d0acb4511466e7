#include "harness/check.h"

#include "harness/explain.h"
#include "harness/judge.h"
#include "util/text.h"

/* Matching gets this much more for each MiB, so that a long output alone never makes it too slow.
 */
#define MATCH_SECONDS_PER_MIB 2

static void set_deadline(const struct check_plan *plan, double seconds)
{
    if (plan->worker) {
        worker_set_deadline(plan->worker, seconds);
    }
}

static void get_play(const struct check_plan *plan, const struct test_case *test_case,
                     struct play *play, struct check_progress *progress)
{
    if (plan->get_play) {
        plan->get_play(plan->context, test_case, play);
        return;
    }
    /* A plugin can hang even as it is loaded. A program keeps its own time. */
    struct subject *subject = plan->subject;
    set_deadline(plan, plan->settings->timeout);
    if (subject->choose) {
        subject->choose(subject, case_game(test_case, plan->settings));
    }
    if (subject->is_isolated) {
        set_deadline(plan, 0);
    }
    play_run(play, subject, test_case, plan->settings, progress);
}

/* Matching has a deadline of its own, since some expressions take longer than the output is long.
 * The checker keeps its own time. */
static const struct result *check_case(const struct check_plan *plan, struct judge *judge,
                                       const struct test_case *test_case, struct play *play,
                                       struct check_progress *progress)
{
    if (test_case->problem) {
        return judge_play(judge, test_case, NULL);
    }
    get_play(plan, test_case, play, progress);
    const struct transcript *transcript = test_case->transcript;
    const bool has_patterns = transcript->pattern_count + transcript->ban_count > 0;
    const size_t more = MATCH_SECONDS_PER_MIB * (play_text(play, PLAY_OUTPUT).length / MIB);
    set_deadline(plan, has_patterns ? plan->settings->match_timeout + (double)more : 0);
    progress->is_judging = true;
    const struct result *result = judge_play(judge, test_case, play);
    if (has_patterns) {
        set_deadline(plan, 0);
    }
    return transcript->check.length > 0 ? judge_ask_checker(judge) : result;
}

void check_cases(const struct check_plan *plan, struct check_progress *progress)
{
    struct cases *cases = cases_create(plan->files, plan->settings);
    struct judge *judge = judge_create(plan->settings);
    struct play play = {0};
    while (progress->position.file < plan->end) {
        const struct test_case *test_case = cases_load(cases, progress->position);
        progress->is_loaded = true;
        if (!plan->take(plan->context, check_case(plan, judge, test_case, &play, progress))) {
            break;
        }
        *progress = (struct check_progress){.position = test_case->next};
    }
    play_free(&play);
    judge_destroy(judge);
    cases_destroy(cases);
}

static enum verdict explain_death(struct explanation *out, const struct check_plan *plan,
                                  const struct test_case *test_case,
                                  const struct check_progress *progress, struct worker_end end)
{
    const bool has_timed_out = end.fate == WORKER_TIMED_OUT;
    struct error how;
    worker_describe_end(end, &how);
    if (!test_case->transcript || progress->turn >= test_case->transcript->turn_count) {
        add_visible(&out->place, span_of(test_case->path));
        buffer_add_text(&out->place, ": ");
        buffer_print(&out->cause, "the worker that read this file %s", how.message);
    } else if (progress->is_judging && has_timed_out) {
        add_file_and_line(&out->place, test_case->path, test_case->transcript->line);
        buffer_print(&out->cause,
                     "matching the output took more than %g s; simplify this test's patterns",
                     plan->settings->match_timeout);
        return VERDICT_UNUSABLE;
    } else {
        explain_turn(out, test_case, progress->turn);
        buffer_print(&out->cause, "the %s %s", plan->subject ? plan->subject->noun : "worker",
                     how.message);
        if (has_timed_out) {
            buffer_print(&out->cause, " after %g s (--timeout)", plan->settings->timeout);
        }
    }
    return has_timed_out ? VERDICT_TIMED_OUT : VERDICT_CRASHED;
}

/* The case is read again to be named, unless it was reading it that killed the worker. */
void check_fail_in_hand(const struct check_plan *plan, struct check_progress *progress,
                        struct worker_end end)
{
    const size_t file = progress->position.file;
    const struct test_case unread = {
        .path = file_list_path(plan->files, file), .position.file = file, .next.file = file + 1};
    struct cases *cases = cases_create(plan->files, plan->settings);
    const struct test_case *test_case =
        progress->is_loaded ? cases_load(cases, progress->position) : &unread;
    struct explanation explanation = {0};
    const enum verdict verdict = explain_death(&explanation, plan, test_case, progress, end);
    struct result result;
    explanation_to_result(&explanation, test_case, verdict, &result);
    plan->take(plan->context, &result);
    *progress = (struct check_progress){.position = test_case->next};
    explanation_free(&explanation);
    cases_destroy(cases);
}

static bool keep_message(void *cause, const struct result *result)
{
    const struct span message = result->texts[RESULT_MESSAGE];
    return FAIL(cause, "%.*s", (int)message.length, message.bytes);
}

void check_describe_death(struct error *cause, const struct file_list *files,
                          const struct check_settings *settings, struct check_progress *progress,
                          struct worker_end end)
{
    worker_describe_end(end, cause);
    set_error(cause, "the worker %s", cause->message);
    if (progress->is_judging) {
        const struct check_plan plan = {
            .settings = settings, .files = files, .take = keep_message, .context = cause};
        check_fail_in_hand(&plan, progress, end);
    }
}
