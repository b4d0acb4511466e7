#include "harness/run.h"

#include "harness/compare.h"
#include "host/undo.h"
#include "transcript/writer.h"
#include "util/guard.h"

#define FLOOD_KEPT (64 * KIB)

struct running {
    struct play *play;
    struct subject *subject;
    const struct test_case *test_case;
    const struct transcript *transcript;
    struct launch launch;
    struct rules rules;
    bool stops_when_wrong;
    size_t *turn; /* Kept up to date. */
};

static const struct reply *press_key(const struct running *run, struct span name)
{
    static const struct reply refusal = {
        .kind = REPLY_FAULT,
        .output = {"", 0},
        .fault = VERDICT_UNUSABLE,
        .cause = "a game takes lines, not keys; a '^' line needs --exec",
    };
    struct key key;
    struct error unused; /* The reader has parsed the name already. */
    if (!run->subject->program || !key_parse(name, &key, &unused)) {
        return &refusal;
    }
    return run->subject->program->send_key(run->subject, key);
}

static const struct reply *play_turn(const struct running *run, size_t turn)
{
    struct subject *subject = run->subject;
    *run->turn = turn;
    switch (run->transcript->turns[turn].cause) {
    case TURN_START:
        return subject->start(subject, &run->launch);
    case TURN_INPUT:
        return subject->send(subject, transcript_input(run->transcript, turn));
    case TURN_KEY:
        return press_key(run, transcript_input(run->transcript, turn));
    default:
        return subject->end_input(subject);
    }
}

/* Patterns are left to the judge, so that the time they take is never the subject's. */
static bool is_plainly_wrong(const struct running *run, size_t turn, struct span output)
{
    const struct transcript *transcript = run->transcript;
    const struct span text = span_slice(buffer_span(&transcript->output),
                                        turn > 0 ? transcript->turns[turn - 1].output_end : 0,
                                        transcript->turns[turn].output_end);
    if (span_equals(output, text)) {
        return false;
    }
    const struct expectation expected = transcript_expectation(transcript, turn);
    return expected.pattern_count == 0 && expected.ban_count == 0 &&
           !output_matches(&expected, output, rules_join(run->rules, WIDEST_RULES), MATCH_ALL);
}

/* Of a flood, only enough is kept to show where it went wrong. */
static inline void keep_turn(const struct running *run, const struct reply *reply)
{
    struct span output = reply->output;
    if (reply->kind == REPLY_FAULT && reply->fault == VERDICT_TOO_MUCH_OUTPUT) {
        const size_t most = run->transcript->output.length + FLOOD_KEPT;
        output.length = output.length < most ? output.length : most;
    }
    play_add_turn(run->play, output);
    run->play->moves_by_itself |= reply->moves_by_itself;
}

/* Stops at the first that cannot be read. */
static void read_written_files(const struct running *run)
{
    const struct file_set *written = &run->transcript->written;
    struct subject *subject = run->subject;
    struct play *play = run->play;
    struct buffer bytes = {0};
    struct error error;
    for (size_t i = 0; i < written->count; i++) {
        buffer_clear(&bytes);
        const bool is_read =
            subject->program
                ? subject->program->read_file(subject, written->files[i].name, &bytes, &error)
                : FAIL(&error, "a game has no files");
        if (!is_read) {
            buffer_add_text(&play->texts[PLAY_NO_FILE], error.message);
            break;
        }
        buffer_add(&play->texts[PLAY_OUTPUT], buffer_span(&bytes));
        play_end_part(play);
    }
    buffer_free(&bytes);
}

static void finish(const struct running *run, const struct reply *last)
{
    struct play *play = run->play;
    play->end = (struct play_end){last->kind, last->status, last->fault};
    if (last->kind == REPLY_FAULT || last->kind == REPLY_UNSURE) {
        buffer_add_text(&play->texts[last->kind == REPLY_FAULT ? PLAY_CAUSE : PLAY_UNSURE],
                        last->cause);
    }
    if (last->errors.length > 0) {
        buffer_add(&play->texts[PLAY_ERRORS], last->errors);
    }
    if (run->transcript->written.count > 0 && last->kind != REPLY_FAULT &&
        last->kind != REPLY_UNSURE) {
        read_written_files(run);
    }
    run->subject->stop(run->subject);
}

static bool takes_turn(const struct running *run, const struct reply *last, size_t turn)
{
    const struct transcript *transcript = run->transcript;
    return turn < transcript->turn_count &&
           (last->kind == REPLY_WAITING || (run->subject->many_games && !run->launch.is_pair &&
                                            transcript->turns[turn].cause == TURN_INPUT &&
                                            undoable_takes(transcript->conditions.format, last,
                                                           transcript_input(transcript, turn))));
}

static void run_by_turns(const struct running *run)
{
    struct play *play = run->play;
    for (size_t turn = 0;; turn++) {
        const struct reply *reply = play_turn(run, turn);
        keep_turn(run, reply);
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
    const bool then_ends = !case_is_open_ended(run->test_case);
    const struct whole_input input = {buffer_span(&run->transcript->input),
                                      then_ends ? NULL : has_printed_enough, run};
    /* Of an attempt to play by turns, only the cause of its failure is kept. */
    play->turn_count = play->part_count = 0;
    buffer_clear(&play->texts[PLAY_OUTPUT]);
    buffer_clear(&play->texts[PLAY_ERRORS]);
    play->is_whole = true;
    play->is_partial = !then_ends;
    const struct reply *reply =
        run->subject->program->run_whole(run->subject, &run->launch, &input);
    keep_turn(run, reply);
    finish(run, reply);
}

static struct launch launch_of(const struct test_case *test_case,
                               const struct check_settings *settings)
{
    const struct transcript *transcript = test_case->transcript;
    struct launch launch = {
        .setup = transcript_setup(transcript),
        .output_limit = transcript->output.length + settings->max_output,
        .timeout = settings->timeout,
        .expected_status = transcript->ending.status,
        .is_pair = test_case->is_pair,
    };
    launch.setup.game = case_game(test_case, settings);
    return launch;
}

void play_run(struct play *play, struct subject *subject, const struct test_case *test_case,
              const struct check_settings *settings, struct check_progress *progress)
{
    size_t unwatched_turn;
    struct running run = {
        .play = play,
        .subject = subject,
        .test_case = test_case,
        .transcript = test_case->transcript,
        .launch = launch_of(test_case, settings),
        .rules = case_rules(test_case, settings),
        .stops_when_wrong =
            !test_case->is_pair && !settings->updates && !settings->plays_on && !settings->wordings,
        .turn = progress ? &progress->turn : &unwatched_turn,
    };
    play_clear(play);
    buffer_add_text(&play->texts[PLAY_NOUN], subject->noun);
    play->output_limit = run.launch.output_limit;
    if (test_case->is_pair && subject->program) {
        run_whole(&run);
        return;
    }
    run_by_turns(&run);
    if (play->end.kind == REPLY_UNSURE && !case_is_cut_short(test_case)) {
        run_whole(&run);
    }
}

void play_add_key(struct buffer *out, const struct test_case *test_case,
                  const struct check_settings *settings)
{
    const struct transcript *transcript = test_case->transcript;
    const struct launch launch = launch_of(test_case, settings);

    /* The heading holds the game, the arguments, the seed, the conditions and the given files. It
     * has no NUL, and nor has a file's name. */
    write_heading(out, NULL, &launch.setup);
    for (size_t i = 0; i < transcript->written.count; i++) {
        buffer_print(out, "@ written %s\n", transcript->written.files[i].name);
    }
    buffer_print(out, "%c%zu ", '\0', transcript->input.length);
    buffer_add(out, buffer_span(&transcript->input));
    for (size_t turn = 0; turn < transcript->turn_count; turn++) {
        buffer_add_byte(out, (char)transcript->turns[turn].cause);
    }
    /* The expected status matters to a run only where it could be taken for a crash. */
    buffer_print(out, " %d %d %d %a %zu", launch.is_pair, case_is_open_ended(test_case),
                 launch.expected_status > SHELL_SIGNAL_BASE ? launch.expected_status : 0,
                 settings->timeout, settings->max_output);
}

bool play_serves(const struct play *play, const struct test_case *test_case,
                 const struct check_settings *settings)
{
    const size_t limit = launch_of(test_case, settings).output_limit;
    const bool has_flooded =
        play->end.kind == REPLY_FAULT && play->end.fault == VERDICT_TOO_MUCH_OUTPUT;
    return !play->is_partial && play->turn_count <= test_case->transcript->turn_count &&
           (has_flooded ? play->output_limit == limit : play_printed(play).length <= limit);
}
