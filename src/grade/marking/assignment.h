/* All that a submission is marked with. It is the same for the whole class. */
#ifndef GRADE_MARKING_ASSIGNMENT_H
#define GRADE_MARKING_ASSIGNMENT_H

#include "grade/class/submissions.h"
#include "grade/marking/rubric.h"
#include "grade/settings.h"

struct assignment {
    const struct grade_settings *settings;
    struct rubric rubric;
    struct submissions class;

    char *scratch;
    struct words own_folders; /* The scratch folder, the cache and the feedback, free of links. */
    struct words secrets;     /* The folders that no submission may read, those among them. */
    struct words mounts;      /* Of the sandbox. Empty for none. */
    uint64_t cache_key;
};

#endif
