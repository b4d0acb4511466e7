/* The transcripts that a class is marked against, and what each is worth. */
#ifndef TOOLS_GRADE_RUBRIC_H
#define TOOLS_GRADE_RUBRIC_H

#include "harness/cases.h"
#include "tools/grade/settings.h"

/* The strings are visible text, as util/text.h makes it. */
struct criterion {
    double points;
    char *label; /* "FILE", with ":LINE" for all but a file's first transcript. */
    char *name;  /* The label and the title. */
    char *title; /* For a student: the title alone, or else the label without its folder. */
    bool is_hidden;
};

struct rubric {
    const struct file_list *files;
    struct criterion *items;
    size_t count, capacity;
    double total;
    bool has_hidden;
    bool uses_shared_folder, uses_fresh_folders;
};

/* Whether the case is played in the submission's one folder, and not in a fresh copy. */
bool case_shares_folder(const struct test_case *test_case);

/* Complains of each transcript that nobody could pass, and is then false. `files` must outlive the
 * rubric. rubric_free() must follow, also after a failure. */
bool rubric_load(struct rubric *rubric, const struct file_list *files,
                 const struct grade_settings *settings);
void rubric_free(struct rubric *rubric);

#endif
