#include "tools/grade/gradebook.h"

#include "config.h"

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
    bool has_text;
    const char *key;                     /* That the student's submission would have. */
    const struct submission *submission; /* May be NULL. */
};

struct roster {
    const char *path;
    struct contents file;
    char separator, decimal_point;
    enum lms lms;
    struct roster_row *rows; /* Those that are not empty. */
    size_t count, capacity;
    struct roster_row *heading; /* The row that names the columns. */
    size_t key, marks;  /* The column that tells who a row is, and the one that takes the marks. */
    bool is_translated; /* It is Moodle's, and not in English. */
};

static const char *const key_headings[LMS_COUNT] = {
    [LMS_MOODLE] = "Identifier", [LMS_BLACKBOARD] = "Username", [LMS_CANVAS] = "ID"};

static void free_row(struct roster_row *row)
{
    words_free(&row->cells);
    free(row->ends);
}

static void clear_rows(struct roster *roster)
{
    while (roster->count > 0) {
        free_row(&roster->rows[--roster->count]);
    }
}

static void roster_free(struct roster *roster)
{
    clear_rows(roster);
    free(roster->rows);
    contents_free(&roster->file);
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
    const struct span text = span_trim((struct span){bytes ? bytes : "", length});
    words_add(&row->cells, text);
    row->has_text |= text.length > 0;
}

static void take_row(int terminator, void *context)
{
    (void)terminator;
    struct csv_reading *reading = context;
    struct roster *roster = reading->roster;
    if (reading->row.has_text) {
        APPEND(roster->rows, roster->count, roster->capacity, reading->row);
    } else {
        free_row(&reading->row);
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

static const struct roster_row *end_of(const struct roster *roster)
{
    return roster->rows + roster->count;
}

/* "" beyond the end of the row. */
static const char *cell_of(const struct roster_row *row, size_t column)
{
    return column < row->cells.count ? row->cells.items[column] : "";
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
    for (size_t i = 0; i < roster->count; i++) {
        roster->heading = &roster->rows[i];
        for (roster->lms = LMS_NONE + 1; roster->lms < LMS_COUNT; roster->lms++) {
            roster->key = find_cell(roster->heading, key_headings[roster->lms]);
            if (roster->key != SIZE_MAX && roster->heading->cells.count > 1 &&
                (wanted == LMS_NONE || wanted == roster->lms)) {
                return true;
            }
        }
    }
    return false;
}

/* In any language, Moodle's keys are words and a number, as "Teilnehmer/in12" is. */
static bool find_translated_heading(struct roster *roster, const char *column)
{
    for (size_t i = 0; i + 1 < roster->count; i++) {
        roster->heading = &roster->rows[i];
        const bool is_heading = find_cell(roster->heading, column) != SIZE_MAX;
        for (roster->key = 0; is_heading && roster->key < roster->heading->cells.count;
             roster->key++) {
            const char *cell = cell_of(roster->heading + 1, roster->key);
            const char *number = cell + strcspn(cell, DIGITS);
            if (number > cell && number[0] && number[strspn(number, DIGITS)] == '\0') {
                roster->lms = LMS_MOODLE;
                roster->is_translated = true;
                return true;
            }
        }
    }
    return false;
}

/* The separator is the one under which a row has the key's heading, or that of --column. With
 * LMS_NONE, the headings tell the system. */
static bool read_table(struct roster *roster, enum lms lms, const char *column, struct error *error)
{
    if (is_utf16(roster->file.bytes)) {
        return FAIL(error, "it is in UTF-16; export it with commas, or save it as 'CSV UTF-8'");
    }
    if (span_count(roster->file.bytes, '\0') > 0) {
        return FAIL(error, "it is not text; save it as 'CSV UTF-8'");
    }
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
    const struct roster_row *heading = roster->heading;
    for (size_t i = roster->key + 1; i < heading->cells.count; i++) {
        if (span_is_any_case(span_of(heading->cells.items[i]), key_headings[roster->lms])) {
            return FAIL(error, "two columns are headed '%s'", key_headings[roster->lms]);
        }
    }
    /* A separator in a cell without quotes would put the mark in the wrong column. */
    for (const struct roster_row *row = heading; row < end_of(roster); row++) {
        if (row->cells.count > heading->cells.count) {
            return FAIL(error, "line %zu: the row has %zu cells, but there are %zu headings",
                        row->line, row->cells.count, heading->cells.count);
        }
    }
    return true;
}

/* The column that takes the marks. */

#define BLACKBOARD_POINTS " [Total Pts: "

/* Canvas's is below the headings, and below a row of "Manual Posting" if there is one. */
static const char *points_possible(const struct roster *roster, size_t column)
{
    for (const struct roster_row *row = roster->heading + 1; row < end_of(roster); row++) {
        if (find_cell(row, "Points Possible") != SIZE_MAX) {
            return cell_of(row, column);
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
    const char *heading = cell_of(roster->heading, column);
    if (roster->lms == LMS_MOODLE) {
        return span_is_any_case(span_of(heading), "Grade");
    }
    return title_in(heading, roster->lms).length > 0 &&
           !strstr(heading, BLACKBOARD_POINTS "up to") &&
           strcmp(points_possible(roster, column), "(read only)") != 0;
}

/* Counts the columns that `name` heads or is the title of; with NULL, the assignments. Adds their
 * headings to `list`, and takes the last for the marks. */
static size_t count_columns(struct roster *roster, const char *name, struct buffer *list)
{
    size_t count = 0;
    for (size_t i = 0; i < roster->heading->cells.count; i++) {
        const char *heading = cell_of(roster->heading, i);
        if (name ? span_is_any_case(span_of(heading), name) ||
                       span_is_any_case(title_in(heading, roster->lms), name)
                 : is_assignment(roster, i)) {
            buffer_print(list, "%s'%s'", count++ > 0 ? ", " : "", heading);
            roster->marks = i;
        }
    }
    return count;
}

/* `name` is that of --column, and `title` that of the assignment; either may be NULL. Fails unless
 * exactly one column fits. */
static bool choose_column(struct roster *roster, const char *name, const char *title,
                          struct error *error)
{
    SCOPED(buffer) list = {0};
    size_t count = count_columns(roster, name ? name : title, &list);
    if (count == 0) {
        count = count_columns(roster, NULL, &list);
        if (name) {
            return FAIL(error, "no column is headed '%s'%s%s", name,
                        count > 0 ? "; the assignments are " : "", buffer_string(&list));
        }
    }
    if (count == 0) {
        return FAIL(error, "no column is an assignment's; name one with --column");
    }
    if (count > 1) {
        return FAIL(error,
                    "more than one column could take the marks; choose with --column from %s",
                    buffer_string(&list));
    }
    return roster->marks != roster->key ||
           FAIL(error, "the marks cannot go in the column of the students' keys");
}

/* The points that the roster says the marks are out of, as it spells them. Empty if it does not. */
static struct span maximum_of(const struct roster *roster)
{
    const struct roster_row *heading = roster->heading;
    if (roster->lms == LMS_CANVAS) {
        return span_of(points_possible(roster, roster->marks));
    }
    if (roster->lms == LMS_MOODLE) {
        const size_t column =
            roster->is_translated ? roster->marks + 1 : find_cell(heading, "Maximum Grade");
        return span_of(heading + 1 < end_of(roster) ? cell_of(heading + 1, column) : "");
    }
    const char *points = strstr(cell_of(heading, roster->marks), BLACKBOARD_POINTS);
    points = points ? points + strlen(BLACKBOARD_POINTS) : "";
    return (struct span){points, strcspn(points, " ]")};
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
    for (const struct roster_row *row = roster->heading + 1; row < end_of(roster); row++) {
        for (size_t column = 0; column < row->cells.count; column++) {
            const char point = decimal_point_in(cell_of(row, column));
            if (point) {
                return point;
            }
        }
    }
    return '.';
}

/* Each student's row. */

static int compare_keys(const void *a, const void *b)
{
    return strcmp((*(struct roster_row *const *)a)->key, (*(struct roster_row *const *)b)->key);
}

static bool find_students(struct roster *roster, const struct submissions *class,
                          struct error *error)
{
    SCOPED_FREE struct roster_row **sorted = allocate(roster->count, sizeof(struct roster_row *));
    size_t count = 0;
    for (struct roster_row *row = roster->heading + 1; row < end_of(roster); row++) {
        row->key = cell_of(row, roster->key);
        row->key +=
            roster->lms == LMS_MOODLE ? strcspn(row->key, DIGITS) : 0; /* "Participant 12" */
        if (row->key[0]) {
            sorted[count++] = row;
        }
    }
    qsort(sorted, count, sizeof(struct roster_row *), compare_keys);
    for (size_t i = 1; i < count; i++) {
        if (compare_keys(&sorted[i - 1], &sorted[i]) == 0) {
            return FAIL(error, "lines %zu and %zu are both of the student '%s'",
                        sorted[i - 1]->line, sorted[i]->line, sorted[i]->key);
        }
    }

    bool has_anyone = false;
    for (size_t i = 0; i < class->count; i++) {
        const struct roster_row *wanted = &(struct roster_row){.key = class->items[i].id};
        struct roster_row **found =
            bsearch(&wanted, sorted, count, sizeof(struct roster_row *), compare_keys);
        if (found) {
            (*found)->submission = &class->items[i];
            has_anyone = true;
        }
    }
    return has_anyone ||
           FAIL(error,
                "none of its students has a submission: the column '%s' does not hold '%s', the "
                "key of %s",
                cell_of(roster->heading, roster->key), class->items[0].id, class->items[0].name);
}

/* Moodle cleans a name for a file, and a spreadsheet may change its encoding, so only the ASCII
 * letters count if there are any. */
static bool is_same_name(const char *cell, const char *name)
{
    if (!strpbrk(name, LETTERS) && utf8_prefix(span_of(cell)) == strlen(cell)) {
        const struct span words = span_trim((struct span){cell, strcspn(cell, DIGITS)});
        return words.length > 0 && span_starts_with(span_of(name), words);
    }
    for (;; cell++, name++) {
        cell += strcspn(cell, LETTERS);
        name += strcspn(name, LETTERS);
        if (*cell != *name || *cell == '\0') {
            return *cell == *name;
        }
    }
}

/* In Moodle's download of groups the numbers are the groups', and would find other people. */
static bool check_no_groups(const struct roster *roster, struct error *error)
{
    bool has_any_name = false;
    for (const struct roster_row *row = roster->heading + 1; row < end_of(roster); row++) {
        /* The name is beside the key, or is the key where the marking is blind. */
        for (size_t i = roster->key - (roster->key > 0); row->submission && i <= roster->key + 1;
             i++) {
            has_any_name |= is_same_name(cell_of(row, i), row->submission->name);
        }
    }
    if (roster->is_translated && !has_any_name) {
        return FAIL(error, "no student has the same name in it as in the download; the marks of a "
                           "group assignment cannot be placed");
    }
    return roster->lms != LMS_MOODLE || find_cell(roster->heading, "Group") == SIZE_MAX ||
           FAIL(error, "it is of a group assignment, whose marks gamehost cannot place");
}

static bool read_roster(struct roster *roster, const struct submissions *class, const char *column,
                        struct error *error)
{
    if (!contents_load(&roster->file, roster->path, ROSTER_SIZE_LIMIT, error)) {
        return false;
    }
    if (!read_table(roster, class->lms, column, error) || !check_shape(roster, error)) {
        return false;
    }
    if (!choose_column(roster, column, class->title, error)) {
        return false;
    }
    if (!find_students(roster, class, error)) {
        return false;
    }
    roster->decimal_point = find_decimal_point(roster);
    return check_no_groups(roster, error);
}

/* Replaces all that `roster` holds. */
static bool load_roster(struct roster *roster, const char *path,
                        const struct assignment *assignment, struct error *error)
{
    roster_free(roster);
    *roster = (struct roster){.path = path};
    if (!read_roster(roster, &assignment->class, assignment->settings->column, error)) {
        return FAIL(error, "%s: %s", path, error->message);
    }
    return true;
}

static void replace_first(char *text, char from, char to)
{
    char *found = strchr(text, from);
    if (found) {
        *found = to;
    }
}

static void warn_of_differences(const struct roster *roster, const struct assignment *assignment)
{
    for (const struct roster_row *row = roster->heading + 1; row < end_of(roster); row++) {
        if (row->key[0] && !row->submission) {
            /* The first other column holds the name, or a part of it. */
            complain("warning: %s:%zu: %s (%s) has no submission, and their cell is left as it is",
                     roster->path, row->line, cell_of(row, roster->key == 0), row->key);
        }
    }

    const char *title = assignment->class.title;
    const char *heading = cell_of(roster->heading, roster->marks);
    if (title && !strcasestr(heading, title)) {
        complain("warning: the download is of '%s', but the marks go in the column '%s'", title,
                 heading);
    }

    SCOPED_FREE char *total = format_string(POINTS, assignment->rubric.total);
    SCOPED_FREE char *maximum = copy_span(maximum_of(roster));
    replace_first(maximum, roster->decimal_point, '.');
    double value = 0;
    if (parse_decimal(span_of(maximum), &value) && value != strtod(total, NULL)) {
        complain("warning: %s has this assignment out of %s, but the tests are worth %s; a "
                 "transcript's 'points:' sets its worth",
                 roster->path, maximum, total);
    }
}

/* The marks. */

struct gradebook {
    const struct assignment *assignment;
    struct roster roster; /* The file that the marks are put into. */
    double *points;       /* For each submission. */
};

/* A run of a part of the class puts its marks into the gradebook that is there, and not into the
 * roster, so that the others keep theirs. */
static bool keep_other_marks(struct gradebook *book, struct error *error)
{
    const struct grade_settings *settings = book->assignment->settings;
    struct roster *roster = &book->roster;
    struct stat status;
    if ((!settings->only && settings->shard.count < 2) || strcmp(settings->gradebook, "-") == 0 ||
        stat(settings->gradebook, &status) != 0 || status.st_size == 0) {
        return true;
    }
    SCOPED_FREE char *heading = copy_string(cell_of(roster->heading, roster->marks));
    bool ok = load_roster(roster, settings->gradebook, book->assignment, error);
    if (ok && strcmp(heading, cell_of(roster->heading, roster->marks)) != 0) {
        ok = FAIL(error, "%s has no column '%s'", settings->gradebook, heading);
    }
    return ok ||
           FAIL(error, "a part of the class cannot be added to the gradebook that is there: %s",
                error->message);
}

struct gradebook *gradebook_create(const struct assignment *assignment, struct error *error)
{
    struct gradebook *book = allocate(1, sizeof *book);
    book->assignment = assignment;
    book->points = allocate(assignment->class.count, sizeof *book->points);
    for (size_t i = 0; i < assignment->class.count; i++) {
        book->points[i] = NO_MARK;
    }
    if (load_roster(&book->roster, assignment->settings->roster, assignment, error)) {
        warn_of_differences(&book->roster, assignment);
        if (keep_other_marks(book, error)) {
            return book;
        }
    }
    gradebook_destroy(book);
    return NULL;
}

void gradebook_destroy(struct gradebook *book)
{
    if (book) {
        roster_free(&book->roster);
        free(book->points);
        free(book);
    }
}

void gradebook_set(struct gradebook *book, const struct submission *submission, double points)
{
    book->points[submission - book->assignment->class.items] = points;
}

/* Adds the file from `*copied` up to the end of the row's mark, and moves that on. */
static void add_row(struct buffer *out, const struct roster *roster, const struct roster_row *row,
                    double points, size_t *copied)
{
    const struct span file = roster->file.bytes;
    const size_t count = row->cells.count;
    /* A spreadsheet may leave out the empty cells at the end of a row. */
    const bool is_short = roster->marks >= count;
    const size_t end = row->ends[is_short ? count - 1 : roster->marks];
    const size_t start = is_short            ? end
                         : roster->marks > 0 ? row->ends[roster->marks - 1] + 1
                                             : row->start;
    buffer_add(out, span_slice(file, *copied, start));
    buffer_repeat(out, roster->separator, is_short ? roster->marks - count + 1 : 0);
    const bool is_quoted =
        (start < end && file.bytes[start] == '"') || roster->decimal_point == roster->separator;
    SCOPED_FREE char *mark = format_string(is_quoted ? "\"" POINTS "\"" : POINTS, points);
    replace_first(mark, '.', roster->decimal_point);
    buffer_add_text(out, mark);
    *copied = end;
}

static void add_marked_roster(struct buffer *out, const struct gradebook *book)
{
    const struct roster *roster = &book->roster;
    const struct submissions *class = &book->assignment->class;
    SCOPED_FREE bool *has_row = allocate(class->count, sizeof *has_row);
    size_t copied = 0;
    for (const struct roster_row *row = roster->heading + 1; row < end_of(roster); row++) {
        if (!row->submission || book->points[row->submission - class->items] == NO_MARK) {
            continue;
        }
        has_row[row->submission - class->items] = true;
        if (strcmp(cell_of(row, roster->marks), "EX") == 0) {
            complain("warning: %s is excused in %s, and stays so", row->submission->name,
                     roster->path);
        } else {
            add_row(out, roster, row, book->points[row->submission - class->items], &copied);
        }
    }
    buffer_add(out, span_from(roster->file.bytes, copied));
    for (size_t i = 0; i < class->count; i++) {
        if (!has_row[i] && book->points[i] != NO_MARK) {
            complain("warning: %s is not in %s, so their mark is not in the gradebook",
                     class->items[i].name, roster->path);
        }
    }
}

bool gradebook_try_file(const char *path, struct error *error)
{
    /* The reader of a pipe would take that for the end. */
    struct stat status;
    if (stat(path, &status) == 0 && S_ISFIFO(status.st_mode)) {
        return true;
    }
    struct output_file *file = output_file_open(path, OUTPUT_SHARED, error);
    return file && output_file_close(file, false, error);
}

bool gradebook_write(struct gradebook *book, struct error *error)
{
    struct output_file *file =
        output_file_open(book->assignment->settings->gradebook, OUTPUT_SHARED, error);
    if (!file) {
        return false;
    }
    /* Another shard may have written it since the start. */
    if (!keep_other_marks(book, error)) {
        output_file_close(file, false, error);
        return false;
    }
    SCOPED(buffer) text = {0};
    add_marked_roster(&text, book);
    output_file_write(file, buffer_span(&text));
    return output_file_close(file, true, error);
}
