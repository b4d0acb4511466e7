#include "tools/grade/sheets.h"

#include "tools/grade/sheet.h"
#include "util/file.h"
#include "util/text.h"

#include <errno.h>
#include <stdlib.h>

/* The table for the terminal: one line a submission, printed as soon as it is marked. */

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

static void add_table_row(struct buffer *out, const struct class_totals *totals,
                          const struct mark *mark)
{
    SCOPED(buffer) points = {0};
    add_points(&points, mark->points);
    buffer_add_byte(&points, '/');
    add_points(&points, totals->rubric->total);
    add_name(out, totals, mark->name);
    buffer_print(out, " %*s  %s", POINTS_WIDTH, buffer_string(&points),
                 style(totals, mark->passes == mark->count ? GREEN : RED));
    mark_add_summary(out, mark);
    buffer_print(out, "%s\n", style(totals, PLAIN));
}

static void close_table(struct buffer *out, const struct class_totals *totals)
{
    add_class_summary(out, totals);
    buffer_add_byte(out, '\n');
}

static const struct sheet table_sheet = {
    .open = open_table, .add_row = add_table_row, .close = close_table};

/* The marks for a spreadsheet. A row is always one line, so that shards merge with line tools. */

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

static void open_csv(struct buffer *out, const struct class_totals *totals)
{
    buffer_add_text(out, CSV_HEADING);
    for (size_t i = 0; i < totals->rubric->count; i++) {
        buffer_add_byte(out, ',');
        add_cell(out, span_of(totals->rubric->items[i].label));
    }
    buffer_add_byte(out, '\n');
}

static void add_csv_row(struct buffer *out, const struct class_totals *totals,
                        const struct mark *mark)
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

static const struct sheet csv_sheet = {.open = open_csv, .add_row = add_csv_row};

bool sheets_check_part(const struct assignment *assignment, struct error *error)
{
    const char *path = assignment->settings->csv;
    struct contents old = {0};
    const bool is_whole = path && strcmp(path, "-") != 0 && contents_load(&old, path, GIB, error) &&
                          span_starts_with(old.bytes, span_of(CSV_HEADING)) &&
                          span_count(old.bytes, '\n') > assignment->class.count;
    contents_free(&old);
    return !is_whole || FAIL(error,
                             "--csv: %s holds the marks of the whole class, and this run marks a "
                             "part; name another file, or - for the output",
                             path);
}

/* The files that the sheets go to. */

#define FILE_LIMIT 3

struct sheet_file {
    const struct sheet *sheet;
    const char *name; /* For messages. */
    struct output_file *output;
    struct spool rows, details;
};

struct sheets {
    struct class_totals totals;
    struct sheet_file files[FILE_LIMIT];
    size_t file_count;
    struct report *report;       /* In the place of the table, or NULL. */
    struct gradebook *gradebook; /* May be NULL. */
    bool has_lost_feedback;
    struct buffer text;
};

static bool add_file(struct sheets *sheets, const struct sheet *sheet, const char *path,
                     struct error *error)
{
    if (!path) {
        return true;
    }
    const char *name = strcmp(path, "-") == 0 ? "the output" : path;
    struct output_file *output = output_file_open(path, error);
    if (!output) {
        return FAIL(error, "cannot write %s: %s", name, error->message);
    }
    sheets->files[sheets->file_count++] =
        (struct sheet_file){.sheet = sheet, .name = name, .output = output};
    return true;
}

/* The gradebook is opened only at the end, so that shards can share it. A pipe is not tried before,
 * since its reader would take that for the end. */
static bool try_gradebook(const char *path, struct error *error)
{
    struct stat status;
    if (!path || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode))) {
        return true;
    }
    struct output_file *output = output_file_update(path, error);
    if (!output || !output_file_close(output, false, error)) {
        return FAIL(error, "cannot write %s: %s", path, error->message);
    }
    return true;
}

static bool add_files(struct sheets *sheets, struct error *error)
{
    const struct grade_settings *settings = sheets->totals.settings;
    if (!add_file(sheets, &csv_sheet, settings->csv, error) ||
        !add_file(sheets, &class_page_sheet, settings->html, error) ||
        !try_gradebook(settings->gradebook, error)) {
        return false;
    }
    if (settings->format == REPORT_TEXT) {
        return settings_write_to(settings, "-") > 0 ||
               add_file(sheets, settings->submission ? &student_text_sheet : &table_sheet, "-",
                        error);
    }
    sheets->report = report_create(settings->format, false, error);
    return sheets->report != NULL;
}

static void write_part(struct sheets *sheets, const struct sheet_file *file,
                       void (*part)(struct buffer *out, const struct class_totals *totals))
{
    if (part) {
        buffer_clear(&sheets->text);
        part(&sheets->text, &sheets->totals);
        output_file_write(file->output, buffer_span(&sheets->text));
    }
}

struct sheets *sheets_open(const struct assignment *assignment, struct gradebook *gradebook,
                           size_t name_width)
{
    struct sheets *sheets = allocate(1, sizeof *sheets);
    sheets->gradebook = gradebook;
    sheets->totals = (struct class_totals){
        .settings = assignment->settings,
        .rubric = &assignment->rubric,
        .explore = assignment->explore,
        .name_width = name_width,
        .passes = allocate(assignment->rubric.count, sizeof *sheets->totals.passes),
    };
    struct error error;
    if (!add_files(sheets, &error)) {
        complain("%s", error.message);
        sheets_close(sheets, false);
        return NULL;
    }
    for (const struct sheet_file *file = sheets->files; file < sheets->files + sheets->file_count;
         file++) {
        if (!file->sheet->opens_with_totals) {
            write_part(sheets, file, file->sheet->open);
        }
    }
    return sheets;
}

static void add_to_totals(struct class_totals *totals, const struct mark *mark)
{
    totals->graded++;
    totals->built += mark_was_built(mark);
    totals->perfect += mark_is_perfect(mark);
    totals->points += mark->points;
    for (size_t i = 0; i < mark->count; i++) {
        totals->passes[i] += mark->results[i].verdict == VERDICT_PASSED;
    }
}

static bool write_mark(struct sheets *sheets, struct sheet_file *file, const struct mark *mark)
{
    const struct sheet *sheet = file->sheet;
    if (sheet->add_details) {
        buffer_clear(&sheets->text);
        sheet->add_details(&sheets->text, &sheets->totals, mark);
        spool_add(&file->details, buffer_span(&sheets->text));
    }
    buffer_clear(&sheets->text);
    sheet->add_row(&sheets->text, &sheets->totals, mark);
    return sheet->opens_with_totals ? spool_add(&file->rows, buffer_span(&sheets->text))
                                    : output_file_write(file->output, buffer_span(&sheets->text));
}

static bool write_feedback(struct sheets *sheets, const struct mark *mark)
{
    SCOPED_FREE char *path =
        format_string("%s/%s", sheets->totals.settings->feedback, mark->submission->feedback_name);
    buffer_clear(&sheets->text);
    add_student_page(&sheets->text, &sheets->totals, mark);
    struct error error;
    const bool ok = replace_file(path, buffer_span(&sheets->text), &error);
    if (!ok) {
        complain("cannot write %s: %s", path, error.message);
        sheets->has_lost_feedback = true;
    }
    return ok;
}

/* Each pair of a submission and a transcript is one test. */
static bool report_mark(struct sheets *sheets, const struct mark *mark)
{
    bool ok = true;
    for (size_t i = 0; ok && i < mark->count; i++) {
        struct result result = mark->results[i];
        if (!sheets->totals.settings->submission) {
            buffer_set(&sheets->text, mark->name);
            buffer_add_text(&sheets->text, ": ");
            buffer_add(&sheets->text, result.texts[RESULT_NAME]);
            result.texts[RESULT_NAME] = buffer_span(&sheets->text);
        }
        ok = report_add(sheets->report, &result);
    }
    return ok;
}

static void warn(const struct mark *mark, struct span line)
{
    complain("warning: %.*s: %.*s", (int)mark->name.length, mark->name.bytes, (int)line.length,
             line.bytes);
}

static void give_warnings(const struct sheets *sheets, const struct mark *mark)
{
    for (struct span rest = mark->build.texts[RESULT_WARNINGS]; rest.length > 0;) {
        warn(mark, span_take(&rest, '\n'));
    }
    /* A report gives the transcripts' warnings itself. One is enough, as they tend to be alike. */
    for (size_t i = 0; !sheets->report && i < mark->count; i++) {
        struct span warnings = mark->results[i].texts[RESULT_WARNINGS];
        if (warnings.length > 0) {
            warn(mark, span_take(&warnings, '\n'));
            break;
        }
    }
}

bool sheets_add(struct sheets *sheets, const struct mark *mark)
{
    add_to_totals(&sheets->totals, mark);
    give_warnings(sheets, mark);
    bool is_read = sheets->report && report_mark(sheets, mark);
    is_read |= sheets->totals.settings->feedback && write_feedback(sheets, mark);
    for (size_t i = 0; i < sheets->file_count; i++) {
        is_read |= write_mark(sheets, &sheets->files[i], mark);
    }
    if (sheets->gradebook) {
        gradebook_set(sheets->gradebook, mark->submission, mark->points);
    }
    return is_read || sheets->gradebook;
}

static void write_held(void *output, struct span text)
{
    output_file_write(output, text);
}

/* Sets errno if any of the text that was held back is lost. */
static bool write_rest(struct sheets *sheets, struct sheet_file *file)
{
    const struct sheet *sheet = file->sheet;
    write_part(sheets, file, sheet->opens_with_totals ? sheet->open : NULL);
    if (!spool_drain(&file->rows, write_held, file->output)) {
        return false;
    }
    write_part(sheets, file, sheet->close_rows);
    if (!spool_drain(&file->details, write_held, file->output)) {
        return false;
    }
    write_part(sheets, file, sheet->close);
    return true;
}

static bool close_file(struct sheets *sheets, struct sheet_file *file, bool is_complete)
{
    struct error error;
    bool ok = true;
    if (is_complete && !write_rest(sheets, file)) {
        ok = FAIL(&error, "%s", strerror(errno));
    }
    spool_drain(&file->rows, NULL, NULL);
    spool_drain(&file->details, NULL, NULL);
    ok = output_file_close(file->output, is_complete && ok, &error) && ok;
    if (!ok) {
        complain("cannot write %s: %s", file->name, error.message);
    }
    return ok;
}

static bool write_gradebook(struct sheets *sheets)
{
    const char *path = sheets->totals.settings->gradebook;
    struct error error;
    struct output_file *output = output_file_update(path, &error);
    buffer_clear(&sheets->text);
    bool ok = output && gradebook_add_text(&sheets->text, sheets->gradebook, &error);
    if (output) {
        output_file_write(output, buffer_span(&sheets->text));
        ok = output_file_close(output, ok, &error) && ok;
    }
    if (!ok) {
        complain("cannot write %s: %s", path, error.message);
    }
    return ok;
}

bool sheets_close(struct sheets *sheets, bool is_complete)
{
    bool ok = (!sheets->report || report_close(sheets->report)) && !sheets->has_lost_feedback;
    for (size_t i = 0; i < sheets->file_count; i++) {
        ok = close_file(sheets, &sheets->files[i], is_complete) && ok;
    }
    if (sheets->gradebook && is_complete && !write_gradebook(sheets)) {
        ok = false;
    }
    free(sheets->totals.passes);
    buffer_free(&sheets->text);
    free(sheets);
    return ok;
}
