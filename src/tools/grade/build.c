#include "tools/grade/build.h"

#include "util/file.h"
#include "util/text.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* The workspace, and commands that run in it to their end. */

/* With less free space than this, the scratch folder's disk counts as full. */
#define LEAST_ROOM MIB

#define LOG_LINES 60
#define LOG_COLUMNS 300

/* It starts empty, and with no limits set. */
static bool open_workspace(struct build *build, bool is_sandboxed)
{
    if (is_sandboxed) {
        build->sandbox = sandbox_open(&build->assignment->mounts, &build->failure.cause);
        if (!build->sandbox) {
            return false;
        }
    }
    build->top = is_sandboxed ? copy_string(sandbox_disk(build->sandbox))
                              : format_string("%s/XXXXXX", build->assignment->scratch);
    if (!is_sandboxed && !mkdtemp(build->top)) {
        return FAIL_SYSTEM(&build->failure.cause, "cannot make a scratch folder");
    }
    build->folder = format_string("%s/submission", build->top);
    if (mkdir(build->folder, S_IRWXU) != 0) {
        return FAIL_SYSTEM(&build->failure.cause, "cannot make a scratch folder");
    }
    build->workspace = (struct workspace){.folder = build->folder,
                                          .sandbox = build->sandbox,
                                          .temporary = build->top,
                                          .max_threads = build->assignment->max_threads};
    return true;
}

void build_free(struct build *build)
{
    if (build->subject) {
        build->subject->destroy(build->subject);
    }
    if (!build->sandbox && build->folder) {
        folder_remove(build->top);
    }
    sandbox_close(build->sandbox);
    buffer_free(&build->notes);
    buffer_free(&build->log);
    free(build->built);
    free(build->folder);
    free(build->top);
    *build = (struct build){.assignment = build->assignment};
}

static bool allow_writing(struct build *build, size_t bytes, size_t copies)
{
    return !build->sandbox || sandbox_allow(build->sandbox, bytes, copies, &build->failure.cause);
}

static bool has_worked(struct build *build)
{
    return !build->sandbox || sandbox_has_worked(build->sandbox, &build->failure.cause);
}

static bool tells_of(struct span output, int number)
{
    return memmem(output.bytes, output.length, strerror(number), strlen(strerror(number)));
}

/* With no sandbox, a command shares its disk with the whole machine. Fails if that may have stopped
 * it. A compiler removes its files as it fails, so what it printed counts too. */
static bool check_room(struct build *build, struct span output)
{
    struct statvfs disk;
    if (build->sandbox || statvfs(build->top, &disk) != 0 || disk.f_blocks == 0) {
        return true;
    }
    const uint64_t room =
        disk.f_files > 0 && disk.f_ffree == 0 ? 0 : (uint64_t)disk.f_bavail * disk.f_frsize;
    if (room < LEAST_ROOM || (room < DEFAULT_MAX_DISK && tells_of(output, ENOSPC)) ||
        tells_of(output, EDQUOT)) {
        return FAIL(&build->failure.cause, "the disk of %s is full; free some space, or set TMPDIR",
                    build->assignment->scratch);
    }
    return true;
}

/* A compiler's first errors are those that matter. */
static void keep_log(struct buffer *log, struct span output)
{
    for (size_t lines = 0; output.length > 0 && lines < LOG_LINES; lines++) {
        add_visible_start(log, span_take(&output, '\n'), LOG_COLUMNS);
        buffer_add_byte(log, '\n');
    }
    buffer_add_text(log, output.length > 0 ? "...\n" : "");
}

/* Fails unless it exits with 0. That is a refusal, unless this machine is to blame. */
static bool run_command(struct build *build, const char *text, double timeout)
{
    const struct span no_input = span_of("");
    const struct program_plan plan = {
        .noun = "build",
        .timeout_option = " (--build-timeout)",
        .launch.timeout = timeout,
        .launch.output_limit = DEFAULT_MAX_OUTPUT,
        .launch.setup.conditions.format = 2, /* For its locale. */
        .errors = ERRORS_IN_OUTPUT,
        .input = &no_input,
        .is_unwatched = true,
    };
    struct failure *failure = &build->failure;
    build->status = -1;
    buffer_clear(&build->log);
    SCOPED(command) command = {0};
    if (!command_prepare(&command, text, &build->workspace, &failure->cause)) {
        failure->is_refusal = true;
        return false;
    }
    struct program *program = program_start(&command, &plan, &failure->cause);
    if (!program) {
        failure->is_refusal = command_blame(&command) != VERDICT_UNUSABLE;
        return false;
    }
    const struct reply *reply = program_run_turn(program);
    keep_log(&build->log, reply->output);
    if (reply->kind == REPLY_EXITED) {
        build->status = reply->status;
        set_error(&failure->cause, "the build exited with status %d", reply->status);
    } else {
        set_error(&failure->cause, "%s", reply->cause);
    }
    const bool is_unusable = reply->kind == REPLY_FAULT && reply->fault == VERDICT_UNUSABLE;
    failure->is_refusal = build->status != 0 && !is_unusable && check_room(build, reply->output);
    program_stop(program);
    if (!has_worked(build)) {
        failure->is_refusal = false;
        build->status = -1;
        buffer_clear(&build->log);
    }
    return build->status == 0;
}

/* Whether it starts with any of the texts. They have up to four bytes, and NULL ends the list. */
static bool file_starts_with(const char *path, const char *const *starts)
{
    char bytes[sizeof(uint32_t)];
    SCOPED_FD const int fd = open(path, O_RDONLY | O_CLOEXEC);
    const ssize_t length = fd < 0 ? -1 : read(fd, bytes, sizeof bytes);
    for (; length > 0 && *starts; starts++) {
        if (span_starts_with((struct span){bytes, (size_t)length}, span_of(*starts))) {
            return true;
        }
    }
    return false;
}

/* The trial of the teacher's commands, in empty workspaces. */

#define FINDER "/bin/sh -c 'command -v -- \"$0\" || exit 99' "
#define STATUS_NOT_FOUND 99

#define APPARMOR_SETTING "apparmor_restrict_unprivileged_userns"

/* Puts the cure after the cause, and is false. */
static bool blame_sandbox(const char *cause, struct error *error)
{
    /* By the setting, or else by the two steps at which bubblewrap is known to be refused. */
    const bool is_restricted =
        file_starts_with("/proc/sys/kernel/" APPARMOR_SETTING, (const char *const[]){"1", NULL});
    const bool is_apparmor = (is_restricted && !strstr(cause, "cannot run 'bwrap'")) ||
                             strstr(cause, "RTM_NEWADDR") ||
                             strstr(cause, "uid map: Permission denied");
    return FAIL(error,
                "the sandbox does not work (%s); %s, or give --no-sandbox to run the submissions "
                "with all of your rights",
                cause,
                is_apparmor ? "AppArmor forbids user namespaces, as on Ubuntu 24.04: allow them "
                              "with 'sudo sysctl kernel." APPARMOR_SETTING "=0'"
                            : "install or repair bubblewrap");
}

/* Where the program is in the workspace, or "" if it is not there, for the caller to free. NULL if
 * no command runs. */
static char *look_up(struct build *build, const char *name, struct error *error)
{
    SCOPED(buffer) command = {0};
    buffer_add_text(&command, FINDER);
    add_quoted(&command, name);
    const bool is_found = run_command(build, buffer_string(&command), DEFAULT_BUILD_TIMEOUT);
    struct span log = buffer_span(&build->log);
    const struct span line = span_take(&log, '\n');
    if (is_found || build->status == STATUS_NOT_FOUND) {
        return copy_span(is_found ? line : span_of(""));
    }
    const struct span cause = line.length > 0 ? line : span_of(build->failure.cause.message);
    set_error(error, "%.*s", SPAN_WHOLE(cause));
    if (build->sandbox) {
        blame_sandbox(error->message, error);
    }
    return NULL;
}

/* Compares the program that a submission gets `inside` with the teacher's own `outside`. The two
 * are the same if there is no sandbox. */
static bool try_command(struct build *inside, struct build *outside, const char *text,
                        struct error *error)
{
    SCOPED(words) words = {0};
    if (!command_split(&words, text, error)) {
        return false;
    }
    /* A submission's own program is not there yet, but the sandbox is tried all the same. */
    const char *name = command_is_local(words.items[0]) ? "/bin/sh" : words.items[0];
    SCOPED_FREE char *found = look_up(inside, name, error);
    SCOPED_FREE char *own = found ? look_up(outside, name, error) : NULL;
    if (!own) {
        return false;
    }
    if (found[0] == '\0' && own[0] != '\0') {
        return FAIL(error,
                    "cannot run '%s': the sandbox cannot see %s; --expose=DIR shows it a folder",
                    name, own);
    }
    if (found[0] == '\0') {
        return FAIL(error, "cannot run '%s': it is not found%s%s", name,
                    inside->sandbox ? " in the sandbox, where --expose=DIR shows another folder"
                                    : "",
                    name[0] == '/' ? "" : "; a submission's own program is written ./NAME");
    }
    if (own[0] != '\0' && strcmp(own, found) != 0) {
        complain("warning: your '%s' is %s, which the sandbox cannot see, so the submissions get "
                 "%s; --expose=DIR shows it a folder",
                 name, own, found);
    }
    return true;
}

bool build_try_commands(const struct assignment *assignment, struct error *error)
{
    const struct grade_settings *settings = assignment->settings;
    if (settings->is_unsandboxed && settings->max_disk != DEFAULT_MAX_DISK) {
        complain("warning: --max-disk cannot be enforced without the sandbox");
    }
    SCOPED_FREE char *runtime = find_runtime(error);
    if (!runtime) {
        return false;
    }
    SCOPED(build) outside = {.assignment = assignment};
    if (!open_workspace(&outside, false)) {
        return FAIL(error, "%s", outside.failure.cause.message);
    }
    SCOPED(build) sandboxed = {.assignment = assignment};
    if (!settings->is_unsandboxed &&
        (!open_workspace(&sandboxed, true) || !allow_writing(&sandboxed, DEFAULT_MAX_DISK, 0))) {
        return blame_sandbox(sandboxed.failure.cause.message, error);
    }
    struct build *inside = settings->is_unsandboxed ? &outside : &sandboxed;
    if (settings->build && !try_command(inside, &outside, settings->build, error)) {
        return false;
    }
    return try_command(inside, &outside, settings->exec.command, error);
}

/* The file in a submission that --exec runs: its program, script or class. */

/* A day into 1970, since make takes the first seconds for marks of its own. */
#define LONG_AGO 86400

#define SCRIPT_PATTERN "[!/]*.@(py|js|mjs|rb|pl|lua|sh|php|R|tcl|java|jar|hs|rkt|scm)"

/* Dates a compiled file back, so that make builds it again. */
static enum walk_step backdate(void *context, const struct folder_entry *entry, struct error *error)
{
    /* Linux, macOS, Java and Windows. */
    static const char *const starts[] = {"\177ELF", "\xCF\xFA\xED\xFE", "\xCA\xFE\xBA\xBE",
                                         "MZ\x90", NULL};
    (void)context;
    const bool is_compiled =
        S_ISREG(entry->status->st_mode) &&
        (file_starts_with(entry->path, starts) || span_ends_with(span_of(entry->name), ".jar"));
    const struct timespec times[] = {{.tv_sec = LONG_AGO}, {.tv_sec = LONG_AGO}};
    if (is_compiled && utimensat(AT_FDCWD, entry->path, times, 0) != 0) {
        set_system_error(error, "cannot set the time of .%s", entry->below);
        return WALK_FAILED;
    }
    return WALK_ON;
}

/* Its path in the folder, for the caller to free; or NULL if there is no telling. */
static char *program_name(const struct build *build)
{
    SCOPED(words) words = {0};
    struct error unused;
    if (!command_split(&words, build->assignment->settings->exec.command, &unused)) {
        return NULL;
    }
    if (command_is_local(words.items[0])) {
        return copy_string(words.items[0]);
    }
    /* Options with no value of their own may come before a script. */
    char *const *word = words.items + 1;
    for (; *word && (*word)[0] == '-'; word++) {
        if (fnmatch("-@(c|m|cp|*path*)", *word, FNM_EXTMATCH) == 0) {
            return NULL;
        }
    }
    if (*word && fnmatch(SCRIPT_PATTERN, *word, FNM_EXTMATCH) == 0) {
        return copy_string(*word);
    }
    const bool is_class =
        *word && strcmp(file_name_of(words.items[0]), "java") == 0 && !strchr(*word, '.');
    return is_class ? format_string("%s.class", *word) : NULL;
}

/* An upload has lost its mode. */
static void make_program_runnable(const struct build *build)
{
    SCOPED_FREE char *name = program_name(build);
    /* Only at the top, where no link of the submission's can lie on the way. */
    if (name && strncmp(name, "./", 2) == 0 && !strchr(name + 2, '/')) {
        SCOPED_FREE char *path = format_string("%s/%s", build->folder, name);
        struct stat status;
        if (lstat(path, &status) == 0 && S_ISREG(status.st_mode)) {
            chmod(path, S_IRWXU);
        }
    }
}

/* Refuses a file that is missing, or is still the one that was dated back. */
static bool check_program_file(struct build *build)
{
    SCOPED_FREE char *name = program_name(build);
    if (!name) {
        return true;
    }
    SCOPED_FREE char *path = format_string("%s/%s", build->folder, name);
    struct stat status;
    if (lstat(path, &status) != 0) {
        return REFUSE(&build->failure, "cannot run '%s': %s", name, strerror(errno));
    }
    return status.st_mtime != LONG_AGO ||
           REFUSE(&build->failure,
                  "the build did not make '%s', and the one that was handed in is not run", name);
}

/* The steps of a build. */

/* As gcc and clang say it. */
static bool lacks_windows_header(const char *log)
{
    return strcasestr(log, "windows.h: No such file") || strcasestr(log, "conio.h: No such file") ||
           strcasestr(log, "windows.h' file not found") ||
           strcasestr(log, "conio.h' file not found");
}

/* A tight limit is meant for the students' programs, not for the compiler. Returns the room on the
 * disk. */
static size_t set_limits(struct build *build)
{
    const struct grade_settings *settings = build->assignment->settings;
    build->workspace.max_memory = MAX(settings->max_memory, DEFAULT_MAX_MEMORY);
    build->workspace.max_processes = PROCESS_LIMIT;
    build->workspace.has_windows_headers = settings->is_for_windows;
    const size_t disk = MAX(settings->max_disk, DEFAULT_MAX_DISK);
    /* With no sandbox, this is all that the kernel can do for the disk. */
    struct rlimit limit;
    if (!build->sandbox && getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur > disk) {
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){disk, disk});
    }
    return disk;
}

static bool compile(struct build *build)
{
    const struct grade_settings *settings = build->assignment->settings;
    if (!folder_walk(build->folder, backdate, NULL, &build->failure.cause)) {
        build->failure.is_refusal = !is_machine_error(errno);
        return false;
    }
    const bool is_built = run_command(build, settings->build, settings->build_timeout);
    if (build->status > 0 && !settings->is_for_windows &&
        lacks_windows_header(buffer_string(&build->log))) {
        buffer_add_text(&build->notes, "it needs windows.h or conio.h, which only Windows has; "
                                       "grade's --windows gives stand-ins for them\n");
    }
    return is_built;
}

static bool prepare_plays(struct build *build)
{
    const struct grade_settings *settings = build->assignment->settings;
    const struct rubric *rubric = &build->assignment->rubric;
    struct failure *failure = &build->failure;
    /* Plays in format 1 share the folder, and must not change what those in format 2 start from. */
    if (rubric->uses_shared_folder && rubric->uses_fresh_folders) {
        build->workspace.built = build->built = format_string("%s/built", build->top);
        if (!folder_copy(build->folder, build->built, &failure->cause)) {
            /* A sandbox's disk is the submission's own. */
            failure->is_refusal = (errno == ENOSPC && build->sandbox) || !is_machine_error(errno);
            return false;
        }
    }
    build->workspace.max_memory = settings->max_memory;
    if (!allow_writing(build, settings->max_disk, rubric->uses_fresh_folders) ||
        !check_program_file(build)) {
        return false;
    }
    struct command command;
    if (!command_prepare(&command, settings->exec.command, &build->workspace, &failure->cause)) {
        command_free(&command);
        failure->is_refusal = true;
        return false;
    }
    struct error warning;
    if (!settings->exec.is_unpinned && command_resists_pinning(&command, &warning)) {
        add_visible(&build->notes, span_of(warning.message));
        buffer_add_byte(&build->notes, '\n');
    }
    build->subject = program_subject_create(command, !settings->exec.is_unpinned);
    return true;
}

static bool try_building(struct build *build, const struct submission *submission)
{
    const struct assignment *assignment = build->assignment;
    if (submission->fault) {
        return REFUSE(&build->failure, "%s", submission->fault);
    }
    if (!open_workspace(build, !assignment->settings->is_unsandboxed)) {
        return false;
    }
    struct copy copy = {assignment,    submission,      build->folder,
                        &build->notes, &build->failure, .keeps_wrappers = build->keeps_wrappers};
    const bool is_copied = copy_submission(&copy);
    build->keeps_wrappers = is_copied && copy.keeps_wrappers;
    if (!is_copied) {
        return false;
    }
    if (assignment->class.is_download) {
        make_program_runnable(build);
    }
    if (!allow_writing(build, set_limits(build), 1)) {
        return false;
    }
    if (assignment->settings->build && !compile(build)) {
        return false;
    }
    return prepare_plays(build);
}

enum verdict build_submission(struct build *build, const struct submission *submission,
                              struct buffer *packed)
{
    /* A class of plain folders is first tried as it is: the teacher's script or makefile may count
     * on a lone src/, though no command names it. */
    const struct assignment *assignment = build->assignment;
    build->keeps_wrappers =
        !assignment->class.is_download && assignment->settings->sources.count == 0;
    bool is_built = try_building(build, submission);
    if (!is_built && build->failure.is_refusal && build->keeps_wrappers) {
        build_free(build);
        is_built = try_building(build, submission);
    }
    struct result result = {.texts[RESULT_WARNINGS] = buffer_span(&build->notes)};
    SCOPED(buffer) message = {0};
    if (!is_built) {
        add_visible(&message, span_of(build->failure.cause.message));
        result.verdict = build->failure.is_refusal ? VERDICT_NOT_BUILT : VERDICT_UNUSABLE;
        result.texts[RESULT_MESSAGE] = result.texts[RESULT_CAUSE] = buffer_span(&message);
        result.texts[RESULT_DETAIL] = buffer_span(&build->log);
    }
    result_pack(packed, &result);
    return result.verdict;
}

/* For the caller to free. */
static char *kept_folder(const struct assignment *assignment, const struct submission *submission)
{
    return format_string("%s/built-%td", assignment->scratch, submission - assignment->class.items);
}

void build_keep(struct build *build, const struct submission *submission)
{
    SCOPED_FREE char *folder = kept_folder(build->assignment, submission);
    struct error error = {"it could not be built again"};
    if (!build->subject ||
        !folder_copy(build->built ? build->built : build->folder, folder, &error)) {
        complain("warning: %s is not explored: %s", submission->name, error.message);
        folder_remove(folder);
    }
}

bool build_restore(struct build *build, const struct submission *submission)
{
    build_free(build);
    if (!open_workspace(build, !build->assignment->settings->is_unsandboxed)) {
        return false;
    }
    rmdir(build->folder);
    set_limits(build);
    SCOPED_FREE char *folder = kept_folder(build->assignment, submission);
    if (!folder_copy(folder, build->folder, &build->failure.cause)) {
        return false;
    }
    return prepare_plays(build);
}

bool build_is_kept(const struct assignment *assignment, const struct submission *submission)
{
    SCOPED_FREE char *folder = kept_folder(assignment, submission);
    return is_folder(folder);
}

void build_play(struct build *build, const struct test_case *test_case,
                const struct check_settings *settings, struct play *play,
                struct check_progress *progress)
{
    play_run(play, build->subject, test_case, settings, progress);
    /* A program that succeeds may print what it likes. */
    const bool has_failed = play->end.kind == REPLY_EXITED && play->end.status != 0;
    if (!has_worked(build) ||
        !check_room(build, has_failed ? play_text(play, PLAY_OUTPUT) : span_of(""))) {
        play_make_unusable(play, build->failure.cause.message);
    }
}
