#include "tools/grade/assignment.h"

#include "harness/judge.h"
#include "tools/grade/unpack.h"
#include "util/file.h"
#include "util/text.h"

#include <fnmatch.h>
#include <limits.h>
#include <pwd.h>
#include <unistd.h>

size_t settings_write_to(const struct grade_settings *settings, const char *path)
{
    const char *const paths[] = {settings->csv, settings->html, settings->gradebook};
    size_t count = 0;
    for (size_t i = 0; path && i < COUNT_OF(paths); i++) {
        count += paths[i] && strcmp(paths[i], path) == 0;
    }
    return count;
}

/* The tests. */

/* Its path starts at `folder`, if it lies there. That may be NULL. */
static char *name_of(const struct test_case *test_case, const char *folder, bool with_title)
{
    struct test_case shown = *test_case;
    if (folder && span_starts_with(span_of(shown.path), span_of(folder))) {
        shown.path += strlen(folder);
    }
    SCOPED(buffer) text = {0};
    add_case_name(&text, &shown, with_title);
    return copy_span(buffer_span(&text));
}

bool case_shares_folder(const struct test_case *test_case)
{
    const struct setup setup = transcript_setup(test_case->transcript);
    return !setup_needs_fresh_folder(&setup);
}

static void add_criterion(struct rubric *rubric, const struct test_case *test_case,
                          const char *folder)
{
    const struct transcript *transcript = test_case->transcript;
    char *label = name_of(test_case, folder, false);
    SCOPED(buffer) title = {0};
    add_visible(&title, transcript->title);
    const struct criterion criterion = {
        .points = transcript->points,
        .label = label,
        .name = name_of(test_case, folder, true),
        .title = copy_string(title.length > 0 ? buffer_string(&title) : file_name_of(label)),
        .is_hidden = transcript->is_hidden,
    };
    APPEND(rubric->items, rubric->count, rubric->capacity, criterion);
    rubric->total += transcript->points;
    rubric->has_hidden |= transcript->is_hidden;
    rubric->uses_shared_folder |= case_shares_folder(test_case);
    rubric->uses_fresh_folders |= !case_shares_folder(test_case);
}

bool assignment_load_tests(struct assignment *assignment, const struct file_list *files)
{
    const struct grade_settings *settings = assignment->settings;
    assignment->rubric.files = files;
    SCOPED(cases) cases = {.files = files, .settings = &settings->check};
    bool are_usable = true;
    for (struct position at = {0}; at.file < files->count;) {
        const struct test_case *test_case = cases_load(&cases, at);
        at = test_case->next;
        if (test_case->problem) {
            complain("%s", test_case->problem);
            are_usable = false;
            continue;
        }
        if (silence_passes(test_case, &settings->check)) {
            complain("warning: %s:%zu: a program that prints nothing would pass this test",
                     test_case->path, test_case->transcript->line);
        }
        add_criterion(&assignment->rubric, test_case, settings->config_folder);
    }
    return are_usable;
}

/* No output takes the place of an input. */

/* `command` may be NULL. It runs in `folder`, which ends in a slash, or with NULL here. */
static bool is_word_of(const char *command, const char *folder, const char *path)
{
    SCOPED(words) words = {0};
    struct error unused;
    words_split(&words, span_of(command ? command : ""), &unused);
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        SCOPED_FREE char *file =
            format_string("%s%s", folder && word[0] != '/' ? folder : "", word);
        if (is_same_path(path, file)) {
            return true;
        }
    }
    return false;
}

/* A report that an earlier run left among the students' files is not theirs. */
static bool is_of_student(const struct assignment *assignment, const char *path)
{
    char output[PATH_MAX];
    if (!realpath(path, output) || file_contains(path, span_of(CSV_HEADING)) ||
        file_contains(path, span_of("<title>Marks</title>"))) {
        return false;
    }
    /* Nor are the gradebook and the wordings, beside the submissions. */
    const struct grade_settings *settings = assignment->settings;
    char upload[PATH_MAX];
    bool is_it = settings->submissions && realpath(settings->submissions, upload) &&
                 path_lies_in(output, upload) &&
                 (path == settings->csv || path == settings->html || !is_folder(upload));
    for (size_t i = 0; !is_it && i < assignment->class.count; i++) {
        const struct words *paths = &assignment->class.items[i].paths;
        for (size_t j = 0; !is_it && j < paths->count; j++) {
            is_it = realpath(paths->items[j], upload) && path_lies_in(output, upload);
        }
    }
    return is_it;
}

/* What the file that `path` names is, if it is the teacher's and the run reads it under another
 * option; or NULL. */
static const char *input_at(const struct assignment *assignment, const char *path)
{
    const struct grade_settings *settings = assignment->settings;
    const char *wordings = settings->check.wordings_path;
    if (file_list_covers(assignment->rubric.files, path)) {
        return "a transcript, or a part of a test";
    }
    if (is_same_path(path, settings->config) ||
        is_word_of(settings->check.checker, settings->check.checker_folder, path) ||
        is_word_of(settings->explore->reference, NULL, path)) {
        return "the file of --config, --checker or --reference";
    }
    if (path != wordings && is_same_path(path, wordings)) {
        return "the wordings";
    }
    /* The gradebook may take the roster's place, since it holds all that the roster does. */
    return path != settings->gradebook && is_same_path(path, settings->roster) ? "the roster"
                                                                               : NULL;
}

static bool check_outputs(const struct assignment *assignment, struct error *error)
{
    const struct grade_settings *settings = assignment->settings;
    const struct {
        const char *option, *path;
    } outputs[] = {{"--csv", settings->csv},
                   {"--html", settings->html},
                   {"--gradebook", settings->gradebook},
                   {"--wordings", settings->check.wordings_path}};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        const char *path = outputs[i].path;
        struct stat status;
        if (!path || strcmp(path, "-") == 0 ||
            (stat(path, &status) == 0 && !S_ISREG(status.st_mode))) {
            continue;
        }
        const char *input = input_at(assignment, path);
        if (input || is_of_student(assignment, path)) {
            return FAIL(error, "%s will not write over %s: %s", outputs[i].option,
                        input ? input : "what was handed in", path);
        }
    }
    return true;
}

/* The class, and what is hidden from it. */

/* `path` may be NULL. The class leaves out gamehost's own folders, so one that is a student's would
 * drop that student. `pattern` matches the names that gamehost gives in it. */
static bool make_own_folder(struct assignment *assignment, const char *path, const char *pattern,
                            struct error *error)
{
    char resolved[PATH_MAX];
    if (!path) {
        return true;
    }
    if (!folder_make(path, ACCESSPERMS) || !realpath(path, resolved)) {
        return FAIL_SYSTEM(error, "cannot make the folder %s", path);
    }
    WORDS_ADD(&assignment->own_folders, resolved);
    SCOPED_FREE char *parent = format_string("%s/..", path);
    SCOPED(words) names = {0};
    if (is_same_path(parent, assignment->settings->submissions)) {
        folder_list(path, &names);
    }
    for (size_t i = 0; i < names.count; i++) {
        if (names.items[i][0] != '.' && fnmatch(pattern, names.items[i], FNM_EXTMATCH) != 0) {
            return FAIL(error,
                        "%s lies among the submissions and holds %s, so it may be a student's; "
                        "name another folder",
                        path, names.items[i]);
        }
    }
    return true;
}

/* Fails at a file that is not the teacher's. One that could be a student's is not, whichever option
 * names it too. */
static enum walk_step expect_teachers(void *context, const struct folder_entry *entry,
                                      struct error *error)
{
    (void)error;
    const struct assignment *assignment = context;
    const struct grade_settings *settings = assignment->settings;
    const char *name = file_name_of(entry->path);
    if (is_clutter(span_of(name))) {
        return WALK_SKIP;
    }
    const bool is_teachers =
        !is_lms_name(name) && archive_stem_length(name) == 0 &&
        (is_same_path(entry->path, settings->csv) || is_same_path(entry->path, settings->html) ||
         is_same_path(entry->path, settings->gradebook) || input_at(assignment, entry->path));
    return is_teachers || S_ISDIR(entry->status->st_mode) ? WALK_ON : WALK_FAILED;
}

/* A folder is the teacher's if it is one of gamehost's own, or holds tests and no file but the
 * teacher's. So far, the secrets are the folders of the tests. */
static bool is_teachers(struct assignment *assignment, const char *path)
{
    char resolved[PATH_MAX];
    if (!realpath(path, resolved)) {
        return false;
    }
    bool may_be = !is_folder(path);
    for (size_t i = 0; i < assignment->secrets.count; i++) {
        may_be |= path_lies_in(assignment->secrets.items[i], resolved);
    }
    struct error unused;
    return words_contain(&assignment->own_folders, resolved) ||
           (may_be && folder_walk(path, expect_teachers, assignment, &unused));
}

static bool find_class(struct assignment *assignment, struct error *error)
{
    const struct grade_settings *settings = assignment->settings;
    if (settings->submission) {
        return submissions_take_one(&assignment->class, settings->submission, error);
    }
    SCOPED(words) names = {0};
    SCOPED(words) skipped = {0};
    folder_list(settings->submissions, &names);
    for (size_t i = 0; i < names.count; i++) {
        SCOPED_FREE char *path = format_string("%s/%s", settings->submissions, names.items[i]);
        if (is_teachers(assignment, path)) {
            WORDS_ADD(&skipped, names.items[i]);
        }
    }
    return submissions_find(&assignment->class, settings->submissions, settings->lms,
                            assignment->scratch, &skipped, error);
}

/* For a file, its folder: the others beside it are likely to be as secret. */
static void add_secret(struct words *secrets, const char *path, bool is_file)
{
    char resolved[PATH_MAX];
    if (!path || !realpath(path, resolved)) {
        return;
    }
    const size_t length =
        is_file ? (size_t)(file_name_of(resolved) - 1 - resolved) : strlen(resolved);
    const struct span folder = {resolved, length};
    if (secrets->count == 0 || !span_is(folder, secrets->items[secrets->count - 1])) {
        words_add(secrets, folder);
    }
}

static bool hide_secrets(struct assignment *assignment, struct error *error)
{
    struct words *secrets = &assignment->secrets;
    const struct grade_settings *settings = assignment->settings;
    const struct passwd *teacher = getpwuid(getuid());
    add_secret(secrets, teacher ? teacher->pw_dir : NULL, false);
    add_secret(secrets, getenv("HOME"), false);
    add_secret(secrets, settings->submissions, false);
    add_secret(secrets, settings->roster, false);
    add_secret(secrets, settings->check.wordings_path, false);
    /* Any of them may be a link to somewhere else. */
    for (size_t i = 0; i < assignment->class.count; i++) {
        const struct words *paths = &assignment->class.items[i].paths;
        for (size_t j = 0; j < paths->count; j++) {
            add_secret(secrets, paths->items[j], false);
        }
    }
    words_add_all(secrets, &assignment->own_folders);
    if (settings->is_unsandboxed) {
        return true;
    }
    for (size_t i = 0; i < settings->exposed.count; i++) {
        if (words_contain(secrets, settings->exposed.items[i])) {
            return FAIL(error,
                        "--expose: %s holds transcripts or submissions, or is your home; name a "
                        "folder of its own",
                        settings->exposed.items[i]);
        }
    }
    mounts_add(&assignment->mounts, &settings->exposed, secrets);
    return true;
}

bool assignment_load_class(struct assignment *assignment, struct error *error)
{
    const struct grade_settings *settings = assignment->settings;
    WORDS_ADD(&assignment->own_folders, assignment->scratch);
    for (size_t i = 0; i < assignment->rubric.files->count; i++) {
        add_secret(&assignment->secrets, file_list_path(assignment->rubric.files, i), true);
    }
    /* The outputs are checked before a folder is made, and again once the students are known. */
    if (!check_outputs(assignment, error)) {
        return false;
    }
    if (!make_own_folder(assignment, settings->cache, "+([0-9a-f])", error)) {
        return false;
    }
    if (!make_own_folder(assignment, settings->feedback, "*.html", error)) {
        return false;
    }
    if (!make_own_folder(assignment, settings->explore->folder, "*" TRANSCRIPT_SUFFIX, error)) {
        return false;
    }
    if (!find_class(assignment, error)) {
        return false;
    }
    if (!check_outputs(assignment, error)) {
        return false;
    }
    return hide_secrets(assignment, error);
}

void assignment_free(struct assignment *assignment)
{
    struct rubric *rubric = &assignment->rubric;
    for (size_t i = 0; i < rubric->count; i++) {
        free(rubric->items[i].label);
        free(rubric->items[i].name);
        free(rubric->items[i].title);
    }
    free(rubric->items);
    submissions_free(&assignment->class);
    words_free(&assignment->own_folders);
    words_free(&assignment->secrets);
    words_free(&assignment->mounts);
}
