/* Marks the chosen submissions side by side, and enters their marks in order. */
#ifndef GRADE_GRADING_H
#define GRADE_GRADING_H

#include "grade/marking/assignment.h"
#include "grade/sheets/gradebook.h"

struct grading_plan {
    const struct assignment *assignment;
    const struct submission **chosen;
    size_t count;
    struct gradebook *gradebook; /* May be NULL. */
};

/* Complains of what goes wrong. STATUS_OK means that everyone was graded, whatever the marks. */
enum status grading_run(const struct grading_plan *plan);

#endif
