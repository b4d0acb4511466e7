#include "grade/marking/rubric.h"

#include "harness/judge.h"

#include <stdlib.h>

static bool check_usable(const struct test_case *test_case, const struct check_settings *settings)
{
    if (test_case->problem) {
        complain("%s", test_case->problem);
    } else if (silence_passes(test_case, settings)) {
        complain("warning: %s:%zu: a program that prints nothing would pass this test",
                 test_case->path, test_case->transcript->line);
    }
    return !test_case->problem;
}

static char *name_of(const struct test_case *test_case, bool with_title)
{
    struct buffer text = {0};
    add_case_name(&text, test_case, with_title);
    char *name = copy_span(buffer_span(&text));
    buffer_free(&text);
    return name;
}

static void add_criterion(struct rubric *rubric, const struct test_case *test_case)
{
    rubric->items =
        grow(rubric->items, &rubric->capacity, rubric->count + 1, sizeof *rubric->items);
    rubric->items[rubric->count++] = (struct criterion){
        .points = case_points(test_case),
        .label = name_of(test_case, false),
        .name = name_of(test_case, true),
    };
    rubric->total += case_points(test_case);
}

bool rubric_load(struct rubric *rubric, const struct file_list *files,
                 const struct check_settings *settings)
{
    *rubric = (struct rubric){.files = files};
    struct cases *cases = cases_create(files, settings);
    bool ok = true;
    for (struct position at = {0}; at.file < files->count;) {
        const struct test_case *test_case = cases_load(cases, at);
        ok = check_usable(test_case, settings) && ok;
        add_criterion(rubric, test_case);
        at = test_case->next;
    }
    cases_destroy(cases);
    return ok;
}

void rubric_free(struct rubric *rubric)
{
    for (size_t i = 0; i < rubric->count; i++) {
        free(rubric->items[i].label);
        free(rubric->items[i].name);
    }
    free(rubric->items);
    *rubric = (struct rubric){0};
}
