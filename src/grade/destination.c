#include "grade/destination.h"

#include "util/file.h"
#include "util/guard.h"
#include "util/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct destination {
    const char *path;
    char *target, *draft; /* The draft is renamed to the target. NULL if there is no draft. */
    FILE *file, *held;
    int failure; /* The first errno. */
    struct guard_hook hook;
};

bool destination_is_stdout(const char *path)
{
    struct stat named;
    struct stat out;
    return strcmp(path, "-") == 0 || (stat(path, &named) == 0 && fstat(STDOUT_FILENO, &out) == 0 &&
                                      is_same_file(&named, &out));
}

static bool note(struct destination *destination, bool ok)
{
    if (!ok && destination->failure == 0) {
        destination->failure = errno;
    }
    return destination->failure == 0;
}

static void remove_draft(void *context)
{
    unlink(((const struct destination *)context)->draft);
}

static mode_t mode_for(const char *path)
{
    struct stat old;
    return stat(path, &old) == 0 ? old.st_mode & ACCESSPERMS : new_file_mode();
}

static FILE *open_draft(struct destination *destination)
{
    char *resolved = realpath(destination->path, NULL);
    const char *target = destination->target = resolved ? resolved : copy_string(destination->path);
    destination->draft = draft_name_for(target);
    destination->hook = (struct guard_hook){.run = remove_draft, .context = destination};
    guard_add(&destination->hook);
    const int fd = mkostemp(destination->draft, O_CLOEXEC);
    if (fd < 0) {
        return NULL;
    }
    /* Some file systems have no modes, and that is no reason to lose the marks. */
    fchmod(fd, mode_for(target));
    return must_have(fdopen(fd, "w"));
}

struct destination *destination_open(const char *path, struct error *error)
{
    struct destination *destination = allocate(1, sizeof *destination);
    destination->path = path;
    struct stat old;
    if (destination_is_stdout(path)) {
        destination->file = stdout;
    } else if (stat(path, &old) == 0 && !S_ISREG(old.st_mode)) {
        destination->file = fopen(path, "we");
    } else {
        destination->file = open_draft(destination);
    }
    if (!note(destination, destination->file != NULL)) {
        destination_close(destination, false, error);
        return NULL;
    }
    return destination;
}

/* Flushed at once, so that a failure is noticed here and not in the next fork. */
static bool put(struct destination *destination, FILE *file, struct span text)
{
    return note(destination, file && fwrite(text.bytes, 1, text.length, file) == text.length &&
                                 fflush(file) == 0);
}

bool destination_write(struct destination *destination, struct span text)
{
    return put(destination, destination->file, text);
}

bool destination_hold(struct destination *destination, struct span text)
{
    destination->held = destination->held ? destination->held : tmpfile();
    return put(destination, destination->held, text);
}

void destination_release(struct destination *destination)
{
    FILE *held = destination->held;
    if (held && note(destination, fseek(held, 0, SEEK_SET) == 0)) {
        char block[BUFSIZ];
        for (size_t length = 0; (length = fread(block, 1, sizeof block, held)) > 0;) {
            destination_write(destination, (struct span){block, length});
        }
        note(destination, !ferror(held));
    }
}

static void close_files(struct destination *destination)
{
    FILE *file = destination->file;
    if (destination->held) {
        fclose(destination->held);
    }
    if (file == stdout) {
        clearerr(stdout); /* Or main() would report it again. */
    } else if (file) {
        note(destination, !destination->draft || fsync(fileno(file)) == 0);
        note(destination, fclose(file) == 0);
    }
}

bool destination_close(struct destination *destination, bool is_complete, struct error *error)
{
    const char *name = destination->file == stdout ? "the output" : destination->path;
    close_files(destination);
    if (destination->draft) {
        if (!is_complete || destination->failure != 0 ||
            !note(destination, rename(destination->draft, destination->target) == 0)) {
            remove_draft(destination);
        }
        guard_remove(&destination->hook);
    }
    const bool ok = destination->failure == 0 ||
                    FAIL(error, "cannot write %s: %s", name, strerror(destination->failure));
    free(destination->target);
    free(destination->draft);
    free(destination);
    return ok;
}
