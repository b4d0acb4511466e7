/* Whole-file reading, and small helpers for files. An error's message gives the cause, without the
 * path. */
#ifndef UTIL_FILE_H
#define UTIL_FILE_H

#include "util/buffer.h"
#include "util/error.h"

#include <sys/stat.h>

/* A file's bytes. A zeroed struct is empty, and one struct can load file after file. */
struct contents {
    struct span bytes;
    struct buffer small; /* Small files are read; large ones are mapped. */
    void *mapping;
};

/* Refuses all but a regular file, without blocking on a FIFO, and one over `limit` bytes. */
bool contents_load(struct contents *contents, const char *path, size_t limit, struct error *error);
bool contents_load_open(struct contents *contents, int fd, size_t limit, struct error *error);
void contents_free(struct contents *contents);

/* Whether these bytes stand anywhere in the file. False if it cannot be loaded. */
bool file_contains(const char *path, struct span bytes);

/* Sets errno on failure. Safe in a signal handler. */
bool write_all(int fd, struct span bytes);

/* Takes the lock that a file's writer holds, until `fd` is closed. Fails if another has it, or has
 * just put a new file at `path`. Where the file system has no locks, it succeeds. */
bool lock_file(int fd, const char *path, struct error *error);

static inline bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* What follows the last slash. */
const char *file_name_of(const char *path);

/* Whether `path` is `folder` or below it, going by their text alone. */
bool path_lies_in(const char *path, const char *folder);

/* The path of one of gamehost's own programs: beside this one in a build tree, or else in libexec.
 * The caller frees it. */
char *find_helper_program(const char *name);

/* The folder that holds the running executable, for the caller to free; or NULL. */
char *executable_folder(void);

#endif
