/* Writes each mark, as it comes, in every form that was asked for. */
#ifndef TOOLS_GRADE_SHEETS_H
#define TOOLS_GRADE_SHEETS_H

#include "tools/grade/gradebook.h"
#include "tools/grade/pages.h"

/* It starts zeroed. */
struct sheets {
    const struct assignment *assignment;
    size_t name_width, graded, perfect;
    double points;

    /* Each pointer is NULL unless that form is asked for. */
    struct output_file *terminal, *csv, *html;
    struct class_page page;
    struct gradebook *gradebook;
    struct report report; /* In the place of the table, unless its format is text. */
    bool has_lost_any;
};

/* Reads the roster, and makes no file yet. Fails too if those who are `chosen` are a part of the
 * class, and would replace the whole class's CSV or page. */
bool sheets_prepare(struct sheets *sheets, const struct assignment *assignment,
                    const struct submission *const *chosen, size_t count, struct error *error);

/* Complains, and is false, if a file cannot be made. */
bool sheets_open(struct sheets *sheets);

/* False once there is nowhere left to write to. */
bool sheets_add(struct sheets *sheets, const struct mark *mark);

/* The files replace the old ones only if `is_complete`. Complains, and is false, if
 * anything could not be written. */
bool sheets_close(struct sheets *sheets, bool is_complete);
void sheets_free(struct sheets *sheets);

#endif
