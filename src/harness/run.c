#include "harness/run.h"

#include "harness/checker.h"
#include "harness/compare.h"
#include "host/undo.h"
#include "transcript/writer.h"
#include "util/guard.h"

#define FLOOD_KEPT (64 * KIB)

/* So that a long output alone never makes matching too slow. */
#define MATCH_SECONDS_PER_MIB 2

struct running {
    struct play *play;
    struct subject *subject;
    const struct test_case *test_case;
    const struct transcript *transcript;
    struct launch launch;
    const struct check_settings *settings;
    struct check_progress *progress;
    struct reply fault;  /* For a turn that the subject is not given. */
    struct error *cause; /* Apart, since zeroing it would slow every small test. */
};

void set_deadline(const struct check_progress *progress, double seconds)
{
    if (progress->worker) {
        worker_set_deadline(progress->worker, seconds);
    }
}

void begin_matching(struct check_progress *progress, const struct test_case *test_case,
                    const struct play *play, const struct check_settings *settings)
{
    const struct transcript *transcript = test_case->transcript;
    const bool has_patterns = transcript->pattern_count + transcript->ban_count > 0;
    const size_t more = MATCH_SECONDS_PER_MIB * (play_text(play, PLAY_OUTPUT).length / MIB);
    set_deadline(progress, has_patterns ? settings->match_timeout + (double)more : 0);
    progress->is_judging = true;
}

enum verdict describe_death(struct error *cause, const char *noun, struct worker_end end,
                            const struct check_settings *settings)
{
    worker_describe_end(end, cause);
    set_error(cause, "the %s %s", noun, cause->message);
    if (end.fate != WORKER_TIMED_OUT) {
        return VERDICT_CRASHED;
    }
    set_error(cause, "%s after %g s (--timeout)", cause->message, settings->timeout);
    return VERDICT_TIMED_OUT;
}

static const struct reply *make_move(struct running *run, struct move move)
{
    struct subject *subject = run->subject;
    const struct death *death = &run->progress->death;
    const size_t turn = run->play->turn_count;
    run->progress->turn = turn;
    if (death->is_known && death->turn == turn && death->seed == run->transcript->seed) {
        const enum verdict fault =
            describe_death(run->cause, subject->noun, death->end, run->settings);
        run->fault = reply_of_fault(fault, run->cause);
        return &run->fault;
    }
    if (move.cause == TURN_INPUT) {
        return subject->send(subject, move.text);
    }
    if (move.cause != TURN_KEY) {
        return move.cause == TURN_START ? subject->start(subject, &run->launch)
                                        : subject->end_input(subject);
    }
    struct key key;
    if (subject->program && key_parse(move.text, &key, run->cause)) {
        return subject->program->send_key(subject, key);
    }
    set_error(run->cause, "a game takes lines, not keys; a '^' line needs --exec");
    run->fault = reply_of_fault(VERDICT_UNUSABLE, run->cause);
    return &run->fault;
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
    const struct rules rules = rules_join(case_rules(run->test_case, run->settings), WIDEST_RULES);
    return expected.pattern_count == 0 && expected.ban_count == 0 &&
           !output_matches(&expected, output, rules, MATCH_ALL);
}

/* Of a flood, only enough is kept to show where it went wrong. */
static inline void keep_turn(const struct running *run, const struct reply *reply)
{
    struct span output = reply->output;
    if (reply->kind == REPLY_FAULT && reply->fault == VERDICT_TOO_MUCH_OUTPUT) {
        output.length = MIN(output.length, run->transcript->output.length + FLOOD_KEPT);
    }
    play_add_turn(run->play, output);
    run->play->end = (struct play_end){reply->kind, reply->status, reply->fault};
    run->play->moves_by_itself |= reply->moves_by_itself;
}

/* Stops at the first that cannot be read. */
static void read_written_files(struct running *run)
{
    const struct file_set *written = &run->transcript->written;
    const struct as_program *program = run->subject->program;
    for (size_t i = 0; i < written->count; i++) {
        SCOPED(buffer) bytes = {0};
        if (!program ||
            !program->read_file(run->subject, written->files[i].name, &bytes, run->cause)) {
            buffer_add_text(&run->play->texts[PLAY_NO_FILE],
                            program ? run->cause->message : "a game has no files");
            return;
        }
        play_add_part(run->play, buffer_span(&bytes));
    }
}

static void finish(struct running *run, const struct reply *last)
{
    struct play *play = run->play;
    if (last->errors.length > 0) {
        buffer_add(&play->texts[PLAY_ERRORS], last->errors);
    }
    if (last->kind == REPLY_UNSURE) {
        buffer_add_text(&play->texts[PLAY_UNSURE], last->cause);
    } else if (last->kind != REPLY_FAULT) {
        read_written_files(run);
    } else {
        buffer_add_text(&play->texts[PLAY_CAUSE], last->cause);
        if (last->fault == VERDICT_TOO_MUCH_OUTPUT && !play->is_whole) {
            buffer_print(&play->texts[PLAY_CAUSE],
                         ": more than %s beyond what was expected (--max-output)",
                         format_size(run->settings->max_output).text);
        }
    }
    run->subject->stop(run->subject);
}

/* Plays the transcript's own turns, as far as they can be played. Returns the last reply. */
static const struct reply *play_transcript(struct running *run)
{
    const struct transcript *transcript = run->transcript;
    const struct check_settings *settings = run->settings;
    const bool stops_when_wrong =
        !run->launch.is_pair && !settings->updates && !settings->plays_on && !settings->wordings;
    struct move move = {TURN_START};
    for (size_t next = 1;; next++) {
        const struct reply *reply = make_move(run, move);
        keep_turn(run, reply);
        if (next == transcript->turn_count) {
            return reply;
        }
        move = (struct move){transcript->turns[next].cause, transcript_input(transcript, next)};
        const bool can_go_on =
            reply->kind == REPLY_WAITING ||
            (run->subject->choose_game && !run->launch.is_pair && move.cause == TURN_INPUT &&
             undoable_takes(transcript->conditions.format, reply, move.text));
        if (!can_go_on) {
            return reply;
        }
        if (stops_when_wrong && is_plainly_wrong(run, next - 1, reply->output)) {
            run->play->is_partial = true;
            return reply;
        }
    }
}

/* The checker starts only if the turns so far would earn points. It keeps its own time, so a
 * plugin's starts afresh after each answer. */
static const struct reply *play_on(struct running *run, const struct reply *reply)
{
    struct play *play = run->play;
    struct comparison so_far = comparison_of(run->test_case, play, run->settings);
    so_far.rules.ignore |= run->settings->loose_credit > 0 ? IGNORE_LOOSE : IGNORE_NOTHING;
    begin_matching(run->progress, run->test_case, play, run->settings);
    const bool has_matched = compare(&so_far).kind == MISMATCH_NONE;
    set_deadline(run->progress, 0);
    run->progress->is_judging = false;

    const double seconds = run->subject->is_isolated ? 0 : run->settings->timeout;
    if (has_matched) {
        SCOPED(checker) checker = checker_start(run->settings, run->test_case, play);
        for (struct move move; checker_next_move(&checker, play->turn_count - 1, &move);) {
            play_add_move(play, move);
            set_deadline(run->progress, seconds);
            reply = make_move(run, move);
            set_deadline(run->progress, 0);
            keep_turn(run, reply);
        }
    } else {
        play->is_partial = play->end.kind != REPLY_FAULT;
    }
    set_deadline(run->progress, seconds);
    return reply;
}

static bool has_printed_enough(void *context, struct span output)
{
    const struct running *run = context;
    const struct expectation expected = transcript_whole_expectation(run->transcript);
    return output_matches(&expected, output, case_rules(run->test_case, run->settings),
                          MATCH_START);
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
    launch.setup.conditions.has_keys |= case_continues(test_case);
    return launch;
}

void play_run(struct play *play, struct subject *subject, const struct test_case *test_case,
              const struct check_settings *settings, struct check_progress *progress)
{
    struct check_progress unwatched = {0};
    struct error cause;
    struct running run = {
        .play = play,
        .subject = subject,
        .test_case = test_case,
        .transcript = test_case->transcript,
        .launch = launch_of(test_case, settings),
        .settings = settings,
        .progress = progress ? progress : &unwatched,
        .cause = &cause,
    };
    play_clear(play);
    play->is_of_program = subject->is_isolated;
    play->output_limit = run.launch.output_limit;
    if (test_case->is_pair && subject->program) {
        run_whole(&run);
        return;
    }
    const struct reply *reply = play_transcript(&run);
    if (case_continues(test_case) && play->turn_count == run.transcript->turn_count) {
        reply = play_on(&run, reply);
    }
    finish(&run, reply);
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
    buffer_print(out, " %d %d %d %d %a %zu", launch.is_pair, case_continues(test_case),
                 case_is_open_ended(test_case),
                 launch.expected_status > SHELL_SIGNAL_BASE ? launch.expected_status : 0,
                 settings->timeout, settings->max_output);
}

bool play_serves(struct play *play, const struct test_case *test_case,
                 const struct check_settings *settings)
{
    const struct transcript *transcript = test_case->transcript;
    const size_t limit = launch_of(test_case, settings).output_limit;
    const bool has_flooded =
        play->end.kind == REPLY_FAULT && play->end.fault == VERDICT_TOO_MUCH_OUTPUT;
    if (play->is_partial ||
        (has_flooded ? play->output_limit != limit : play_printed(play).length > limit)) {
        return false;
    }
    if (!case_continues(test_case) || play->turn_count < transcript->turn_count) {
        return play->turn_count <= transcript->turn_count;
    }
    SCOPED(checker) checker = checker_start(settings, test_case, play);
    struct span moves = play_text(play, PLAY_MOVES);
    struct move move;
    for (size_t turn = transcript->turn_count; checker_next_move(&checker, turn - 1, &move);
         turn++) {
        if (moves.length == 0) {
            return false;
        }
        const struct move kept = take_move(transcript, turn, &moves);
        if (move.cause != kept.cause || !span_equals(move.text, kept.text)) {
            return false;
        }
    }
    return moves.length == 0;
}
