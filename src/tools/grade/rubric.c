#include "tools/grade/rubric.h"

#include "harness/judge.h"
#include "util/file.h"
#include "util/text.h"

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

/* Its path starts at `folder`, if it lies there. That may be NULL. */
static char *name_of(const struct test_case *test_case, const char *folder, bool with_title)
{
    struct test_case shown = *test_case;
    if (folder && span_starts_with(span_of(shown.path), span_of(folder))) {
        shown.path += strlen(folder);
    }
    struct buffer text = {0};
    add_case_name(&text, &shown, with_title);
    char *name = copy_span(buffer_span(&text));
    buffer_free(&text);
    return name;
}

static char *title_of(const struct test_case *test_case, const char *label)
{
    const struct span title = test_case->transcript ? test_case->transcript->title : span_of("");
    struct buffer text = {0};
    add_visible(&text, title);
    char *shown = copy_string(title.length > 0 ? buffer_string(&text) : file_name_of(label));
    buffer_free(&text);
    return shown;
}

bool case_shares_folder(const struct test_case *test_case)
{
    const struct setup setup = transcript_setup(test_case->transcript);
    return !setup_needs_fresh_folder(&setup);
}

static void add_criterion(struct rubric *rubric, const struct test_case *test_case,
                          const char *folder)
{
    rubric->items =
        grow(rubric->items, &rubric->capacity, rubric->count + 1, sizeof *rubric->items);
    rubric->items[rubric->count++] = (struct criterion){
        .points = case_points(test_case),
        .label = name_of(test_case, folder, false),
        .name = name_of(test_case, folder, true),
    };
    struct criterion *added = &rubric->items[rubric->count - 1];
    added->title = title_of(test_case, added->label);
    if (test_case->transcript) {
        added->is_hidden = test_case->transcript->is_hidden;
        rubric->has_hidden |= added->is_hidden;
        rubric->uses_shared_folder |= case_shares_folder(test_case);
        rubric->uses_fresh_folders |= !case_shares_folder(test_case);
    }
    rubric->total += case_points(test_case);
}

bool rubric_load(struct rubric *rubric, const struct file_list *files,
                 const struct grade_settings *settings)
{
    *rubric = (struct rubric){.files = files};
    struct cases *cases = cases_create(files, &settings->check);
    bool ok = true;
    for (struct position at = {0}; at.file < files->count;) {
        const struct test_case *test_case = cases_load(cases, at);
        ok = check_usable(test_case, &settings->check) && ok;
        add_criterion(rubric, test_case, settings->config_folder);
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
        free(rubric->items[i].title);
    }
    free(rubric->items);
    *rubric = (struct rubric){0};
}
