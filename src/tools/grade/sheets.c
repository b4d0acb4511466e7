#include "tools/grade/sheets.h"

#include <errno.h>

#define NAME_HEADING "submission"
#define WIDEST_NAME_COLUMN 40
#define POINTS_WIDTH 11

#define BOLD "\033[1m"
#define RED "\033[31m"
#define GREEN "\033[32m"
#define PLAIN "\033[m"

/* The table for the terminal: one line a submission, printed as soon as it is marked. */

static const char *style(const struct sheets *sheets, const char *code)
{
    return sheets->assignment->settings->is_colored ? code : "";
}

static void add_name(struct buffer *out, const struct sheets *sheets, const char *name)
{
    const size_t column = MIN(sheets->name_width, WIDEST_NAME_COLUMN);
    const size_t width = columns_of(span_of(name));
    buffer_add_text(out, name);
    buffer_repeat(out, ' ', width < column ? column - width : 0);
}

static void write_table_heading(const struct sheets *sheets)
{
    SCOPED(buffer) line = {0};
    buffer_add_text(&line, style(sheets, BOLD));
    add_name(&line, sheets, NAME_HEADING);
    buffer_print(&line, " %*s  verdicts%s\n", POINTS_WIDTH, "points", style(sheets, PLAIN));
    output_file_write(sheets->terminal, buffer_span(&line));
}

static void add_table_row(struct buffer *out, const struct sheets *sheets, const struct mark *mark)
{
    SCOPED_FREE char *points =
        format_string(POINTS "/" POINTS, mark->points, sheets->assignment->rubric.total);
    add_name(out, sheets, mark->submission->shown);
    buffer_print(out, " %*s  %s", POINTS_WIDTH, points,
                 style(sheets, mark->passes == mark->count ? GREEN : RED));
    mark_add_summary(out, mark);
    buffer_print(out, "%s\n", style(sheets, PLAIN));
}

/* The marks for a spreadsheet. A row is always one line, so that shards merge with line tools. */

/* `text` is visible, so it has no tab and no line end. */
static void add_cell(struct buffer *out, const char *text)
{
    const char *quote = strpbrk(text, ",;\" ") ? "\"" : "";
    buffer_add_text(out, quote);
    for (const char *at = text; *at; at++) {
        /* Quotes alone do not keep a spreadsheet from running a formula. Where the semicolon is the
         * separator, a cell can start after one. */
        const bool starts_cell = at == text || at[-1] == ';';
        if (starts_cell && strspn(at + strspn(at, " "), "=+-@") > 0) {
            buffer_add_byte(out, '\'');
        }
        buffer_repeat(out, *at, *at == '"' ? 2 : 1);
    }
    buffer_add_text(out, quote);
}

static void write_csv_heading(struct output_file *file, const struct rubric *rubric)
{
    SCOPED(buffer) line = {0};
    buffer_add_text(&line, CSV_HEADING);
    for (size_t i = 0; i < rubric->count; i++) {
        buffer_add_byte(&line, ',');
        add_cell(&line, rubric->items[i].label);
    }
    buffer_add_byte(&line, '\n');
    output_file_write(file, buffer_span(&line));
}

static bool write_csv_row(struct output_file *file, const struct mark *mark, double total)
{
    SCOPED(buffer) line = {0};
    add_cell(&line, mark->submission->shown);
    buffer_print(&line, "," POINTS "," POINTS, mark->points, total);
    for (size_t i = 0; i < mark->count; i++) {
        buffer_print(&line, ",%s", verdict_name(mark->results[i].verdict));
    }
    buffer_add_byte(&line, '\n');
    return output_file_write(file, buffer_span(&line));
}

/* All of the forms together. */

/* How many submissions the CSV or the page that an earlier run wrote there has. */
static size_t count_marks(const char *path)
{
    SCOPED(contents) old = {0};
    struct error unused;
    if (!path || strcmp(path, "-") == 0 || !contents_load(&old, path, SIZE_MAX, &unused)) {
        return 0;
    }
    const bool is_csv = span_starts_with(without_byte_order_mark(old.bytes), span_of(CSV_HEADING));
    const char *row_start = is_csv ? "\n" : CLASS_PAGE_ROW;
    size_t count = 0;
    for (struct span rest = old.bytes; rest.length > 1; rest = span_from(rest, 1)) {
        count += span_starts_with(rest, span_of(row_start));
    }
    return count;
}

bool sheets_prepare(struct sheets *sheets, const struct assignment *assignment,
                    const struct submission *const *chosen, size_t count, struct error *error)
{
    const struct grade_settings *settings = assignment->settings;
    const char *const paths[] = {settings->csv, settings->html};
    for (size_t i = 0; count < assignment->class.count && i < COUNT_OF(paths); i++) {
        /* One part may replace another. More than half is the class, which may have grown since. */
        if (count_marks(paths[i]) > MAX(count, (assignment->class.count + 1) / 2)) {
            return FAIL(error,
                        "%s holds the marks of the whole class, or of most of it, and this run "
                        "marks a part; name another file, or - for the output",
                        paths[i]);
        }
    }
    sheets->assignment = assignment;
    sheets->page.passes = allocate(assignment->rubric.count, sizeof *sheets->page.passes);
    sheets->name_width = strlen(NAME_HEADING);
    for (size_t i = 0; i < count; i++) {
        sheets->name_width = MAX(sheets->name_width, columns_of(span_of(chosen[i]->shown)));
    }
    sheets->gradebook = settings->roster ? gradebook_create(assignment, error) : NULL;
    return sheets->gradebook || !settings->roster;
}

static void complain_of_file(struct sheets *sheets, const char *path, const char *cause)
{
    complain("cannot write %s: %s", strcmp(path, "-") == 0 ? "the output" : path, cause);
    sheets->has_lost_any = true;
}

/* `path` may be NULL. */
static bool open_file(struct sheets *sheets, struct output_file **file, const char *path)
{
    struct error error;
    *file = path ? output_file_open(path, OUTPUT_ANY, &error) : NULL;
    if (path && !*file) {
        complain_of_file(sheets, path, error.message);
    }
    return !sheets->has_lost_any;
}

static void close_file(struct sheets *sheets, struct output_file **file, const char *path,
                       bool is_complete)
{
    struct error error;
    if (*file && !output_file_close(*file, is_complete, &error)) {
        complain_of_file(sheets, path, error.message);
    }
    *file = NULL;
}

bool sheets_open(struct sheets *sheets)
{
    const struct grade_settings *settings = sheets->assignment->settings;
    const bool has_terminal =
        settings->format == REPORT_TEXT && settings_write_to(settings, "-") == 0;
    if (!open_file(sheets, &sheets->csv, settings->csv) ||
        !open_file(sheets, &sheets->html, settings->html) ||
        !open_file(sheets, &sheets->terminal, has_terminal ? "-" : NULL)) {
        return false;
    }
    struct error error;
    if (sheets->gradebook && !gradebook_try_file(settings->gradebook, &error)) {
        complain_of_file(sheets, settings->gradebook, error.message);
        return false;
    }
    sheets->report.format = settings->format;
    if (!report_open(&sheets->report, &error)) {
        complain("%s", error.message);
        return false;
    }
    if (sheets->csv) {
        write_csv_heading(sheets->csv, &sheets->assignment->rubric);
    }
    if (sheets->terminal && !settings->submission) {
        write_table_heading(sheets);
    }
    return true;
}

static bool write_feedback(struct sheets *sheets, const struct mark *mark)
{
    const char *folder = sheets->assignment->settings->feedback;
    SCOPED_FREE char *path = format_string("%s/%s", folder, mark->submission->feedback_name);
    SCOPED(buffer) page = {0};
    add_student_page(&page, sheets->assignment, mark);
    struct error error;
    const bool is_written = replace_file(path, buffer_span(&page), &error);
    if (!is_written) {
        complain_of_file(sheets, path, error.message);
    }
    return is_written;
}

/* Each pair of a submission and a transcript is one test. */
static bool report_mark(struct sheets *sheets, const struct mark *mark)
{
    for (size_t i = 0; i < mark->count; i++) {
        struct result result = mark->results[i];
        SCOPED_FREE char *name = format_string("%s: %.*s", mark->submission->shown,
                                               SPAN_WHOLE(result.texts[RESULT_NAME]));
        if (!sheets->assignment->settings->submission) {
            result.texts[RESULT_NAME] = span_of(name);
        }
        if (!report_add(&sheets->report, &result)) {
            return false;
        }
    }
    return true;
}

static void give_warnings(const struct mark *mark, bool has_report)
{
    for (struct span rest = mark->build.texts[RESULT_WARNINGS]; rest.length > 0;) {
        const struct span line = span_take(&rest, '\n');
        complain("warning: %s: %.*s", mark->submission->shown, SPAN_WHOLE(line));
    }
    /* A report gives the transcripts' warnings itself. One is enough, as they tend to be alike. */
    for (size_t i = 0; !has_report && i < mark->count; i++) {
        struct span rest = mark->results[i].texts[RESULT_WARNINGS];
        const struct span line = span_take(&rest, '\n');
        if (line.length > 0) {
            complain("warning: %s: %.*s", mark->submission->shown, SPAN_WHOLE(line));
            return;
        }
    }
}

bool sheets_add(struct sheets *sheets, const struct mark *mark)
{
    const struct grade_settings *settings = sheets->assignment->settings;
    const struct rubric *rubric = &sheets->assignment->rubric;
    sheets->graded++;
    sheets->perfect += mark_is_perfect(mark);
    sheets->points += mark->points;
    give_warnings(mark, settings->format != REPORT_TEXT);

    bool is_kept = false;
    if (settings->format != REPORT_TEXT) {
        is_kept |= report_mark(sheets, mark);
    }
    if (settings->feedback) {
        is_kept |= write_feedback(sheets, mark);
    }
    if (sheets->csv) {
        is_kept |= write_csv_row(sheets->csv, mark, rubric->total);
    }
    if (sheets->html) {
        is_kept |= class_page_add(&sheets->page, rubric, mark);
    }
    if (sheets->terminal) {
        SCOPED(buffer) text = {0};
        if (settings->submission) {
            add_student_text(&text, sheets->assignment, mark);
        } else {
            add_table_row(&text, sheets, mark);
        }
        is_kept |= output_file_write(sheets->terminal, buffer_span(&text));
    }
    if (sheets->gradebook) {
        gradebook_set(sheets->gradebook, mark->submission, mark->points);
    }
    return is_kept || sheets->gradebook;
}

bool sheets_close(struct sheets *sheets, bool is_complete)
{
    const struct grade_settings *settings = sheets->assignment->settings;
    SCOPED(buffer) summary = {0};
    buffer_print(&summary, "%zu graded", sheets->graded);
    if (sheets->graded > 0) {
        buffer_print(&summary, ", %zu with full marks, mean %.2f of " POINTS, sheets->perfect,
                     sheets->points / (double)sheets->graded, sheets->assignment->rubric.total);
    }

    if (sheets->report.format != REPORT_TEXT && !report_close(&sheets->report)) {
        sheets->has_lost_any = true;
    }
    close_file(sheets, &sheets->csv, settings->csv, is_complete);

    bool has_page = sheets->html && is_complete;
    if (has_page && !class_page_write(&sheets->page, sheets->assignment, buffer_string(&summary),
                                      sheets->html)) {
        complain_of_file(sheets, settings->html, strerror(errno));
        has_page = false;
    }
    close_file(sheets, &sheets->html, settings->html, has_page);

    if (sheets->terminal && is_complete && !settings->submission) {
        buffer_add_byte(&summary, '\n');
        output_file_write(sheets->terminal, buffer_span(&summary));
    }
    close_file(sheets, &sheets->terminal, "-", is_complete);

    struct error error;
    if (sheets->gradebook && is_complete && !gradebook_write(sheets->gradebook, &error)) {
        complain_of_file(sheets, settings->gradebook, error.message);
    }
    return !sheets->has_lost_any;
}

void sheets_free(struct sheets *sheets)
{
    close_file(sheets, &sheets->csv, "the CSV", false);
    close_file(sheets, &sheets->html, "the page", false);
    close_file(sheets, &sheets->terminal, "-", false);
    spool_drain(&sheets->page.rows, NULL, NULL);
    spool_drain(&sheets->page.details, NULL, NULL);
    free(sheets->page.passes);
    gradebook_destroy(sheets->gradebook);
}
