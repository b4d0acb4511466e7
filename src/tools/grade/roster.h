/* The gradebook that a course system exports, as rows of cells. It is read with libcsv. */
#ifndef TOOLS_GRADE_ROSTER_H
#define TOOLS_GRADE_ROSTER_H

#include "tools/grade/lms.h"
#include "util/file.h"
#include "util/words.h"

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
    size_t heading; /* The row that names the columns. */
    size_t key;     /* The column that tells who a row is. */
};

/* With LMS_NONE, the headings tell the system. An error starts with the path. roster_free() must
 * follow, also after a failure. */
bool roster_load(struct roster *roster, const char *path, enum lms lms, struct error *error);
void roster_free(struct roster *roster);

/* "" beyond the end of the row. */
static inline const char *roster_cell(const struct roster_row *row, size_t column)
{
    return column < row->cells.count ? row->cells.items[column] : "";
}

/* The first column of the row that holds this text, in any case; or SIZE_MAX. */
size_t roster_find_cell(const struct roster_row *row, const char *text);

#endif
