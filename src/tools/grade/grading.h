/* Marks the chosen submissions side by side, and enters their marks in order. */
#ifndef TOOLS_GRADE_GRADING_H
#define TOOLS_GRADE_GRADING_H

#include "tools/grade/assignment.h"
#include "tools/grade/gradebook.h"

struct grading_plan {
    const struct assignment *assignment;
    const struct submission **chosen;
    size_t count;
    struct gradebook *gradebook; /* May be NULL. */
};

/* Complains of what goes wrong. STATUS_OK means that everyone was graded, whatever the marks. */
enum status grading_run(const struct grading_plan *plan);

#endif
