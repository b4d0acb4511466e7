#include "program/terminal.h"

#include "util/file.h"
#include "util/text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/sysmacros.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

/* The bytes that an xterm sends for a key, and the key that such bytes stand for. */

#define ESCAPE '\033'
#define CONTROL_MASK 0x1F /* What Ctrl leaves of a character. */
#define ALL_MODIFIERS (WITH_CTRL | WITH_ALT | WITH_SHIFT)

/* A click's code, and its older form, after which come three bytes for the button and the place. */
#define CLICK "\033[<"
#define OLD_CLICK "\033[M"
#define OLD_CLICK_LENGTH 6

/* In the order of enum named_key. A key is one byte, or an escape code with this number and end. */
static const struct code {
    char byte;
    uint8_t number;
    char end;
} key_codes[] = {
    {.byte = '\r'}, {.byte = '\t'}, {.byte = ESCAPE}, {.byte = '\x7f'}, {0, 1, 'A'},  {0, 1, 'B'},
    {0, 1, 'D'},    {0, 1, 'C'},    {0, 1, 'H'},      {0, 1, 'F'},      {0, 5, '~'},  {0, 6, '~'},
    {0, 2, '~'},    {0, 3, '~'},    {0, 1, 'P'},      {0, 1, 'Q'},      {0, 1, 'R'},  {0, 1, 'S'},
    {0, 15, '~'},   {0, 17, '~'},   {0, 18, '~'},     {0, 19, '~'},     {0, 20, '~'}, {0, 21, '~'},
    {0, 23, '~'},   {0, 24, '~'},
};

/* What tmux, rxvt and the Linux console send in the place of some of those. */
static const struct {
    const char *bytes;
    uint32_t code;
} other_codes[] = {
    {"\033[1~", NAMED_KEY_HOME},    {"\033[7~", NAMED_KEY_HOME},    {"\033[4~", NAMED_KEY_END},
    {"\033[8~", NAMED_KEY_END},     {"\033[11~", NAMED_KEY_F1},     {"\033[12~", NAMED_KEY_F1 + 1},
    {"\033[13~", NAMED_KEY_F1 + 2}, {"\033[14~", NAMED_KEY_F1 + 3},
};

static void add_escape_code(struct buffer *out, struct key key, bool has_cursor_keys_on)
{
    const struct code *code = &key_codes[key.code - NAMED_KEY_ENTER];
    const unsigned held = (key.modifiers & WITH_SHIFT ? 1U : 0) +
                          (key.modifiers & WITH_ALT ? 2U : 0) +
                          (key.modifiers & WITH_CTRL ? 4U : 0);
    if (held > 0) {
        buffer_print(out, "\033[%u;%u%c", code->number, held + 1, code->end);
    } else if (code->end == '~') {
        buffer_print(out, "\033[%u~", code->number);
    } else {
        const bool is_other_form = has_cursor_keys_on || key.code >= NAMED_KEY_F1;
        buffer_print(out, "\033%c%c", is_other_form ? 'O' : '[', code->end);
    }
}

void key_add_bytes(struct buffer *out, struct key key, bool has_cursor_keys_on)
{
    const bool is_named = key.code >= NAMED_KEY_ENTER;
    if (is_named && !key_codes[key.code - NAMED_KEY_ENTER].byte) {
        add_escape_code(out, key, has_cursor_keys_on);
        return;
    }
    if (key.modifiers & WITH_ALT) {
        buffer_add_byte(out, ESCAPE);
    }
    if (key.code == NAMED_KEY_TAB && (key.modifiers & WITH_SHIFT)) {
        buffer_add_text(out, "\033[Z");
    } else if (key.code == NAMED_KEY_BACKSPACE && (key.modifiers & WITH_CTRL)) {
        buffer_add_byte(out, '\b');
    } else if (is_named) {
        buffer_add_byte(out, key_codes[key.code - NAMED_KEY_ENTER].byte);
    } else {
        add_utf8(out, key.modifiers & WITH_CTRL ? key.code & CONTROL_MASK : key.code);
    }
}

void keys_follow_mode(bool *has_cursor_keys_on, struct span output)
{
    const struct span start = span_of("\033[?1");
    for (const char *found;
         (found = memmem(output.bytes, output.length, start.bytes, start.length));) {
        output = span_from(output, (size_t)(found - output.bytes) + start.length);
        if (output.length > 0 && (output.bytes[0] == 'h' || output.bytes[0] == 'l')) {
            *has_cursor_keys_on = output.bytes[0] == 'h';
        }
    }
}

static bool find_named_key(struct span bytes, struct key *key)
{
    for (size_t i = 0; i < COUNT_OF(other_codes); i++) {
        if (span_is(bytes, other_codes[i].bytes)) {
            *key = (struct key){other_codes[i].code, 0};
            return true;
        }
    }
    SCOPED(buffer) tried = {0};
    bool is_found = false;
    for (unsigned modifiers = 0; modifiers <= ALL_MODIFIERS && !is_found; modifiers++) {
        for (uint32_t i = 0; i < 2 * COUNT_OF(key_codes) && !is_found; i++) {
            *key = (struct key){NAMED_KEY_ENTER + i / 2, modifiers};
            buffer_clear(&tried);
            key_add_bytes(&tried, *key, i % 2 == 1);
            is_found = span_equals(buffer_span(&tried), bytes);
        }
    }
    return is_found;
}

/* Whether the bytes start a code, or else Escape is a key of its own or stands for Alt. */
static bool starts_code(struct span bytes)
{
    return bytes.length > 2 && bytes.bytes[0] == ESCAPE && bytes.bytes[1] &&
           strchr("[O]", bytes.bytes[1]);
}

static size_t length_of_key(struct span bytes)
{
    uint32_t code = 0;
    if (!starts_code(bytes)) {
        return utf8_decode(bytes, &code);
    }
    if (span_starts_with(bytes, span_of(OLD_CLICK))) {
        return bytes.length < OLD_CLICK_LENGTH ? 0 : OLD_CLICK_LENGTH;
    }
    return bytes.bytes[1] == 'O' ? 3 : escape_code_length(bytes);
}

enum key_bytes key_take_bytes(struct span *rest, bool is_all, struct key *key)
{
    const size_t length = length_of_key(*rest);
    const bool may_start_code = rest->bytes[0] == ESCAPE && rest->length <= 2;
    if (!is_all && (length == 0 || may_start_code)) {
        return KEY_BYTES_UNFINISHED;
    }
    const struct span bytes = span_slice(*rest, 0, length > 0 ? length : 1);
    *rest = span_from(*rest, bytes.length);
    *key = (struct key){0};
    if (span_starts_with(bytes, span_of(CLICK)) || span_starts_with(bytes, span_of(OLD_CLICK))) {
        return KEY_BYTES_CLICK;
    }
    if (length == 0 || starts_code(bytes)) {
        return find_named_key(bytes, key) ? KEY_BYTES_TAKEN : KEY_BYTES_UNKNOWN;
    }
    utf8_decode(bytes, &key->code);
    const uint32_t code = key->code;
    if ((code < ' ' || code == '\x7f') && (code == '\b' || !find_named_key(bytes, key))) {
        *key = (struct key){code == 0 ? ' ' : code + '@', WITH_CTRL};
    }
    return KEY_BYTES_TAKEN;
}

/* The pseudo-terminal. */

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

static bool set_modes_and_size(const struct pty *pty, struct screen_choice screen)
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

/* Without a screen, it echoes nothing and changes no byte of the output.
 * Sets errno on failure. */
static bool pty_open(struct pty *pty, const struct conditions *conditions)
{
    const int flags = O_RDWR | O_NOCTTY | O_CLOEXEC;
    *pty = (struct pty){
        .master = posix_openpt(flags | O_NONBLOCK),
        .slave = -1,
        .has_keyboard =
            conditions->format > 1 || conditions->has_keys || conditions->screen.columns > 0,
    };
    if (pty->master < 0 || unlockpt(pty->master) != 0 ||
        ptsname_r(pty->master, pty->path, sizeof pty->path) != 0) {
        return false;
    }
    pty->slave = open(pty->path, flags);
    if (pty->slave < 0 || fstat(pty->slave, &pty->identity) != 0) {
        return false;
    }
    return set_modes_and_size(pty, conditions->screen);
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

static bool has_unsent(const struct pty *pty)
{
    return pty->sent < pty->typed.length;
}

/* Hands the kernel as much of what was typed as it will take. */
static void send_typed(struct pty *pty)
{
    if (has_unsent(pty)) {
        const struct span rest = span_from(buffer_span(&pty->typed), pty->sent);
        const ssize_t count = write(pty->master, rest.bytes, rest.length);
        pty->sent += count > 0 ? (size_t)count : 0;
    }
    if (!has_unsent(pty)) {
        buffer_clear(&pty->typed);
        pty->sent = 0;
    }
}

bool pty_has_unread(const struct pty *pty)
{
    /* Unlike FIONREAD, poll() first waits for the bytes that are on their way inside the kernel. */
    return has_unsent(pty) || poll(&(struct pollfd){.fd = pty->slave, .events = POLLIN}, 1, 0) != 0;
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

/* The program's three streams, as seen from outside. */

#define OUTPUT_READ_SIZE (4 * KIB) /* A terminal gives no more at once. */
#define ERROR_READ_SIZE (64 * KIB) /* All that a pipe holds. */
#define FILE_READ_SIZE (64 * KIB)
#define ERROR_TAIL_SIZE (16 * KIB) /* Enough for a sanitizer's whole report. */
#define LONGEST_DRAWING 0.01       /* In seconds, between two checks of the limits. */

/* Sets errno on failure. */
static bool redirect(struct streams *streams, struct redirection redirection)
{
    if (redirection.input) {
        streams->input = streams->input_file = memfd_create("input", MFD_CLOEXEC);
        if (streams->input < 0 || !write_all(streams->input, *redirection.input)) {
            return false;
        }
        lseek(streams->input, 0, SEEK_SET);
    }
    if (redirection.output_is_file) {
        streams->output_file = memfd_create("output", MFD_CLOEXEC);
        if (streams->output_file < 0) {
            return false;
        }
    }
    if (redirection.errors != ERRORS_KEPT) {
        return true;
    }
    if (pipe2(streams->error_pipe, O_CLOEXEC) != 0) {
        return false;
    }
    streams->errors = streams->error_pipe[1];
    return fcntl(streams->error_pipe[0], F_SETFL, O_NONBLOCK) == 0;
}

bool streams_open(struct streams *streams, const struct conditions *conditions,
                  struct redirection redirection, struct error *error)
{
    *streams = (struct streams){.input_file = -1, .output_file = -1, .error_pipe = {-1, -1}};
    if (!pty_open(&streams->pty, conditions)) {
        return FAIL(error, "cannot open a terminal: %s", strerror(errno));
    }
    if (conditions->screen.columns > 0) {
        streams->emulator = emulator_create(conditions->screen, &streams->pty.typed);
    }
    streams->input = streams->pty.slave;
    streams->errors = redirection.errors == ERRORS_IN_OUTPUT ? STDOUT_FILENO : STDERR_FILENO;
    if (!redirect(streams, redirection)) {
        return FAIL(error, "cannot open the program's streams: %s", strerror(errno));
    }
    return true;
}

void streams_close(struct streams *streams)
{
    const int owned[] = {streams->input_file,    streams->output_file, streams->error_pipe[0],
                         streams->error_pipe[1], streams->pty.slave,   streams->pty.master};
    for (size_t i = 0; i < COUNT_OF(owned); i++) {
        if (owned[i] >= 0) {
            close(owned[i]);
        }
    }
    emulator_destroy(streams->emulator);
    buffer_free(&streams->pty.typed);
    buffer_free(&streams->output);
    buffer_free(&streams->error_tail);
}

static double processor_seconds(void)
{
    struct timespec used = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

/* Each of these three is false if there was nothing. */

static bool read_terminal(struct streams *streams)
{
    char *end = buffer_reserve(&streams->output, OUTPUT_READ_SIZE);
    const ssize_t count = read(streams->pty.master, end, OUTPUT_READ_SIZE);
    if (count > 0 && streams->emulator) {
        const double before = processor_seconds();
        emulator_take(streams->emulator, (struct span){end, (size_t)count});
        streams->drawing_seconds += processor_seconds() - before;
    }
    /* Beside a file, what goes to /dev/tty is no part of the output. */
    streams->output.length += count > 0 && streams->output_file < 0 ? (size_t)count : 0;
    return count > 0;
}

static bool read_output_file(struct streams *streams)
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
    send_typed(pty);
    struct pollfd polled[] = {
        {.fd = pty->master, .events = has_unsent(pty) ? POLLIN | POLLOUT : POLLIN},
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
    const double enough = streams->drawing_seconds + LONGEST_DRAWING;
    /* A read finds nothing only once no byte is on its way inside the kernel. */
    while (streams->output.length <= limit && streams->drawing_seconds < enough &&
           (streams->output_file >= 0 ? read_output_file : read_terminal)(streams)) {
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
