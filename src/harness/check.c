#include "harness/check.h"

#include "harness/judge.h"

/* An isolated subject keeps the time itself; the worker's deadline is then only a last resort. */
#define GRACE_SECONDS 5

static void set_deadline(const struct check_plan *plan, double seconds)
{
    if (plan->worker) {
        worker_set_deadline(plan->worker, seconds > 0 && plan->subject->is_isolated
                                              ? seconds + GRACE_SECONDS
                                              : seconds);
    }
}

/* False for a case that there is no point in playing. */
static bool get_play(const struct check_plan *plan, const struct test_case *test_case,
                     struct play *play, struct check_progress *progress)
{
    if (!test_case->transcript || (case_is_cut_short(test_case) && !plan->settings->updates)) {
        return false;
    }
    if (plan->get_play) {
        plan->get_play(plan->context, test_case, play);
    } else {
        play_run(play, plan->subject, test_case, plan->settings, progress);
    }
    return true;
}

void check_cases(const struct check_plan *plan, struct check_progress *progress)
{
    struct cases *cases = cases_create(plan->files, plan->settings->updates);
    struct judge *judge = judge_create(plan->settings);
    struct play play = {0};
    while (progress->position.file < plan->end) {
        const struct test_case *test_case = cases_load(cases, progress->position);
        progress->is_loaded = true;
        set_deadline(plan, plan->settings->timeout);
        const bool is_played = get_play(plan, test_case, &play, progress);
        const struct result *result = judge_play(judge, test_case, is_played ? &play : NULL);
        set_deadline(plan, 0);
        if (!plan->take(plan->context, result)) {
            break;
        }
        *progress = (struct check_progress){.position = test_case->next};
    }
    play_free(&play);
    judge_destroy(judge);
    cases_destroy(cases);
}
