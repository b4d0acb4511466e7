#include "transcript/pair.h"

#include "util/line_reader.h"
#include "util/memory.h"
#include "util/text.h"

static bool load(const char *path, struct contents *file, struct error *error)
{
    if (!path) {
        contents_free(file);
        return true;
    }
    return contents_load(file, path, TRANSCRIPT_SIZE_LIMIT, error) ||
           FAIL(error, "%s: %s", path, error->message);
}

/* Adds the file's text to `out`, with no byte-order mark and no CRLF. */
static bool load_text(const char *path, struct contents *file, struct buffer *out,
                      struct error *error)
{
    if (!load(path, file, error)) {
        return false;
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

static bool read_bytes(struct transcript *transcript, const char *path, struct contents *file,
                       struct error *error)
{
    if (!load(path, file, error)) {
        return false;
    }
    buffer_add(&transcript->input, file->bytes);
    return true;
}

static bool read_lines(struct transcript *transcript, const char *path, struct contents *file,
                       struct error *error)
{
    struct buffer *input = &transcript->input;
    if (!load_text(path, file, input, error)) {
        return false;
    }
    if (input->length > 0 && !span_ends_with(buffer_span(input), "\n")) {
        buffer_add_byte(input, '\n');
    }
    for (struct span rest = buffer_span(input); rest.length > 0;) {
        if (!check_input_line(span_take(&rest, '\n'), error)) {
            return FAIL(error, "%s:%zu: %s", path, transcript->turn_count, error->message);
        }
        add_turn(transcript, TURN_INPUT, input->length - rest.length);
    }
    return true;
}

static bool read_arguments(struct transcript *transcript, const char *path, struct contents *file,
                           struct error *error)
{
    struct buffer text = {0};
    const bool ok = load_text(path, file, &text, error) &&
                    (words_split(&transcript->arguments, buffer_span(&text), error) ||
                     FAIL(error, "%s:1: %s", path, error->message));
    buffer_free(&text);
    return ok;
}

bool pair_read(struct transcript *transcript, const struct pair_files *files, enum pair_input form,
               struct contents *file, struct error *error)
{
    transcript_reset(transcript);
    transcript->line = 1;
    add_turn(transcript, TURN_START, 0);
    if (!(form == PAIR_AS_LINES ? read_lines : read_bytes)(transcript, files->input, file, error) ||
        !read_arguments(transcript, files->arguments, file, error) ||
        !load_text(files->output, file, &transcript->output, error)) {
        return false;
    }
    add_turn(transcript, TURN_END_OF_INPUT, transcript->input.length);
    transcript->turns[transcript->turn_count - 1].output_end = transcript->output.length;
    return true;
}
