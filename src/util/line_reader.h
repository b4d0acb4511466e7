/* Reads lines of any bytes from a descriptor, up to a limit. */
#ifndef UTIL_LINE_READER_H
#define UTIL_LINE_READER_H

#include "util/buffer.h"
#include "util/error.h"
#include "util/number.h"

#define INPUT_LINE_LIMIT (64 * KIB)

/* Zero it but for `fd`. */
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

#endif
