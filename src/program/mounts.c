#include "program/mounts.h"

#include "util/file.h"
#include "util/folder.h"

#include <glob.h>
#include <limits.h>
#include <unistd.h>

/* Of /etc and /var, only what compilers and interpreters need: the rest may hold secrets. */
#define SYSTEM_PATHS                                                                               \
    "/{usr,bin,sbin,lib,lib32,lib64,libx32,opt,var/lib/ghc,etc/{alternatives,ld.so.cache,"         \
    "localtime,passwd,group,java*,fpc*.cfg,mono,maven,R}}"

struct view {
    struct words *options;
    struct words secrets; /* Sorted, so a folder comes before those in it. */
    struct words masks;   /* Those of them that have an empty folder mounted over them. */
};

static bool lies_in_any(const char *path, const struct words *folders, size_t first)
{
    for (size_t i = first; i < folders->count; i++) {
        if (path_lies_in(path, folders->items[i])) {
            return true;
        }
    }
    return false;
}

static void mask(struct view *view, const char *secret)
{
    if (is_folder(secret)) {
        WORDS_ADD(view->options, "--tmpfs", secret);
        WORDS_ADD(&view->masks, secret);
    } else {
        WORDS_ADD(view->options, "--ro-bind", "/dev/null", secret);
    }
}

static void show(struct view *view, const char *path)
{
    WORDS_ADD(view->options, "--ro-bind", path, path);
    const size_t first = view->masks.count;
    for (size_t i = 0; i < view->secrets.count; i++) {
        const char *secret = view->secrets.items[i];
        if (path_lies_in(secret, path) && !lies_in_any(secret, &view->masks, first)) {
            mask(view, secret);
        }
    }
}

static void show_system(struct view *view)
{
    glob_t found = {0};
    glob(SYSTEM_PATHS, GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        char target[PATH_MAX] = "";
        if (readlink(path, target, sizeof target - 1) > 0) {
            WORDS_ADD(view->options, "--symlink", target, path);
        } else {
            show(view, path);
        }
    }
    globfree(&found);
}

void mounts_add(struct words *options, const struct words *exposed, const struct words *secrets)
{
    struct view view = {.options = options};
    words_add_all(&view.secrets, secrets);
    words_sort(&view.secrets);
    show_system(&view);
    for (size_t i = 0; i < exposed->count; i++) {
        show(&view, exposed->items[i]);
    }
    /* Last, since a folder that is shown may lie in a mask. */
    for (size_t i = 0; i < view.masks.count; i++) {
        WORDS_ADD(options, "--remount-ro", view.masks.items[i]);
    }
    words_free(&view.masks);
    words_free(&view.secrets);
}
