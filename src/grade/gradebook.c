#include "grade/gradebook.h"

#include "grade/destination.h"
#include "grade/sheet.h"
#include "util/memory.h"

#include <stdlib.h>

#define SHEET_LIMIT 3

struct page {
    const struct sheet *sheet;
    struct destination *destination;
};

struct gradebook {
    struct standing standing;
    struct page pages[SHEET_LIMIT];
    size_t page_count;
    struct report *report; /* In the place of the table, or NULL. */
    struct buffer text;
};

static bool add_page(struct gradebook *book, const struct sheet *sheet, const char *path,
                     struct error *error)
{
    struct destination *destination = path ? destination_open(path, error) : NULL;
    if (destination) {
        book->pages[book->page_count++] = (struct page){sheet, destination};
    }
    return destination || !path;
}

static bool add_pages(struct gradebook *book, const struct grade_settings *settings,
                      struct error *error)
{
    const bool is_output_taken = (settings->csv && strcmp(settings->csv, "-") == 0) ||
                                 (settings->html && strcmp(settings->html, "-") == 0);
    if (!add_page(book, &csv_sheet, settings->csv, error) ||
        !add_page(book, &html_sheet, settings->html, error)) {
        return false;
    }
    if (settings->format == REPORT_TEXT) {
        return is_output_taken || add_page(book, &table_sheet, "-", error);
    }
    book->report = report_create(settings->format, false, error);
    return book->report != NULL;
}

static void write_part(struct gradebook *book, const struct page *page,
                       void (*part)(struct buffer *out, const struct standing *standing))
{
    if (part) {
        buffer_clear(&book->text);
        part(&book->text, &book->standing);
        destination_write(page->destination, buffer_span(&book->text));
    }
}

struct gradebook *gradebook_open(const struct grade_settings *settings, const struct rubric *rubric,
                                 size_t name_width)
{
    struct gradebook *book = allocate(1, sizeof *book);
    book->standing = (struct standing){
        .rubric = rubric,
        .name_width = name_width,
        .is_colored = settings->is_colored,
        .passes = allocate(rubric->count, sizeof *book->standing.passes),
    };
    struct error error;
    if (!add_pages(book, settings, &error)) {
        complain("%s", error.message);
        gradebook_close(book, false);
        return NULL;
    }
    for (size_t i = 0; i < book->page_count; i++) {
        write_part(book, &book->pages[i], book->pages[i].sheet->open);
    }
    return book;
}

static void count(struct standing *standing, const struct mark *mark)
{
    standing->graded++;
    standing->perfect += mark->passes == mark->count;
    standing->points += mark->points;
    for (size_t i = 0; i < mark->count; i++) {
        standing->passes[i] += mark->results[i].verdict == VERDICT_PASSED;
    }
}

static bool write_mark(struct gradebook *book, const struct page *page, const struct mark *mark)
{
    if (page->sheet->add_details) {
        buffer_clear(&book->text);
        page->sheet->add_details(&book->text, &book->standing, mark);
        destination_hold(page->destination, buffer_span(&book->text));
    }
    buffer_clear(&book->text);
    page->sheet->add_row(&book->text, &book->standing, mark);
    return destination_write(page->destination, buffer_span(&book->text));
}

/* Each pair of a submission and a transcript is one test. */
static bool report_mark(struct gradebook *book, const struct mark *mark)
{
    bool ok = true;
    for (size_t i = 0; ok && i < mark->count; i++) {
        struct result result = mark->results[i];
        buffer_set(&book->text, mark->name);
        buffer_add_text(&book->text, ": ");
        buffer_add(&book->text, result.texts[RESULT_NAME]);
        result.texts[RESULT_NAME] = buffer_span(&book->text);
        ok = report_add(book->report, &result);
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

bool gradebook_add(struct gradebook *book, const struct mark *mark)
{
    count(&book->standing, mark);
    warn(mark, &mark->build);
    /* A report gives the transcripts' warnings itself. */
    for (size_t i = 0; !book->report && i < mark->count && !warn(mark, &mark->results[i]); i++) {
    }
    bool is_read = book->report && report_mark(book, mark);
    for (size_t i = 0; i < book->page_count; i++) {
        is_read |= write_mark(book, &book->pages[i], mark);
    }
    return is_read;
}

static bool close_page(struct gradebook *book, const struct page *page, bool is_complete)
{
    if (is_complete) {
        write_part(book, page, page->sheet->close_rows);
        destination_release(page->destination);
        write_part(book, page, page->sheet->close);
    }
    struct error error;
    const bool ok = destination_close(page->destination, is_complete, &error);
    if (!ok) {
        complain("%s", error.message);
    }
    return ok;
}

bool gradebook_close(struct gradebook *book, bool is_complete)
{
    bool ok = !book->report || report_close(book->report);
    for (size_t i = 0; i < book->page_count; i++) {
        ok = close_page(book, &book->pages[i], is_complete) && ok;
    }
    free(book->standing.passes);
    buffer_free(&book->text);
    free(book);
    return ok;
}
