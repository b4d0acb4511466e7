#include "program/streams.h"

#include "util/file.h"
#include "util/memory.h"
#include "util/number.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#define OUTPUT_READ_SIZE (4 * KIB) /* A terminal gives no more at once. */
#define ERROR_READ_SIZE (64 * KIB) /* All that a pipe holds. */
#define FILE_READ_SIZE (64 * KIB)
#define ERROR_TAIL_SIZE (4 * KIB)

static bool open_input_file(struct streams *streams, struct span input)
{
    streams->input = streams->input_file = memfd_create("input", MFD_CLOEXEC);
    return streams->input >= 0 && write_all(streams->input, input) &&
           lseek(streams->input, 0, SEEK_SET) == 0;
}

static bool open_error_pipe(struct streams *streams)
{
    const bool ok = pipe2(streams->error_pipe, O_CLOEXEC) == 0 &&
                    fcntl(streams->error_pipe[0], F_SETFL, O_NONBLOCK) == 0;
    streams->errors = streams->error_pipe[1];
    return ok;
}

static bool open_output_file(struct streams *streams)
{
    streams->output_file = memfd_create("output", MFD_CLOEXEC);
    return streams->output_file >= 0;
}

bool streams_open(struct streams *streams, const struct conditions *conditions,
                  struct redirection redirection, struct error *error)
{
    *streams = (struct streams){.input_file = -1, .output_file = -1, .error_pipe = {-1, -1}};
    if (!pty_open(&streams->pty, conditions, error)) {
        return false;
    }
    if (conditions->screen.columns > 0) {
        streams->emulator = emulator_create(conditions->screen, &streams->pty.typed);
    }
    streams->input = streams->pty.slave;
    streams->errors = redirection.errors == ERRORS_IN_OUTPUT ? STDOUT_FILENO : STDERR_FILENO;
    return ((!redirection.input || open_input_file(streams, *redirection.input)) &&
            (!redirection.output_is_file || open_output_file(streams)) &&
            (redirection.errors != ERRORS_KEPT || open_error_pipe(streams))) ||
           FAIL(error, "cannot open the program's streams: %s", strerror(errno));
}

void streams_close(struct streams *streams)
{
    const int owned[] = {streams->input_file, streams->output_file, streams->error_pipe[0],
                         streams->error_pipe[1]};
    for (size_t i = 0; i < COUNT_OF(owned); i++) {
        if (owned[i] >= 0) {
            close(owned[i]);
        }
    }
    emulator_destroy(streams->emulator);
    pty_close(&streams->pty);
    buffer_free(&streams->output);
    buffer_free(&streams->error_tail);
}

/* Each of these three is false if there was nothing. */

static bool read_terminal(struct streams *streams)
{
    char *end = buffer_reserve(&streams->output, OUTPUT_READ_SIZE);
    const ssize_t count = read(streams->pty.master, end, OUTPUT_READ_SIZE);
    if (count > 0 && streams->emulator) {
        emulator_take(streams->emulator, (struct span){end, (size_t)count});
    }
    /* Beside a file, what goes to /dev/tty is no part of the output. */
    streams->output.length += count > 0 && streams->output_file < 0 ? (size_t)count : 0;
    return count > 0;
}

static bool read_file(struct streams *streams)
{
    struct buffer *output = &streams->output;
    const ssize_t count = pread(streams->output_file, buffer_reserve(output, FILE_READ_SIZE),
                                FILE_READ_SIZE, (off_t)output->length);
    output->length += count > 0 ? (size_t)count : 0;
    return count > 0;
}

static bool read_errors(struct streams *streams)
{
    char bytes[ERROR_READ_SIZE];
    const int fd = streams->error_pipe[0];
    const ssize_t count = fd >= 0 ? read(fd, bytes, sizeof bytes) : 0;
    struct buffer *tail = &streams->error_tail;
    if (count > 0) {
        buffer_add(tail, (struct span){bytes, (size_t)count});
    }
    if (tail->length > ERROR_TAIL_SIZE) {
        memmove(tail->bytes, tail->bytes + tail->length - ERROR_TAIL_SIZE, ERROR_TAIL_SIZE);
        tail->length = ERROR_TAIL_SIZE;
    }
    return count > 0;
}

void streams_pump(struct streams *streams, int wake, double seconds)
{
    struct pty *pty = &streams->pty;
    pty_send(pty);
    struct pollfd polled[] = {
        {.fd = pty->master, .events = pty_has_unsent(pty) ? POLLIN | POLLOUT : POLLIN},
        {.fd = streams->error_pipe[0], .events = POLLIN},
        {.fd = wake, .events = POLLIN},
    };
    const struct timespec pause = {.tv_nsec = (long)(seconds * 1e9)};
    ppoll(polled, COUNT_OF(polled), &pause, NULL);
    if (polled[0].revents & POLLIN) {
        read_terminal(streams);
    }
    if (polled[1].revents & POLLIN) {
        read_errors(streams);
    }
}

bool streams_drain(struct streams *streams, size_t limit)
{
    const size_t length = streams->output.length;
    /* A read finds nothing only once no byte is on its way inside the kernel. */
    while (streams->output.length <= limit &&
           (streams->output_file >= 0 ? read_file : read_terminal)(streams)) {
    }
    return read_errors(streams) || streams->output.length > length;
}

size_t streams_output_length(const struct streams *streams)
{
    struct stat file;
    return streams->output_file >= 0 && fstat(streams->output_file, &file) == 0
               ? (size_t)file.st_size
               : streams->output.length;
}
