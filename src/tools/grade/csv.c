/* The marks for a spreadsheet. A row is always one line, so that shards merge with line tools. */
#include "tools/grade/sheet.h"

static bool holds_any(struct span text, const char *bytes)
{
    for (; *bytes; bytes++) {
        if (memchr(text.bytes, *bytes, text.length)) {
            return true;
        }
    }
    return false;
}

/* Quotes alone do not keep a spreadsheet from running a formula. */
static bool starts_like_formula(struct span text)
{
    const struct span trimmed = span_trim(text);
    return trimmed.length > 0 && holds_any(span_slice(trimmed, 0, 1), "=+-@");
}

/* `text` is visible, so it has no tab and no line end. */
static void add_cell(struct buffer *out, struct span text)
{
    const char *quote = holds_any(text, ",;\" ") ? "\"" : "";
    buffer_add_text(out, quote);
    for (size_t i = 0; i < text.length; i++) {
        /* Where the semicolon is the separator, a cell can start after one. */
        if ((i == 0 || text.bytes[i - 1] == ';') && starts_like_formula(span_from(text, i))) {
            buffer_add_byte(out, '\'');
        }
        buffer_repeat(out, text.bytes[i], text.bytes[i] == '"' ? 2 : 1);
    }
    buffer_add_text(out, quote);
}

static void add_heading(struct buffer *out, const struct class_totals *totals)
{
    buffer_add_text(out, "submission,passed,total");
    for (size_t i = 0; i < totals->rubric->count; i++) {
        buffer_add_byte(out, ',');
        add_cell(out, span_of(totals->rubric->items[i].label));
    }
    buffer_add_byte(out, '\n');
}

static void add_row(struct buffer *out, const struct class_totals *totals, const struct mark *mark)
{
    add_cell(out, mark->name);
    buffer_add_byte(out, ',');
    add_points(out, mark->points);
    buffer_add_byte(out, ',');
    add_points(out, totals->rubric->total);
    for (size_t i = 0; i < mark->count; i++) {
        buffer_print(out, ",%s", verdict_name(mark->results[i].verdict));
    }
    buffer_add_byte(out, '\n');
}

const struct sheet csv_sheet = {.open = add_heading, .add_row = add_row};
