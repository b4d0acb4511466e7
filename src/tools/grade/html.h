/* What the class's page and a student's share. Neither needs another file, or a script. */
#ifndef TOOLS_GRADE_HTML_H
#define TOOLS_GRADE_HTML_H

#include "harness/report.h"

#define HTML_END "</body>\n</html>\n"

/* Adds all up to the first heading, which is the title too. `style` is the page's own CSS. */
void html_open(struct buffer *out, const char *title, const char *style);

/* Adds whole lines of visible text as a <pre>, or nothing if there are none. */
void html_add_listing(struct buffer *out, struct span lines);

/* The same for a diff, and the lines that follow it. */
void html_add_diff(struct buffer *out, struct span diff, struct span detail);

/* Adds a paragraph in amber for each line, with these texts around it. */
void html_add_warnings(struct buffer *out, const char *before, struct span lines,
                       const char *after);

/* The CSS class that colours the verdict, and a sign for it. */
const char *html_class_of(enum verdict verdict);
const char *html_sign_of(enum verdict verdict);

#endif
