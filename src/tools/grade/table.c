/* The table for the terminal: one line a submission, printed as soon as it is marked. */
#include "tools/grade/sheet.h"
#include "util/text.h"

#define NAME_HEADING "submission"
#define WIDEST_NAME_COLUMN 40
#define POINTS_WIDTH 11

#define BOLD "\033[1m"
#define RED "\033[31m"
#define GREEN "\033[32m"
#define PLAIN "\033[m"

static void add_name(struct buffer *out, const struct class_totals *totals, struct span name)
{
    size_t column = totals->name_width;
    column = column < strlen(NAME_HEADING) ? strlen(NAME_HEADING) : column;
    column = column > WIDEST_NAME_COLUMN ? WIDEST_NAME_COLUMN : column;
    const size_t width = columns_of(name);
    buffer_add(out, name);
    buffer_repeat(out, ' ', width < column ? column - width : 0);
}

static const char *style(const struct class_totals *totals, const char *code)
{
    return totals->settings->is_colored ? code : "";
}

static void open_table(struct buffer *out, const struct class_totals *totals)
{
    buffer_add_text(out, style(totals, BOLD));
    add_name(out, totals, span_of(NAME_HEADING));
    buffer_print(out, " %*s  verdicts%s\n", POINTS_WIDTH, "points", style(totals, PLAIN));
}

static void add_row(struct buffer *out, const struct class_totals *totals, const struct mark *mark)
{
    struct buffer points = {0};
    add_points(&points, mark->points);
    buffer_add_byte(&points, '/');
    add_points(&points, totals->rubric->total);
    add_name(out, totals, mark->name);
    buffer_print(out, " %*s  %s", POINTS_WIDTH, buffer_string(&points),
                 style(totals, mark->passes == mark->count ? GREEN : RED));
    mark_add_summary(out, mark);
    buffer_print(out, "%s\n", style(totals, PLAIN));
    buffer_free(&points);
}

void add_class_summary(struct buffer *out, const struct class_totals *totals)
{
    buffer_print(out, "%zu graded", totals->graded);
    if (totals->graded > 0) {
        buffer_print(out, ", %zu with full marks, mean %.2f of ", totals->perfect,
                     totals->points / (double)totals->graded);
        add_points(out, totals->rubric->total);
    }
}

static void close_table(struct buffer *out, const struct class_totals *totals)
{
    add_class_summary(out, totals);
    buffer_add_byte(out, '\n');
}

const struct sheet table_sheet = {.open = open_table, .add_row = add_row, .close = close_table};
