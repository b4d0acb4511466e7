#include "tools/grade/cache.h"

#include "program/sandbox.h"
#include "tools/grade/unpack.h"
#include "util/file.h"
#include "util/hash.h"

#include <inttypes.h>
#include <limits.h>
#include <sys/resource.h>
#include <unistd.h>

/* Deep enough for lib/python3.11/dist-packages, which changes as pip adds a package to it. */
#define NEAR_DEPTH 2
#define ANY_DEPTH SIZE_MAX

struct hashing {
    const struct assignment *assignment;
    uint64_t hash;
    size_t depth; /* How far a walk goes into a folder of other people's files. */

    /* Of a submission. */
    uint64_t times;
    bool has_makefile;
    struct quota quota;
};

static void add_text(struct hashing *hashing, const char *text)
{
    hashing->hash = hash_text(hashing->hash, span_of(text));
}

static uint64_t hash_time(uint64_t hash, struct timespec time)
{
    return hash_number(hash_number(hash, (uint64_t)time.tv_sec), (uint64_t)time.tv_nsec);
}

static void add_words(struct hashing *hashing, const struct words *words)
{
    for (size_t i = 0; i < words->count; i++) {
        add_text(hashing, words->items[i]);
    }
    hashing->hash = hash_number(hashing->hash, words->count);
}

/* Other people's files are too many to read. No change to one leaves its status as it was. */
static void add_file(struct hashing *hashing, const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0) {
        add_text(hashing, path);
        hashing->hash =
            hash_time(hash_number(hashing->hash, (uint64_t)status.st_size), status.st_ctim);
    }
}

static enum walk_step add_entry(void *context, const struct folder_entry *entry,
                                struct error *error)
{
    (void)error;
    struct hashing *hashing = context;
    const bool is_directory = S_ISDIR(entry->status->st_mode);
    /* What cannot be read here cannot be read by a submission either, and must not end the walk. */
    if (access(entry->path, is_directory ? R_OK | X_OK : R_OK) != 0 ||
        (entry->below[0] && words_contain(&hashing->assignment->secrets, entry->path))) {
        return WALK_SKIP;
    }
    add_text(hashing, entry->path);
    if (is_directory && span_count(span_of(entry->below), '/') < hashing->depth) {
        return WALK_ON;
    }
    add_file(hashing, entry->path);
    return WALK_SKIP;
}

/* `path` may be a file too. */
static void add_folder(struct hashing *hashing, const char *path, size_t depth)
{
    struct error unused;
    hashing->depth = depth;
    folder_walk(path, add_entry, hashing, &unused);
}

/* These change all the time, and the sandbox has its own. */
static bool is_passing(const char *path)
{
    return strcmp(path, "/") == 0 || strcmp(path, "/tmp") == 0 || path_lies_in(path, "/dev") ||
           path_lies_in(path, "/proc");
}

/* A word of a command may be a program in PATH, or a file or folder of the teacher's. */
static void add_command(struct hashing *hashing, const char *command)
{
    add_text(hashing, command);
    for (const char *at = command; *at; at += strspn(at, COMMAND_SEPARATORS)) {
        SCOPED_FREE char *word = copy_span((struct span){at, strcspn(at, COMMAND_SEPARATORS)});
        at += strlen(word);
        /* As in -I/course/include. */
        const char *path = word[0] == '-' || word[0] == '/' ? strchr(word, '/') : NULL;
        if (path && !is_passing(path)) {
            add_folder(hashing, path, NEAR_DEPTH);
        }
        for (struct span rest = span_of(path ? "" : program_search_path()); rest.length > 0;) {
            const struct span folder = span_take(&rest, ':');
            SCOPED_FREE char *program =
                format_string("%.*s/%s", (int)folder.length, folder.bytes, word);
            if (program[0] == '/' && !is_folder(program)) {
                add_file(hashing, program);
            }
        }
    }
}

/* Installing or upgrading a package changes one of these. */
static void add_system(struct hashing *hashing)
{
    static const char *const paths[] = {"/proc/self/exe",   "/usr/bin",
                                        "/usr/local/bin",   "/etc/alternatives",
                                        "/etc/ld.so.cache", "/var/lib/dpkg/status",
                                        "/var/lib/rpm",     "/var/lib/pacman/local"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        add_file(hashing, paths[i]);
    }
    /* Where pip and "make install" put a course's library. */
    add_folder(hashing, "/usr/local/include", NEAR_DEPTH);
    add_folder(hashing, "/usr/local/lib", NEAR_DEPTH);
    struct error unused;
    SCOPED_FREE char *runtime = find_runtime(&unused);
    if (runtime) {
        add_folder(hashing, runtime, ANY_DEPTH);
    }
}

/* The variables, limits and umask: the size of a program's stack can decide whether it crashes. */
static void add_inherited(struct hashing *hashing)
{
    SCOPED(words) variables = {0};
    const bool is_sandboxed = !hashing->assignment->settings->is_unsandboxed;
    environment_inherit(&variables, is_sandboxed);
    if (!is_sandboxed) {
        /* A shell changes these from one command to the next. */
        environment_set(&variables, "_", "");
        environment_set(&variables, "OLDPWD", "");
        environment_set(&variables, "PWD", "");
        environment_set(&variables, "SHLVL", "");
        words_sort(&variables);
    }
    add_words(hashing, &variables);
    for (int resource = 0; resource < RLIM_NLIMITS; resource++) {
        struct rlimit limit = {0};
        getrlimit(resource, &limit);
        hashing->hash = hash_number(hash_number(hashing->hash, limit.rlim_cur), limit.rlim_max);
    }
    const mode_t mask = umask(0);
    umask(mask);
    hashing->hash = hash_number(hashing->hash, mask);
}

uint64_t cache_key_of_assignment(const struct assignment *assignment)
{
    const struct grade_settings *settings = assignment->settings;
    SCOPED_FREE char *options = format_string(
        "%a %d %zu %zu %d %d %d %d", settings->build_timeout, settings->is_for_windows,
        settings->max_memory, settings->max_disk, settings->is_unsandboxed,
        settings->exec.is_unpinned, assignment->class.lms, assignment->class.is_download);
    struct hashing hashing = {assignment, .hash = hash_text(HASH_START, span_of(options))};
    add_command(&hashing, settings->build ? settings->build : "");
    add_command(&hashing, settings->exec.command);
    add_words(&hashing, &settings->sources);
    add_inherited(&hashing);
    add_system(&hashing);
    for (size_t i = 0; i < settings->exposed.count; i++) {
        add_folder(&hashing, settings->exposed.items[i], ANY_DEPTH);
    }
    return hashing.hash;
}

static enum walk_step add_upload(void *context, const struct folder_entry *entry,
                                 struct error *error)
{
    struct hashing *hashing = context;
    const struct stat *status = entry->status;
    const uint64_t size = S_ISREG(status->st_mode) ? (uint64_t)status->st_size : 0;
    struct failure unused;
    if (!quota_take(&hashing->quota, size, 1, &unused)) {
        return WALK_FAILED;
    }
    add_text(hashing, entry->below);
    hashing->hash = hash_number(hashing->hash, status->st_mode & (S_IFMT | S_IXUSR));
    bool is_read = true;
    if (S_ISLNK(status->st_mode)) {
        char target[PATH_MAX] = "";
        is_read = readlink(entry->path, target, sizeof target - 1) > 0;
        add_text(hashing, target);
    } else if (S_ISREG(status->st_mode)) {
        SCOPED(contents) contents = {.bytes = span_of("")};
        is_read = contents_load(&contents, entry->path, SUBMISSION_SIZE_LIMIT, error);
        hashing->hash = hash_text(hashing->hash, contents.bytes);
        hashing->times = hash_time(hashing->times, status->st_mtim);
        hashing->has_makefile |= strcasestr(entry->name, "makefile") != NULL;
    }
    return is_read ? WALK_ON : WALK_FAILED;
}

/* The name is in the key, so that whatever a student makes of the hash touches nobody else. */
char *cache_path(const struct assignment *assignment, const struct submission *submission)
{
    const struct grade_settings *settings = assignment->settings;
    struct hashing hashing = {assignment, .hash = assignment->cache_key};
    add_text(&hashing, submission->name);
    struct error unused;
    if (!settings->cache || submission->fault ||
        !submission_walk(submission, &assignment->own_folders, add_upload, &hashing, &unused)) {
        return NULL;
    }
    /* A new download has new times, which matter only to make. */
    if (settings->build && (hashing.has_makefile || strstr(settings->build, "make"))) {
        hashing.hash = hash_number(hashing.hash, hashing.times);
    }
    return format_string("%s/%016" PRIx64, settings->cache, hashing.hash);
}
