#include "harness/trail.h"

#include "util/text.h"

static struct span kept_part(const char *bytes, size_t length, size_t room)
{
    return (struct span){bytes, length < room ? length : room};
}

static void keep(char *room, size_t size, size_t *length, struct span text)
{
    *length = text.length;
    memcpy(room, text.bytes, kept_part(text.bytes, text.length, size).length);
}

void trail_enter_case(struct trail *trail, const struct test_case *test_case)
{
    const struct transcript *transcript = test_case->transcript;
    trail->next = test_case->next;
    trail->case_line = transcript && test_case->position.offset > 0 ? transcript->line : 0;
    trail->points = transcript ? transcript->points : 1;
    keep(trail->title, sizeof trail->title, &trail->title_length,
         transcript ? transcript->title : span_of(""));
    trail->turn = 0;
    trail->line = transcript ? transcript->line : 1;
    trail->cause = TURN_START;
    trail->has_case = true;
}

void trail_enter_turn(struct trail *trail, const struct transcript *transcript, size_t turn)
{
    trail->turn = turn;
    trail->cause = transcript->turns[turn].cause;
    trail->line = turn > 0 ? transcript->turns[turn].line : transcript->line;
    keep(trail->input, sizeof trail->input, &trail->input_length,
         transcript_input(transcript, turn));
}

static void add_kept(struct buffer *out, const char *room, size_t size, size_t length)
{
    add_visible(out, kept_part(room, length, size));
    buffer_add_text(out, length > size ? "..." : "");
}

void trail_add_name(struct buffer *out, const struct trail *trail, const char *path)
{
    add_visible(out, span_of(path));
    if (trail->case_line > 0) {
        buffer_print(out, ":%zu", trail->case_line);
    }
    if (trail->title_length > 0) {
        buffer_add_text(out, ": ");
        add_kept(out, trail->title, sizeof trail->title, trail->title_length);
    }
}

void add_file_and_line(struct buffer *out, const char *path, size_t line)
{
    add_visible(out, span_of(path));
    buffer_print(out, ":%zu: ", line);
}

void trail_add_place(struct buffer *out, const struct trail *trail, const char *path, size_t line)
{
    add_file_and_line(out, path, line);
    buffer_print(out, "turn %zu, ", trail->turn + 1);
    if (trail->cause == TURN_INPUT) {
        buffer_add_text(out, "after the input '");
        add_kept(out, trail->input, sizeof trail->input, trail->input_length);
        buffer_add_text(out, "': ");
    } else {
        buffer_add_text(out,
                        trail->cause == TURN_START ? "at the start: " : "after the end of input: ");
    }
}
