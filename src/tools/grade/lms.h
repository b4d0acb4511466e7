/* The names that a course system gives to the files in its download. Reading --lms must not bring
 * in libarchive, so this stands apart from submissions.c. */
#ifndef TOOLS_GRADE_LMS_H
#define TOOLS_GRADE_LMS_H

#include "util/base.h"

/* The surest form of name comes first. */
enum lms {
    LMS_UNKNOWN, /* The names are to tell. */
    LMS_NONE,
    LMS_MOODLE,
    LMS_BLACKBOARD,
    LMS_CANVAS,
    LMS_COUNT
};

/* The parts of one name, into which they point. */
struct lms_name {
    struct span student; /* "lovelaceada_LATE_1815", "Ada Lovelace_1815" or "Homework 1_ada". */
    struct span person;  /* That without the id, and without Canvas's LATE. */
    struct span id; /* As the gradebook has it. For Blackboard, it still starts with the title. */
    struct span version; /* Canvas's number of the file, or Blackboard's date of the attempt. */
    struct span file;    /* As it was uploaded. Empty for Moodle's folder. */
    bool is_upload;      /* Not typed text, a link or a receipt. */
    bool is_guessed;     /* In Canvas, a number could also be a part of the name before it. */
};

bool lms_parse(const char *word, enum lms *lms, struct error *error);

/* "Canvas" */
const char *lms_title(enum lms lms);

/* False if the system gives no such name. `sample` makes a guess surer: it is the version of an
 * upload in the same download that was not guessed at, or 0. */
bool lms_read_name(enum lms lms, const char *name, uint64_t sample, struct lms_name *parts);

/* Whether any of the systems gives such a name. */
bool is_lms_name(const char *name);

/* The name under which the bulk upload gives a page to that student, for the caller to free. */
char *lms_feedback_name(enum lms lms, const struct lms_name *parts);

#endif
