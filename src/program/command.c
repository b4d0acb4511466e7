#include "program/command.h"

#include "config.h"
#include "util/text.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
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

static void read_binary(struct executable *executable, int fd, const union file_start *file)
{
    struct stat status;
    const bool is_privileged =
        fstat(fd, &status) == 0 && ((status.st_mode & S_ISUID && status.st_uid != getuid()) ||
                                    (status.st_mode & S_ISGID && status.st_gid != getgid()));
    executable->kind = EXECUTABLE_STATIC;
    Elf64_Phdr segment;
    for (size_t i = 0; read_segment(fd, file, i, &segment); i++) {
        if (segment.p_type == PT_INTERP && segment.p_filesz < sizeof executable->interpreter &&
            read_at(fd, segment.p_offset, executable->interpreter, (size_t)segment.p_filesz)) {
            executable->kind = is_privileged ? EXECUTABLE_PRIVILEGED : EXECUTABLE_ORDINARY;
        }
    }
    if (file->text[EI_CLASS] != NATIVE_CLASS) {
        executable->kind = EXECUTABLE_FOREIGN;
    }
}

/* `line` is what follows the #!. */
static bool read_script(struct executable *executable, char *line, struct error *error)
{
    char *rest = NULL;
    line[strcspn(line, "\n")] = '\0';
    const char *interpreter = strtok_r(line, " \t", &rest);
    const char *argument = strtok_r(NULL, " \t", &rest);
    if (!interpreter) {
        return FAIL(error, "its #! line names no interpreter");
    }
    executable->is_script = true;
    snprintf(executable->interpreter, sizeof executable->interpreter, "%s", interpreter);
    /* Perl overlooks a carriage return after its options, and so does `env -S`. */
    const bool is_forgiven = strstr(interpreter, "perl") && argument;
    return is_forgiven || !span_ends_with(span_of(argument ? argument : interpreter), "\r") ||
           FAIL(error,
                "its #! line ends in a carriage return; save it with LF line ends, not CRLF");
}

bool executable_read(struct executable *executable, const char *path, struct error *error)
{
    *executable = (struct executable){0};
    union file_start file = {0};
    SCOPED_FD const int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0 || read(fd, file.text, sizeof file.text - 1) <= 0) {
        return true;
    }
    if (memcmp(file.text, ELFMAG, SELFMAG) == 0) {
        read_binary(executable, fd, &file);
    } else if (span_starts_with(span_of(file.text), span_of("#!"))) {
        return read_script(executable, file.text + 2, error);
    } else if (span_starts_with(without_byte_order_mark(span_of(file.text)), span_of("#!"))) {
        return FAIL(error, "a byte-order mark stands before its #!; save it as UTF-8 without one");
    }
    return true;
}

/* Finding the program. */

#define NO_JAVA_MESSAGE                                                                            \
    "this gamehost was built without a JDK, so it cannot pin Java's random numbers; install a "    \
    "JDK, and run ./configure and make again"

static bool inspect(struct command *command, const char *name, struct error *error)
{
    const char *folder = command->workspace->folder;
    SCOPED_FREE char *path =
        folder && command_is_local(name) ? format_string("%s/%s", folder, name) : copy_string(name);
    struct stat link;
    /* A link in the sandbox leads elsewhere than it does from here. */
    if (command->workspace->sandbox &&
        (!command_is_local(name) || (lstat(path, &link) == 0 && S_ISLNK(link.st_mode)))) {
        return true;
    }
    char found[PATH_MAX];
    if (!find_program(path, found)) {
        return strchr(name, '/')   ? FAIL(error, "%s", strerror(errno))
               : is_runnable(name) ? FAIL(error, "it is not in PATH; did you mean './%s'?", name)
                                   : FAIL(error, "it is not in PATH");
    }
    struct executable file;
    if (!executable_read(&file, found, error)) {
        return false;
    }
    command->kind = file.kind;
    command->is_script = file.is_script;
    /* One that the submission has brought or built goes by another name out here. */
    const bool is_in_sight =
        file.interpreter[0] == '/' &&
        !span_starts_with(span_of(file.interpreter), span_of(SANDBOX_WORK "/"));
    if (is_in_sight && !is_runnable(file.interpreter)) {
        return FAIL_SYSTEM(error, "it needs the %s %s", file.is_script ? "interpreter" : "loader",
                           file.interpreter);
    }
    return true;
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
    static const struct workspace here = {0};
    *command = (struct command){.workspace = workspace ? workspace : &here,
                                .runtime = find_runtime(error)};
    if (!command->runtime || !command_split(&command->words, text, error)) {
        return false;
    }
    if (!inspect(command, command->words.items[0], error)) {
        return FAIL(error, "cannot run '%s': %s", command->words.items[0], error->message);
    }
    return true;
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

enum verdict command_blame(const struct command *command)
{
    const bool is_bad_file =
        errno == ENOEXEC || errno == ENOENT || errno == EACCES || errno == EISDIR;
    /* In a sandbox, the file that is started is gamehost's own. */
    const bool is_its_own = command->workspace->folder && !command->workspace->sandbox;
    return is_its_own && is_bad_file ? VERDICT_NOT_BUILT : VERDICT_UNUSABLE;
}

/* Its environment. */

#define JAVA_LAUNCHER "gamehost-java-launcher.so"
#define JAVA_AGENT "gamehost-java-agent.so"

static char **find_variable(const struct words *variables, const char *name)
{
    const size_t length = strlen(name);
    for (size_t i = 0; i < variables->count; i++) {
        const char *variable = variables->items[i];
        /* Every play asks this thousands of times, and the first letter mostly settles it. */
        if (variable[0] == name[0] && strncmp(variable, name, length) == 0 &&
            variable[length] == '=') {
            return &variables->items[i];
        }
    }
    return NULL;
}

/* NULL if it is not set. */
static const char *get(const struct words *variables, const char *name)
{
    char *const *variable = find_variable(variables, name);
    return variable ? *variable + strlen(name) + 1 : NULL;
}

void environment_set(struct words *variables, const char *name, const char *value)
{
    char *fresh = format_string("%s=%s", name, value);
    char **old = find_variable(variables, name);
    if (old) {
        free(*old);
        *old = fresh;
    } else {
        WORDS_ADD(variables, fresh);
        free(fresh);
    }
}

/* Sets the variable to `value`, which it frees. */
static void set_owned(struct words *variables, const char *name, char *value)
{
    environment_set(variables, name, value);
    free(value);
}

static void unset(struct words *variables, const char *name)
{
    char **old = find_variable(variables, name);
    if (old) {
        free(*old);
        *old = variables->items[--variables->count];
        variables->items[variables->count] = NULL;
    }
}

/* Puts `item` first in a list. */
static void prepend(struct words *variables, const char *name, const char *item, char separator)
{
    const char *old = get(variables, name);
    set_owned(variables, name,
              old && old[0] ? format_string("%s%c%s", item, separator, old) : copy_string(item));
}

void environment_inherit(struct words *variables, bool is_sandboxed)
{
    if (!is_sandboxed) {
        for (char **variable = environ; *variable; variable++) {
            if (!span_starts_with(span_of(*variable), span_of(PIN_PREFIX))) {
                WORDS_ADD(variables, *variable);
            }
        }
        return;
    }
    static const char *const kept[] = {"PATH", "LANG", "LC_ALL", "LC_CTYPE", "JAVA_HOME"};
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        const char *value = getenv(kept[i]);
        if (value) {
            environment_set(variables, kept[i], value);
        }
    }
    WORDS_ADD(variables, "HOME=/tmp", "PWD=" SANDBOX_WORK);
}

static void add_terminal(struct words *variables, const char *runtime, bool has_screen)
{
    if (has_screen) {
        environment_set(variables, "TERM", "xterm-256color");
        unset(variables, "COLUMNS");
        unset(variables, "LINES");
    } else {
        environment_set(variables, "TERM", "dumb");
        environment_set(variables, "COLUMNS", "80");
        environment_set(variables, "LINES", "24");
    }
    environment_set(variables, "INPUTRC", "/dev/null");
    environment_set(variables, "PYTHONDONTWRITEBYTECODE", "1");
    prepend(variables, "PYTHONPATH", runtime, ':');
}

static void add_format_2(struct words *variables, const char *runtime)
{
    static const char *const preferences[] = {
        /* By these, programs choose their language and colours. */
        "LANGUAGE", "NO_COLOR", "FORCE_COLOR", "CLICOLOR_FORCE", "COLORTERM", "TMUX",
        "TERM_PROGRAM", "CI",
        /* These change what a runtime prints. A JVM announces its three. */
        "PYTHONIOENCODING", "PYTHONWARNINGS", "RUST_BACKTRACE", "JAVA_TOOL_OPTIONS",
        "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"};
    for (size_t i = 0; i < COUNT_OF(preferences); i++) {
        unset(variables, preferences[i]);
    }
    environment_set(variables, FORMAT_VARIABLE, "2");
    environment_set(variables, "LANG", "C.UTF-8");
    environment_set(variables, "LC_ALL", "C.UTF-8");
    const char *path = get(variables, "PATH");
    set_owned(variables, "PATH",
              format_string("%s/bin:%s", runtime, path ? path : program_search_path()));
}

static void add_preload(struct words *variables, const char *runtime, const char *library)
{
    /* A space separates the entries of LD_PRELOAD, but not those of LD_LIBRARY_PATH. */
    if (strchr(runtime, ' ')) {
        prepend(variables, "LD_LIBRARY_PATH", runtime, ':');
    }
    SCOPED_FREE char *path = format_string("%s/%s", runtime, library);
    prepend(variables, "LD_PRELOAD", strchr(runtime, ' ') ? library : path, ':');
    /* AddressSanitizer otherwise refuses to run unless its own library comes first. */
    prepend(variables, "ASAN_OPTIONS", "verify_asan_link_order=0", ':');
}

static void add_pin(struct words *variables, const char *runtime, const struct launch *launch)
{
    set_owned(variables, SEED_VARIABLE, format_string("%" PRIu64, launch->setup.seed));
    add_preload(variables, runtime, PIN_LIBRARY);
    environment_set(variables, "TZ", "UTC0");
    environment_set(variables, "PYTHONHASHSEED", "0");
    if (launch->notes) {
        environment_set(variables, NOTES_VARIABLE, launch->notes);
    }
}

/* Names the start-up files of the languages that format 2 pins. */
static void add_languages(struct words *variables, const char *runtime)
{
    SCOPED_FREE char *for_node = format_string("--require \"%s/gamehost-pin.cjs\"", runtime);
    prepend(variables, "NODE_OPTIONS", for_node, ' ');
    prepend(variables, "RUBYLIB", runtime, ':');
    prepend(variables, "RUBYOPT", "-rgamehost-pin", ' ');
    set_owned(variables, "LUA_INIT_5_4", format_string("@%s/gamehost-pin.lua", runtime));
    set_owned(variables, "BASH_ENV", format_string("%s/gamehost-pin.bash", runtime));
    environment_set(variables, "PERL_HASH_SEED", "0");
}

static void add_java_options(struct words *variables, const char *runtime, size_t max_memory,
                             bool is_pinned)
{
    SCOPED(buffer) options = {0};
    if (max_memory > 0) {
        /* It would size its heap by the machine's. The rest is for its code, stacks and tables. */
        buffer_print(&options, "-XX:MaxRAM=%zu\n-XX:MaxRAMPercentage=50.0\n", max_memory);
    }
    if (HAVE_JDK && is_pinned) {
        /* Without its performance counters, a JVM leaves the pinned clock alone. */
        buffer_print(&options,
                     "-agentpath:%s/" JAVA_AGENT "\n-XX:+UnlockDiagnosticVMOptions\n"
                     "-XX:DisableIntrinsic=_nanoTime\n-XX:-UsePerfData\n",
                     runtime);
    }
    if (options.length > 0) {
        environment_set(variables, JAVA_VARIABLE, buffer_string(&options));
    }
}

static void add_environment(struct words *variables, const struct command *command,
                            const struct program_plan *plan)
{
    const struct workspace *workspace = command->workspace;
    const struct conditions *conditions = &plan->launch.setup.conditions;
    const char *runtime = workspace->sandbox ? SANDBOX_RUNTIME : command->runtime;
    const bool is_format_2 = plan->launch.is_pair || conditions->format >= 2;
    /* The loader would complain of a library that is of another word size. */
    const bool can_preload = command->kind != EXECUTABLE_FOREIGN;
    const bool is_pinned = can_preload && plan->is_pinned;
    const size_t max_memory = can_preload ? workspace->max_memory : 0;

    environment_inherit(variables, workspace->sandbox != NULL);
    if (plan->emptied) {
        environment_set(variables, plan->emptied, "");
    }
    if (workspace->folder && !workspace->sandbox) {
        environment_set(variables, "TMPDIR", workspace->temporary);
    }
    if (workspace->has_windows_headers) {
        const char *others = get(variables, "CPATH");
        set_owned(
            variables, "CPATH",
            format_string("%s/windows%s%s", runtime, others ? ":" : "", others ? others : ""));
    }
    add_terminal(variables, runtime, conditions->screen.columns > 0);
    add_java_options(variables, runtime, max_memory, is_pinned && is_format_2);
    if (is_format_2) {
        add_format_2(variables, runtime);
    }
    if (is_pinned) {
        add_pin(variables, runtime, &plan->launch);
    } else if (max_memory > 0) {
        add_preload(variables, runtime, JAVA_LAUNCHER);
    }
    if (is_pinned && is_format_2) {
        add_languages(variables, runtime);
    }
}

struct invocation command_invoke(const struct command *command, const struct program_plan *plan)
{
    const struct workspace *workspace = command->workspace;
    struct invocation invocation = {.file = command->words.items[0],
                                    .folder = plan->folder ? plan->folder : workspace->folder};
    words_add_all(&invocation.arguments, &command->words);
    if (plan->launch.setup.arguments) {
        words_add_all(&invocation.arguments, plan->launch.setup.arguments);
    }
    add_environment(&invocation.environment, command, plan);
    if (workspace->sandbox) {
        sandbox_wrap(workspace->sandbox, &invocation, workspace->max_threads);
    } else if (invocation.folder) {
        environment_set(&invocation.environment, "PWD", invocation.folder);
    }
    return invocation;
}

/* The pinning library's notes. */

struct pin_notes pin_notes_open(void)
{
    const int fd = memfd_create("gamehost-notes", MFD_CLOEXEC);
    return (struct pin_notes){fd >= 0 ? format_string("/proc/%d/fd/%d", getpid(), fd) : NULL, fd};
}

void pin_notes_close(struct pin_notes *notes)
{
    if (notes->path) {
        close(notes->fd);
        free(notes->path);
    }
}

bool pin_notes_has(const struct pin_notes *notes, enum pin_note note)
{
    char byte = 0;
    return notes->path && pread(notes->fd, &byte, 1, note) == 1 && byte != 0;
}

void pin_notes_explain(const struct pin_notes *notes, struct error *cause)
{
    if (notes->path && !pin_notes_has(notes, PIN_NOTE_LOADED)) {
        set_error(cause,
                  "it did not load the pinning library, as a static or setgid binary does not");
    } else if (!HAVE_JDK && pin_notes_has(notes, PIN_NOTE_JAVA)) {
        set_error(cause, NO_JAVA_MESSAGE);
    } else if (pin_notes_has(notes, PIN_NOTE_TIMER)) {
        set_error(cause,
                  "it reads the clock after a timer or a timeout, and how many of those pass "
                  "differs from run to run");
    } else {
        set_error(cause,
                  "it depends on something that is not pinned, such as %s%san address, the order "
                  "of its threads, a file outside its folder, or a static or setgid program that "
                  "it starts",
                  pin_notes_has(notes, PIN_NOTE_RUNNING_CLOCK) ? "the monotonic clock, " : "",
                  pin_notes_has(notes, PIN_NOTE_PROCESS_NUMBER) ? "its process number, " : "");
    }
}
