#include "util/file.h"

#include "util/memory.h"
#include "util/number.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAP_THRESHOLD (256 * KIB)

static void contents_clear(struct contents *contents)
{
    if (contents->mapping) {
        munmap(contents->mapping, contents->bytes.length);
        contents->mapping = NULL;
    }
    buffer_clear(&contents->small);
    contents->bytes = span_of("");
}

static bool map_contents(struct contents *contents, int fd, size_t size)
{
    void *mapping = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (mapping == MAP_FAILED) {
        return false;
    }
    contents->mapping = mapping;
    contents->bytes = (struct span){mapping, size};
    return true;
}

static bool read_contents(struct contents *contents, int fd, size_t size)
{
    char *bytes = buffer_reserve(&contents->small, size);
    size_t done = 0;
    while (done < size) {
        const ssize_t count = read(fd, bytes + done, size - done);
        if (count == 0) {
            break;
        }
        if (count < 0 && errno != EINTR) {
            return false;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    contents->bytes = (struct span){bytes, done};
    return true;
}

bool contents_load_open(struct contents *contents, int fd, size_t limit, struct error *error)
{
    contents_clear(contents);
    struct stat status;
    if (fstat(fd, &status) != 0) {
        return FAIL(error, "%s", strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        return FAIL(error, "not a regular file");
    }
    if ((uint64_t)status.st_size > limit) {
        return FAIL(error, "the file is larger than the limit of %s", format_size(limit).text);
    }
    const size_t size = (size_t)status.st_size;
    return (size >= MAP_THRESHOLD && map_contents(contents, fd, size)) ||
           read_contents(contents, fd, size) || FAIL(error, "%s", strerror(errno));
}

bool contents_load(struct contents *contents, const char *path, size_t limit, struct error *error)
{
    const int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0) {
        return FAIL(error, "%s", strerror(errno));
    }
    const bool ok = contents_load_open(contents, fd, limit, error);
    close(fd);
    return ok;
}

void contents_free(struct contents *contents)
{
    contents_clear(contents);
    buffer_free(&contents->small);
}

bool file_contains(const char *path, struct span bytes)
{
    struct contents contents = {0};
    struct error unused;
    const bool is_found =
        contents_load(&contents, path, GIB, &unused) &&
        memmem(contents.bytes.bytes, contents.bytes.length, bytes.bytes, bytes.length);
    contents_free(&contents);
    return is_found;
}

bool write_all(int fd, struct span bytes)
{
    while (bytes.length > 0) {
        const ssize_t count = write(fd, bytes.bytes, bytes.length);
        if (count >= 0) {
            bytes = span_from(bytes, (size_t)count);
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

bool lock_file(int fd, const char *path, struct error *error)
{
    struct stat opened;
    struct stat named;
    const bool is_busy = flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    return (!is_busy && fstat(fd, &opened) == 0 && stat(path, &named) == 0 &&
            is_same_file(&opened, &named)) ||
           FAIL(error, "another gamehost is recording into this file, or replacing it");
}

const char *file_name_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_lies_in(const char *path, const char *folder)
{
    const size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

char *find_helper_program(const char *name)
{
    char *folder = executable_folder();
    char *path = folder ? format_string("%s/%s", folder, name) : NULL;
    free(folder);
    if (path && access(path, X_OK) == 0) {
        return path;
    }
    free(path);
    return format_string("%s/%s", PKGLIBEXECDIR, name);
}

char *executable_folder(void)
{
    char path[PATH_MAX];
    const ssize_t length = readlink("/proc/self/exe", path, sizeof path);
    const char *slash = length > 0 ? memrchr(path, '/', (size_t)length) : NULL;
    return slash ? copy_span((struct span){path, (size_t)(slash - path)}) : NULL;
}
