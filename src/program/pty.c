#include "program/pty.h"

#include "util/file.h"
#include "util/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>
#include <termios.h>
#include <unistd.h>

#define END_KEY '\x04'   /* Ctrl-D */
#define QUOTE_KEY '\x16' /* Ctrl-V */
#define DELETE_KEY '\x7f'
#define CONTROL_BIT 0x40 /* What Ctrl takes away from a letter. */

/* The kernel cuts a line at 4,095 bytes, so a longer one is pushed through in parts by Ctrl-D. */
#define LONGEST_PART 4000

#define ROWS 24
#define COLUMNS 80
#define CONTROLLING_TERMINAL makedev(5, 0) /* /dev/tty */

/* Line by line, as programs expect, but with no special key other than Ctrl-D and Ctrl-V. */
static void make_plain(struct termios *modes)
{
    modes->c_iflag = 0;
    modes->c_oflag = 0;
    modes->c_lflag = ICANON | IEXTEN;
    memset(modes->c_cc, _POSIX_VDISABLE, sizeof modes->c_cc);
    modes->c_cc[VEOF] = END_KEY;
    modes->c_cc[VLNEXT] = QUOTE_KEY;
    modes->c_cc[VMIN] = 1;
}

static bool set_up(const struct pty *pty, struct screen_choice screen)
{
    struct termios modes;
    if (tcgetattr(pty->slave, &modes) != 0) {
        return false;
    }
    /* The kernel's own modes, but Ctrl-S does not hold up the output: no turn could end then. */
    modes.c_iflag = ICRNL | IUTF8;
    if (!pty->has_keyboard) {
        make_plain(&modes);
    }
    struct winsize size = {.ws_row = (unsigned short)screen.rows,
                           .ws_col = (unsigned short)screen.columns};
    if (screen.columns == 0) {
        modes.c_oflag = 0;
        modes.c_lflag &= ~(tcflag_t)ECHO;
        size = (struct winsize){.ws_row = ROWS, .ws_col = COLUMNS};
    }
    return tcsetattr(pty->slave, TCSANOW, &modes) == 0 && ioctl(pty->slave, TIOCSWINSZ, &size) == 0;
}

bool pty_open(struct pty *pty, const struct conditions *conditions, struct error *error)
{
    const int flags = O_RDWR | O_NOCTTY | O_CLOEXEC;
    *pty = (struct pty){
        .master = posix_openpt(flags | O_NONBLOCK),
        .slave = -1,
        .has_keyboard =
            conditions->format > 1 || conditions->has_keys || conditions->screen.columns > 0,
    };
    if (pty->master >= 0 && unlockpt(pty->master) == 0 &&
        ptsname_r(pty->master, pty->path, sizeof pty->path) == 0) {
        pty->slave = open(pty->path, flags);
    }
    return (pty->slave >= 0 && fstat(pty->slave, &pty->identity) == 0 &&
            set_up(pty, conditions->screen)) ||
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

/* As the program has set them. */
static struct termios modes_of(const struct pty *pty)
{
    struct termios modes = {.c_lflag = ICANON};
    tcgetattr(pty->slave, &modes);
    return modes;
}

static bool needs_quoting(const struct pty *pty, char byte)
{
    const bool is_control = ((unsigned char)byte < ' ' && byte != '\t') || byte == DELETE_KEY;
    return byte == END_KEY || byte == QUOTE_KEY || (pty->has_keyboard && is_control);
}

void pty_type_line(struct pty *pty, struct span line)
{
    if (pty_is_raw(pty)) {
        buffer_add(&pty->typed, line);
        buffer_add_byte(&pty->typed, pty->has_keyboard ? '\r' : '\n');
        return;
    }
    for (size_t i = 0; i < line.length; i++) {
        if (i > 0 && i % LONGEST_PART == 0) {
            buffer_add_byte(&pty->typed, END_KEY);
        }
        if (needs_quoting(pty, line.bytes[i])) {
            buffer_add_byte(&pty->typed, QUOTE_KEY);
        }
        buffer_add_byte(&pty->typed, line.bytes[i]);
    }
    buffer_add_byte(&pty->typed, '\n');
}

void pty_type_end(struct pty *pty)
{
    buffer_add_byte(&pty->typed, END_KEY);
}

static int signal_of(const struct termios *modes, struct span bytes)
{
    static const struct {
        int key, signal;
    } keys[] = {{VINTR, SIGINT}, {VQUIT, SIGQUIT}, {VSUSP, SIGTSTP}};
    for (size_t i = 0; i < COUNT_OF(keys) && bytes.length == 1 && (modes->c_lflag & ISIG); i++) {
        const cc_t key = modes->c_cc[keys[i].key];
        if (key != _POSIX_VDISABLE && key == (cc_t)bytes.bytes[0]) {
            return keys[i].signal;
        }
    }
    return 0;
}

int pty_type_key(struct pty *pty, struct span bytes)
{
    const struct termios modes = modes_of(pty);
    const int number = signal_of(&modes, bytes);
    if (number == 0) {
        buffer_add(&pty->typed, bytes);
        return 0;
    }
    /* The kernel would echo "^C" only after the signal, in a race with the program's answer. */
    if (!(modes.c_lflag & NOFLSH)) {
        tcflush(pty->slave, TCIFLUSH);
    }
    if ((modes.c_lflag & ECHO) && (modes.c_lflag & ECHOCTL)) {
        const char echo[] = {'^', (char)(bytes.bytes[0] ^ CONTROL_BIT)};
        write_all(pty->slave, (struct span){echo, sizeof echo});
    }
    ioctl(pty->master, TIOCSIG, number);
    return number;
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

bool pty_is_raw(const struct pty *pty)
{
    return !(modes_of(pty).c_lflag & ICANON);
}

bool pty_echoes(const struct pty *pty)
{
    return modes_of(pty).c_lflag & ECHO;
}

/* Whether a read may return with no byte. */
static bool may_give_up(const struct termios *modes)
{
    return !(modes->c_lflag & ICANON) && modes->c_cc[VMIN] == 0;
}

bool pty_never_blocks(const struct pty *pty)
{
    const struct termios modes = modes_of(pty);
    return (fcntl(pty->slave, F_GETFL) & O_NONBLOCK) ||
           (may_give_up(&modes) && modes.c_cc[VTIME] == 0);
}

double pty_read_timeout(const struct pty *pty)
{
    const struct termios modes = modes_of(pty);
    return may_give_up(&modes) ? modes.c_cc[VTIME] / 10.0 : 0;
}

bool pty_is_file(const struct pty *pty, const struct stat *file)
{
    return is_same_file(file, &pty->identity) ||
           (S_ISCHR(file->st_mode) && file->st_rdev == CONTROLLING_TERMINAL);
}
