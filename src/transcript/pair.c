#include "transcript/pair.h"

#include "util/line_reader.h"
#include "util/memory.h"
#include "util/text.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

char *pair_path(const char *path, const char *suffix)
{
    return format_string("%.*s%s", (int)(strrchr(path, '.') - path), path, suffix);
}

/* Adds the text of one of the pair's files to `out`. */
static bool load_part(const char *path, bool is_optional, struct contents *file, struct buffer *out,
                      struct error *error)
{
    if (is_optional && access(path, F_OK) != 0 && errno == ENOENT) {
        contents_free(file);
        return true;
    }
    if (!contents_load(file, path, TRANSCRIPT_SIZE_LIMIT, error)) {
        return FAIL(error, "%s: %s", path, error->message);
    }
    if (is_utf16(file->bytes)) {
        return FAIL(error, "%s:1: the file is in UTF-16; save it as UTF-8", path);
    }
    add_with_lf(out, without_byte_order_mark(file->bytes));
    return true;
}

static void add_turn(struct transcript *transcript, enum turn_cause cause, size_t input_end)
{
    const size_t index = transcript->turn_count++;
    transcript->turns =
        grow(transcript->turns, &transcript->turn_capacity, index + 1, sizeof *transcript->turns);
    transcript->turns[index] =
        (struct turn){.cause = cause, .line = index, .source = span_of(""), .input_end = input_end};
}

static bool read_input(struct transcript *transcript, const char *path, struct contents *file,
                       struct error *error)
{
    struct buffer *input = &transcript->input;
    if (!load_part(path, false, file, input, error)) {
        return false;
    }
    if (input->length > 0 && !span_ends_with(buffer_span(input), "\n")) {
        buffer_add_byte(input, '\n');
    }
    add_turn(transcript, TURN_START, 0);
    for (struct span rest = buffer_span(input); rest.length > 0;) {
        if (!check_input_line(span_take(&rest, '\n'), error)) {
            return FAIL(error, "%s:%zu: %s", path, transcript->turn_count, error->message);
        }
        add_turn(transcript, TURN_INPUT, input->length - rest.length);
    }
    add_turn(transcript, TURN_END_OF_INPUT, input->length);
    return true;
}

static bool read_arguments(struct transcript *transcript, const char *path, struct contents *file,
                           struct error *error)
{
    struct buffer text = {0};
    const bool ok = load_part(path, true, file, &text, error) &&
                    (words_split(&transcript->arguments, buffer_span(&text), error) ||
                     FAIL(error, "%s:1: %s", path, error->message));
    buffer_free(&text);
    return ok;
}

bool pair_read(struct transcript *transcript, const char *path, bool allows_no_output,
               struct contents *file, struct error *error)
{
    transcript_reset(transcript);
    transcript->line = 1;
    char *arguments_path = pair_path(path, PAIR_ARGUMENTS_SUFFIX);
    char *output_path = pair_path(path, PAIR_OUTPUT_SUFFIX);
    const bool ok = read_input(transcript, path, file, error) &&
                    read_arguments(transcript, arguments_path, file, error) &&
                    load_part(output_path, allows_no_output, file, &transcript->output, error);
    if (ok) {
        transcript->turns[transcript->turn_count - 1].output_end = transcript->output.length;
    }
    free(output_path);
    free(arguments_path);
    return ok;
}
