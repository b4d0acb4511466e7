#include "transcript/writer.h"

#include <inttypes.h>

#define DELETE 0x7F

static void add_escaped(struct buffer *out, struct span text)
{
    size_t plain = 0;
    while (plain < text.length) {
        uint32_t code = (unsigned char)text.bytes[plain];
        const size_t size = code <= DELETE ? 1 : utf8_decode(span_from(text, plain), &code);
        if (size > 0 && code >= ' ' && code != DELETE && code != '\\') {
            plain += size;
            continue;
        }
        char escape[ESCAPE_SIZE] = {'\\', '\\'};
        const char byte = text.bytes[plain];
        buffer_add(out, span_slice(text, 0, plain));
        buffer_add(out, (struct span){escape, byte == '\\' ? 2 : escape_byte(byte, escape)});
        text = span_from(text, plain + 1);
        plain = 0;
    }
    buffer_add(out, text);
}

static void write_marked(struct buffer *out, char mark, struct span text)
{
    buffer_add_byte(out, mark);
    if (text.length > 0) {
        buffer_add_byte(out, ' ');
        add_escaped(out, text);
        if (needs_end_mark(text)) {
            buffer_add_byte(out, '$');
        }
    }
    buffer_add_byte(out, '\n');
}

static void write_text_header(struct buffer *out, const char *name, const char *text)
{
    if (text && text[0]) {
        buffer_print(out, "%s: ", name);
        add_visible(out, span_of(text));
        buffer_add_byte(out, '\n');
    }
}

void write_heading(struct buffer *out, const struct heading *heading, const struct setup *setup)
{
    const struct conditions *conditions = &setup->conditions;
    buffer_print(out, "%s %u\n", FORMAT_NAME, MAX(conditions->format, 1));
    if (heading) {
        write_text_header(out, "title", heading->title);
        write_text_header(out, "points", heading->points);
    }
    if (setup->game) {
        buffer_print(out, "game: %s\n", setup->game);
    }
    if (setup->arguments->count > 0) {
        buffer_add_text(out, "args:");
        add_quoted_words(out, setup->arguments);
        buffer_add_byte(out, '\n');
    }
    buffer_print(out, "seed: %" PRIu64 "\n", setup->seed);
    buffer_add_text(out, conditions->is_unpinned ? "pin: none\n" : "");
    buffer_add_text(out, conditions->ignores_errors ? "stderr: ignored\n" : "");
    if (conditions->screen.columns > 0) {
        buffer_print(out, "screen: %ux%u%s\n", conditions->screen.columns, conditions->screen.rows,
                     conditions->screen.has_styles ? " styles" : "");
    }
    buffer_add_byte(out, '\n');

    const size_t given_count = setup->given ? setup->given->count : 0;
    for (size_t i = 0; i < given_count; i++) {
        buffer_print(out, "@ given %s\n", setup->given->files[i].name);
        write_output(out, buffer_span(&setup->given->files[i].bytes));
    }
    buffer_add_text(out, given_count > 0 ? "@ play\n" : "");
}

void write_input(struct buffer *out, struct span line)
{
    write_marked(out, '>', line);
}

void write_key(struct buffer *out, struct key key)
{
    buffer_add_text(out, "^ ");
    key_add_name(out, key);
    buffer_add_byte(out, '\n');
}

void write_end_of_input(struct buffer *out)
{
    buffer_add_text(out, "< end\n");
}

void write_output(struct buffer *out, struct span output)
{
    while (output.length > 0) {
        const size_t blanks = span_run_length(output, '\n');
        if (blanks >= SHORTEST_BLANK_RUN) {
            buffer_print(out, "~ %zu blank lines\n", blanks);
            output = span_from(output, blanks);
        } else {
            const size_t length = output.length;
            const struct span line = span_take(&output, '\n');
            write_marked(out, line.length < length ? '|' : '?', line);
        }
    }
}

void write_ending(struct buffer *out, struct ending ending)
{
    if (ending.kind == ENDING_EXIT) {
        buffer_print(out, "! exit %d\n", ending.status);
    } else if (ending.kind == ENDING_WAITING) {
        buffer_add_text(out, WAITING_LINE);
    } else if (ending.kind == ENDING_ANY) {
        buffer_add_text(out, "! any\n");
    } else if (ending.kind == ENDING_CONTINUE) {
        buffer_add_text(out, "! continue\n");
    }
}

void write_written_file(struct buffer *out, const char *name, struct span bytes)
{
    buffer_print(out, "@ written %s\n", name);
    write_output(out, bytes);
}
