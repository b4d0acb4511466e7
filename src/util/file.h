/* Reading files and input, and writing files so that none is lost. An error's message gives the
 * cause, without the path. */
#ifndef UTIL_FILE_H
#define UTIL_FILE_H

#include "util/text.h"

#include <stdio.h>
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

/* Whether both lead to one file. Either may be NULL. */
bool is_same_path(const char *a, const char *b);

/* What follows the last slash. */
const char *file_name_of(const char *path);

/* Whether `path` is `folder` or below it, going by their text alone. */
bool path_lies_in(const char *path, const char *folder);

/* The path of one of gamehost's own programs: beside this one in a build tree, or else in libexec.
 * The caller frees it. */
char *find_helper_program(const char *name);

/* The folder that holds the running executable, for the caller to free; or NULL. */
char *executable_folder(void);

#define INPUT_LINE_LIMIT (64 * KIB)

/* Reads lines of any bytes, up to that limit. Zero it but for `fd`. */
struct line_reader {
    int fd;
    struct buffer pending;
    size_t taken;
    bool has_ended;
};

enum line_status {
    LINE_READ,
    LINE_END_OF_INPUT,
    LINE_FAILED
};

/* `line` has no newline, and is valid until the next call. A last line needs no newline. */
enum line_status line_reader_next(struct line_reader *reader, struct span *line,
                                  struct error *error);
void line_reader_free(struct line_reader *reader);

/* Refuses a line past the limit. */
bool check_input_line(struct span line, struct error *error);

/* Text that has to wait for its place in the output, kept on disk so that memory stays flat.
 * A zeroed spool is empty. */
struct spool {
    FILE *file;
    int failure; /* The first errno. */
};

/* False once anything could not be kept. */
bool spool_add(struct spool *spool, struct span text);

/* Hands all of the text to `take`, piece by piece, and leaves the spool empty. With NULL for
 * `take`, the text is dropped. False, with errno set, if any was lost. */
bool spool_drain(struct spool *spool, void (*take)(void *context, struct span text), void *context);

/* The one way to write a file whole. The text goes to a draft, which takes the old file's place
 * only once it is complete, with the old mode and any link kept. So a run that fails or is
 * stopped leaves the old file, and no draft.
 *
 * The old file is locked from the opening to the close, as a recording is. So one in progress is
 * never replaced, and what is read from the file meanwhile stays true. */
struct output_file;

enum output_use {
    OUTPUT_REGULAR, /* A regular file, or a new one. */
    OUTPUT_ANY,     /* The standard output, a device or a pipe too, which is written as it is. */
    OUTPUT_SHARED   /* The same, for processes that read and rewrite it in turn, as shards do. */
};

/* NULL on failure. With OUTPUT_SHARED it waits for its turn, and the others wait for its close. */
struct output_file *output_file_open(const char *path, enum output_use use, struct error *error);

/* For a writer that also seeks and cuts, and checks its own writes. */
int output_file_descriptor(const struct output_file *file);

/* False once anything could not be written. */
bool output_file_write(struct output_file *file, struct span text);

/* Frees it. The old file stays unless `is_complete`. False if anything could not be written. */
bool output_file_close(struct output_file *file, bool is_complete, struct error *error);

/* For a guard hook, in the place of that: it leaves the same on disk, but calls no allocator. */
void output_file_settle(struct output_file *file, bool is_complete);

/* Replaces, writes and closes. */
bool replace_file(const char *path, struct span bytes, struct error *error);

/* Whether `path` is "-", or another name of the standard output. */
bool is_standard_output(const char *path);

#endif
