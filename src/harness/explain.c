#include "harness/explain.h"

#include "harness/repeat.h"
#include "harness/wordings.h"
#include "transcript/diff.h"
#include "util/text.h"

#define INPUT_COLUMNS_SHOWN 64
#define TEXT_LINES_SHOWN 8
#define TEXT_COLUMNS_SHOWN 200

static void for_each_buffer(struct explanation *explanation, void (*act)(struct buffer *buffer))
{
    act(&explanation->place);
    act(&explanation->cause);
    act(&explanation->advice);
    act(&explanation->detail);
    act(&explanation->warnings);
    act(&explanation->name);
    act(&explanation->message);
    act(&explanation->repeat);
}

void explanation_clear(struct explanation *explanation)
{
    for_each_buffer(explanation, buffer_clear);
    explanation->turn = 0;
}

void explanation_free(struct explanation *explanation)
{
    for_each_buffer(explanation, buffer_free);
}

void explanation_to_result(struct explanation *explanation, const struct test_case *test_case,
                           enum verdict verdict, struct result *result)
{
    add_case_name(&explanation->name, test_case, true);
    if (!verdict_is_pass(verdict)) {
        buffer_add(&explanation->message, buffer_span(&explanation->place));
        buffer_add(&explanation->message, buffer_span(&explanation->cause));
        buffer_add(&explanation->message, buffer_span(&explanation->advice));
    }
    if (!verdict_is_pass(verdict) && test_case->transcript && !test_case->problem) {
        add_how_to_repeat(&explanation->repeat, test_case, explanation->turn);
    }
    *result = (struct result){
        .file = test_case->position.file,
        .verdict = verdict,
        .turn = explanation->turn,
        .points = case_points(test_case),
        .earned = verdict_is_pass(verdict) ? case_points(test_case) : 0,
        .is_hidden = test_case->transcript && test_case->transcript->is_hidden,
        .texts =
            {
                [RESULT_NAME] = buffer_span(&explanation->name),
                [RESULT_MESSAGE] = buffer_span(&explanation->message),
                [RESULT_CAUSE] = buffer_span(&explanation->cause),
                [RESULT_DETAIL] = buffer_span(&explanation->detail),
                [RESULT_REPEAT] = buffer_span(&explanation->repeat),
                [RESULT_WARNINGS] = buffer_span(&explanation->warnings),
            },
    };
}

void add_file_and_line(struct buffer *out, const char *path, size_t line)
{
    add_visible(out, span_of(path));
    buffer_print(out, ":%zu: ", line);
}

void add_subject(struct buffer *out, const struct play *play)
{
    buffer_add_text(out, "the ");
    add_visible(out, play_text(play, PLAY_NOUN));
}

static void explain_turn_at(struct explanation *out, const struct test_case *test_case, size_t turn,
                            size_t line)
{
    const enum turn_cause cause = test_case->transcript->turns[turn].cause;
    struct buffer *place = &out->place;
    out->turn = turn + 1;
    add_file_and_line(place, test_case->path, line);
    buffer_print(place, "turn %zu, ", turn + 1);
    if (cause == TURN_INPUT || cause == TURN_KEY) {
        buffer_add_text(place, cause == TURN_KEY ? "after the key '" : "after the input '");
        add_visible_start(place, transcript_input(test_case->transcript, turn),
                          INPUT_COLUMNS_SHOWN);
        buffer_add_text(place, "': ");
    } else {
        buffer_add_text(place, cause == TURN_START ? "at the start: " : "after the end of input: ");
    }
}

static size_t first_line_of(const struct transcript *transcript, size_t part)
{
    return part > 0 ? transcript->turns[part].line : transcript->line;
}

void explain_turn(struct explanation *out, const struct test_case *test_case, size_t turn)
{
    explain_turn_at(out, test_case, turn, first_line_of(test_case->transcript, turn));
}

static void add_file_name(struct buffer *out, const struct transcript *transcript, size_t part)
{
    add_visible(out, span_of(transcript->written.files[part - transcript->turn_count].name));
}

static size_t turn_that_expects(const struct transcript *transcript, size_t offset)
{
    size_t turn = 0;
    while (turn + 1 < transcript->turn_count && transcript->turns[turn].output_end <= offset) {
        turn++;
    }
    return turn;
}

static size_t line_of(const struct comparison *comparison, size_t part, struct difference first)
{
    const struct transcript *transcript = comparison->transcript;
    if (comparison->test_case->is_pair) {
        return span_count(span_slice(buffer_span(&transcript->output), 0, first.offset), '\n') + 1;
    }
    if (comparison->is_whole && part < transcript->turn_count) {
        part = turn_that_expects(transcript, first.offset);
    }
    return first.pattern ? first.pattern->line : transcript_line_of(transcript, part, first.offset);
}

/* It leaves out the wordings that are accepted. */
static struct difference add_diff(struct buffer *out, const struct comparison *comparison,
                                  size_t part)
{
    const struct passage passage = comparison_passage(comparison, part);
    struct alignment alignment = {0};
    const bool is_sifted = comparison->wordings &&
                           wordings_sift(comparison->wordings, &passage.expected, passage.actual,
                                         comparison->rules, &alignment) &&
                           alignment_first_difference(&alignment);
    const struct difference first =
        is_sifted ? diff_add_alignment(out, &alignment)
                  : diff_add(out, &passage.expected, passage.actual, comparison->rules);
    alignment_free(&alignment);
    return first;
}

static void explain_output(struct explanation *out, const struct comparison *comparison,
                           size_t part)
{
    const struct play *play = comparison->play;
    const bool is_file = part >= comparison->transcript->turn_count;
    const size_t line = line_of(comparison, part, add_diff(&out->detail, comparison, part));
    if (is_file || comparison->is_whole) {
        add_file_and_line(&out->place, comparison->test_case->expected_path, line);
    } else {
        explain_turn_at(out, comparison->test_case, part, line);
    }
    buffer_add_text(&out->cause, is_file ? "wrong output in the file " : "wrong output");
    if (is_file) {
        add_file_name(&out->cause, comparison->transcript, part);
    }

    /* Missing output is often only a symptom. */
    if (!comparison->is_whole && part + 1 == play->turn_count && play->end.kind == REPLY_EXITED &&
        compare_endings(comparison).kind != MISMATCH_NONE) {
        buffer_add_text(&out->detail, "then ");
        add_subject(&out->detail, play);
        buffer_print(&out->detail, " exited with status %d\n", play->end.status);
    }
}

static void explain_fault(struct explanation *out, const struct comparison *comparison, size_t turn)
{
    const struct play *play = comparison->play;
    if (play->is_whole || play->end.fault == VERDICT_UNUSABLE) {
        add_file_and_line(&out->place, comparison->test_case->path,
                          first_line_of(comparison->transcript, turn));
    } else {
        explain_turn(out, comparison->test_case, turn);
    }
    add_visible(&out->cause, play_text(play, PLAY_CAUSE));
    if (!comparison->is_whole && play_part(play, turn).length > 0 &&
        !part_matches(comparison, turn)) {
        add_diff(&out->detail, comparison, turn);
    }
}

static void explain_unread_input(struct explanation *out, const struct comparison *comparison,
                                 size_t turn)
{
    explain_turn_at(out, comparison->test_case, turn, comparison->transcript->turns[turn + 1].line);
    add_subject(&out->cause, comparison->play);
    buffer_print(&out->cause, " exited with status %d, and left the input from this line on unread",
                 comparison->play->end.status);
}

static void explain_ending(struct explanation *out, const struct comparison *comparison,
                           size_t turn)
{
    const struct ending expected = comparison->transcript->ending;
    const struct play_end end = comparison->play->end;
    explain_turn_at(out, comparison->test_case, turn, comparison->transcript->ending_line);
    if (expected.kind == ENDING_WAITING) {
        buffer_add_text(&out->cause, "wrong ending: expected '! waiting', but ");
    } else {
        buffer_print(&out->cause, "wrong ending: expected '! exit %d', but ", expected.status);
    }
    add_subject(&out->cause, comparison->play);
    if (end.kind == REPLY_WAITING) {
        buffer_add_text(&out->cause, " is still waiting for input");
    } else {
        buffer_print(&out->cause, " exited with status %d", end.status);
    }
}

static void explain_missing_file(struct explanation *out, const struct comparison *comparison,
                                 size_t part)
{
    const struct expectation expected = transcript_expectation(comparison->transcript, part);
    add_file_and_line(&out->place, comparison->test_case->path,
                      first_line_of(comparison->transcript, part));
    add_subject(&out->cause, comparison->play);
    buffer_add_text(&out->cause, " did not leave the file ");
    add_file_name(&out->cause, comparison->transcript, part);
    buffer_add_text(&out->cause, ": ");
    add_visible(&out->cause, play_text(comparison->play, PLAY_NO_FILE));
    if (!output_matches(&expected, span_of(""), comparison->rules, MATCH_ALL)) {
        diff_add(&out->detail, &expected, span_of(""), comparison->rules);
    }
}

void explain_mismatch(struct explanation *out, const struct comparison *comparison,
                      struct mismatch mismatch)
{
    static void (*const explainers[])(struct explanation *, const struct comparison *, size_t) = {
        [MISMATCH_OUTPUT] = explain_output,
        [MISMATCH_FAULT] = explain_fault,
        [MISMATCH_UNREAD_INPUT] = explain_unread_input,
        [MISMATCH_ENDING] = explain_ending,
        [MISMATCH_NO_FILE] = explain_missing_file,
    };
    explainers[mismatch.kind](out, comparison, mismatch.part);
    if (comparison->play->moves_by_itself) {
        buffer_add_text(&out->detail, "the program moves by itself, so its turns may not repeat\n");
    }
    explain_with_text(out, "standard error", play_text(comparison->play, PLAY_ERRORS));
}

void explain_with_text(struct explanation *out, const char *heading, struct span text)
{
    if (text.length == 0) {
        return;
    }
    for (size_t lines = span_count(text, '\n'); lines > TEXT_LINES_SHOWN; lines--) {
        span_take(&text, '\n');
    }
    buffer_print(&out->detail, "%s:\n", heading);
    while (text.length > 0) {
        buffer_add_text(&out->detail, "  ");
        add_visible_start(&out->detail, span_take(&text, '\n'), TEXT_COLUMNS_SHOWN);
        buffer_add_byte(&out->detail, '\n');
    }
}
