#include "grade/sheets/sheets.h"

#include "grade/sheets/sheet.h"
#include "util/memory.h"
#include "util/output_file.h"
#include "util/spool.h"

#include <errno.h>
#include <stdlib.h>

#define SHEET_LIMIT 3

struct sheet_file {
    const struct sheet *sheet;
    const char *name; /* For messages. */
    struct output_file *output;
    struct spool details;
};

struct sheets {
    struct class_totals totals;
    struct sheet_file files[SHEET_LIMIT];
    size_t file_count;
    struct report *report; /* In the place of the table, or NULL. */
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

static bool add_files(struct sheets *sheets, const struct grade_settings *settings,
                      struct error *error)
{
    const bool is_output_taken = (settings->csv && strcmp(settings->csv, "-") == 0) ||
                                 (settings->html && strcmp(settings->html, "-") == 0);
    if (!add_file(sheets, &csv_sheet, settings->csv, error) ||
        !add_file(sheets, &html_sheet, settings->html, error)) {
        return false;
    }
    if (settings->format == REPORT_TEXT) {
        return is_output_taken || add_file(sheets, &table_sheet, "-", error);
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

struct sheets *sheets_open(const struct grade_settings *settings, const struct rubric *rubric,
                           size_t name_width)
{
    struct sheets *sheets = allocate(1, sizeof *sheets);
    sheets->totals = (struct class_totals){
        .rubric = rubric,
        .name_width = name_width,
        .is_colored = settings->is_colored,
        .passes = allocate(rubric->count, sizeof *sheets->totals.passes),
    };
    struct error error;
    if (!add_files(sheets, settings, &error)) {
        complain("%s", error.message);
        sheets_close(sheets, false);
        return NULL;
    }
    for (size_t i = 0; i < sheets->file_count; i++) {
        write_part(sheets, &sheets->files[i], sheets->files[i].sheet->open);
    }
    return sheets;
}

static void count(struct class_totals *totals, const struct mark *mark)
{
    totals->graded++;
    totals->perfect += mark->passes == mark->count;
    totals->points += mark->points;
    for (size_t i = 0; i < mark->count; i++) {
        totals->passes[i] += mark->results[i].verdict == VERDICT_PASSED;
    }
}

static bool write_mark(struct sheets *sheets, struct sheet_file *file, const struct mark *mark)
{
    if (file->sheet->add_details) {
        buffer_clear(&sheets->text);
        file->sheet->add_details(&sheets->text, &sheets->totals, mark);
        spool_add(&file->details, buffer_span(&sheets->text));
    }
    buffer_clear(&sheets->text);
    file->sheet->add_row(&sheets->text, &sheets->totals, mark);
    return output_file_write(file->output, buffer_span(&sheets->text));
}

/* Each pair of a submission and a transcript is one test. */
static bool report_mark(struct sheets *sheets, const struct mark *mark)
{
    bool ok = true;
    for (size_t i = 0; ok && i < mark->count; i++) {
        struct result result = mark->results[i];
        buffer_set(&sheets->text, mark->name);
        buffer_add_text(&sheets->text, ": ");
        buffer_add(&sheets->text, result.texts[RESULT_NAME]);
        result.texts[RESULT_NAME] = buffer_span(&sheets->text);
        ok = report_add(sheets->report, &result);
    }
    return ok;
}

/* One line is enough where every transcript gives the same warning. */
static bool warn(const struct mark *mark, const struct result *result)
{
    struct span warnings = result->texts[RESULT_WARNINGS];
    const struct span line = span_take(&warnings, '\n');
    if (line.length > 0) {
        complain("warning: %.*s: %.*s", (int)mark->name.length, mark->name.bytes, (int)line.length,
                 line.bytes);
    }
    return line.length > 0;
}

bool sheets_add(struct sheets *sheets, const struct mark *mark)
{
    count(&sheets->totals, mark);
    warn(mark, &mark->build);
    /* A report gives the transcripts' warnings itself. */
    for (size_t i = 0; !sheets->report && i < mark->count && !warn(mark, &mark->results[i]); i++) {
    }
    bool is_read = sheets->report && report_mark(sheets, mark);
    for (size_t i = 0; i < sheets->file_count; i++) {
        is_read |= write_mark(sheets, &sheets->files[i], mark);
    }
    return is_read;
}

static void write_details(void *output, struct span text)
{
    output_file_write(output, text);
}

static bool close_file(struct sheets *sheets, struct sheet_file *file, bool is_complete)
{
    struct error error;
    if (is_complete) {
        write_part(sheets, file, file->sheet->close_rows);
    }
    bool ok = spool_drain(&file->details, is_complete ? write_details : NULL, file->output) ||
              FAIL(&error, "%s", strerror(errno));
    if (is_complete) {
        write_part(sheets, file, file->sheet->close);
    }
    ok = output_file_close(file->output, is_complete && ok, &error) && ok;
    if (!ok) {
        complain("cannot write %s: %s", file->name, error.message);
    }
    return ok;
}

bool sheets_close(struct sheets *sheets, bool is_complete)
{
    bool ok = !sheets->report || report_close(sheets->report);
    for (size_t i = 0; i < sheets->file_count; i++) {
        ok = close_file(sheets, &sheets->files[i], is_complete) && ok;
    }
    free(sheets->totals.passes);
    buffer_free(&sheets->text);
    free(sheets);
    return ok;
}
