/* The forms in which a class's marks are written. Each entry adds text, and may be NULL. */
#ifndef TOOLS_GRADE_SHEET_H
#define TOOLS_GRADE_SHEET_H

#include "tools/grade/mark.h"

struct sheet {
    /* The opening needs the final totals, so the rows are held back until then. */
    bool opens_with_totals;
    void (*open)(struct buffer *out, const struct class_totals *totals);

    /* The totals include this mark. */
    void (*add_row)(struct buffer *out, const struct class_totals *totals, const struct mark *mark);
    void (*close_rows)(struct buffer *out, const struct class_totals *totals);

    /* What this adds is held back until the rows have been closed. */
    void (*add_details)(struct buffer *out, const struct class_totals *totals,
                        const struct mark *mark);
    void (*close)(struct buffer *out, const struct class_totals *totals);
};

extern const struct sheet class_page_sheet;

/* These two are for the student, and show nothing of a hidden test but its name and points. */
extern const struct sheet student_text_sheet;
void add_student_page(struct buffer *out, const struct class_totals *totals,
                      const struct mark *mark);

#endif
