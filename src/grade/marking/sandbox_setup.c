#include "grade/marking/sandbox_setup.h"

#include "exec/environment.h"
#include "grade/marking/build.h"
#include "util/file.h"
#include "util/memory.h"

#include <limits.h>
#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

#define FINDER "/bin/sh -c 'command -v -- \"$0\" || exit 99' "
#define STATUS_NOT_FOUND 99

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

static void list_secrets(struct words *secrets, const char *submissions, const struct words *names,
                         const struct file_list *transcripts)
{
    const struct passwd *teacher = getpwuid(getuid());
    add_secret(secrets, teacher ? teacher->pw_dir : NULL, false);
    add_secret(secrets, getenv("HOME"), false);
    add_secret(secrets, submissions, false);
    /* Any of them may be a link to somewhere else. */
    for (size_t i = 0; i < names->count; i++) {
        char *path = format_string("%s/%s", submissions, names->items[i]);
        add_secret(secrets, path, false);
        free(path);
    }
    for (size_t i = 0; i < transcripts->count; i++) {
        add_secret(secrets, file_list_path(transcripts, i), true);
    }
}

struct sandbox *sandbox_set_up(const struct grade_settings *settings,
                               const struct file_list *transcripts, const struct words *names,
                               const char *scratch, struct error *error)
{
    struct words secrets = {0};
    list_secrets(&secrets, settings->submissions, names, transcripts);
    add_secret(&secrets, scratch, false);
    bool ok = true;
    for (size_t i = 0; ok && i < settings->exposed.count; i++) {
        const char *folder = settings->exposed.items[i];
        ok = !words_contain(&secrets, folder) ||
             FAIL(error,
                  "--expose: %s holds transcripts or submissions, or is your home; name a "
                  "folder of its own",
                  folder);
    }
    struct sandbox *sandbox = ok ? sandbox_create(&settings->exposed, &secrets) : NULL;
    words_free(&secrets);
    return sandbox;
}

static void explain(const struct build *build, const char *name, struct error *error)
{
    const bool is_sandboxed = build->workspace->sandbox != NULL;
    struct span log = buffer_span(&build->log);
    const struct span cause =
        log.length > 0 ? span_take(&log, '\n') : span_of(build->failure.message);
    if (build->status == STATUS_NOT_FOUND) {
        set_error(error, "cannot run '%s': it is not found%s%s", name,
                  is_sandboxed ? " in the sandbox, where --expose=DIR shows another folder" : "",
                  name[0] == '/' ? "" : "; a submission's own program is written ./NAME");
    } else if (is_sandboxed) {
        set_error(error,
                  "the sandbox does not work (%.*s); install or repair bubblewrap, or give "
                  "--no-sandbox to run the submissions with all of your rights",
                  (int)cause.length, cause.bytes);
    } else {
        set_error(error, "%.*s", (int)cause.length, cause.bytes);
    }
}

static bool find_program(const struct workspace *workspace, const char *name, struct error *error)
{
    struct buffer command = {0};
    buffer_add_text(&command, FINDER);
    add_quoted(&command, name);
    struct build build = {.command = buffer_string(&command),
                          .workspace = workspace,
                          .timeout = DEFAULT_BUILD_TIMEOUT};
    const bool ok = build_run(&build) == VERDICT_PASSED;
    if (!ok) {
        explain(&build, name, error);
    }
    buffer_free(&build.log);
    buffer_free(&command);
    return ok;
}

static bool try_command(const struct workspace *workspace, const char *text, struct error *error)
{
    struct words words = {0};
    /* A submission's own program is not there yet, but the sandbox is tried all the same. */
    const bool ok =
        command_split(&words, text, error) &&
        find_program(workspace, command_is_local(words.items[0]) ? "/bin/sh" : words.items[0],
                     error);
    words_free(&words);
    return ok;
}

bool sandbox_try(const struct grade_settings *settings, const struct sandbox *sandbox,
                 const char *scratch, struct error *error)
{
    const struct workspace workspace = {
        .folder = scratch, .sandbox = sandbox, .temporary = scratch};
    char *runtime = environment_find_runtime(error);
    const bool has_runtime = runtime != NULL;
    free(runtime);
    return has_runtime && (!settings->build || try_command(&workspace, settings->build, error)) &&
           try_command(&workspace, settings->exec.command, error);
}
