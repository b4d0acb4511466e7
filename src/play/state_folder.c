#include "play/state_folder.h"

#include "util/folder.h"
#include "util/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

/* The XDG Base Directory Specification has a relative path ignored, and the folders private. */
#define FOLDER_MODE 0700

static const char *absolute_variable(const char *name)
{
    const char *value = getenv(name);
    return value && value[0] == '/' ? value : NULL;
}

char *state_folder_path(const char *name)
{
    const char *state = absolute_variable("XDG_STATE_HOME");
    const char *home = absolute_variable("HOME");
    if (state) {
        return format_string("%s/gamehost/%s", state, name);
    }
    return home ? format_string("%s/.local/state/gamehost/%s", home, name) : NULL;
}

char *state_folder_make(const char *name, struct error *error)
{
    char *path = state_folder_path(name);
    if (!path) {
        set_error(error, "neither XDG_STATE_HOME nor HOME names a folder");
    } else if (!folder_make(path, FOLDER_MODE)) {
        set_error(error, "%s: %s", path, strerror(errno));
        free(path);
        path = NULL;
    }
    return path;
}

int state_folder_new_file(const char *name, const char *prefix, const char *suffix, char **path,
                          struct error *error)
{
    char *folder = state_folder_make(name, error);
    if (!folder) {
        return -1;
    }
    *path = format_string("%s/%s-XXXXXX%s", folder, prefix, suffix);
    const int fd = mkostemps(*path, (int)strlen(suffix), O_CLOEXEC);
    if (fd < 0) {
        set_error(error, "%s: %s", folder, strerror(errno));
        free(*path);
        *path = NULL;
    }
    free(folder);
    return fd;
}
