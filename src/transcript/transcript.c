#include "transcript/transcript.h"

#include "transcript/line.h"

#include <stdlib.h>

static const struct turn *turn_before(const struct transcript *transcript, size_t turn)
{
    static const struct turn nothing;
    return turn > 0 ? &transcript->turns[turn - 1] : &nothing;
}

struct setup transcript_setup(const struct transcript *transcript)
{
    return (struct setup){transcript->game.length > 0 ? transcript->game.bytes : NULL,
                          &transcript->arguments,
                          transcript->seed,
                          transcript->conditions,
                          &transcript->given,
                          &transcript->written,
                          transcript->is_hidden};
}

/* In a shared folder, a program could keep a hidden test's input, and print it in the next. */
bool setup_needs_fresh_folder(const struct setup *setup)
{
    return setup->conditions.format > 1 || setup->is_hidden ||
           (setup->given && setup->given->count > 0) ||
           (setup->written && setup->written->count > 0);
}

struct span transcript_input(const struct transcript *transcript, size_t turn)
{
    struct span line =
        span_slice(buffer_span(&transcript->input), turn_before(transcript, turn)->input_end,
                   transcript->turns[turn].input_end);
    line.length -= line.length > 0;
    return line;
}

static struct expectation expectation_between(const struct transcript *transcript,
                                              const struct turn *before, const struct turn *last)
{
    const size_t pattern_count = last->pattern_end - before->pattern_end;
    const size_t ban_count = last->ban_end - before->ban_end;
    return (struct expectation){
        .output = buffer_span(&transcript->output).bytes,
        .start = before->output_end,
        .end = last->output_end,
        .patterns = pattern_count > 0 ? &transcript->patterns[before->pattern_end] : NULL,
        .pattern_count = pattern_count,
        .bans = ban_count > 0 ? &transcript->bans[before->ban_end] : NULL,
        .ban_count = ban_count,
    };
}

struct expectation transcript_expectation(const struct transcript *transcript, size_t turn)
{
    const struct turn *before = turn_before(transcript, turn);
    const struct turn *own = &transcript->turns[turn];
    struct expectation expected = expectation_between(transcript, before, own);
    expected.is_screen = transcript->conditions.screen.columns > 0 && turn < transcript->turn_count;
    if (own->cause == TURN_INPUT) {
        expected.echo =
            span_slice(buffer_span(&transcript->input), before->input_end, own->input_end);
    }
    return expected;
}

struct expectation transcript_whole_expectation(const struct transcript *transcript)
{
    struct expectation expected = expectation_between(
        transcript, turn_before(transcript, 0), turn_before(transcript, transcript->turn_count));
    expected.ban_count = transcript->turn_count == 1 ? expected.ban_count : 0;
    return expected;
}

size_t transcript_line_of(const struct transcript *transcript, size_t turn, size_t offset)
{
    const size_t start = turn_before(transcript, turn)->output_end;
    size_t number = transcript->turns[turn].line;
    struct buffer seen = {0};
    struct error unused;
    for (struct span rest = transcript->turns[turn].source;
         rest.length > 0 && start + seen.length <= offset; number++) {
        const struct line line = line_take(&rest);
        if (line_is_text(&line)) {
            line_decode(&line, &seen, &unused);
        }
    }
    buffer_free(&seen);
    return number;
}

bool is_transcript_name(const char *path)
{
    const struct span name = span_of(path);
    return span_ends_with_any_case(name, TRANSCRIPT_SUFFIX) ||
           span_ends_with_any_case(name, TRANSCRIPT_SUFFIX ".txt");
}

bool check_game_name(struct span name, struct error *error)
{
    if (memchr(name.bytes, '/', name.length)) {
        return FAIL(error, "a transcript names its game, and never gives a path; "
                           "use --plugin-dir or --game to say where the game is");
    }
    bool is_plain = name.length > 0 && span_trim(name).length == name.length;
    for (size_t i = 0; i < name.length; i++) {
        is_plain = is_plain && (unsigned char)name.bytes[i] >= ' ';
    }
    return is_plain || FAIL(error, "'%.*s' cannot be a game's name", SPAN_SHOWN(name));
}

static void clear_patterns(const struct pattern *patterns, size_t *count)
{
    for (size_t i = 0; i < *count; i++) {
        regex_destroy(patterns[i].regex);
    }
    *count = 0;
}

void transcript_reset(struct transcript *transcript)
{
    clear_patterns(transcript->patterns, &transcript->pattern_count);
    clear_patterns(transcript->bans, &transcript->ban_count);
    file_set_clear(&transcript->given);
    file_set_clear(&transcript->written);
    transcript->turn_count = 0;
    buffer_clear(&transcript->game);
    buffer_clear(&transcript->input);
    buffer_clear(&transcript->output);
    words_clear(&transcript->arguments);
    transcript->title = transcript->check = span_of("");
    transcript->seed = DEFAULT_SEED;
    transcript->conditions = (struct conditions){.format = 1};
    transcript->rules = (struct rules){0};
    transcript->is_hidden = false;
    transcript->points = 1;
    transcript->ending = (struct ending){ENDING_NONE, 0};
}

void transcript_free(struct transcript *transcript)
{
    transcript_reset(transcript);
    buffer_free(&transcript->game);
    buffer_free(&transcript->input);
    buffer_free(&transcript->output);
    words_free(&transcript->arguments);
    file_set_free(&transcript->given);
    file_set_free(&transcript->written);
    free(transcript->patterns);
    free(transcript->bans);
    free(transcript->turns);
    *transcript = (struct transcript){0};
}
