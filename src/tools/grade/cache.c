#include "tools/grade/cache.h"

#include "program/environment.h"
#include "program/sandbox.h"
#include "tools/grade/unpack.h"
#include "util/file.h"
#include "util/hash.h"
#include "util/text.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

/* The key. */

/* Deep enough for lib/python3.11/dist-packages, which changes as pip adds a package to it. */
#define NEAR_DEPTH 2

struct hashing {
    const struct assignment *assignment;
    uint64_t hash;

    /* Of a submission. */
    uint64_t times;
    bool has_makefile;
    struct quota quota;
};

static uint64_t hash_words(uint64_t hash, const struct words *words)
{
    for (size_t i = 0; i < words->count; i++) {
        hash = hash_text(hash, span_of(words->items[i]));
    }
    return hash_number(hash, words->count);
}

static uint64_t hash_time(uint64_t hash, struct timespec time)
{
    return hash_number(hash_number(hash, (uint64_t)time.tv_sec), (uint64_t)time.tv_nsec);
}

/* Other people's files are too many to read. No change to one leaves its status as it was. */
static uint64_t hash_status(uint64_t hash, const struct stat *status)
{
    return hash_time(hash_number(hash, (uint64_t)status->st_size), status->st_ctim);
}

static void add_file(struct hashing *hashing, const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0) {
        hashing->hash = hash_status(hash_text(hashing->hash, span_of(path)), &status);
    }
}

static enum walk_step add_entry(void *context, const struct folder_entry *entry,
                                struct error *error)
{
    (void)error;
    struct hashing *hashing = context;
    /* What cannot be read here cannot be read by a submission either, and must not end the walk. */
    if (access(entry->path, S_ISDIR(entry->status->st_mode) ? R_OK | X_OK : R_OK) != 0 ||
        (entry->below[0] && words_contain(&hashing->assignment->secrets, entry->path))) {
        return WALK_SKIP;
    }
    hashing->hash = hash_text(hashing->hash, span_of(entry->path));
    if (!S_ISDIR(entry->status->st_mode)) {
        add_file(hashing, entry->path);
    }
    return WALK_ON;
}

static void add_folder(struct hashing *hashing, const char *path)
{
    struct error unused;
    folder_walk(path, add_entry, hashing, &unused);
}

static enum walk_step add_near_entry(void *context, const struct folder_entry *entry,
                                     struct error *error)
{
    const enum walk_step step = add_entry(context, entry, error);
    if (step == WALK_ON && span_count(span_of(entry->below), '/') == NEAR_DEPTH) {
        add_file(context, entry->path);
        return WALK_SKIP;
    }
    return step;
}

/* A file, or the first levels of a folder that may be large. */
static void add_top_of(struct hashing *hashing, const char *path)
{
    struct error unused;
    folder_walk(path, add_near_entry, hashing, &unused);
}

/* These change all the time, and the sandbox has its own. */
static bool is_passing(const char *path)
{
    return strcmp(path, "/") == 0 || strcmp(path, "/tmp") == 0 || path_lies_in(path, "/dev") ||
           path_lies_in(path, "/proc");
}

/* A word of a command may be a program in PATH, or a file or folder of the teacher's. */
static void add_files_of(struct hashing *hashing, const char *command)
{
    const char *search_path = getenv("PATH");
    for (const char *at = command; at && *at; at += strspn(at, COMMAND_SEPARATORS)) {
        const struct span word = {at, strcspn(at, COMMAND_SEPARATORS)};
        at += word.length;
        SCOPED_FREE char *name = copy_span(word);
        /* As in -I/course/include. */
        const char *path = name[0] == '-' ? strchr(name, '/') : name[0] == '/' ? name : NULL;
        if (path && !is_passing(path)) {
            add_top_of(hashing, path);
        }
        for (struct span rest = span_of(search_path && !path ? search_path : "");
             rest.length > 0;) {
            const struct span folder = span_take(&rest, ':');
            SCOPED_FREE char *program =
                format_string("%.*s/%s", (int)folder.length, folder.bytes, name);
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
    add_top_of(hashing, "/usr/local/include");
    add_top_of(hashing, "/usr/local/lib");
    struct error unused;
    SCOPED_FREE char *runtime = environment_find_runtime(&unused);
    if (runtime) {
        add_folder(hashing, runtime);
    }
}

static void add_variables(struct hashing *hashing)
{
    SCOPED(words) variables = {0};
    if (hashing->assignment->settings->is_unsandboxed) {
        environment_inherit(&variables);
        /* A shell changes these from one command to the next. */
        environment_set(&variables, "_", "");
        environment_set(&variables, "OLDPWD", "");
        environment_set(&variables, "PWD", "");
        environment_set(&variables, "SHLVL", "");
        words_sort(&variables);
    } else {
        sandbox_add_environment(&variables);
    }
    hashing->hash = hash_words(hashing->hash, &variables);
}

/* A program inherits these: the size of its stack can decide whether it crashes. */
static void add_inherited_limits(struct hashing *hashing)
{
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
    char *limits = format_string("%a %d %zu %zu %d %d %d %d", settings->build_timeout,
                                 settings->is_for_windows, settings->max_memory, settings->max_disk,
                                 settings->is_unsandboxed, settings->exec.is_unpinned,
                                 assignment->class.lms, assignment->class.is_download);
    uint64_t hash = hash_text(HASH_START, span_of(limits));
    free(limits);
    hash = hash_text(hash, span_of(settings->build ? settings->build : ""));
    hash = hash_text(hash, span_of(settings->exec.command));
    struct hashing hashing = {assignment, hash_words(hash, &settings->sources), .times = 0};
    add_variables(&hashing);
    add_inherited_limits(&hashing);
    add_system(&hashing);
    add_files_of(&hashing, settings->build);
    add_files_of(&hashing, settings->exec.command);
    for (size_t i = 0; i < settings->exposed.count; i++) {
        add_folder(&hashing, settings->exposed.items[i]);
    }
    return hashing.hash;
}

static enum walk_step add_upload(void *context, const struct folder_entry *entry,
                                 struct error *error)
{
    struct hashing *hashing = context;
    const struct stat *status = entry->status;
    hashing->hash = hash_text(hashing->hash, span_of(entry->below));
    hashing->hash = hash_number(hashing->hash, status->st_mode & (S_IFMT | S_IXUSR));
    SCOPED(contents) contents = {.bytes = span_of("")};
    bool ok = quota_take(&hashing->quota, 0, 1, error);
    if (S_ISLNK(status->st_mode)) {
        char target[PATH_MAX] = "";
        ok = ok && readlink(entry->path, target, sizeof target - 1) > 0;
        hashing->hash = hash_text(hashing->hash, span_of(target));
    } else if (S_ISREG(status->st_mode)) {
        ok = ok && quota_take(&hashing->quota, (uint64_t)status->st_size, 0, error) &&
             contents_load(&contents, entry->path, SUBMISSION_SIZE_LIMIT, error);
        hashing->hash = hash_text(hashing->hash, contents.bytes);
        hashing->times = hash_time(hashing->times, status->st_mtim);
        hashing->has_makefile |= strcasestr(entry->name, "makefile") != NULL;
    }
    return ok ? WALK_ON : WALK_FAILED;
}

/* The name is a part of it, so that whatever a student makes of the hash touches nobody else. */
static bool key_of_submission(const struct assignment *assignment,
                              const struct submission *submission, uint64_t *key)
{
    const char *build = assignment->settings->build;
    struct hashing hashing = {.assignment = assignment,
                              .hash = hash_text(assignment->cache_key, span_of(submission->name))};
    struct error unused;
    const bool ok = !submission->fault && submission_walk(submission, &assignment->own_folders,
                                                          add_upload, &hashing, &unused);
    /* A new download has new times, which matter only to make. */
    const bool goes_by_times = build && (hashing.has_makefile || strstr(build, "make"));
    *key = goes_by_times ? hash_number(hashing.hash, hashing.times) : hashing.hash;
    return ok;
}

/* The file. */

#define ENTRY_SIZE_LIMIT GIB

/* The file is a checksum, and then records: each is this, and its bytes. */
struct record_head {
    uint64_t key, length;
};

static uint64_t checksum_of(const struct cache_entry *entry, struct span records)
{
    return hash_text(hash_text(HASH_START, span_of(file_name_of(entry->path))), records);
}

void cache_open(struct cache_entry *entry, const struct assignment *assignment,
                const struct submission *submission)
{
    const char *folder = assignment->settings->cache;
    uint64_t key = 0;
    if (!folder || !key_of_submission(assignment, submission, &key)) {
        return;
    }
    entry->path = format_string("%s/%016" PRIx64, folder, key);
    struct error unused;
    uint64_t checksum = 0;
    if (contents_load(&entry->file, entry->path, ENTRY_SIZE_LIMIT, &unused) &&
        entry->file.bytes.length >= sizeof checksum) {
        memcpy(&checksum, entry->file.bytes.bytes, sizeof checksum);
        const struct span records = span_from(entry->file.bytes, sizeof checksum);
        entry->old = checksum == checksum_of(entry, records) ? records : entry->old;
    }
}

bool cache_recall(const struct cache_entry *entry, uint64_t key, struct span *bytes)
{
    struct record_head head;
    for (struct span rest = entry->old; rest.length >= sizeof head;) {
        memcpy(&head, rest.bytes, sizeof head);
        rest = span_from(rest, sizeof head);
        if (head.length > rest.length) {
            return false;
        }
        if (head.key == key) {
            *bytes = span_slice(rest, 0, (size_t)head.length);
            return true;
        }
        rest = span_from(rest, (size_t)head.length);
    }
    return false;
}

void cache_keep(struct cache_entry *entry, uint64_t key, struct span bytes)
{
    if (entry->path) {
        const struct record_head head = {key, bytes.length};
        buffer_add(&entry->fresh, (struct span){(const char *)&head, sizeof head});
        buffer_add(&entry->fresh, bytes);
    }
}

bool cache_save(const struct cache_entry *entry, struct error *error)
{
    const struct span records = buffer_span(&entry->fresh);
    if (records.length == 0 || span_equals(records, entry->old)) {
        return true;
    }
    const uint64_t checksum = checksum_of(entry, records);
    struct output_file *file = output_file_replace(entry->path, error);
    if (file) {
        output_file_write(file, (struct span){(const char *)&checksum, sizeof checksum});
        output_file_write(file, records);
    }
    if (!file || !output_file_close(file, true, error)) {
        return FAIL(error, "cannot write %s: %s", entry->path, error->message);
    }
    return true;
}

void cache_free(struct cache_entry *entry)
{
    contents_free(&entry->file);
    buffer_free(&entry->fresh);
    free(entry->path);
}
