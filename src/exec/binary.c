#include "exec/binary.h"

#include <fcntl.h>
#include <link.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

#define NATIVE_CLASS (sizeof(void *) == sizeof(Elf64_Addr) ? ELFCLASS64 : ELFCLASS32)

typedef ElfW(Ehdr) file_header;
typedef ElfW(Phdr) segment_header;

static bool read_at(int fd, size_t offset, void *bytes, size_t length)
{
    return pread(fd, bytes, length, (off_t)offset) == (ssize_t)length;
}

static enum binary_kind kind_of(int fd)
{
    file_header file;
    if (!read_at(fd, 0, &file, sizeof file) || memcmp(file.e_ident, ELFMAG, SELFMAG) != 0) {
        return BINARY_ORDINARY;
    }
    if (file.e_ident[EI_CLASS] != NATIVE_CLASS) {
        return BINARY_FOREIGN;
    }
    for (size_t i = 0; i < file.e_phnum; i++) {
        segment_header segment;
        if (!read_at(fd, file.e_phoff + i * file.e_phentsize, &segment, sizeof segment) ||
            segment.p_type == PT_INTERP) {
            return BINARY_ORDINARY;
        }
    }
    return BINARY_STATIC;
}

enum binary_kind binary_kind_of(const char *path)
{
    const int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0) {
        return BINARY_ORDINARY;
    }
    const enum binary_kind kind = kind_of(fd);
    close(fd);
    return kind;
}
