#include "tools/grade/gradebook.h"

#include "tools/grade/mark.h"
#include "tools/grade/roster_column.h"
#include "util/memory.h"

#include <stdlib.h>

#define DIGITS "0123456789"
#define NO_MARK (-1)

struct gradebook {
    const char *path;
    const struct submissions *class;
    struct roster roster;
    size_t column;
    char decimal_point;
    size_t *rows;  /* For each submission. 0 for none, since the headings come first. */
    double *marks; /* For each row. */
};

/* A student's row, under the key that their submission would have. */
struct keyed_row {
    const char *key;
    size_t row;
    bool has_submission;
};

static const char *key_of(const struct roster *roster, const struct roster_row *row)
{
    const char *cell = roster_cell(row, roster->key);
    /* "Participant 12" */
    return roster->lms == LMS_MOODLE ? cell + strcspn(cell, DIGITS) : cell;
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp(((const struct keyed_row *)a)->key, ((const struct keyed_row *)b)->key);
}

/* Returns how many there are, sorted. */
static size_t list_rows(const struct roster *roster, struct keyed_row *rows)
{
    size_t count = 0;
    for (size_t i = roster->heading + 1; i < roster->count; i++) {
        rows[count] = (struct keyed_row){.key = key_of(roster, &roster->rows[i]), .row = i};
        count += rows[count].key[0] != '\0';
    }
    qsort(rows, count, sizeof *rows, compare_keys);
    return count;
}

/* In Moodle's download of groups the numbers are the groups', and would find other people. */
static bool check_no_groups(const struct gradebook *book, struct error *error)
{
    const struct roster *roster = &book->roster;
    const size_t column = roster_find_cell(&roster->rows[roster->heading], "Group");
    return roster->lms != LMS_MOODLE || column == SIZE_MAX ||
           FAIL(error, "it is of a group assignment, whose marks gamehost cannot place");
}

static bool find_rows(struct gradebook *book, struct keyed_row *rows, size_t count,
                      struct error *error)
{
    const struct submissions *class = book->class;
    for (size_t i = 1; i < count; i++) {
        if (compare_keys(&rows[i - 1], &rows[i]) == 0) {
            return FAIL(error, "lines %zu and %zu are both of the student '%s'",
                        book->roster.rows[rows[i - 1].row].line,
                        book->roster.rows[rows[i].row].line, rows[i].key);
        }
    }
    bool has_anyone = false;
    for (size_t i = 0; i < class->count; i++) {
        struct keyed_row *found = bsearch(&(struct keyed_row){.key = class->items[i].id}, rows,
                                          count, sizeof *rows, compare_keys);
        if (found) {
            found->has_submission = has_anyone = true;
            book->rows[i] = found->row;
        }
    }
    return has_anyone ||
           FAIL(error,
                "none of its students has a submission: the column '%s' does not hold '%s', the "
                "key of %s",
                roster_cell(&book->roster.rows[book->roster.heading], book->roster.key),
                class->items[0].id, class->items[0].name);
}

static void warn_of_missing_submission(const struct gradebook *book, const struct keyed_row *keyed)
{
    const struct roster *roster = &book->roster;
    const struct roster_row *row = &roster->rows[keyed->row];
    /* The first other column holds the name, or a part of it. */
    complain("warning: %s:%zu: %s (%s) has no submission, and their cell is left as it is",
             book->path, row->line, roster_cell(row, roster->key == 0), keyed->key);
}

static bool match_students(struct gradebook *book, struct error *error)
{
    struct keyed_row *rows = allocate(book->roster.count, sizeof *rows);
    const size_t count = list_rows(&book->roster, rows);
    const bool ok = find_rows(book, rows, count, error);
    for (size_t i = 0; ok && i < count; i++) {
        if (!rows[i].has_submission) {
            warn_of_missing_submission(book, &rows[i]);
        }
    }
    for (size_t i = 0; ok && i < book->class->count; i++) {
        if (book->rows[i] == 0) {
            complain("warning: %s is not in %s, so their mark is not in the gradebook",
                     book->class->items[i].name, book->path);
        }
    }
    free(rows);
    return ok;
}

/* ',' for "7,5", '.' for "7.5", and 0 for any other text. */
static char decimal_point_in(const char *cell)
{
    const char *point = cell + strspn(cell, DIGITS);
    const size_t decimals = *point ? strspn(point + 1, DIGITS) : 0;
    const bool is_number = point > cell && decimals > 0 && point[1 + decimals] == '\0';
    /* "1,000" may be a thousand. */
    return (char)(is_number && (*point == '.' || (*point == ',' && decimals != 3)) ? *point : 0);
}

/* That of the first fraction in the roster: the marks are spelled as its numbers are. */
static char find_decimal_point(const struct roster *roster)
{
    for (size_t i = roster->heading + 1; i < roster->count; i++) {
        for (size_t column = 0; column < roster->rows[i].cells.count; column++) {
            const char point = decimal_point_in(roster_cell(&roster->rows[i], column));
            if (point) {
                return point;
            }
        }
    }
    return '.';
}

static void add_mark(struct buffer *out, const struct gradebook *book, double points)
{
    const size_t start = out->length;
    add_points(out, points);
    char *point = memchr(out->bytes + start, '.', out->length - start);
    if (point) {
        *point = book->decimal_point;
    }
}

static void warn_of_other_total(const struct gradebook *book, double total)
{
    char *text = copy_span(roster_maximum(&book->roster, book->column));
    char *point = strchr(text, book->decimal_point);
    if (point) {
        *point = '.';
    }
    struct buffer shown = {0};
    add_points(&shown, total);
    double maximum = 0;
    if (parse_decimal(span_of(text), &maximum) && maximum != strtod(buffer_string(&shown), NULL)) {
        complain("warning: %s has this assignment out of %s, but the tests are worth %s; a "
                 "transcript's 'points:' sets its worth",
                 book->path, text, buffer_string(&shown));
    }
    buffer_free(&shown);
    free(text);
}

static void warn_of_other_title(const struct gradebook *book)
{
    const char *title = book->class->title;
    const char *heading = roster_cell(&book->roster.rows[book->roster.heading], book->column);
    if (title && !strcasestr(heading, title)) {
        complain("warning: the download is of '%s', but the marks go in the column '%s'", title,
                 heading);
    }
}

struct gradebook *gradebook_create(const struct grade_settings *settings,
                                   const struct submissions *class, double total,
                                   struct error *error)
{
    struct gradebook *book = allocate(1, sizeof *book);
    *book = (struct gradebook){.path = settings->roster, .class = class};
    struct roster *roster = &book->roster;
    bool ok = roster_load(roster, book->path, class->lms, error);
    if (ok) {
        book->rows = allocate(class->count, sizeof *book->rows);
        book->marks = allocate(roster->count, sizeof *book->marks);
        for (size_t i = 0; i < roster->count; i++) {
            book->marks[i] = NO_MARK;
        }
        book->decimal_point = find_decimal_point(roster);
        ok = (roster_choose_column(roster, settings->column, class->title, &book->column, error) &&
              check_no_groups(book, error) && match_students(book, error)) ||
             FAIL(error, "%s: %s", book->path, error->message);
    }
    if (!ok) {
        gradebook_destroy(book);
        return NULL;
    }
    warn_of_other_title(book);
    warn_of_other_total(book, total);
    return book;
}

void gradebook_destroy(struct gradebook *book)
{
    if (book) {
        roster_free(&book->roster);
        free(book->rows);
        free(book->marks);
        free(book);
    }
}

void gradebook_set(struct gradebook *book, const struct submission *submission, double points)
{
    const size_t row = book->rows[submission - book->class->items];
    if (row > 0 && strcmp(roster_cell(&book->roster.rows[row], book->column), "EX") == 0) {
        complain("warning: %s is excused in %s, and stays so", submission->name, book->path);
    } else if (row > 0) {
        book->marks[row] = points;
    }
}

/* Adds the file from `*copied` up to the end of the row's mark, and moves that on. */
static void add_row(struct buffer *out, const struct gradebook *book, size_t index, size_t *copied)
{
    const struct span file = book->roster.file.bytes;
    const struct roster_row *row = &book->roster.rows[index];
    const size_t count = row->cells.count;
    /* A spreadsheet may leave out the empty cells at the end of a row. */
    const bool is_short = book->column >= count;
    const size_t end = row->ends[is_short ? count - 1 : book->column];
    const size_t start = is_short           ? end
                         : book->column > 0 ? row->ends[book->column - 1] + 1
                                            : row->start;
    buffer_add(out, span_slice(file, *copied, start));
    buffer_repeat(out, book->roster.separator, is_short ? book->column - count + 1 : 0);
    const bool is_quoted =
        (start < end && file.bytes[start] == '"') || book->decimal_point == book->roster.separator;
    buffer_repeat(out, '"', is_quoted);
    add_mark(out, book, book->marks[index]);
    buffer_repeat(out, '"', is_quoted);
    *copied = end;
}

void gradebook_add_text(struct buffer *out, const struct gradebook *book)
{
    size_t copied = 0;
    for (size_t i = 0; i < book->roster.count; i++) {
        if (book->marks[i] != NO_MARK) {
            add_row(out, book, i, &copied);
        }
    }
    buffer_add(out, span_from(book->roster.file.bytes, copied));
}
