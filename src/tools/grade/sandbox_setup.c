#include "tools/grade/sandbox_setup.h"

#include "program/environment.h"
#include "program/mounts.h"
#include "tools/grade/build.h"
#include "tools/grade/work_area.h"
#include "util/file.h"
#include "util/memory.h"

#include <fcntl.h>
#include <limits.h>
#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

#define FINDER "/bin/sh -c 'command -v -- \"$0\" || exit 99' "
#define STATUS_NOT_FOUND 99

#define APPARMOR_SETTING "apparmor_restrict_unprivileged_userns"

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

static void list_secrets(struct assignment *assignment)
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
    for (size_t i = 0; i < assignment->rubric.files->count; i++) {
        add_secret(secrets, file_list_path(assignment->rubric.files, i), true);
    }
    words_add_all(secrets, &assignment->own_folders);
}

static bool plan_mounts(struct assignment *assignment, struct error *error)
{
    const struct words *exposed = &assignment->settings->exposed;
    for (size_t i = 0; i < exposed->count; i++) {
        if (words_contain(&assignment->secrets, exposed->items[i])) {
            return FAIL(error,
                        "--expose: %s holds transcripts or submissions, or is your home; name a "
                        "folder of its own",
                        exposed->items[i]);
        }
    }
    mounts_add(&assignment->mounts, exposed, &assignment->secrets);
    return true;
}

/* By the setting, or else by the two steps at which bubblewrap is known to be refused. */
static bool is_apparmor_to_blame(const char *cause)
{
    char setting = '0';
    const int fd = open("/proc/sys/kernel/" APPARMOR_SETTING, O_RDONLY | O_CLOEXEC);
    const bool is_restricted = fd >= 0 && read(fd, &setting, 1) == 1 && setting == '1';
    if (fd >= 0) {
        close(fd);
    }
    return (is_restricted && !strstr(cause, "cannot run 'bwrap'")) ||
           strstr(cause, "RTM_NEWADDR") || strstr(cause, "uid map: Permission denied");
}

/* Puts the cure after the cause, and is false. */
static bool blame_sandbox(struct error *error)
{
    return FAIL(error,
                "the sandbox does not work (%s); %s, or give --no-sandbox to run the submissions "
                "with all of your rights",
                error->message,
                is_apparmor_to_blame(error->message)
                    ? "AppArmor forbids user namespaces, as on Ubuntu 24.04: allow them with "
                      "'sudo sysctl kernel." APPARMOR_SETTING "=0'"
                    : "install or repair bubblewrap");
}

/* Sets `path` to where the program is in the area, or clears it if it is not there. False if no
 * command runs. */
static bool look_up(const struct work_area *area, const char *name, struct buffer *path,
                    struct error *error)
{
    struct buffer command = {0};
    buffer_add_text(&command, FINDER);
    add_quoted(&command, name);
    struct build build = {.command = buffer_string(&command),
                          .workspace = &area->workspace,
                          .timeout = DEFAULT_BUILD_TIMEOUT};
    const bool is_found = build_run(&build) == VERDICT_PASSED;
    struct span log = buffer_span(&build.log);
    const struct span line = span_take(&log, '\n');
    buffer_set(path, is_found ? line : span_of(""));
    const struct span cause = line.length > 0 ? line : span_of(build.failure.message);
    const bool ok =
        work_area_has_worked(area, error) && (is_found || build.status == STATUS_NOT_FOUND ||
                                              FAIL(error, "%.*s", (int)cause.length, cause.bytes));
    buffer_free(&build.log);
    buffer_free(&command);
    return ok || (area->sandbox && blame_sandbox(error));
}

/* `own` is the program of that name for the teacher, and `found` the one for a submission. */
static bool compare_programs(const char *name, const char *own, const char *found,
                             bool is_sandboxed, struct error *error)
{
    if (found[0] == '\0' && own[0] != '\0') {
        return FAIL(error,
                    "cannot run '%s': the sandbox cannot see %s; --expose=DIR shows it a folder",
                    name, own);
    }
    if (found[0] == '\0') {
        return FAIL(error, "cannot run '%s': it is not found%s%s", name,
                    is_sandboxed ? " in the sandbox, where --expose=DIR shows another folder" : "",
                    name[0] == '/' ? "" : "; a submission's own program is written ./NAME");
    }
    if (own[0] != '\0' && strcmp(own, found) != 0) {
        complain("warning: your '%s' is %s, which the sandbox cannot see, so the submissions get "
                 "%s; --expose=DIR shows it a folder",
                 name, own, found);
    }
    return true;
}

/* `outside` is the same as `area` if there is no sandbox. */
static bool try_command(const struct work_area *area, const struct work_area *outside,
                        const char *text, struct error *error)
{
    struct words words = {0};
    struct buffer own = {0};
    struct buffer found = {0};
    bool ok = command_split(&words, text, error);
    if (ok) {
        /* A submission's own program is not there yet, but the sandbox is tried all the same. */
        const char *name = command_is_local(words.items[0]) ? "/bin/sh" : words.items[0];
        ok = look_up(area, name, &found, error) && look_up(outside, name, &own, error) &&
             compare_programs(name, buffer_string(&own), buffer_string(&found), area != outside,
                              error);
    }
    buffer_free(&found);
    buffer_free(&own);
    words_free(&words);
    return ok;
}

static bool open_areas(const struct assignment *assignment, struct work_area *outside,
                       struct work_area *inside, struct error *error)
{
    char *runtime = environment_find_runtime(error);
    const bool has_runtime = runtime != NULL;
    free(runtime);
    return has_runtime && work_area_open(outside, &(struct words){0}, assignment->scratch, error) &&
           (assignment->settings->is_unsandboxed ||
            (work_area_open(inside, &assignment->mounts, assignment->scratch, error) &&
             work_area_allow(inside, DEFAULT_MAX_DISK, 0, error)) ||
            blame_sandbox(error));
}

bool sandbox_set_up(struct assignment *assignment, struct error *error)
{
    const struct grade_settings *settings = assignment->settings;
    if (settings->is_unsandboxed && settings->max_disk != DEFAULT_MAX_DISK) {
        complain("warning: --max-disk cannot be enforced without the sandbox");
    }
    list_secrets(assignment);
    struct work_area outside = {0};
    struct work_area inside = {0};
    const struct work_area *area = settings->is_unsandboxed ? &outside : &inside;
    const bool ok = (settings->is_unsandboxed || plan_mounts(assignment, error)) &&
                    open_areas(assignment, &outside, &inside, error) &&
                    (!settings->build || try_command(area, &outside, settings->build, error)) &&
                    try_command(area, &outside, settings->exec.command, error);
    work_area_close(&inside);
    work_area_close(&outside);
    return ok;
}
