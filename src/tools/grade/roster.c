#include "tools/grade/roster.h"

#include "config.h"
#include "util/memory.h"
#include "util/number.h"
#include "util/text.h"

#include <stdlib.h>

#define ROSTER_SIZE_LIMIT (64 * MIB)

/* Excel saves with semicolons where the comma is the decimal point. */
#define SEPARATORS ",;\t"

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

size_t roster_find_cell(const struct roster_row *row, const char *text)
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
            roster->key = roster_find_cell(row, key_headings[roster->lms]);
            if (roster->key != SIZE_MAX && row->cells.count > 1 &&
                (wanted == LMS_NONE || wanted == roster->lms)) {
                return true;
            }
        }
    }
    return false;
}

/* The separator is the one under which a row has the key's heading. */
static bool read_table(struct roster *roster, enum lms lms, struct error *error)
{
    bool is_readable = false;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        clear_rows(roster);
        roster->separator = *separator;
        const bool is_whole = read_rows(roster, error);
        if (find_heading(roster, lms)) {
            return is_whole;
        }
        is_readable |= is_whole;
    }
    if (is_readable && lms != LMS_NONE) {
        set_error(error, "no column is headed '%s', as in %s's export in English",
                  key_headings[lms], lms_title(lms));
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

static bool check_is_text(struct span file, struct error *error)
{
    if (is_utf16(file)) {
        return FAIL(error, "it is in UTF-16; export it with commas, or save it as 'CSV UTF-8'");
    }
    return !memchr(file.bytes, '\0', file.length) ||
           FAIL(error, "it is not text; save it as 'CSV UTF-8'");
}

bool roster_load(struct roster *roster, const char *path, enum lms lms, struct error *error)
{
    *roster = (struct roster){0};
    return (contents_load(&roster->file, path, ROSTER_SIZE_LIMIT, error) &&
            check_is_text(roster->file.bytes, error) && read_table(roster, lms, error) &&
            check_shape(roster, error)) ||
           FAIL(error, "%s: %s", path, error->message);
}

void roster_free(struct roster *roster)
{
    clear_rows(roster);
    free(roster->rows);
    contents_free(&roster->file);
}
