#include "exec/pty.h"

#include "util/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>
#include <termios.h>
#include <unistd.h>

#define END_KEY '\x04'   /* Ctrl-D */
#define QUOTE_KEY '\x16' /* Ctrl-V */

/* The kernel cuts a line at 4,095 bytes, so a longer one is pushed through in parts by Ctrl-D. */
#define LONGEST_PART 4000

#define ROWS 24
#define COLUMNS 80
#define CONTROLLING_TERMINAL makedev(5, 0) /* /dev/tty */

/* Line by line, as programs expect, but with no special key other than the two above. */
static bool make_plain(int slave)
{
    struct termios modes;
    if (tcgetattr(slave, &modes) != 0) {
        return false;
    }
    modes.c_iflag = 0;
    modes.c_oflag = 0;
    modes.c_lflag = ICANON | IEXTEN;
    memset(modes.c_cc, _POSIX_VDISABLE, sizeof modes.c_cc);
    modes.c_cc[VEOF] = END_KEY;
    modes.c_cc[VLNEXT] = QUOTE_KEY;
    modes.c_cc[VMIN] = 1;
    return tcsetattr(slave, TCSANOW, &modes) == 0 &&
           ioctl(slave, TIOCSWINSZ, &(struct winsize){.ws_row = ROWS, .ws_col = COLUMNS}) == 0;
}

bool pty_open(struct pty *pty, struct error *error)
{
    const int flags = O_RDWR | O_NOCTTY | O_CLOEXEC;
    *pty = (struct pty){.master = posix_openpt(flags | O_NONBLOCK), .slave = -1};
    if (pty->master >= 0 && unlockpt(pty->master) == 0 &&
        ptsname_r(pty->master, pty->path, sizeof pty->path) == 0) {
        pty->slave = open(pty->path, flags);
    }
    return (pty->slave >= 0 && fstat(pty->slave, &pty->identity) == 0 && make_plain(pty->slave)) ||
           FAIL(error, "cannot open a terminal: %s", strerror(errno));
}

void pty_close(struct pty *pty)
{
    if (pty->slave >= 0) {
        close(pty->slave);
    }
    if (pty->master >= 0) {
        close(pty->master);
    }
    buffer_free(&pty->typed);
}

static void add_cooked(struct buffer *keys, struct span line)
{
    for (size_t i = 0; i < line.length; i++) {
        if (i > 0 && i % LONGEST_PART == 0) {
            buffer_add_byte(keys, END_KEY);
        }
        if (line.bytes[i] == END_KEY || line.bytes[i] == QUOTE_KEY) {
            buffer_add_byte(keys, QUOTE_KEY);
        }
        buffer_add_byte(keys, line.bytes[i]);
    }
}

void pty_type_line(struct pty *pty, struct span line)
{
    struct termios modes;
    const bool is_raw = tcgetattr(pty->slave, &modes) == 0 && !(modes.c_lflag & ICANON);
    (is_raw ? buffer_add : add_cooked)(&pty->typed, line);
    buffer_add_byte(&pty->typed, '\n');
}

void pty_type_end(struct pty *pty)
{
    buffer_add_byte(&pty->typed, END_KEY);
}

void pty_send(struct pty *pty)
{
    if (pty_has_unsent(pty)) {
        const struct span rest = span_from(buffer_span(&pty->typed), pty->sent);
        const ssize_t count = write(pty->master, rest.bytes, rest.length);
        pty->sent += count > 0 ? (size_t)count : 0;
    }
    if (!pty_has_unsent(pty)) {
        buffer_clear(&pty->typed);
        pty->sent = 0;
    }
}

bool pty_has_unread(const struct pty *pty)
{
    /* Unlike FIONREAD, poll() first waits for the bytes that are on their way inside the kernel. */
    return pty_has_unsent(pty) ||
           poll(&(struct pollfd){.fd = pty->slave, .events = POLLIN}, 1, 0) != 0;
}

bool pty_never_blocks(const struct pty *pty)
{
    struct termios modes;
    return (fcntl(pty->slave, F_GETFL) & O_NONBLOCK) ||
           (tcgetattr(pty->slave, &modes) == 0 && !(modes.c_lflag & ICANON) &&
            modes.c_cc[VMIN] == 0 && modes.c_cc[VTIME] == 0);
}

bool pty_is_file(const struct pty *pty, const struct stat *file)
{
    return is_same_file(file, &pty->identity) ||
           (S_ISCHR(file->st_mode) && file->st_rdev == CONTROLLING_TERMINAL);
}
