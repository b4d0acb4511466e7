#include "exec/sandbox.h"

#include "exec/environment.h"
#include "util/memory.h"

#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#define BUBBLEWRAP "bwrap"
#define TEMPORARY_BYTES "268435456" /* 256 MiB */

/* Of /etc, only what compilers and interpreters need: the rest may hold secrets. */
#define SYSTEM_PATHS                                                                               \
    "/{usr,bin,sbin,lib,lib32,lib64,libx32,opt,etc/{alternatives,ld.so.cache,localtime,passwd,"    \
    "group,java*,fpc*.cfg,mono,maven,R}}"

#define ADD(list, ...) add_each(list, (const char *const[]){__VA_ARGS__, NULL})

struct sandbox {
    struct words mounts; /* Options of bubblewrap. */
    struct words masks;  /* The secret folders that have an empty one mounted over them. */
};

static void add_each(struct words *list, const char *const *texts)
{
    for (; *texts; texts++) {
        words_add(list, span_of(*texts));
    }
}

static bool lies_in(const char *path, const char *folder)
{
    const size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

static bool lies_in_any(const char *path, const struct words *folders, size_t first)
{
    for (size_t i = first; i < folders->count; i++) {
        if (lies_in(path, folders->items[i])) {
            return true;
        }
    }
    return false;
}

/* `secrets` are sorted, so a folder comes before those in it. */
static void show(struct sandbox *sandbox, const char *path, const struct words *secrets)
{
    ADD(&sandbox->mounts, "--ro-bind", path, path);
    const size_t first = sandbox->masks.count;
    for (size_t i = 0; i < secrets->count; i++) {
        const char *secret = secrets->items[i];
        if (lies_in(secret, path) && !lies_in_any(secret, &sandbox->masks, first)) {
            ADD(&sandbox->mounts, "--tmpfs", secret);
            ADD(&sandbox->masks, secret);
        }
    }
}

static void show_system(struct sandbox *sandbox, const struct words *secrets)
{
    glob_t found = {0};
    glob(SYSTEM_PATHS, GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        char target[PATH_MAX] = "";
        if (readlink(path, target, sizeof target - 1) > 0) {
            ADD(&sandbox->mounts, "--symlink", target, path);
        } else {
            show(sandbox, path, secrets);
        }
    }
    globfree(&found);
}

struct sandbox *sandbox_create(const struct words *exposed, const struct words *secrets)
{
    struct sandbox *sandbox = allocate(1, sizeof *sandbox);
    struct words sorted = {0};
    words_add_all(&sorted, secrets);
    words_sort(&sorted);
    show_system(sandbox, &sorted);
    for (size_t i = 0; i < exposed->count; i++) {
        show(sandbox, exposed->items[i], &sorted);
    }
    words_free(&sorted);
    return sandbox;
}

void sandbox_destroy(struct sandbox *sandbox)
{
    if (sandbox) {
        words_free(&sandbox->mounts);
        words_free(&sandbox->masks);
        free(sandbox);
    }
}

void sandbox_add_environment(struct words *variables)
{
    static const char *const kept[] = {"PATH", "LANG", "LC_ALL", "LC_CTYPE", "JAVA_HOME"};
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        const char *value = getenv(kept[i]);
        if (value) {
            environment_set(variables, kept[i], value);
        }
    }
    environment_set(variables, "HOME", "/tmp");
}

/* Bubblewrap itself gets none of them: it must not be pinned, and they are for paths inside. */
static void move_variables(struct words *line, struct words *variables)
{
    for (size_t i = 0; i < variables->count; i++) {
        struct span value = span_of(variables->items[i]);
        ADD(line, "--setenv");
        words_add(line, span_take(&value, '='));
        words_add(line, value);
    }
    words_clear(variables);
    environment_set(variables, "TERM", "dumb");
}

void sandbox_wrap(const struct sandbox *sandbox, const char *runtime, struct invocation *invocation)
{
    /* No --new-session: the session is new already, and its terminal is the command's own. */
    struct words line = {0};
    ADD(&line, BUBBLEWRAP, "--unshare-all", "--unshare-user", "--cap-drop", "ALL");
    ADD(&line, "--die-with-parent", "--hostname", "sandbox", "--proc", "/proc", "--dev", "/dev");
    ADD(&line, "--size", TEMPORARY_BYTES, "--tmpfs", "/tmp");
    ADD(&line, "--size", TEMPORARY_BYTES, "--tmpfs", "/dev/shm");
    words_add_all(&line, &sandbox->mounts);
    ADD(&line, "--ro-bind", runtime, SANDBOX_RUNTIME);
    ADD(&line, "--bind", invocation->folder, SANDBOX_WORK, "--chdir", SANDBOX_WORK);
    for (size_t i = 0; i < sandbox->masks.count; i++) {
        ADD(&line, "--remount-ro", sandbox->masks.items[i]);
    }
    ADD(&line, "--remount-ro", "/dev", "--remount-ro", "/");
    move_variables(&line, &invocation->environment);
    ADD(&line, "--");
    words_add_all(&line, &invocation->arguments);

    words_free(&invocation->arguments);
    invocation->arguments = line;
    invocation->file = BUBBLEWRAP;
    /* Or a "." in PATH would let a submission bring its own bubblewrap. */
    invocation->folder = NULL;
}
