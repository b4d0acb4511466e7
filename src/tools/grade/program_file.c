#include "tools/grade/program_file.h"

#include "program/command.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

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

bool backdate_compiled_files(const char *folder, struct error *error)
{
    return folder_walk(folder, backdate, NULL, error);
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
static char *name_in(const struct words *words)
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

/* Returns its path in the folder, for the caller to free; or NULL. */
static char *find(const char *command, const char *folder)
{
    struct words words = {0};
    struct error unused;
    char *name = command_split(&words, command, &unused) ? name_in(&words) : NULL;
    char *path = name ? format_string("%s/%s", folder, name) : NULL;
    free(name);
    words_free(&words);
    return path;
}

void program_file_make_runnable(const char *command, const char *folder)
{
    /* Only at the top, where no link of the submission's can lie on the way. */
    char *path = find(command, folder);
    const char *name = path ? path + strlen(folder) + 1 : "";
    struct stat status;
    if (path && strncmp(name, "./", 2) == 0 && !strchr(name + 2, '/') &&
        lstat(path, &status) == 0 && S_ISREG(status.st_mode)) {
        chmod(path, S_IRWXU);
    }
    free(path);
}

bool program_file_check(const char *command, const char *folder, struct error *error)
{
    char *path = find(command, folder);
    const char *name = path ? path + strlen(folder) + 1 : "";
    struct stat status;
    const bool ok =
        !path ||
        ((lstat(path, &status) == 0 || FAIL(error, "cannot run '%s': %s", name, strerror(errno))) &&
         (status.st_mtime != LONG_AGO ||
          FAIL(error, "the build did not make '%s', and the one that was handed in is not run",
               name)));
    free(path);
    return ok;
}
