#include "tools/grade/gradebook.h"

#include "config.h"
#include "tools/grade/mark.h"
#include "util/file.h"
#include "util/text.h"

#include <stdlib.h>

/* The roster: what the course system exports, as rows of cells. It is read with libcsv. */

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define NO_MARK (-1)
#define ROSTER_SIZE_LIMIT (64 * MIB)

/* Excel saves with semicolons where the comma is the decimal point. */
#define SEPARATORS ",;\t"

struct roster_row {
    struct words cells; /* Without the white space around them. */
    size_t *ends;       /* Where each ends in the file: at its separator, or the end of the line. */
    size_t ends_capacity;
    size_t start, line;
};

struct roster {
    struct contents file;
    char separator;
    enum lms lms;
    struct roster_row *rows; /* Those that are not empty. */
    size_t count, capacity;
    size_t heading;     /* The row that names the columns. */
    size_t key;         /* The column that tells who a row is. */
    bool is_translated; /* It is Moodle's, and not in English. */
};

static const char *const key_headings[LMS_COUNT] = {
    [LMS_MOODLE] = "Identifier", [LMS_BLACKBOARD] = "Username", [LMS_CANVAS] = "ID"};

static void free_row(struct roster_row *row)
{
    words_free(&row->cells);
    free(row->ends);
    *row = (struct roster_row){0};
}

static void clear_rows(struct roster *roster)
{
    while (roster->count > 0) {
        free_row(&roster->rows[--roster->count]);
    }
}

#ifdef HAVE_CSV

#include <csv.h>

struct csv_reading {
    struct roster *roster;
    struct roster_row row;
    size_t offset, line; /* Of the byte in hand. */
};

static void take_cell(void *bytes, size_t length, void *context)
{
    struct csv_reading *reading = context;
    struct roster_row *row = &reading->row;
    row->ends = grow(row->ends, &row->ends_capacity, row->cells.count + 1, sizeof *row->ends);
    row->ends[row->cells.count] = reading->offset;
    row->line = reading->line;
    words_add(&row->cells, span_trim((struct span){bytes ? bytes : "", length}));
}

static void take_row(int terminator, void *context)
{
    (void)terminator;
    struct csv_reading *reading = context;
    struct roster *roster = reading->roster;
    bool is_empty = true;
    for (size_t i = 0; i < reading->row.cells.count; i++) {
        is_empty &= reading->row.cells.items[i][0] == '\0';
    }
    if (is_empty) {
        free_row(&reading->row);
    } else {
        roster->rows =
            grow(roster->rows, &roster->capacity, roster->count + 1, sizeof *roster->rows);
        roster->rows[roster->count++] = reading->row;
    }
    reading->row = (struct roster_row){.start = reading->offset + 1};
}

/* Libcsv would also take a tab for a space, though it is the separator. */
static int is_space(unsigned char byte)
{
    return byte == ' ';
}

/* Byte by byte, which tells where each cell ends. After a failure, the rows before it are kept. */
static bool read_rows(struct roster *roster, struct error *error)
{
    const struct span file = roster->file.bytes;
    struct csv_reading reading = {
        .roster = roster, .offset = file.length - without_byte_order_mark(file).length, .line = 1};
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)roster->separator);
    csv_set_space_func(&parser, is_space);
    while (reading.offset < file.length &&
           csv_parse(&parser, file.bytes + reading.offset, 1, take_cell, take_row, &reading) == 1) {
        reading.line += file.bytes[reading.offset++] == '\n';
    }
    const bool ok =
        (reading.offset == file.length && csv_fini(&parser, take_cell, take_row, &reading) == 0) ||
        FAIL(error, "line %zu: a quotation mark is out of place, or is never closed", reading.line);
    csv_free(&parser);
    free_row(&reading.row);
    return ok;
}

#else

static bool read_rows(struct roster *roster, struct error *error)
{
    (void)roster;
    return FAIL(error, "this gamehost was built without libcsv");
}

#endif

/* "" beyond the end of the row. */
static const char *cell_of(const struct roster_row *row, size_t column)
{
    return column < row->cells.count ? row->cells.items[column] : "";
}

static const char *heading_of(const struct roster *roster, size_t column)
{
    return cell_of(&roster->rows[roster->heading], column);
}

/* The first column of the row that holds this text, in any case; or SIZE_MAX. */
static size_t find_cell(const struct roster_row *row, const char *text)
{
    for (size_t i = 0; i < row->cells.count; i++) {
        if (span_is_any_case(span_of(row->cells.items[i]), text)) {
            return i;
        }
    }
    return SIZE_MAX;
}

static bool find_heading(struct roster *roster, enum lms wanted)
{
    for (roster->heading = 0; roster->heading < roster->count; roster->heading++) {
        const struct roster_row *row = &roster->rows[roster->heading];
        for (roster->lms = LMS_NONE + 1; roster->lms < LMS_COUNT; roster->lms++) {
            roster->key = find_cell(row, key_headings[roster->lms]);
            if (roster->key != SIZE_MAX && row->cells.count > 1 &&
                (wanted == LMS_NONE || wanted == roster->lms)) {
                return true;
            }
        }
    }
    return false;
}

/* As "Teilnehmer/in12" does. */
static bool looks_like_key(const char *cell)
{
    const char *number = cell + strcspn(cell, DIGITS);
    return number > cell && number[0] && number[strspn(number, DIGITS)] == '\0';
}

/* In any language, Moodle's keys are words and a number. */
static bool find_translated_heading(struct roster *roster, const char *column)
{
    for (roster->heading = 0; roster->heading + 1 < roster->count; roster->heading++) {
        const struct roster_row *row = &roster->rows[roster->heading];
        const bool is_heading = find_cell(row, column) != SIZE_MAX;
        for (roster->key = 0; is_heading && roster->key < row->cells.count; roster->key++) {
            if (looks_like_key(cell_of(row + 1, roster->key))) {
                roster->lms = LMS_MOODLE;
                roster->is_translated = true;
                return true;
            }
        }
    }
    return false;
}

/* The separator is the one under which a row has the key's heading, or that of --column. */
static bool read_table(struct roster *roster, enum lms lms, const char *column, struct error *error)
{
    bool is_readable = false;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        clear_rows(roster);
        roster->separator = *separator;
        const bool is_whole = read_rows(roster, error);
        if (find_heading(roster, lms) ||
            (lms == LMS_MOODLE && column && find_translated_heading(roster, column))) {
            return is_whole;
        }
        is_readable |= is_whole;
    }
    if (is_readable && lms != LMS_NONE) {
        set_error(error, "no column is headed '%s', as in %s's export in English%s",
                  key_headings[lms], lms_title(lms),
                  lms == LMS_MOODLE
                      ? "; for another language, give the heading of the marks with --column"
                      : "");
    } else if (is_readable) {
        set_error(error, "no column is headed 'ID' (Canvas), 'Identifier' (Moodle) or 'Username' "
                         "(Blackboard)");
    }
    return false;
}

static bool check_shape(const struct roster *roster, struct error *error)
{
    const struct roster_row *heading = &roster->rows[roster->heading];
    for (size_t i = roster->key + 1; i < heading->cells.count; i++) {
        if (span_is_any_case(span_of(heading->cells.items[i]), key_headings[roster->lms])) {
            return FAIL(error, "two columns are headed '%s'", key_headings[roster->lms]);
        }
    }
    /* A separator in a cell without quotes would put the mark in the wrong column. */
    for (const struct roster_row *row = heading; row < roster->rows + roster->count; row++) {
        if (row->cells.count > heading->cells.count) {
            return FAIL(error, "line %zu: the row has %zu cells, but there are %zu headings",
                        row->line, row->cells.count, heading->cells.count);
        }
    }
    return true;
}

/* With LMS_NONE, the headings tell the system. */
static bool load_roster(struct roster *roster, const char *path, enum lms lms, const char *column,
                        struct error *error)
{
    if (!contents_load(&roster->file, path, ROSTER_SIZE_LIMIT, error)) {
        return false;
    }
    const struct span file = roster->file.bytes;
    if (is_utf16(file)) {
        return FAIL(error, "it is in UTF-16; export it with commas, or save it as 'CSV UTF-8'");
    }
    if (memchr(file.bytes, '\0', file.length)) {
        return FAIL(error, "it is not text; save it as 'CSV UTF-8'");
    }
    return read_table(roster, lms, column, error) && check_shape(roster, error);
}

/* The column that takes the marks. */

#define BLACKBOARD_POINTS " [Total Pts: "

/* Canvas's is below the headings, and below a row of "Manual Posting" if there is one. */
static const char *points_possible(const struct roster *roster, size_t column)
{
    for (size_t i = roster->heading + 1; i < roster->count; i++) {
        if (find_cell(&roster->rows[i], "Points Possible") != SIZE_MAX) {
            return cell_of(&roster->rows[i], column);
        }
    }
    return "";
}

/* Canvas heads an assignment "Title (123)", and Blackboard "Title [Total Pts: 10 Score] |123".
 * Returns the title, or nothing for any other heading. */
static struct span title_in(const char *heading, enum lms lms)
{
    const char *mark = strrchr(heading, lms == LMS_CANVAS ? '(' : '|');
    struct span rest = span_of(mark ? mark + 1 : "");
    uint64_t unused = 0;
    if (!mark || !parse_whole(span_take(&rest, ')'), &unused) || rest.length > 0) {
        return span_of("");
    }
    const char *points =
        lms == LMS_BLACKBOARD ? memrchr(heading, '[', (size_t)(mark - heading)) : NULL;
    return span_trim((struct span){heading, (size_t)((points ? points : mark) - heading)});
}

/* The systems work out totals themselves, and take no marks there. */
static bool is_assignment(const struct roster *roster, size_t column)
{
    const char *heading = heading_of(roster, column);
    if (roster->lms == LMS_MOODLE) {
        return span_is_any_case(span_of(heading), "Grade");
    }
    return title_in(heading, roster->lms).length > 0 &&
           !strstr(heading, BLACKBOARD_POINTS "up to") &&
           strcmp(points_possible(roster, column), "(read only)") != 0;
}

/* Counts the columns that `name` heads or is the title of; with NULL, the assignments. Adds their
 * headings to `list`, and sets `column` to the last. */
static size_t count_columns(const struct roster *roster, const char *name, size_t *column,
                            struct buffer *list)
{
    const struct words *headings = &roster->rows[roster->heading].cells;
    size_t count = 0;
    buffer_clear(list);
    for (size_t i = 0; i < headings->count; i++) {
        const char *heading = headings->items[i];
        if (name ? span_is_any_case(span_of(heading), name) ||
                       span_is_any_case(title_in(heading, roster->lms), name)
                 : is_assignment(roster, i)) {
            buffer_print(list, "%s'%s'", count++ > 0 ? ", " : "", heading);
            *column = i;
        }
    }
    return count;
}

/* `name` is that of --column, and `title` that of the assignment; either may be NULL. Fails unless
 * exactly one column fits. */
static bool choose_column(const struct roster *roster, const char *name, const char *title,
                          size_t *column, struct error *error)
{
    SCOPED(buffer) list = {0};
    size_t count = name || title ? count_columns(roster, name ? name : title, column, &list) : 0;
    const bool is_unknown = name && count == 0;
    if (count == 0) {
        count = count_columns(roster, NULL, column, &list);
    }
    bool ok = false;
    if (is_unknown) {
        set_error(error, "no column is headed '%s'%s%s", name,
                  count > 0 ? "; the assignments are " : "", buffer_string(&list));
    } else if (count == 0) {
        set_error(error, "no column is an assignment's; name one with --column");
    } else if (count > 1) {
        set_error(error, "more than one column could take the marks; choose with --column from %s",
                  buffer_string(&list));
    } else if (*column == roster->key) {
        set_error(error, "the marks cannot go in the column of the students' keys");
    } else {
        ok = true;
    }
    return ok;
}

/* The points that the roster says the column is out of, as it spells them. Empty if it does not. */
static struct span maximum_of(const struct roster *roster, size_t column)
{
    const struct roster_row *heading = &roster->rows[roster->heading];
    if (roster->lms == LMS_CANVAS) {
        return span_of(points_possible(roster, column));
    }
    if (roster->lms == LMS_MOODLE) {
        const size_t maximum =
            roster->is_translated ? column + 1 : find_cell(heading, "Maximum Grade");
        return span_of(roster->heading + 1 < roster->count ? cell_of(heading + 1, maximum) : "");
    }
    const char *points = strstr(cell_of(heading, column), BLACKBOARD_POINTS);
    points = points ? points + strlen(BLACKBOARD_POINTS) : "";
    return (struct span){points, strcspn(points, " ]")};
}

/* Each student's row, and the mark in it. */

struct gradebook {
    const struct grade_settings *settings;
    const struct submissions *class;
    double *points; /* For each submission. */

    const char *path; /* Of the file that the marks are put into. */
    struct roster roster;
    size_t column;
    char decimal_point;
    size_t *rows; /* For each submission. 0 for none, since the headings come first. */
};

/* A student's row, under the key that their submission would have. */
struct keyed_row {
    const char *key;
    size_t row;
    bool has_submission;
};

static const char *key_of(const struct roster *roster, const struct roster_row *row)
{
    const char *cell = cell_of(row, roster->key);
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

/* Moodle cleans a name for a file, and a spreadsheet may change its encoding. */
static bool has_same_letters(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strcspn(a, LETTERS);
        b += strcspn(b, LETTERS);
        if (*a != *b || *a == '\0') {
            return *a == *b;
        }
    }
}

static bool has_any_name(const struct gradebook *book)
{
    const size_t key = book->roster.key;
    for (size_t i = 0; i < book->class->count; i++) {
        /* The name is beside the key, or is the key where the marking is blind. */
        for (size_t column = key - (key > 0); book->rows[i] > 0 && column <= key + 1; column++) {
            if (has_same_letters(cell_of(&book->roster.rows[book->rows[i]], column),
                                 book->class->items[i].name)) {
                return true;
            }
        }
    }
    return false;
}

/* In Moodle's download of groups the numbers are the groups', and would find other people. */
static bool check_no_groups(const struct gradebook *book, struct error *error)
{
    const struct roster *roster = &book->roster;
    if (roster->is_translated && !has_any_name(book)) {
        return FAIL(error, "no student has the same name in it as in the download; the marks of a "
                           "group assignment cannot be placed");
    }
    const size_t column = find_cell(&roster->rows[roster->heading], "Group");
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
                heading_of(&book->roster, book->roster.key), class->items[0].id,
                class->items[0].name);
}

static void warn_of_missing_submission(const struct gradebook *book, const struct keyed_row *keyed)
{
    const struct roster *roster = &book->roster;
    const struct roster_row *row = &roster->rows[keyed->row];
    /* The first other column holds the name, or a part of it. */
    complain("warning: %s:%zu: %s (%s) has no submission, and their cell is left as it is",
             book->path, row->line, cell_of(row, roster->key == 0), keyed->key);
}

static bool match_students(struct gradebook *book, bool warns, struct error *error)
{
    SCOPED_FREE struct keyed_row *rows = allocate(book->roster.count, sizeof *rows);
    const size_t count = list_rows(&book->roster, rows);
    const bool ok = find_rows(book, rows, count, error) && check_no_groups(book, error);
    for (size_t i = 0; ok && warns && i < count; i++) {
        if (!rows[i].has_submission) {
            warn_of_missing_submission(book, &rows[i]);
        }
    }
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
            const char point = decimal_point_in(cell_of(&roster->rows[i], column));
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
    SCOPED_FREE char *text = copy_span(maximum_of(&book->roster, book->column));
    char *point = strchr(text, book->decimal_point);
    if (point) {
        *point = '.';
    }
    SCOPED(buffer) shown = {0};
    add_points(&shown, total);
    double maximum = 0;
    if (parse_decimal(span_of(text), &maximum) && maximum != strtod(buffer_string(&shown), NULL)) {
        complain("warning: %s has this assignment out of %s, but the tests are worth %s; a "
                 "transcript's 'points:' sets its worth",
                 book->path, text, buffer_string(&shown));
    }
}

static void warn_of_other_title(const struct gradebook *book)
{
    const char *title = book->class->title;
    const char *heading = heading_of(&book->roster, book->column);
    if (title && !strcasestr(heading, title)) {
        complain("warning: the download is of '%s', but the marks go in the column '%s'", title,
                 heading);
    }
}

static void free_roster(struct roster *roster)
{
    clear_rows(roster);
    free(roster->rows);
    contents_free(&roster->file);
    *roster = (struct roster){0};
}

static bool place_students(struct gradebook *book, const char *path, bool warns,
                           struct error *error)
{
    struct roster *roster = &book->roster;
    const char *column = book->settings->column;
    free_roster(roster);
    memset(book->rows, 0, book->class->count * sizeof *book->rows);
    book->path = path;
    if (!load_roster(roster, path, book->class->lms, column, error) ||
        !choose_column(roster, column, book->class->title, &book->column, error) ||
        !match_students(book, warns, error)) {
        return FAIL(error, "%s: %s", path, error->message);
    }
    book->decimal_point = find_decimal_point(roster);
    return true;
}

/* A run of a part of the class puts its marks into the gradebook that is there, and not into the
 * roster, so that the others keep theirs. */
static bool keep_other_marks(struct gradebook *book, struct error *error)
{
    const struct grade_settings *settings = book->settings;
    struct stat status;
    if ((!settings->only && settings->shard.count < 2) || strcmp(settings->gradebook, "-") == 0 ||
        stat(settings->gradebook, &status) != 0 || status.st_size == 0) {
        return true;
    }
    char *heading = copy_string(heading_of(&book->roster, book->column));
    bool ok = place_students(book, settings->gradebook, false, error);
    if (ok && strcmp(heading, heading_of(&book->roster, book->column)) != 0) {
        ok = FAIL(error, "%s has no column '%s'", settings->gradebook, heading);
    }
    free(heading);
    return ok ||
           FAIL(error, "a part of the class cannot be added to the gradebook that is there: %s",
                error->message);
}

struct gradebook *gradebook_create(const struct assignment *assignment, struct error *error)
{
    const struct submissions *class = &assignment->class;
    struct gradebook *book = allocate(1, sizeof *book);
    *book = (struct gradebook){
        .settings = assignment->settings,
        .class = class,
        .points = allocate(class->count, sizeof *book->points),
        .rows = allocate(class->count, sizeof *book->rows),
    };
    for (size_t i = 0; i < class->count; i++) {
        book->points[i] = NO_MARK;
    }
    if (!place_students(book, book->settings->roster, true, error) ||
        !keep_other_marks(book, error)) {
        gradebook_destroy(book);
        return NULL;
    }
    warn_of_other_title(book);
    warn_of_other_total(book, assignment->rubric.total);
    return book;
}

void gradebook_destroy(struct gradebook *book)
{
    if (book) {
        free_roster(&book->roster);
        free(book->rows);
        free(book->points);
        free(book);
    }
}

void gradebook_set(struct gradebook *book, const struct submission *submission, double points)
{
    const size_t index = (size_t)(submission - book->class->items);
    const size_t row = book->rows[index];
    if (row > 0 && strcmp(cell_of(&book->roster.rows[row], book->column), "EX") == 0) {
        complain("warning: %s is excused in %s, and stays so", submission->name, book->path);
    } else {
        book->points[index] = points;
    }
}

/* Adds the file from `*copied` up to the end of the row's mark, and moves that on. */
static void add_row(struct buffer *out, const struct gradebook *book, size_t index, double points,
                    size_t *copied)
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
    add_mark(out, book, points);
    buffer_repeat(out, '"', is_quoted);
    *copied = end;
}

bool gradebook_add_text(struct buffer *out, struct gradebook *book, struct error *error)
{
    /* Another shard may have written it since the start. */
    if (!keep_other_marks(book, error)) {
        return false;
    }
    const double **points = allocate(book->roster.count, sizeof *points); /* For each row. */
    for (size_t i = 0; i < book->class->count; i++) {
        points[book->rows[i]] = &book->points[i];
        if (book->rows[i] == 0 && book->points[i] != NO_MARK) {
            complain("warning: %s is not in %s, so their mark is not in the gradebook",
                     book->class->items[i].name, book->path);
        }
    }
    size_t copied = 0;
    for (size_t row = 1; row < book->roster.count; row++) {
        if (points[row] && *points[row] != NO_MARK) {
            add_row(out, book, row, *points[row], &copied);
        }
    }
    buffer_add(out, span_from(book->roster.file.bytes, copied));
    free(points);
    return true;
}
