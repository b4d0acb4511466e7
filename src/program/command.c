#include "program/command.h"

#include "config.h"
#include "program/environment.h"
#include "program/pin_notes.h"
#include "util/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* Sets errno if not. */
static bool is_runnable(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0 || access(path, X_OK) != 0) {
        return false;
    }
    errno = S_ISDIR(file.st_mode) ? EISDIR : EACCES;
    return S_ISREG(file.st_mode);
}

static char *search_path(const char *name)
{
    for (struct span rest = span_of(program_search_path()); rest.length > 0;) {
        const struct span folder = span_take(&rest, ':');
        char *path = format_string("%.*s%s%s", (int)folder.length, folder.bytes,
                                   folder.length > 0 ? "/" : "", name);
        if (is_runnable(path)) {
            return path;
        }
        free(path);
    }
    return NULL;
}

/* Returns the program's file, for the caller to free; or NULL. */
static char *locate(const char *name, const struct workspace *workspace, struct error *error)
{
    if (!strchr(name, '/')) {
        char *found = search_path(name);
        if (!found && is_runnable(name)) {
            set_error(error, "cannot run '%s': it is not in PATH; did you mean './%s'?", name,
                      name);
        } else if (!found) {
            set_error(error, "cannot run '%s': it is not in PATH", name);
        }
        return found;
    }
    char *path = workspace && name[0] != '/' ? format_string("%s/%s", workspace->folder, name)
                                             : copy_string(name);
    if (!is_runnable(path)) {
        set_error(error, "cannot run '%s': %s", name, strerror(errno));
        free(path);
        return NULL;
    }
    return path;
}

/* A link in the sandbox leads elsewhere than it does from here. */
static bool looks_the_same_outside(const char *name, const struct workspace *workspace)
{
    char *path = format_string("%s/%s", workspace->folder, name);
    struct stat file;
    const bool is_link = lstat(path, &file) == 0 && S_ISLNK(file.st_mode);
    free(path);
    return command_is_local(name) && !is_link;
}

static bool inspect(struct command *command, const char *path, struct error *error)
{
    struct executable file;
    if (!executable_read(&file, path, error)) {
        return false;
    }
    command->kind = file.kind;
    /* One that the submission has brought or built goes by another name out here. */
    const bool is_in_sight =
        file.interpreter[0] == '/' &&
        !span_starts_with(span_of(file.interpreter), span_of(SANDBOX_WORK "/"));
    return !is_in_sight || is_runnable(file.interpreter) ||
           FAIL(error, "it needs the %s %s: %s", file.is_script ? "interpreter" : "loader",
                file.interpreter, strerror(errno));
}

bool command_split(struct words *words, const char *text, struct error *error)
{
    if (!words_split(words, span_of(text), error)) {
        return FAIL(error, "cannot read the command '%s': %s", text, error->message);
    }
    return (words->count > 0 && words->items[0][0]) || FAIL(error, "the command is empty");
}

bool command_prepare(struct command *command, const char *text, const struct workspace *workspace,
                     struct error *error)
{
    *command = (struct command){.workspace = workspace, .runtime = environment_find_runtime(error)};
    if (!command->runtime || !command_split(&command->words, text, error)) {
        return false;
    }
    const char *name = command->words.items[0];
    if (workspace && workspace->sandbox && !looks_the_same_outside(name, workspace)) {
        return true;
    }
    char *path = locate(name, workspace, error);
    const bool ok = path && (inspect(command, path, error) ||
                             FAIL(error, "cannot run '%s': %s", name, error->message));
    free(path);
    return ok;
}

void command_free(struct command *command)
{
    words_free(&command->words);
    free(command->runtime);
    command->runtime = NULL;
}

bool command_resists_pinning(const struct command *command, struct error *warning)
{
    static const char *const kinds[] = {
        [EXECUTABLE_STATIC] = "a static binary",
        [EXECUTABLE_FOREIGN] = "built for another word size",
        [EXECUTABLE_PRIVILEGED] = "setgid or setuid",
    };
    const char *name = command->words.items[0];
    if (command->kind == EXECUTABLE_ORDINARY) {
        set_error(warning, NO_JAVA_MESSAGE);
        return !HAVE_JDK && strcmp(basename(name), "java") == 0;
    }
    set_error(warning, "%s is %s, so its random numbers and clock cannot be pinned%s", name,
              kinds[command->kind],
              command->kind == EXECUTABLE_PRIVILEGED ? "; run a plain copy of it" : "");
    return true;
}

bool command_resists_watching(const struct command *command, struct error *warning)
{
    set_error(warning, UNSURE_MESSAGE ": it is built for another word size");
    return command->kind == EXECUTABLE_FOREIGN;
}

static void add_environment(struct words *variables, const struct command *command,
                            const uint64_t *seed, const struct program_plan *plan)
{
    const struct workspace *workspace = command->workspace;
    const char *runtime = command->runtime;
    if (workspace && workspace->sandbox) {
        sandbox_add_environment(variables);
        runtime = SANDBOX_RUNTIME;
    } else {
        environment_inherit(variables);
    }
    if (workspace && !workspace->sandbox) {
        environment_set(variables, "TMPDIR", workspace->temporary);
    }
    if (workspace && workspace->has_windows_headers) {
        const char *others = environment_get(variables, "CPATH");
        char *folders =
            format_string("%s/windows%s%s", runtime, others ? ":" : "", others ? others : "");
        environment_set(variables, "CPATH", folders);
        free(folders);
    }
    /* The loader would complain of a library that is of another word size. */
    const bool can_preload = command->kind != EXECUTABLE_FOREIGN;
    const struct environment_plan wanted = {
        .format = plan->is_pair ? 2 : plan->conditions.format,
        .seed = can_preload ? seed : NULL,
        .has_screen = plan->conditions.screen.columns > 0,
        .max_memory = can_preload && workspace ? workspace->max_memory : 0,
        .notes = plan->notes,
    };
    environment_add(variables, runtime, &wanted);
}

struct program *command_start(const struct command *command, const struct words *arguments,
                              const uint64_t *seed, struct program_plan plan, struct error *error)
{
    const struct workspace *workspace = command->workspace;
    struct invocation invocation = {.file = command->words.items[0]};
    words_add_all(&invocation.arguments, &command->words);
    if (arguments) {
        words_add_all(&invocation.arguments, arguments);
    }
    add_environment(&invocation.environment, command, seed, &plan);
    invocation.folder = plan.folder ? plan.folder : workspace ? workspace->folder : NULL;
    if (invocation.folder && !(workspace && workspace->sandbox)) {
        environment_set(&invocation.environment, "PWD", invocation.folder);
    }
    if (workspace) {
        plan.limits.memory = workspace->max_memory;
        plan.limits.processes = workspace->max_processes;
        plan.is_wrapped = true;
    }
    if (workspace && workspace->sandbox) {
        plan.wrappers = SANDBOX_WRAPPERS;
        sandbox_wrap(workspace->sandbox, &invocation);
    }
    struct program *program = program_start(&invocation, &plan, error);
    invocation_free(&invocation);
    return program;
}

enum verdict command_blame(const struct command *command)
{
    const bool is_bad_file = errno == ENOEXEC || errno == ENOENT || errno == EACCES;
    return command->workspace && is_bad_file ? VERDICT_NOT_BUILT : VERDICT_UNUSABLE;
}
