#include "harness/explain.h"

#include "transcript/diff.h"

#include <inttypes.h>

#define INPUT_COLUMNS_SHOWN 64
#define TEXT_LINES_SHOWN 8
#define TEXT_COLUMNS_SHOWN 200
#define PLAY_FIRST_LINES 10
#define PLAY_LAST_LINES 50
#define TAB_COLUMNS 8
#define INPUT_LINE_COLUMNS 4000
#define WHITE_SPACE (IGNORE_TRAILING_SPACE | IGNORE_SPACE | IGNORE_BLANK_LINES | IGNORE_LINE_BREAKS)
#define SMALLEST_TOLERANCE 1e-12

/* Of the input, and of each file. A class's reports hold this once for every failure. */
#define MOST_BYTES_SHOWN (64 * KIB)

/* A given file with more than either is large. */
#define SMALL_FILE_LINES 24
#define SMALL_FILE_SIZE (2 * KIB)

void add_file_and_line(struct buffer *out, const char *path, size_t line)
{
    add_visible(out, span_of(path));
    buffer_print(out, ":%zu: ", line);
}

void add_move(struct buffer *out, struct move move)
{
    if (move.cause == TURN_END_OF_INPUT) {
        buffer_add_text(out, "the end of input");
        return;
    }
    buffer_add_text(out, move.cause == TURN_KEY ? "the key '" : "the input '");
    add_visible_start(out, move.text, INPUT_COLUMNS_SHOWN);
    buffer_add_byte(out, '\'');
}

void add_indented_line(struct buffer *out, struct span line, size_t most_columns)
{
    buffer_add_text(out, "  ");
    add_visible_start(out, line, most_columns);
    buffer_add_byte(out, '\n');
}

void add_last_lines(struct buffer *out, const char *heading, struct span text)
{
    if (text.length == 0) {
        return;
    }
    for (size_t lines = span_count(text, '\n'); lines > TEXT_LINES_SHOWN; lines--) {
        span_take(&text, '\n');
    }
    buffer_print(out, "%s:\n", heading);
    while (text.length > 0) {
        add_indented_line(out, span_take(&text, '\n'), TEXT_COLUMNS_SHOWN);
    }
}

/* Where and how a play departs from its transcript. */

void explain_turn(struct explanation *out, const struct test_case *test_case, size_t turn,
                  size_t line)
{
    struct span moves = out->moves;
    struct move move = {TURN_START};
    for (size_t i = 1; i <= turn; i++) {
        move = take_move(test_case->transcript, i, &moves);
    }
    out->turn = turn + 1;
    add_file_and_line(&out->place, test_case->path, line);
    buffer_print(&out->place, "turn %zu, %s", turn + 1, turn == 0 ? "at the start" : "after ");
    if (turn > 0) {
        add_move(&out->place, move);
    }
    buffer_add_text(&out->place, ": ");
}

static size_t line_of(const struct comparison *comparison, size_t part, struct difference first)
{
    const struct transcript *transcript = comparison->transcript;
    if (comparison->test_case->is_pair) {
        return span_count(span_slice(buffer_span(&transcript->output), 0, first.offset), '\n') + 1;
    }
    /* A play that is compared as a whole has all turns in its first part. */
    while (comparison->is_whole && part + 1 < transcript->turn_count &&
           transcript->turns[part].output_end <= first.offset) {
        part++;
    }
    return first.pattern ? first.pattern->line : transcript_line_of(transcript, part, first.offset);
}

/* It leaves out the wordings that are accepted. */
static struct difference add_diff(struct explanation *out, const struct comparison *comparison,
                                  size_t part)
{
    struct buffer *diff = &out->texts[RESULT_DIFF];
    const struct passage passage = comparison_passage(comparison, part);
    SCOPED(alignment) alignment = {0};
    const bool has_accepted = wordings_align(comparison->wordings, &passage, &alignment);
    return has_accepted && alignment_first_difference(&alignment)
               ? diff_add_alignment(diff, &alignment)
               : diff_add(diff, &passage.expected, passage.actual, passage.rules);
}

static void explain_output(struct explanation *out, const struct comparison *comparison,
                           size_t part)
{
    const struct transcript *transcript = comparison->transcript;
    const struct play *play = comparison->play;
    const bool is_file = part >= transcript->turn_count;
    const size_t line = line_of(comparison, part, add_diff(out, comparison, part));
    if (is_file || comparison->is_whole) {
        add_file_and_line(&out->place, comparison->test_case->expected_path, line);
    } else {
        explain_turn(out, comparison->test_case, part, line);
    }
    buffer_add_text(&out->cause, "wrong output");
    if (is_file) {
        buffer_print(&out->cause, " in the file %s",
                     transcript->written.files[part - transcript->turn_count].name);
    }

    /* Missing output is often only a symptom. */
    if (!comparison->is_whole && play_exits_in(play, part) &&
        compare_endings(comparison).kind != MISMATCH_NONE) {
        buffer_print(&out->texts[RESULT_DETAIL], "then the %s exited with status %d\n",
                     play_noun(play), play->end.status);
    }
}

static void explain_fault(struct explanation *out, const struct comparison *comparison, size_t turn)
{
    const struct play *play = comparison->play;
    const size_t line = first_line_of(comparison->transcript, turn);
    if (play->is_whole || play->end.fault == VERDICT_UNUSABLE) {
        add_file_and_line(&out->place, comparison->test_case->path, line);
    } else {
        explain_turn(out, comparison->test_case, turn, line);
    }
    buffer_add(&out->cause, play_text(play, PLAY_CAUSE));
    if (!comparison->is_whole && play_part(play, turn).length > 0 &&
        !part_matches(comparison, turn)) {
        add_diff(out, comparison, turn);
    }
}

static void explain_missing_file(struct explanation *out, const struct comparison *comparison,
                                 size_t part)
{
    const struct transcript *transcript = comparison->transcript;
    const struct expectation expected = transcript_expectation(transcript, part);
    add_file_and_line(&out->place, comparison->test_case->path, first_line_of(transcript, part));
    buffer_print(&out->cause, "the %s did not leave the file %s: ", play_noun(comparison->play),
                 transcript->written.files[part - transcript->turn_count].name);
    buffer_add(&out->cause, play_text(comparison->play, PLAY_NO_FILE));
    if (!output_matches(&expected, span_of(""), comparison->rules, MATCH_ALL)) {
        diff_add(&out->texts[RESULT_DIFF], &expected, span_of(""), comparison->rules);
    }
}

static void explain_ending(struct explanation *out, const struct comparison *comparison,
                           struct mismatch mismatch)
{
    const struct transcript *transcript = comparison->transcript;
    const struct play *play = comparison->play;
    const size_t turn = mismatch.part;
    if (mismatch.kind == MISMATCH_UNREAD_INPUT) {
        explain_turn(out, comparison->test_case, turn, transcript->turns[turn + 1].line);
        buffer_print(&out->cause,
                     "the %s exited with status %d, and left the input from this line on unread",
                     play_noun(play), play->end.status);
        return;
    }
    explain_turn(out, comparison->test_case, turn, transcript->ending_line);
    buffer_print(&out->cause,
                 transcript->ending.kind == ENDING_WAITING ? "wrong ending: expected '! waiting'"
                                                           : "wrong ending: expected '! exit %d'",
                 transcript->ending.status);
    buffer_print(&out->cause,
                 play->end.kind == REPLY_WAITING ? ", but the %s is still waiting for input"
                                                 : ", but the %s exited with status %d",
                 play_noun(play), play->end.status);
}

enum verdict explain_mismatch(struct explanation *out, const struct comparison *comparison,
                              struct mismatch mismatch)
{
    const struct play *play = comparison->play;
    enum verdict verdict = VERDICT_WRONG_OUTPUT;
    if (mismatch.kind == MISMATCH_OUTPUT) {
        explain_output(out, comparison, mismatch.part);
    } else if (mismatch.kind == MISMATCH_NO_FILE) {
        explain_missing_file(out, comparison, mismatch.part);
    } else if (mismatch.kind == MISMATCH_FAULT) {
        explain_fault(out, comparison, mismatch.part);
        verdict = play->end.fault;
    } else {
        explain_ending(out, comparison, mismatch);
        verdict = VERDICT_WRONG_EXIT;
    }
    struct buffer *detail = &out->texts[RESULT_DETAIL];
    if (play->moves_by_itself) {
        buffer_add_text(detail, "the program moves by itself, so its turns may not repeat\n");
    }
    add_last_lines(detail, "standard error", play_text(play, PLAY_ERRORS));
    return verdict;
}

/* The play, as its player would have seen it. */

/* With no codes for colour or the cursor. */
static void add_as_seen(struct buffer *out, struct span text)
{
    while (text.length > 0) {
        const size_t code = escape_code_length(text);
        if (text.bytes[0] == '\t') {
            const size_t column = span_last_line(buffer_span(out)).length;
            buffer_repeat(out, ' ', TAB_COLUMNS - column % TAB_COLUMNS);
        } else if (code == 0) {
            buffer_add_byte(out, text.bytes[0]);
        }
        text = span_from(text, code > 0 ? code : 1);
    }
}

static void add_as_typed(struct buffer *out, struct move move)
{
    if (move.cause == TURN_INPUT) {
        buffer_add(out, move.text.length > 0 ? move.text : span_of("[Enter]"));
    } else {
        const struct span key = move.cause == TURN_KEY ? move.text : span_of("Ctrl-D");
        buffer_print(out, "[%.*s]", SPAN_WHOLE(key));
    }
    buffer_add_byte(out, '\n');
}

/* Each turn of a screen is all of it, so only the last two are shown. */
static void add_play(struct buffer *out, const struct comparison *comparison)
{
    const struct play *play = comparison->play;
    const bool is_screen = comparison->transcript->conditions.screen.columns > 0;
    const size_t first = is_screen && play->turn_count > 2 ? play->turn_count - 2 : 0;
    struct span moves = play_text(play, PLAY_MOVES);
    SCOPED(buffer) seen = {0};
    for (size_t turn = 0; turn < play->turn_count; turn++) {
        const struct move move = take_move(comparison->transcript, turn, &moves);
        if (turn > first) {
            add_as_typed(&seen, move);
        }
        add_as_seen(&seen, turn >= first ? play_part(play, turn) : span_of(""));
    }
    struct span rest = buffer_span(&seen);
    const size_t count = span_count(rest, '\n') + !span_ends_with(rest, "\n");
    buffer_add_text(out, rest.length == 0 ? ""
                         : first > 0      ? "the play's last two screens:\n"
                                          : "the play:\n");
    for (size_t i = 0; rest.length > 0; i++) {
        const struct span line = span_trim_end(span_take(&rest, '\n'));
        if (is_screen || i < PLAY_FIRST_LINES || i + PLAY_LAST_LINES >= count ||
            count == PLAY_FIRST_LINES + PLAY_LAST_LINES + 1) {
            add_indented_line(out, line, TEXT_COLUMNS_SHOWN);
        } else if (i == PLAY_FIRST_LINES) {
            buffer_print(out, "... %zu lines left out\n",
                         count - PLAY_FIRST_LINES - PLAY_LAST_LINES);
        }
    }
}

/* The transcript does not hold this input. Lines are quoted as for a shell's printf. */
static void add_input_line(struct buffer *out, const struct comparison *comparison)
{
    struct span moves = play_text(comparison->play, PLAY_MOVES);
    SCOPED(buffer) words = {0};
    for (size_t turn = 1; turn < comparison->play->turn_count; turn++) {
        const struct move move = take_move(comparison->transcript, turn, &moves);
        buffer_add_byte(&words, ' ');
        if (move.cause == TURN_INPUT) {
            SCOPED_FREE char *line = copy_span(move.text);
            add_quoted(&words, line);
        } else {
            add_as_typed(&words, move);
            words.length--;
        }
    }
    buffer_print(out, "to repeat it: seed %" PRIu64 "; input", comparison->transcript->seed);
    add_visible_start(out, words.length > 0 ? buffer_span(&words) : span_of(" none"),
                      INPUT_LINE_COLUMNS);
    buffer_add_byte(out, '\n');
}

void explain_objection(struct explanation *out, const struct comparison *comparison)
{
    const struct test_case *test_case = comparison->test_case;
    const struct play *play = comparison->play;
    struct buffer *detail = &out->texts[RESULT_DETAIL];
    buffer_add(detail, play_text(play, PLAY_REASON));
    add_play(detail, comparison);
    if (case_continues(test_case)) {
        out->moves = play_text(play, PLAY_MOVES);
        explain_turn(out, test_case, play->turn_count - 1, test_case->transcript->ending_line);
        buffer_add(&out->cause, play_text(play, PLAY_CAUSE));
        add_last_lines(detail, "standard error", play_text(play, PLAY_ERRORS));
        add_input_line(&out->texts[RESULT_INPUT], comparison);
    } else {
        add_file_and_line(&out->place, test_case->path, test_case->transcript->line);
    }
    buffer_add(&out->cause, play_text(play, PLAY_OBJECTION));
}

/* Advice on options. */

/* What an option is to accept: one mismatch, or with MISMATCH_NONE the whole play. */
struct goal {
    const struct comparison *comparison;
    struct mismatch mismatch;
};

static bool is_reached(const struct goal *goal, struct rules more)
{
    const struct comparison wider = comparison_with(*goal->comparison, more);
    if (goal->mismatch.kind == MISMATCH_OUTPUT) {
        return part_matches(&wider, goal->mismatch.part);
    }
    const bool is_whole_play = goal->mismatch.kind == MISMATCH_NONE;
    return (is_whole_play ? compare(&wider) : compare_endings(&wider)).kind == MISMATCH_NONE;
}

/* Takes rules that reach the goal, and returns smaller ones that still do. */
static struct rules with_least_white_space(const struct goal *goal, struct rules rules)
{
    static const unsigned mildest_first[] = {
        IGNORE_TRAILING_SPACE,
        IGNORE_BLANK_LINES,
        IGNORE_SPACE,
        IGNORE_TRAILING_SPACE | IGNORE_BLANK_LINES,
        IGNORE_SPACE | IGNORE_BLANK_LINES,
    };
    for (size_t i = 0; i < COUNT_OF(mildest_first) && (rules.ignore & IGNORE_LINE_BREAKS); i++) {
        const struct rules milder = {(rules.ignore & ~(unsigned)WHITE_SPACE) | mildest_first[i],
                                     rules.tolerance};
        rules = is_reached(goal, milder) ? milder : rules;
    }
    return rules;
}

/* A tolerance is not tried beside patterns, where it would make the search after a '*' slow. */
static bool find_least(const struct goal *goal, struct rules *least)
{
    struct rules rules = {IGNORE_LOOSE, 0};
    if (!is_reached(goal, rules)) {
        rules = WIDEST_RULES;
        if (goal->comparison->transcript->pattern_count > 0 || !is_reached(goal, rules)) {
            return false;
        }
    }
    while (rules.tolerance > SMALLEST_TOLERANCE &&
           is_reached(goal, (struct rules){rules.ignore, rules.tolerance / 10})) {
        rules.tolerance /= 10;
    }
    for (unsigned flag = 1; flag <= rules.ignore; flag <<= 1) {
        const struct rules fewer = {rules.ignore & ~flag, rules.tolerance};
        if (fewer.ignore != rules.ignore && is_reached(goal, fewer)) {
            rules = fewer;
        }
    }
    *least = with_least_white_space(goal, rules);
    return true;
}

static void add_options(struct buffer *out, struct rules rules)
{
    if (rules.ignore != IGNORE_NOTHING) {
        buffer_add_text(out, "--ignore=");
        ignore_add_names(out, rules.ignore);
    }
    if (rules.tolerance > 0) {
        buffer_print(out, "%s--tolerance=%g", rules.ignore != IGNORE_NOTHING ? " " : "",
                     rules.tolerance);
    }
}

/* The cause gets "; only letter case and punctuation differ". */
static void add_advice(struct explanation *out, struct rules rules)
{
    const struct {
        bool differs;
        const char *noun;
    } kinds[] = {
        {(rules.ignore & WHITE_SPACE) != 0, "white space"},
        {(rules.ignore & IGNORE_CASE) != 0, "letter case"},
        {(rules.ignore & IGNORE_PUNCTUATION) != 0, "punctuation"},
        {(rules.ignore & IGNORE_ESCAPES) != 0, "the use of colour or cursor codes"},
        {(rules.ignore & IGNORE_ECHO) != 0, "the echo of the input"},
        {(rules.ignore & IGNORE_EXIT_STATUS) != 0, "the status"},
        {rules.tolerance > 0, "rounding"},
    };
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        count += kinds[i].differs;
    }
    for (size_t i = 0, added = 0; i < COUNT_OF(kinds); i++) {
        if (kinds[i].differs) {
            added++;
            buffer_add_text(&out->cause, added == 1 ? "; only " : added == count ? " and " : ", ");
            buffer_add_text(&out->cause, kinds[i].noun);
        }
    }
    buffer_add_text(&out->cause, count == 1 ? " differs" : " differ");
    buffer_add_text(&out->advice, ", which ");
    add_options(&out->advice, rules);
    buffer_add_text(&out->advice, " accepts");
}

void advise(struct explanation *out, const struct comparison *comparison, struct mismatch mismatch)
{
    const struct goal whole = {comparison, {MISMATCH_NONE, 0}};
    const bool has_option = mismatch.kind == MISMATCH_OUTPUT || mismatch.kind == MISMATCH_ENDING;
    struct rules here;
    struct rules everywhere;
    if (mismatch.kind == MISMATCH_NONE) {
        add_advice(out, with_least_white_space(&whole, (struct rules){IGNORE_LINE_BREAKS, 0}));
    } else if (has_option && find_least(&(struct goal){comparison, mismatch}, &here)) {
        add_advice(out, here);
        buffer_add_text(&out->cause, " here");
        if (find_least(&whole, &everywhere) &&
            (everywhere.ignore != here.ignore || everywhere.tolerance != here.tolerance)) {
            buffer_add_text(&out->advice, "; the whole test needs ");
            add_options(&out->advice, everywhere);
        }
    }
}

/* How a student, who does not have the transcript, can repeat a failure. */

static void add_indented(struct buffer *out, struct span text)
{
    const size_t shown = MIN(text.length, MOST_BYTES_SHOWN);
    for (struct span rest = span_slice(text, 0, shown); rest.length > 0;) {
        add_indented_line(out, span_take(&rest, '\n'), SIZE_MAX);
    }
    if (shown < text.length) {
        buffer_print(out, "and %zu more bytes\n", text.length - shown);
    }
}

static void add_given_file(struct buffer *out, struct buffer *large_files,
                           const struct named_file *file)
{
    const struct span bytes = buffer_span(&file->bytes);
    const size_t lines = span_count(bytes, '\n') + (span_last_line(bytes).length > 0);
    buffer_add_text(out, "the file ");
    add_visible(out, span_of(file->name));
    if (lines <= SMALL_FILE_LINES && bytes.length <= SMALL_FILE_SIZE) {
        buffer_add_text(out, ":\n");
        add_indented(out, bytes);
        return;
    }
    buffer_print(out, ": %zu line%s\n", lines, plural(lines));
    add_visible(large_files, span_of(file->name));
    buffer_add_byte(large_files, '\0');
    add_indented(large_files, bytes);
    buffer_add_byte(large_files, '\0');
}

static void add_input(struct buffer *out, const struct transcript *transcript, size_t turns,
                      struct span moves)
{
    SCOPED(buffer) typed = {0};
    struct move move = {TURN_START};
    for (size_t turn = 1; turn < turns; turn++) {
        move = take_move(transcript, turn, &moves);
        if (move.cause == TURN_KEY) {
            buffer_print(&typed, "the key %.*s\n", SPAN_WHOLE(move.text));
        } else if (move.cause == TURN_INPUT) {
            add_as_typed(&typed, move);
        }
    }
    /* A program gets a pair's input as bytes, in no turn of its own. */
    if (typed.length == 0 && move.cause == TURN_END_OF_INPUT) {
        buffer_add(&typed, buffer_span(&transcript->input));
    }
    buffer_add_text(out, typed.length > 0 ? "input:\n" : "input: none\n");
    add_indented(out, buffer_span(&typed));
    if (move.cause == TURN_END_OF_INPUT) {
        buffer_add_text(out, "then: the end of input (Ctrl-D)\n");
    }
}

/* Up to the turn that failed. Each item is a heading that ends in a colon, with its value after it
 * or in indented lines below. */
static void add_how_to_repeat(struct explanation *explanation, const struct transcript *transcript)
{
    struct buffer *out = &explanation->texts[RESULT_REPEAT];
    if (transcript->arguments.count > 0) {
        SCOPED(buffer) quoted = {0};
        add_quoted_words(&quoted, &transcript->arguments);
        buffer_add_text(out, "arguments:");
        add_visible(out, buffer_span(&quoted));
        buffer_add_byte(out, '\n');
    }
    if (!transcript->conditions.is_unpinned) {
        buffer_print(out, "seed: %" PRIu64 "\n", transcript->seed);
    }
    const struct screen_choice screen = transcript->conditions.screen;
    if (screen.columns > 0) {
        buffer_print(out, "window: %u columns, %u rows\n", screen.columns, screen.rows);
    }
    for (size_t i = 0; i < transcript->given.count; i++) {
        add_given_file(out, &explanation->texts[RESULT_LARGE_FILES], &transcript->given.files[i]);
    }
    add_input(out, transcript, explanation->turn > 0 ? explanation->turn : transcript->turn_count,
              explanation->moves);
}

/* Causes that a diff would not show. */

/* The offset of the earliest of the signs, or the length of the text. */
static size_t find_any(struct span text, const char *const *signs, size_t count)
{
    size_t first = text.length;
    for (size_t i = 0; i < count; i++) {
        const char *found = memmem(text.bytes, text.length, signs[i], strlen(signs[i]));
        first = found ? MIN(first, (size_t)(found - text.bytes)) : first;
    }
    return first;
}

struct span find_sanitizer_report(struct span text)
{
    /* The third is the second as a terminal gets it. The last is all that a screen keeps of a long
     * report. */
    static const char *const signs[] = {
        "Sanitizer: ", ": runtime error: ", "\033[31m runtime error: ", "==ABORTING"};
    const size_t at = find_any(text, signs, COUNT_OF(signs));
    return span_from(text,
                     at < text.length ? at - span_last_line(span_slice(text, 0, at)).length : at);
}

bool holds_traceback(struct span output, bool has_failed)
{
    static const char *const signs[] = {
        "Traceback (most recent call last)", /* Python */
        "Exception in thread \"",            /* Java */
        "\n\tat ",
        " (node:internal/", /* Node */
        " panicked at ",    /* Rust */
        "\ngoroutine ",     /* Go */
        "stack traceback",  /* Lua */
    };
    /* A program might say these on purpose. */
    static const char *const weak_signs[] = {
        "SyntaxError",                       /* Python */
        "IndentationError",                  /* Python */
        "can't open file",                   /* Python */
        "Could not find or load main class", /* Java */
        "\n    at ",                         /* Node */
        "Error)\n",                          /* Ruby */
        ".pl line ",                         /* Perl */
        "Runtime error ",                    /* Pascal */
        "nhandled exception",                /* C# */
        "syntax error",                      /* Shells */
    };
    return find_any(output, signs, COUNT_OF(signs)) < output.length ||
           (has_failed && (find_any(output, weak_signs, COUNT_OF(weak_signs)) < output.length ||
                           find_sanitizer_report(output).length > 0));
}

/* A comment may hold any bytes. */
static void warn_unless_utf8(struct buffer *warnings, const char *path, size_t line,
                             struct span text, bool has_comments)
{
    for (; text.length > 0; line++) {
        const struct span one = span_take(&text, '\n');
        if (utf8_prefix(one) < one.length && !(has_comments && one.bytes[0] == '#')) {
            add_file_and_line(warnings, path, line);
            buffer_add_text(warnings, "this line is not in UTF-8; if the file was saved as ANSI or "
                                      "Windows-1252, save it as UTF-8\n");
            return;
        }
    }
}

void explain_encoding(struct buffer *warnings, const struct test_case *test_case)
{
    const struct transcript *transcript = test_case->transcript;
    if (!test_case->is_pair) {
        warn_unless_utf8(warnings, test_case->path, transcript->line, transcript->source, true);
        return;
    }
    /* A program gets the very bytes, since they may be what the test is about. */
    const struct span input = buffer_span(&transcript->input);
    const char *fault = is_utf16(input) ? "is in UTF-16"
                        : without_byte_order_mark(input).length < input.length
                            ? "starts with a byte-order mark"
                        : uses_crlf(input) ? "has CRLF or CR line ends"
                                           : NULL;
    if (fault) {
        add_file_and_line(warnings, test_case->path, 1);
        buffer_print(warnings,
                     "the input %s, and the program gets it like that; unless that is meant, save "
                     "it as plain UTF-8 with LF\n",
                     fault);
    } else {
        warn_unless_utf8(warnings, test_case->path, 1, input, false);
    }
    warn_unless_utf8(warnings, test_case->expected_path, 1, buffer_span(&transcript->output),
                     false);
    for (size_t i = 0; i < transcript->arguments.count; i++) {
        const struct span argument = span_of(transcript->arguments.items[i]);
        warn_unless_utf8(warnings, test_case->arguments_path, 1, argument, false);
    }
}

/* The result. */

void explanation_clear(struct explanation *explanation)
{
    for (size_t i = 0; i < RESULT_TEXT_COUNT; i++) {
        buffer_clear(&explanation->texts[i]);
    }
    buffer_clear(&explanation->place);
    buffer_clear(&explanation->cause);
    buffer_clear(&explanation->advice);
    explanation->turn = 0;
}

void explanation_free(struct explanation *explanation)
{
    for (size_t i = 0; i < RESULT_TEXT_COUNT; i++) {
        buffer_free(&explanation->texts[i]);
    }
    buffer_free(&explanation->place);
    buffer_free(&explanation->cause);
    buffer_free(&explanation->advice);
}

struct result *explanation_result(struct explanation *explanation,
                                  const struct test_case *test_case, enum verdict verdict)
{
    const struct transcript *transcript = test_case->transcript;
    struct buffer *texts = explanation->texts;
    add_case_name(&texts[RESULT_NAME], test_case, true);
    if (!verdict_is_pass(verdict)) {
        add_visible(&texts[RESULT_CAUSE], buffer_span(&explanation->cause));
        buffer_add(&texts[RESULT_MESSAGE], buffer_span(&explanation->place));
        if (test_case->series) {
            buffer_print(&texts[RESULT_MESSAGE], "with seed %" PRIu64 ", ", transcript->seed);
        }
        buffer_add(&texts[RESULT_MESSAGE], buffer_span(&texts[RESULT_CAUSE]));
        buffer_add(&texts[RESULT_MESSAGE], buffer_span(&explanation->advice));
        if (transcript && !test_case->problem) {
            add_how_to_repeat(explanation, transcript);
        }
    }
    explanation->result = (struct result){
        .file = test_case->position.file,
        .verdict = verdict,
        .turn = explanation->turn,
        .points = case_points(test_case),
        .earned = verdict_is_pass(verdict) ? case_points(test_case) : 0,
        .is_hidden = transcript && transcript->is_hidden,
    };
    for (size_t i = 0; i < RESULT_TEXT_COUNT; i++) {
        explanation->result.texts[i] = buffer_span(&texts[i]);
    }
    return &explanation->result;
}
