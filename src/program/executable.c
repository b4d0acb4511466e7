#include "program/executable.h"

#include "util/text.h"

#include <elf.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define NATIVE_CLASS (sizeof(void *) == sizeof(Elf64_Addr) ? ELFCLASS64 : ELFCLASS32)
#define FIRST_LINE_SIZE 256 /* The kernel reads no more of a script. */

union file_start {
    char text[FIRST_LINE_SIZE];
    Elf32_Ehdr narrow;
    Elf64_Ehdr wide;
};

static bool read_at(int fd, uint64_t offset, void *bytes, size_t length)
{
    return pread(fd, bytes, length, (off_t)offset) == (ssize_t)length;
}

/* Gives a segment's header in the wide form, whichever the file has. False after the last. */
static bool read_segment(int fd, const union file_start *file, size_t index, Elf64_Phdr *segment)
{
    if (file->text[EI_CLASS] == ELFCLASS64) {
        return index < file->wide.e_phnum &&
               read_at(fd, file->wide.e_phoff + index * sizeof *segment, segment, sizeof *segment);
    }
    Elf32_Phdr narrow = {0};
    const bool ok =
        index < file->narrow.e_phnum &&
        read_at(fd, file->narrow.e_phoff + index * sizeof narrow, &narrow, sizeof narrow);
    *segment = (Elf64_Phdr){
        .p_type = narrow.p_type, .p_offset = narrow.p_offset, .p_filesz = narrow.p_filesz};
    return ok;
}

static bool is_privileged(int fd)
{
    struct stat file;
    return fstat(fd, &file) == 0 && ((file.st_mode & S_ISUID && file.st_uid != getuid()) ||
                                     (file.st_mode & S_ISGID && file.st_gid != getgid()));
}

static void read_binary(struct executable *executable, int fd, const union file_start *file)
{
    executable->kind = EXECUTABLE_STATIC;
    Elf64_Phdr segment;
    for (size_t i = 0; read_segment(fd, file, i, &segment); i++) {
        if (segment.p_type == PT_INTERP && segment.p_filesz < sizeof executable->interpreter &&
            read_at(fd, segment.p_offset, executable->interpreter, (size_t)segment.p_filesz)) {
            executable->kind = is_privileged(fd) ? EXECUTABLE_PRIVILEGED : EXECUTABLE_ORDINARY;
        }
    }
    if (file->text[EI_CLASS] != NATIVE_CLASS) {
        executable->kind = EXECUTABLE_FOREIGN;
    }
}

static bool read_script(struct executable *executable, char *line, struct error *error)
{
    char *rest = NULL;
    const char *interpreter = strtok_r(line, " \t", &rest);
    const char *argument = strtok_r(NULL, " \t", &rest);
    if (!interpreter) {
        return FAIL(error, "its #! line names no interpreter");
    }
    executable->is_script = true;
    snprintf(executable->interpreter, sizeof executable->interpreter, "%s", interpreter);
    /* Perl overlooks a carriage return after its options, and so does `env -S`. */
    const bool is_forgiven = strstr(interpreter, "perl") && argument;
    const char *last = argument ? argument : interpreter;
    return is_forgiven || !span_ends_with(span_of(last), "\r") ||
           FAIL(error,
                "its #! line ends in a carriage return; save it with LF line ends, not CRLF");
}

static bool read_file(struct executable *executable, int fd, struct error *error)
{
    union file_start file = {0};
    if (read(fd, file.text, sizeof file.text - 1) <= 0) {
        return true;
    }
    if (memcmp(file.text, ELFMAG, SELFMAG) == 0) {
        read_binary(executable, fd, &file);
        return true;
    }
    file.text[strcspn(file.text, "\n")] = '\0';
    const struct span line = span_of(file.text);
    const struct span unmarked = without_byte_order_mark(line);
    if (!span_starts_with(unmarked, span_of("#!"))) {
        return true;
    }
    if (unmarked.length < line.length) {
        return FAIL(error, "a byte-order mark stands before its #!; save it as UTF-8 without one");
    }
    return read_script(executable, file.text + 2, error);
}

bool executable_read(struct executable *executable, const char *path, struct error *error)
{
    *executable = (struct executable){0};
    const int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0) {
        return true;
    }
    const bool ok = read_file(executable, fd, error);
    close(fd);
    return ok;
}
