/* What kind of executable a file is. */
#ifndef EXEC_BINARY_H
#define EXEC_BINARY_H

enum binary_kind {
    BINARY_ORDINARY, /* Or a script, or a file that cannot be read. */
    BINARY_STATIC,   /* It loads no library, so none can be preloaded. */
    BINARY_FOREIGN   /* Of another word size: its libraries and its system calls are others. */
};

enum binary_kind binary_kind_of(const char *path);

#endif
