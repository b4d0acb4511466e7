/* Reads the input as a transcript file. Each turn and written file is then compared with the next
 * turn's text, and updated to it; the updated transcript must parse, and expect that text. */
#include "transcript/reader.h"
#include "transcript/diff.h"
#include "transcript/match.h"
#include "transcript/update.h"
#include "util/base.h"

#include <stdlib.h>

/* "~ N blank lines" can ask for much more, which would only slow the search down. */
#define MOST_OUTPUT 4096

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static struct span other_text(const struct transcript *transcript, size_t turn)
{
    const struct expectation next =
        transcript_expectation(transcript, (turn + 1) % transcript->turn_count);
    return (struct span){next.output + next.start, next.end - next.start};
}

static void compare(const struct transcript *transcript, size_t turn)
{
    const struct expectation expected = transcript_expectation(transcript, turn);
    const struct span actual = other_text(transcript, turn);
    struct buffer diff = {0};
    output_matches(&expected, actual, transcript->rules, MATCH_START);
    transcript_line_of(transcript, turn,
                       diff_add(&diff, &expected, actual, transcript->rules).offset);
    struct buffer shown = {0};
    diff_print(&shown, buffer_span(&diff), DIFF_CARETS);
    buffer_free(&shown);
    buffer_free(&diff);
}

static void check_revised(const struct transcript *old, struct span text)
{
    struct transcript revised = {0};
    struct error error;
    if (!reader_next(&(struct reader){text, 0}, &revised, &error) ||
        revised.turn_count != old->turn_count || revised.written.count != old->written.count) {
        abort();
    }
    for (size_t turn = 0; turn < old->turn_count + old->written.count; turn++) {
        const struct expectation expected = transcript_expectation(&revised, turn);
        if (!output_matches(&expected, other_text(old, turn), old->rules, MATCH_ALL)) {
            abort();
        }
    }
    transcript_free(&revised);
}

static void exercise(const struct transcript *transcript)
{
    const size_t count = transcript->turn_count + transcript->written.count;
    struct span *outputs = allocate(count, sizeof *outputs);
    for (size_t turn = 0; turn < count; turn++) {
        compare(transcript, turn);
        outputs[turn] = other_text(transcript, turn);
    }
    const struct update update = {transcript, "t", transcript->rules, outputs, {ENDING_WAITING, 0}};
    struct buffer text = {0};
    struct buffer warnings = {0};
    transcript_update(&text, &update, &warnings);
    check_revised(transcript, buffer_span(&text));
    buffer_free(&text);
    buffer_free(&warnings);
    free(outputs);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct reader reader = reader_of((struct span){(const char *)data, size});
    struct transcript transcript = {0};
    struct error error;
    while (reader_next(&reader, &transcript, &error) && transcript.output.length <= MOST_OUTPUT) {
        exercise(&transcript);
    }
    transcript_free(&transcript);
    return 0;
}
