#include "harness/repeat.h"

#include "util/text.h"

#include <inttypes.h>

/* Of the input, and of each file. A class's reports hold this once for every failure. */
#define MOST_BYTES_SHOWN (64 * KIB)

static void add_indented(struct buffer *out, struct span text)
{
    const size_t shown = text.length < MOST_BYTES_SHOWN ? text.length : MOST_BYTES_SHOWN;
    for (struct span rest = span_slice(text, 0, shown); rest.length > 0;) {
        buffer_add_text(out, "  ");
        add_visible(out, span_take(&rest, '\n'));
        buffer_add_byte(out, '\n');
    }
    if (shown < text.length) {
        buffer_print(out, "and %zu more bytes\n", text.length - shown);
    }
}

static void add_arguments(struct buffer *out, const struct words *arguments)
{
    struct buffer quoted = {0};
    add_quoted_words(&quoted, arguments);
    buffer_add_text(out, "arguments:");
    add_visible(out, buffer_span(&quoted));
    buffer_add_byte(out, '\n');
    buffer_free(&quoted);
}

static void add_input(struct buffer *out, const struct transcript *transcript, size_t turns)
{
    const struct turn *last = &transcript->turns[turns - 1];
    struct buffer typed = {0};
    for (size_t turn = 1; turn < turns && transcript->conditions.has_keys; turn++) {
        const enum turn_cause cause = transcript->turns[turn].cause;
        buffer_add_text(&typed, cause == TURN_KEY ? "the key " : "");
        buffer_add(&typed, transcript_input(transcript, turn));
        buffer_add_text(&typed, cause == TURN_END_OF_INPUT ? "" : "\n");
    }
    buffer_add_text(out, last->input_end > 0 ? "input:\n" : "input: none\n");
    add_indented(out, transcript->conditions.has_keys
                          ? buffer_span(&typed)
                          : span_slice(buffer_span(&transcript->input), 0, last->input_end));
    if (last->cause == TURN_END_OF_INPUT) {
        buffer_add_text(out, "then: the end of input (Ctrl-D)\n");
    }
    buffer_free(&typed);
}

void add_how_to_repeat(struct buffer *out, const struct test_case *test_case, size_t turns)
{
    const struct transcript *transcript = test_case->transcript;
    if (transcript->arguments.count > 0) {
        add_arguments(out, &transcript->arguments);
    }
    if (!transcript->conditions.is_unpinned) {
        buffer_print(out, "seed: %" PRIu64 "\n", transcript->seed);
    }
    const struct screen_choice screen = transcript->conditions.screen;
    if (screen.columns > 0) {
        buffer_print(out, "window: %u columns, %u rows\n", screen.columns, screen.rows);
    }
    for (size_t i = 0; i < transcript->given.count; i++) {
        buffer_add_text(out, "the file ");
        add_visible(out, span_of(transcript->given.files[i].name));
        buffer_add_text(out, ":\n");
        add_indented(out, buffer_span(&transcript->given.files[i].bytes));
    }
    add_input(out, transcript, turns > 0 ? turns : transcript->turn_count);
}
