#include "program/command.h"

#include "config.h"
#include "program/environment.h"
#include "util/text.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* What the start of a program's file tells: its kind, and the other file that it needs to run. */

#define NATIVE_CLASS (sizeof(void *) == sizeof(Elf64_Addr) ? ELFCLASS64 : ELFCLASS32)
#define FIRST_LINE_SIZE 256 /* The kernel reads no more of a script. */

union file_start {
    char text[FIRST_LINE_SIZE];
    Elf32_Ehdr narrow;
    Elf64_Ehdr wide;
};

static bool read_at(int fd, uint64_t offset, void *bytes, size_t length)
{
    return pread(fd, bytes, length, (off_t)offset) == (ssize_t)length;
}

/* Gives a segment's header in the wide form, whichever the file has. False after the last. */
static bool read_segment(int fd, const union file_start *file, size_t index, Elf64_Phdr *segment)
{
    if (file->text[EI_CLASS] == ELFCLASS64) {
        return index < file->wide.e_phnum &&
               read_at(fd, file->wide.e_phoff + index * sizeof *segment, segment, sizeof *segment);
    }
    Elf32_Phdr narrow = {0};
    const bool ok =
        index < file->narrow.e_phnum &&
        read_at(fd, file->narrow.e_phoff + index * sizeof narrow, &narrow, sizeof narrow);
    *segment = (Elf64_Phdr){
        .p_type = narrow.p_type, .p_offset = narrow.p_offset, .p_filesz = narrow.p_filesz};
    return ok;
}

static bool is_privileged(int fd)
{
    struct stat file;
    return fstat(fd, &file) == 0 && ((file.st_mode & S_ISUID && file.st_uid != getuid()) ||
                                     (file.st_mode & S_ISGID && file.st_gid != getgid()));
}

static void read_binary(struct executable *executable, int fd, const union file_start *file)
{
    executable->kind = EXECUTABLE_STATIC;
    Elf64_Phdr segment;
    for (size_t i = 0; read_segment(fd, file, i, &segment); i++) {
        if (segment.p_type == PT_INTERP && segment.p_filesz < sizeof executable->interpreter &&
            read_at(fd, segment.p_offset, executable->interpreter, (size_t)segment.p_filesz)) {
            executable->kind = is_privileged(fd) ? EXECUTABLE_PRIVILEGED : EXECUTABLE_ORDINARY;
        }
    }
    if (file->text[EI_CLASS] != NATIVE_CLASS) {
        executable->kind = EXECUTABLE_FOREIGN;
    }
}

static bool read_script(struct executable *executable, char *line, struct error *error)
{
    char *rest = NULL;
    const char *interpreter = strtok_r(line, " \t", &rest);
    const char *argument = strtok_r(NULL, " \t", &rest);
    if (!interpreter) {
        return FAIL(error, "its #! line names no interpreter");
    }
    executable->is_script = true;
    snprintf(executable->interpreter, sizeof executable->interpreter, "%s", interpreter);
    /* Perl overlooks a carriage return after its options, and so does `env -S`. */
    const bool is_forgiven = strstr(interpreter, "perl") && argument;
    const char *last = argument ? argument : interpreter;
    if (!is_forgiven && span_ends_with(span_of(last), "\r")) {
        return FAIL(error,
                    "its #! line ends in a carriage return; save it with LF line ends, not CRLF");
    }
    return true;
}

static bool read_start(struct executable *executable, int fd, struct error *error)
{
    union file_start file = {0};
    if (read(fd, file.text, sizeof file.text - 1) <= 0) {
        return true;
    }
    if (memcmp(file.text, ELFMAG, SELFMAG) == 0) {
        read_binary(executable, fd, &file);
        return true;
    }
    file.text[strcspn(file.text, "\n")] = '\0';
    const struct span line = span_of(file.text);
    const struct span unmarked = without_byte_order_mark(line);
    if (!span_starts_with(unmarked, span_of("#!"))) {
        return true;
    }
    if (unmarked.length < line.length) {
        return FAIL(error, "a byte-order mark stands before its #!; save it as UTF-8 without one");
    }
    return read_script(executable, file.text + 2, error);
}

bool executable_read(struct executable *executable, const char *path, struct error *error)
{
    *executable = (struct executable){0};
    const int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0) {
        return true;
    }
    const bool ok = read_start(executable, fd, error);
    close(fd);
    return ok;
}

/* Finding the program, and starting it. */

/* A program that runs out of so many has only itself to blame. */
#define AMPLE_THREADS 1024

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
    SCOPED_FREE char *path = format_string("%s/%s", workspace->folder, name);
    struct stat file;
    const bool is_link = lstat(path, &file) == 0 && S_ISLNK(file.st_mode);
    return command_is_local(name) && !is_link;
}

static bool inspect(struct command *command, const char *path, struct error *error)
{
    struct executable file;
    if (!executable_read(&file, path, error)) {
        return false;
    }
    command->kind = file.kind;
    command->is_script = file.is_script;
    /* One that the submission has brought or built goes by another name out here. */
    const bool is_in_sight =
        file.interpreter[0] == '/' &&
        !span_starts_with(span_of(file.interpreter), span_of(SANDBOX_WORK "/"));
    if (is_in_sight && !is_runnable(file.interpreter)) {
        return FAIL(error, "it needs the %s %s: %s", file.is_script ? "interpreter" : "loader",
                    file.interpreter, strerror(errno));
    }
    return true;
}

bool command_split(struct words *words, const char *text, struct error *error)
{
    if (!words_split(words, span_of(text), error)) {
        return FAIL(error, "cannot read the command '%s': %s", text, error->message);
    }
    if (words->count == 0 || !words->items[0][0]) {
        return FAIL(error, "the command is empty");
    }
    return true;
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
    if (!path) {
        return false;
    }
    const bool ok = inspect(command, path, error);
    if (!ok) {
        set_error(error, "cannot run '%s': %s", name, error->message);
    }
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
    if (plan->emptied) {
        environment_set(variables, plan->emptied, "");
    }
    if (workspace && !workspace->sandbox) {
        environment_set(variables, "TMPDIR", workspace->temporary);
    }
    if (workspace && workspace->has_windows_headers) {
        const char *others = environment_get(variables, "CPATH");
        SCOPED_FREE char *folders =
            format_string("%s/windows%s%s", runtime, others ? ":" : "", others ? others : "");
        environment_set(variables, "CPATH", folders);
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
    SCOPED(invocation) invocation = {.file = command->words.items[0]};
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
        const size_t threads = workspace->max_threads;
        plan.limits.threads = threads < AMPLE_THREADS ? threads : 0;
        sandbox_wrap(workspace->sandbox, &invocation, threads);
    }
    return program_start(&invocation, &plan, error);
}

enum verdict command_blame(const struct command *command)
{
    const bool is_bad_file = errno == ENOEXEC || errno == ENOENT || errno == EACCES;
    /* In a sandbox, the file that is started is gamehost's own. */
    const struct workspace *workspace = command->workspace;
    return workspace && !workspace->sandbox && is_bad_file ? VERDICT_NOT_BUILT : VERDICT_UNUSABLE;
}
