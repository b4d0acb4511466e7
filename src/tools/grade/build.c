#include "tools/grade/build.h"

#include "program/command.h"
#include "program/environment.h"
#include "program/program_subject.h"
#include "tools/grade/copy.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

struct build {
    const struct assignment *assignment;
    struct sandbox *sandbox; /* May be NULL. */
    char *top;               /* The sandbox's disk, or else a folder in the scratch folder. */
    char *folder;            /* Commands run in it. */
    char *built;             /* The folder as it was built, if plays may change that; or NULL. */
    struct workspace workspace;
    struct subject *subject;
    bool is_still_wrapped; /* In a lone folder or an archive. */

    int status;        /* Of the last command; -1 unless it exited. */
    struct buffer log; /* The start of all that it printed, in visible lines. */
    struct buffer notes;
    struct error failure;
};

/* The workspace, and commands that run in it to their end. */

static struct build *empty_build(const struct assignment *assignment)
{
    struct build *build = allocate(1, sizeof *build);
    build->assignment = assignment;
    return build;
}

/* It starts empty, and with no limits set. */
static bool open_workspace(struct build *build, bool is_sandboxed)
{
    if (is_sandboxed) {
        build->sandbox = sandbox_open(&build->assignment->mounts, &build->failure);
        if (!build->sandbox) {
            return false;
        }
    }
    build->top = is_sandboxed ? copy_string(sandbox_disk(build->sandbox))
                              : format_string("%s/XXXXXX", build->assignment->scratch);
    if (is_sandboxed || mkdtemp(build->top)) {
        build->folder = format_string("%s/submission", build->top);
    }
    if (!build->folder || mkdir(build->folder, S_IRWXU) != 0) {
        return FAIL(&build->failure, "cannot make a scratch folder: %s", strerror(errno));
    }
    build->workspace = (struct workspace){.folder = build->folder,
                                          .sandbox = build->sandbox,
                                          .temporary = build->top,
                                          .max_threads = build->assignment->max_threads};
    return true;
}

void build_destroy(struct build *build)
{
    if (!build) {
        return;
    }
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
    free(build);
}

static bool allow_writing(struct build *build, size_t bytes, size_t copies)
{
    return !build->sandbox || sandbox_allow(build->sandbox, bytes, copies, &build->failure);
}

static bool has_worked(struct build *build)
{
    return !build->sandbox || sandbox_has_worked(build->sandbox, &build->failure);
}

/* With less free space than this, the scratch folder's disk counts as full. */
#define LEAST_ROOM MIB

#define LOG_LINES 60
#define LOG_COLUMNS 300

static bool tells_of(struct span output, int cause)
{
    const char *text = strerror(cause);
    return memmem(output.bytes, output.length, text, strlen(text)) != NULL;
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
        return FAIL(&build->failure, "the disk of %s is full; free some space, or set TMPDIR",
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

static enum verdict judge_reply(struct build *build, const struct reply *reply)
{
    keep_log(&build->log, reply->output);
    if (reply->kind == REPLY_EXITED) {
        build->status = reply->status;
        set_error(&build->failure, "the build exited with status %d", reply->status);
    } else {
        set_error(&build->failure, "%s", reply->cause);
    }
    if (build->status == 0) {
        return VERDICT_PASSED;
    }
    const bool is_machine = reply->kind == REPLY_FAULT && reply->fault == VERDICT_UNUSABLE;
    return is_machine || !check_room(build, reply->output) ? VERDICT_UNUSABLE : VERDICT_NOT_BUILT;
}

/* VERDICT_PASSED for a status of 0. VERDICT_UNUSABLE if this machine is to blame for a failure, and
 * VERDICT_NOT_BUILT otherwise. */
static enum verdict run_command(struct build *build, const char *text, double timeout)
{
    const struct span no_input = span_of("");
    const struct program_plan plan = {
        .noun = "build",
        .timeout_option = " (--build-timeout)",
        .limits = {.seconds = timeout, .output = DEFAULT_MAX_OUTPUT},
        .conditions.format = 2, /* For its locale. */
        .errors = ERRORS_IN_OUTPUT,
        .input = &no_input,
        .is_unwatched = true,
    };
    build->status = -1;
    buffer_clear(&build->log);
    enum verdict verdict = VERDICT_NOT_BUILT;
    struct command command;
    if (command_prepare(&command, text, &build->workspace, &build->failure)) {
        struct program *program = command_start(&command, NULL, NULL, plan, &build->failure);
        verdict = program ? judge_reply(build, program_run_turn(program)) : command_blame(&command);
        program_stop(program);
    }
    command_free(&command);
    return verdict;
}

/* The trial of the teacher's commands, in empty workspaces. */

#define FINDER "/bin/sh -c 'command -v -- \"$0\" || exit 99' "
#define STATUS_NOT_FOUND 99

#define APPARMOR_SETTING "apparmor_restrict_unprivileged_userns"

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

/* Sets `path` to where the program is in the workspace, or clears it if it is not there. False if
 * no command runs. */
static bool look_up(struct build *build, const char *name, struct buffer *path, struct error *error)
{
    struct buffer command = {0};
    buffer_add_text(&command, FINDER);
    add_quoted(&command, name);
    const bool is_found =
        run_command(build, buffer_string(&command), DEFAULT_BUILD_TIMEOUT) == VERDICT_PASSED;
    buffer_free(&command);
    struct span log = buffer_span(&build->log);
    const struct span line = span_take(&log, '\n');
    buffer_set(path, is_found ? line : span_of(""));
    if (!has_worked(build)) {
        *error = build->failure;
    } else if (is_found || build->status == STATUS_NOT_FOUND) {
        return true;
    } else {
        const struct span cause = line.length > 0 ? line : span_of(build->failure.message);
        set_error(error, "%.*s", (int)cause.length, cause.bytes);
    }
    return build->sandbox ? blame_sandbox(error) : false;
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

/* `outside` is the same as `inside` if there is no sandbox. */
static bool try_command(struct build *inside, struct build *outside, const char *text,
                        struct error *error)
{
    SCOPED(words) words = {0};
    SCOPED(buffer) own = {0};
    SCOPED(buffer) found = {0};
    bool ok = command_split(&words, text, error);
    if (ok) {
        /* A submission's own program is not there yet, but the sandbox is tried all the same. */
        const char *name = command_is_local(words.items[0]) ? "/bin/sh" : words.items[0];
        ok = look_up(inside, name, &found, error) && look_up(outside, name, &own, error) &&
             compare_programs(name, buffer_string(&own), buffer_string(&found), inside != outside,
                              error);
    }
    return ok;
}

static bool try_commands(struct build *inside, struct build *outside, struct error *error)
{
    const struct grade_settings *settings = inside->assignment->settings;
    if (!open_workspace(outside, false)) {
        return FAIL(error, "%s", outside->failure.message);
    }
    if (inside != outside &&
        (!open_workspace(inside, true) || !allow_writing(inside, DEFAULT_MAX_DISK, 0))) {
        *error = inside->failure;
        return blame_sandbox(error);
    }
    if (settings->build && !try_command(inside, outside, settings->build, error)) {
        return false;
    }
    return try_command(inside, outside, settings->exec.command, error);
}

bool build_try_commands(const struct assignment *assignment, struct error *error)
{
    const struct grade_settings *settings = assignment->settings;
    if (settings->is_unsandboxed && settings->max_disk != DEFAULT_MAX_DISK) {
        complain("warning: --max-disk cannot be enforced without the sandbox");
    }
    char *runtime = environment_find_runtime(error);
    if (!runtime) {
        return false;
    }
    free(runtime);
    struct build *outside = empty_build(assignment);
    struct build *inside = settings->is_unsandboxed ? NULL : empty_build(assignment);
    const bool ok = try_commands(inside ? inside : outside, outside, error);
    build_destroy(inside);
    build_destroy(outside);
    return ok;
}

/* The file in a submission that --exec runs: its program, script or class. */

/* A day into 1970, since make takes the first seconds for marks of its own. */
#define LONG_AGO 86400

static bool is_compiled(const struct folder_entry *entry)
{
    /* Linux, macOS, Java and Windows. */
    static const char *const starts[] = {"\177ELF", "\xCF\xFA\xED\xFE", "\xCA\xFE\xBA\xBE",
                                         "MZ\x90"};
    char start[sizeof(uint32_t)] = "";
    const int fd = open(entry->path, O_RDONLY | O_CLOEXEC);
    const bool is_read = fd >= 0 && read(fd, start, sizeof start) == sizeof start;
    if (fd >= 0) {
        close(fd);
    }
    for (size_t i = 0; is_read && i < COUNT_OF(starts); i++) {
        if (memcmp(start, starts[i], sizeof start) == 0) {
            return true;
        }
    }
    return span_ends_with(span_of(entry->name), ".jar");
}

/* Dates a compiled file back, so that make builds it again. */
static enum walk_step backdate(void *context, const struct folder_entry *entry, struct error *error)
{
    (void)context;
    const struct timespec times[] = {{.tv_sec = LONG_AGO}, {.tv_sec = LONG_AGO}};
    if (S_ISREG(entry->status->st_mode) && is_compiled(entry) &&
        utimensat(AT_FDCWD, entry->path, times, 0) != 0) {
        set_error(error, "cannot set the time of .%s: %s", entry->below, strerror(errno));
        return WALK_FAILED;
    }
    return WALK_ON;
}

static bool is_script(const char *word)
{
    static const char *const suffixes[] = {".py",   ".js",  ".mjs", ".rb",  ".pl",
                                           ".lua",  ".sh",  ".php", ".R",   ".tcl",
                                           ".java", ".jar", ".hs",  ".rkt", ".scm"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        if (span_ends_with(span_of(word), suffixes[i])) {
            return word[0] != '/';
        }
    }
    return false;
}

/* For the caller to free; or NULL. Options with no value of their own may come before a script. */
static char *program_name_in(const struct words *words)
{
    if (command_is_local(words->items[0])) {
        return copy_string(words->items[0]);
    }
    char *const *word = words->items + 1;
    for (; *word && (*word)[0] == '-'; word++) {
        if (strcmp(*word, "-c") == 0 || strcmp(*word, "-m") == 0 || strcmp(*word, "-cp") == 0 ||
            strstr(*word, "path")) {
            return NULL;
        }
    }
    if (*word && is_script(*word)) {
        return copy_string(*word);
    }
    const bool is_class =
        *word && strcmp(file_name_of(words->items[0]), "java") == 0 && !strchr(*word, '.');
    return is_class ? format_string("%s.class", *word) : NULL;
}

/* Its path in the folder, for the caller to free; or NULL if there is no telling. */
static char *program_name(const struct build *build)
{
    SCOPED(words) words = {0};
    struct error unused;
    const char *command = build->assignment->settings->exec.command;
    return command_split(&words, command, &unused) ? program_name_in(&words) : NULL;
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

/* Fails if the file is missing, or is still the one that was dated back. */
static bool check_program_file(struct build *build)
{
    char *name = program_name(build);
    if (!name) {
        return true;
    }
    SCOPED_FREE char *path = format_string("%s/%s", build->folder, name);
    struct stat status;
    bool ok = true;
    if (lstat(path, &status) != 0) {
        ok = FAIL(&build->failure, "cannot run '%s': %s", name, strerror(errno));
    } else if (status.st_mtime == LONG_AGO) {
        ok = FAIL(&build->failure,
                  "the build did not make '%s', and the one that was handed in is not run", name);
    }
    free(name);
    return ok;
}

/* The steps of a build. Each is VERDICT_PASSED, or sets the failure. */

static enum verdict fill_workspace(struct build *build, const struct submission *submission,
                                   bool keeps_wrappers)
{
    const struct assignment *assignment = build->assignment;
    if (submission->fault) {
        set_error(&build->failure, "%s", submission->fault);
        return VERDICT_NOT_BUILT;
    }
    if (!open_workspace(build, !assignment->settings->is_unsandboxed)) {
        return VERDICT_UNUSABLE;
    }
    struct copy copy = {
        .assignment = assignment,
        .submission = submission,
        .folder = build->folder,
        .keeps_wrappers = keeps_wrappers,
        .notes = &build->notes,
    };
    const enum copy_outcome outcome = copy_submission(&copy, &build->failure);
    if (outcome != COPY_DONE) {
        return outcome == COPY_REFUSED ? VERDICT_NOT_BUILT : VERDICT_UNUSABLE;
    }
    build->is_still_wrapped = keeps_wrappers && copy_is_wrapped(&copy);
    if (assignment->class.is_download) {
        make_program_runnable(build);
    }
    return VERDICT_PASSED;
}

static size_t at_least(size_t value, size_t least)
{
    return value > least ? value : least;
}

/* With no sandbox, this is all that the kernel can do for the disk. */
static void limit_file_size(size_t bytes)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur > bytes) {
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, bytes});
    }
}

/* As gcc and clang say it. */
static bool lacks_windows_header(struct buffer *log)
{
    static const char *const complaints[] = {"windows.h: No such file", "conio.h: No such file",
                                             "windows.h' file not found",
                                             "conio.h' file not found"};
    for (size_t i = 0; i < COUNT_OF(complaints); i++) {
        if (strcasestr(buffer_string(log), complaints[i])) {
            return true;
        }
    }
    return false;
}

/* A tight limit is meant for the students' programs, not for the compiler. Returns the
 * room on the disk. */
static size_t set_limits(struct build *build)
{
    const struct grade_settings *settings = build->assignment->settings;
    build->workspace.max_memory = at_least(settings->max_memory, DEFAULT_MAX_MEMORY);
    build->workspace.max_processes = PROCESS_LIMIT;
    build->workspace.has_windows_headers = settings->is_for_windows;
    const size_t disk = at_least(settings->max_disk, DEFAULT_MAX_DISK);
    if (!build->sandbox) {
        limit_file_size(disk);
    }
    return disk;
}

static enum verdict compile(struct build *build)
{
    const struct grade_settings *settings = build->assignment->settings;
    if (!allow_writing(build, set_limits(build), 1)) {
        return VERDICT_UNUSABLE;
    }
    if (!settings->build) {
        return VERDICT_PASSED;
    }
    if (!folder_walk(build->folder, backdate, NULL, &build->failure)) {
        return blame_for(errno) == COPY_FAILED ? VERDICT_UNUSABLE : VERDICT_NOT_BUILT;
    }
    const enum verdict verdict = run_command(build, settings->build, settings->build_timeout);
    if (build->status > 0 && !settings->is_for_windows && lacks_windows_header(&build->log)) {
        buffer_add_text(&build->notes, "it needs windows.h or conio.h, which only Windows has; "
                                       "grade's --windows gives stand-ins for them\n");
    }
    return has_worked(build) ? verdict : VERDICT_UNUSABLE;
}

/* Plays in format 1 share the folder, and must not change what those in format 2 start from. */
static enum verdict make_room_for_plays(struct build *build)
{
    const struct grade_settings *settings = build->assignment->settings;
    const struct rubric *rubric = &build->assignment->rubric;
    if (rubric->uses_shared_folder && rubric->uses_fresh_folders) {
        build->workspace.built = build->built = format_string("%s/built", build->top);
        if (!folder_copy(build->folder, build->built, &build->failure)) {
            /* A sandbox's disk is the submission's own. */
            const bool is_its_fault =
                (errno == ENOSPC && build->sandbox) || blame_for(errno) == COPY_REFUSED;
            return is_its_fault ? VERDICT_NOT_BUILT : VERDICT_UNUSABLE;
        }
    }
    build->workspace.max_memory = settings->max_memory;
    return allow_writing(build, settings->max_disk, rubric->uses_fresh_folders) ? VERDICT_PASSED
                                                                                : VERDICT_UNUSABLE;
}

static enum verdict find_program(struct build *build)
{
    const struct exec_settings *exec = &build->assignment->settings->exec;
    struct command command = {0};
    if (!check_program_file(build) ||
        !command_prepare(&command, exec->command, &build->workspace, &build->failure)) {
        command_free(&command);
        return VERDICT_NOT_BUILT;
    }
    struct error warning;
    if (!exec->is_unpinned && command_resists_pinning(&command, &warning)) {
        add_visible(&build->notes, span_of(warning.message));
        buffer_add_byte(&build->notes, '\n');
    }
    build->subject = program_subject_create(command, !exec->is_unpinned);
    return VERDICT_PASSED;
}

static enum verdict prepare(struct build *build, const struct submission *submission,
                            bool keeps_wrappers)
{
    enum verdict verdict = fill_workspace(build, submission, keeps_wrappers);
    if (verdict == VERDICT_PASSED) {
        verdict = compile(build);
    }
    if (verdict == VERDICT_PASSED) {
        verdict = make_room_for_plays(build);
    }
    return verdict == VERDICT_PASSED ? find_program(build) : verdict;
}

static void pack_build(const struct build *build, enum verdict verdict, struct buffer *packed)
{
    struct result result = {.verdict = verdict};
    SCOPED(buffer) message = {0};
    if (verdict != VERDICT_PASSED) {
        add_visible(&message, span_of(build->failure.message));
        result.texts[RESULT_MESSAGE] = result.texts[RESULT_CAUSE] = buffer_span(&message);
        result.texts[RESULT_DETAIL] = buffer_span(&build->log);
    }
    result.texts[RESULT_WARNINGS] = buffer_span(&build->notes);
    result_pack(packed, &result);
}

/* A class of plain folders is first tried as it is: the teacher's script or makefile may count on a
 * lone src/, though no command names it. */
struct build *build_create(const struct assignment *assignment, const struct submission *submission,
                           struct buffer *result)
{
    const bool is_plain =
        !assignment->class.is_download && assignment->settings->sources.count == 0;
    struct build *build = empty_build(assignment);
    enum verdict verdict = prepare(build, submission, is_plain);
    if (verdict == VERDICT_NOT_BUILT && build->is_still_wrapped) {
        build_destroy(build);
        build = empty_build(assignment);
        verdict = prepare(build, submission, false);
    }
    pack_build(build, verdict, result);
    if (verdict != VERDICT_PASSED) {
        build_destroy(build);
        return NULL;
    }
    return build;
}

/* For the caller to free. */
static char *kept_folder(const struct assignment *assignment, const struct submission *submission)
{
    return format_string("%s/built-%td", assignment->scratch, submission - assignment->class.items);
}

bool build_keep(const struct build *build, const struct submission *submission, struct error *error)
{
    SCOPED_FREE char *folder = kept_folder(build->assignment, submission);
    const bool ok = folder_copy(build->built ? build->built : build->folder, folder, error);
    if (!ok) {
        folder_remove(folder);
    }
    return ok;
}

bool build_is_kept(const struct assignment *assignment, const struct submission *submission)
{
    SCOPED_FREE char *folder = kept_folder(assignment, submission);
    return is_folder(folder);
}

struct build *build_restore(const struct assignment *assignment,
                            const struct submission *submission, struct error *error)
{
    struct build *build = empty_build(assignment);
    char *folder = kept_folder(assignment, submission);
    bool ok = open_workspace(build, !assignment->settings->is_unsandboxed);
    if (ok) {
        rmdir(build->folder);
        set_limits(build);
        ok = folder_copy(folder, build->folder, &build->failure);
    }
    free(folder);
    if (!ok || make_room_for_plays(build) != VERDICT_PASSED ||
        find_program(build) != VERDICT_PASSED) {
        *error = build->failure;
        build_destroy(build);
        return NULL;
    }
    return build;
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
        play_make_unusable(play, build->failure.message);
    }
}
