#include "grade/class/submissions.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

/* Sets errno on failure. */
static bool read_names(DIR *folder, struct words *folders, struct words *others)
{
    for (const struct dirent *entry; (errno = 0, entry = readdir(folder));) {
        struct stat status;
        const bool is_folder =
            fstatat(dirfd(folder), entry->d_name, &status, 0) == 0 && S_ISDIR(status.st_mode);
        if (entry->d_name[0] != '.') {
            words_add(is_folder ? folders : others, span_of(entry->d_name));
        }
    }
    return errno == 0;
}

/* An archive that nobody unpacked would otherwise be a student with no mark. */
static void warn_of_others(const char *folder, struct words *others)
{
    words_sort(others);
    if (others->count == 1) {
        complain("warning: %s/%s is not a folder, and is not graded", folder, others->items[0]);
    } else if (others->count > 1) {
        complain("warning: %s/%s and %zu more are not folders, and are not graded", folder,
                 others->items[0], others->count - 1);
    }
}

bool submissions_find(struct words *names, const char *folder, struct error *error)
{
    struct words others = {0};
    DIR *listing = opendir(folder);
    const bool ok = (listing && read_names(listing, names, &others)) ||
                    FAIL(error, "%s: %s", folder, strerror(errno));
    if (listing) {
        closedir(listing);
    }
    words_sort(names);
    if (ok && names->count > 0) {
        warn_of_others(folder, &others);
    }
    words_free(&others);
    return ok && (names->count > 0 ||
                  FAIL(error, "no submission found in %s: each must be a folder in it", folder));
}
