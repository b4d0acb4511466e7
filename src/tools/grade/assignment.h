/* All that a submission is marked with. It is the same for the whole class. */
#ifndef TOOLS_GRADE_ASSIGNMENT_H
#define TOOLS_GRADE_ASSIGNMENT_H

#include "tools/grade/rubric.h"
#include "tools/grade/settings.h"
#include "tools/grade/submissions.h"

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
