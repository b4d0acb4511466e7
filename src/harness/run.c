#include "harness/run.h"

#include "subject/undoable.h"
#include "transcript/match.h"

struct running {
    struct play *play;
    struct subject *subject;
    const struct transcript *transcript;
    struct launch launch;
    struct rules rules;
    bool stops_when_wrong;
    size_t *turn; /* Kept up to date. */
};

static const struct reply *play_turn(const struct running *run, size_t turn)
{
    struct subject *subject = run->subject;
    *run->turn = turn;
    switch (run->transcript->turns[turn].cause) {
    case TURN_START:
        return subject->start(subject, &run->launch);
    case TURN_INPUT:
        return subject->send(subject, transcript_input(run->transcript, turn));
    default:
        return subject->end_input(subject);
    }
}

/* Patterns are left to the judge, so that the time they take is never the subject's. */
static bool is_plainly_wrong(const struct running *run, size_t turn, struct span output)
{
    const struct expectation expected = transcript_expectation(run->transcript, turn);
    const struct rules loose = {IGNORE_LOOSE, 0};
    return expected.pattern_count == 0 && expected.ban_count == 0 &&
           !output_matches(&expected, output, rules_join(run->rules, loose), MATCH_ALL);
}

static void finish(const struct running *run, const struct reply *last)
{
    struct play *play = run->play;
    play->end = (struct play_end){last->kind, last->status, last->fault};
    if (last->kind == REPLY_FAULT || last->kind == REPLY_UNSURE) {
        buffer_add_text(&play->texts[last->kind == REPLY_FAULT ? PLAY_CAUSE : PLAY_DOUBT],
                        last->cause);
    }
    if (last->errors.length > 0) {
        buffer_add(&play->texts[PLAY_ERRORS], last->errors);
    }
    run->subject->stop(run->subject);
}

static bool takes_turn(const struct running *run, const struct reply *last, size_t turn)
{
    const struct transcript *transcript = run->transcript;
    return turn < transcript->turn_count &&
           (last->kind == REPLY_WAITING || (run->subject->takes_commands && !run->launch.is_pair &&
                                            transcript->turns[turn].cause == TURN_INPUT &&
                                            undoable_takes(transcript->conditions.format, last,
                                                           transcript_input(transcript, turn))));
}

static void run_by_turns(const struct running *run)
{
    struct play *play = run->play;
    for (size_t turn = 0;; turn++) {
        const struct reply *reply = play_turn(run, turn);
        play_add_turn(play, reply->output);
        const bool can_go_on = takes_turn(run, reply, turn + 1);
        play->is_partial =
            can_go_on && run->stops_when_wrong && is_plainly_wrong(run, turn, reply->output);
        if (!can_go_on || play->is_partial) {
            finish(run, reply);
            return;
        }
    }
}

static bool has_printed_enough(void *context, struct span output)
{
    const struct running *run = context;
    const struct expectation expected = transcript_whole_expectation(run->transcript);
    return output_matches(&expected, output, run->rules, MATCH_START);
}

static void run_whole(struct running *run)
{
    struct play *play = run->play;
    const bool then_ends = run->transcript->ending.kind != ENDING_WAITING;
    const struct whole_input input = {buffer_span(&run->transcript->input),
                                      then_ends ? NULL : has_printed_enough, run};
    /* Only the doubt is kept from an attempt to play by turns. */
    play->turn_count = 0;
    buffer_clear(&play->texts[PLAY_OUTPUT]);
    buffer_clear(&play->texts[PLAY_ERRORS]);
    play->is_whole = true;
    play->is_partial = !then_ends;
    const struct reply *reply = run->subject->run_whole(run->subject, &run->launch, &input);
    play_add_turn(play, reply->output);
    finish(run, reply);
}

static struct launch launch_of(const struct transcript *transcript,
                               const struct check_settings *settings)
{
    struct launch launch = {
        .deal = transcript_deal(transcript),
        .output_limit = transcript->output.length + settings->max_output,
        .timeout = settings->timeout,
        .expected_status = transcript->ending.status,
    };
    if (settings->game) {
        launch.deal.game = settings->game;
    }
    return launch;
}

void play_run(struct play *play, struct subject *subject, const struct test_case *test_case,
              const struct check_settings *settings, struct check_progress *progress)
{
    const struct transcript *transcript = test_case->transcript;
    size_t unwatched_turn;
    struct running run = {
        .play = play,
        .subject = subject,
        .transcript = transcript,
        .launch = launch_of(transcript, settings),
        .rules = rules_join((struct rules){settings->ignore, 0}, transcript->rules),
        .stops_when_wrong = !test_case->is_pair && !settings->updates && !settings->plays_on,
        .turn = progress ? &progress->turn : &unwatched_turn,
    };
    play_clear(play);
    buffer_add_text(&play->texts[PLAY_NOUN], subject->noun);
    run.launch.is_pair = test_case->is_pair;
    if (test_case->is_pair && subject->run_whole) {
        run_whole(&run);
        return;
    }
    run_by_turns(&run);
    if (play->end.kind == REPLY_UNSURE && !case_is_cut_short(test_case)) {
        run_whole(&run);
    }
}
