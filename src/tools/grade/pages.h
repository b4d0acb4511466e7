/* The class's page, and what a student is told. */
#ifndef TOOLS_GRADE_PAGES_H
#define TOOLS_GRADE_PAGES_H

#include "tools/grade/mark.h"

/* What each submission's row starts with. */
#define CLASS_PAGE_ROW "<tr><th scope=\"row\">"

/* The page opens with the final totals, so the rest is held back until then. */
struct class_page {
    size_t row_count, built;
    size_t *passes; /* For each criterion. */
    struct spool rows, details;
};

/* Each is false, and sets errno, if any of the text that is held back is lost. */
bool class_page_add(struct class_page *page, const struct rubric *rubric, const struct mark *mark);
bool class_page_write(struct class_page *page, const struct assignment *assignment,
                      const char *summary, struct output_file *file);

/* These show nothing of a hidden test but its name and points. */
void add_student_text(struct buffer *out, const struct assignment *assignment,
                      const struct mark *mark);
void add_student_page(struct buffer *out, const struct assignment *assignment,
                      const struct mark *mark);

#endif
