#include "tools/validate/trace.h"

#include "util/memory.h"
#include "util/text.h"

#include <stdlib.h>

#define SHOWN_BEFORE 40
#define SHOWN_WIDTH 70

static void end_item(struct trace *trace, enum game_entry entry)
{
    trace->items = grow(trace->items, &trace->capacity, trace->count + 1, sizeof *trace->items);
    trace->items[trace->count++] = (struct trace_item){entry, trace->turn, trace->text.length};
}

void trace_add_result(struct trace *trace, enum game_entry entry, enum gamehost_result result)
{
    static const char *const names[] = {
        [GAMEHOST_ACCEPTED] = "ACCEPTED",
        [GAMEHOST_REJECTED] = "REJECTED",
        [GAMEHOST_INCOMPLETE] = "INCOMPLETE",
        [GAMEHOST_WON] = "WON",
        [GAMEHOST_LOST] = "LOST",
        [GAMEHOST_LEFT] = "LEFT",
        [GAMEHOST_DRAWN] = "DRAWN",
    };
    buffer_print(&trace->text, "returns GAMEHOST_%s", names[result]);
    end_item(trace, entry);
}

void trace_add_output(struct trace *trace, enum game_entry entry, struct span output)
{
    buffer_add(&trace->text, output);
    end_item(trace, entry);
}

static void add_field(struct buffer *out, const char *name, const char *text)
{
    if (text) {
        buffer_add_text(out, name);
        buffer_add_text(out, " '");
        buffer_add_text(out, text);
        buffer_add_byte(out, '\'');
    }
}

/* By hand, since printf for every cell and key would be most of the validator's time. */
static void add_number(struct buffer *out, const char *name, unsigned number)
{
    char digits[16] = "";
    char *first = digits + sizeof digits - 1;
    do {
        *--first = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    add_field(out, name, first);
}

static void add_row(struct buffer *out, const struct scene *scene, int row)
{
    for (int column = 0; column < scene->columns; column++) {
        const struct scene_cell *cell = scene_cell(scene, row, column);
        add_field(out, "\nrow", scene->row_labels[row]);
        add_field(out, ", column", scene->column_labels[column]);
        add_field(out, ":", cell->text);
        add_number(out, ", style", cell->style);
        add_field(out, ", note", cell->note);
        add_field(out, ", left", cell->left_line);
        add_field(out, ", right", cell->right_line);
    }
}

void trace_add_scene(struct trace *trace, enum game_entry entry, const struct scene *scene)
{
    struct buffer *out = &trace->text;
    add_field(out, "status", scene->status);
    for (size_t i = 0; i < scene->action_count; i++) {
        buffer_print(out, "\naction %c", scene->actions[i].key);
        add_field(out, "", scene->actions[i].name);
        add_field(out, ", line", scene->actions[i].line);
    }
    for (size_t i = 0; i < scene->key_count; i++) {
        const struct scene_key *key = &scene->keys[i];
        add_number(out, "\nkey", (unsigned)key->key);
        if (key->row >= 0) {
            add_number(out, " at row", (unsigned)key->row);
            add_number(out, ", column", (unsigned)key->column);
        }
        add_field(out, "", key->name);
        add_field(out, ", line", key->line);
    }
    buffer_add_byte(out, '\n');
    buffer_add(out, buffer_span(&scene->captions));
    add_field(out, "\nprompt", scene->prompt);
    add_field(out, "\nopening", scene->opening);
    add_field(out, "\nleft verb", scene->left_verb);
    add_field(out, "\nright verb", scene->right_verb);
    for (int row = 0; row < scene->rows; row++) {
        add_row(out, scene, row);
    }
    end_item(trace, entry);
}

void trace_add_hint(struct trace *trace, const struct gamehost_hint *hint)
{
    add_field(&trace->text, hint->is_guess ? "guess" : "move", hint->move);
    add_field(&trace->text, ", reason", hint->reason);
    for (int i = 0; i < hint->cell_count && (size_t)i < COUNT_OF(hint->cells); i++) {
        const struct gamehost_hint_cell *cell = &hint->cells[i];
        buffer_print(&trace->text, "\ncell %d, %d in style %d", cell->row, cell->column,
                     (int)cell->style);
    }
    end_item(trace, ENTRY_HINT);
}

static struct span text_of(const struct trace *trace, size_t index)
{
    if (index >= trace->count) {
        return span_of("");
    }
    const size_t start = index > 0 ? trace->items[index - 1].end : 0;
    return span_slice(buffer_span(&trace->text), start, trace->items[index].end);
}

static size_t common_length(struct span a, struct span b)
{
    size_t length = 0;
    while (length < a.length && length < b.length && a.bytes[length] == b.bytes[length]) {
        length++;
    }
    return length;
}

/* The line that holds the byte at `offset`, or as much of it as fits. */
static void add_excerpt(struct buffer *out, struct span text, size_t offset)
{
    const size_t before = span_last_line(span_slice(text, 0, offset)).length;
    const bool is_cut = before > SHOWN_BEFORE;
    struct span rest = span_from(text, offset - (is_cut ? SHOWN_BEFORE : before));
    const bool has_ended = rest.length == 0;
    buffer_add_text(out, is_cut ? "..." : has_ended ? "(nothing)" : "");
    add_visible_start(out, span_take(&rest, '\n'), SHOWN_WIDTH);
}

bool trace_describe_difference(struct buffer *out, const struct trace traces[2],
                               const char *const labels[2])
{
    /* Equal results make for equal lengths, so a difference comes before either trace ends. */
    size_t index = 0;
    while (index < traces[0].count &&
           span_equals(text_of(&traces[0], index), text_of(&traces[1], index))) {
        index++;
    }
    if (index == traces[0].count) {
        return false;
    }
    const struct trace_item *item = &traces[0].items[index];
    buffer_print(out, "%s differs", entry_name(item->entry));
    if (item->turn > 0) {
        buffer_print(out, " %s input line %zu", item->entry == ENTRY_FEED ? "on" : "after",
                     item->turn);
    }
    buffer_add_byte(out, ':');
    const size_t offset = common_length(text_of(&traces[0], index), text_of(&traces[1], index));
    for (size_t side = 0; side < 2; side++) {
        buffer_print(out, "\n  %-9s", labels[side]);
        add_excerpt(out, text_of(&traces[side], index), offset);
    }
    return true;
}

void trace_free(struct trace *trace)
{
    buffer_free(&trace->text);
    free(trace->items);
    *trace = (struct trace){0};
}
