#include "util/line_reader.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#define READ_SIZE (16 * KIB)

bool check_input_line(struct span line, struct error *error)
{
    return line.length <= INPUT_LINE_LIMIT ||
           FAIL(error, "an input line is longer than the limit of %s",
                format_size(INPUT_LINE_LIMIT).text);
}

static bool read_more(struct line_reader *reader, struct error *error)
{
    struct buffer *pending = &reader->pending;
    if (reader->taken > 0) {
        pending->length -= reader->taken;
        memmove(pending->bytes, pending->bytes + reader->taken, pending->length);
        reader->taken = 0;
    }
    const ssize_t count = read(reader->fd, buffer_reserve(pending, READ_SIZE), READ_SIZE);
    if (count > 0) {
        pending->length += (size_t)count;
    } else if (count == 0 || errno == EIO) {
        reader->has_ended = true; /* EIO is a terminal that has hung up. */
    } else if (errno == EAGAIN) {
        poll(&(struct pollfd){.fd = reader->fd, .events = POLLIN}, 1, -1);
    } else if (errno != EINTR) {
        return FAIL(error, "cannot read input: %s", strerror(errno));
    }
    return true;
}

enum line_status line_reader_next(struct line_reader *reader, struct span *line,
                                  struct error *error)
{
    for (;;) {
        const struct span unread = span_from(buffer_span(&reader->pending), reader->taken);
        struct span rest = unread;
        *line = span_take(&rest, '\n');
        if (!check_input_line(*line, error)) {
            return LINE_FAILED;
        }
        if (line->length < unread.length || reader->has_ended) {
            reader->taken += unread.length - rest.length;
            return unread.length > 0 ? LINE_READ : LINE_END_OF_INPUT;
        }
        if (!read_more(reader, error)) {
            return LINE_FAILED;
        }
    }
}

void line_reader_free(struct line_reader *reader)
{
    buffer_free(&reader->pending);
}
