#include "program/terminal.h"

#include "util/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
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

/* Sets errno on failure, as does the next. */
static bool open_pty(struct terminal *terminal, struct screen_choice screen)
{
    const int flags = O_RDWR | O_NOCTTY | O_CLOEXEC;
    terminal->master = posix_openpt(flags | O_NONBLOCK);
    if (terminal->master < 0 || unlockpt(terminal->master) != 0 ||
        ptsname_r(terminal->master, terminal->path, sizeof terminal->path) != 0) {
        return false;
    }
    struct termios modes;
    terminal->slave = open(terminal->path, flags);
    if (terminal->slave < 0 || fstat(terminal->slave, &terminal->identity) != 0 ||
        tcgetattr(terminal->slave, &modes) != 0) {
        return false;
    }
    /* The kernel's own modes, but Ctrl-S does not hold up the output: no turn could end then. */
    modes.c_iflag = ICRNL | IUTF8;
    if (!terminal->has_keyboard) {
        /* Line by line, as programs expect, but with no special key other than these two. */
        modes.c_iflag = 0;
        modes.c_lflag = ICANON | IEXTEN;
        memset(modes.c_cc, _POSIX_VDISABLE, sizeof modes.c_cc);
        modes.c_cc[VEOF] = END_KEY;
        modes.c_cc[VLNEXT] = QUOTE_KEY;
        modes.c_cc[VMIN] = 1;
    }
    struct winsize size = {.ws_row = (unsigned short)screen.rows,
                           .ws_col = (unsigned short)screen.columns};
    if (screen.columns == 0) {
        modes.c_oflag = 0;
        modes.c_lflag &= ~(tcflag_t)ECHO;
        size = (struct winsize){.ws_row = 24, .ws_col = 80};
    }
    return tcsetattr(terminal->slave, TCSANOW, &modes) == 0 &&
           ioctl(terminal->slave, TIOCSWINSZ, &size) == 0;
}

static bool redirect(struct terminal *terminal, const struct span *input, bool output_is_file,
                     enum errors_to errors)
{
    if (input) {
        terminal->input_file = memfd_create("input", MFD_CLOEXEC);
        if (terminal->input_file < 0 || !write_all(terminal->input_file, *input)) {
            return false;
        }
        lseek(terminal->input_file, 0, SEEK_SET);
    }
    if (output_is_file && (terminal->output_file = memfd_create("output", MFD_CLOEXEC)) < 0) {
        return false;
    }
    if (errors != ERRORS_KEPT) {
        terminal->errors = errors == ERRORS_IN_OUTPUT ? STDOUT_FILENO : STDERR_FILENO;
        return true;
    }
    if (pipe2(terminal->error_pipe, O_CLOEXEC) != 0) {
        return false;
    }
    terminal->errors = terminal->error_pipe[1];
    return fcntl(terminal->error_pipe[0], F_SETFL, O_NONBLOCK) == 0;
}

bool terminal_open(struct terminal *terminal, const struct conditions *conditions,
                   const struct span *input, bool output_is_file, enum errors_to errors,
                   struct error *error)
{
    const bool has_screen = conditions->screen.columns > 0;
    *terminal =
        (struct terminal){.slave = -1, .input_file = -1, .output_file = -1, .error_pipe = {-1, -1}};
    terminal->has_keyboard = conditions->format > 1 || conditions->has_keys || has_screen;
    if (!open_pty(terminal, conditions->screen)) {
        return FAIL_SYSTEM(error, "cannot open a terminal");
    }
    if (!redirect(terminal, input, output_is_file, errors)) {
        return FAIL_SYSTEM(error, "cannot open the program's streams");
    }
    if (has_screen) {
        terminal->emulator = emulator_create(conditions->screen, &terminal->typed, error);
    }
    return !has_screen || terminal->emulator;
}

void terminal_close(struct terminal *terminal)
{
    const int owned[] = {terminal->input_file,    terminal->output_file, terminal->error_pipe[0],
                         terminal->error_pipe[1], terminal->slave,       terminal->master};
    for (size_t i = 0; i < COUNT_OF(owned); i++) {
        close_pointed_to(&owned[i]);
    }
    emulator_destroy(terminal->emulator);
    buffer_free(&terminal->typed);
    buffer_free(&terminal->output);
    buffer_free(&terminal->error_tail);
}

struct terminal_modes terminal_modes(const struct terminal *terminal)
{
    struct termios modes = {.c_lflag = ICANON};
    tcgetattr(terminal->slave, &modes);
    const bool is_raw = !(modes.c_lflag & ICANON);
    const bool may_give_up = is_raw && modes.c_cc[VMIN] == 0;
    return (struct terminal_modes){is_raw, modes.c_lflag & ECHO, may_give_up,
                                   may_give_up ? modes.c_cc[VTIME] / 10.0 : 0};
}

/* Typing. */

void terminal_type_line(struct terminal *terminal, struct span line)
{
    struct buffer *typed = &terminal->typed;
    if (terminal_modes(terminal).is_raw) {
        buffer_add(typed, line);
        buffer_add_byte(typed, terminal->has_keyboard ? '\r' : '\n');
        return;
    }
    for (size_t i = 0; i < line.length; i++) {
        const char byte = line.bytes[i];
        const bool is_control = ((unsigned char)byte < ' ' && byte != '\t') || byte == DELETE_KEY;
        if (i > 0 && i % LONGEST_PART == 0) {
            buffer_add_byte(typed, END_KEY);
        }
        if (byte == END_KEY || byte == QUOTE_KEY || (terminal->has_keyboard && is_control)) {
            buffer_add_byte(typed, QUOTE_KEY);
        }
        buffer_add_byte(typed, byte);
    }
    buffer_add_byte(typed, '\n');
}

void terminal_type_end(struct terminal *terminal)
{
    buffer_add_byte(&terminal->typed, END_KEY);
}

/* The output switches the cursor keys, which matters to the next key. */
void terminal_clear_output(struct terminal *terminal)
{
    const struct span start = span_of("\033[?1");
    struct span rest = buffer_span(&terminal->output);
    for (const char *found; (found = memmem(rest.bytes, rest.length, start.bytes, start.length));) {
        rest = span_from(rest, (size_t)(found - rest.bytes) + start.length);
        if (rest.length > 0 && (rest.bytes[0] == 'h' || rest.bytes[0] == 'l')) {
            terminal->has_cursor_keys_on = rest.bytes[0] == 'h';
        }
    }
    buffer_clear(&terminal->output);
}

static int signal_of(const struct termios *modes, struct span bytes)
{
    if (bytes.length != 1 || !(modes->c_lflag & ISIG) || bytes.bytes[0] == _POSIX_VDISABLE) {
        return 0;
    }
    const cc_t key = (cc_t)bytes.bytes[0];
    return key == modes->c_cc[VINTR]   ? SIGINT
           : key == modes->c_cc[VQUIT] ? SIGQUIT
           : key == modes->c_cc[VSUSP] ? SIGTSTP
                                       : 0;
}

int terminal_type_key(struct terminal *terminal, struct key key)
{
    terminal_clear_output(terminal);
    SCOPED(buffer) bytes = {0};
    key_add_bytes(&bytes, key, terminal->has_cursor_keys_on);
    struct termios modes = {0};
    tcgetattr(terminal->slave, &modes);
    const int number = signal_of(&modes, buffer_span(&bytes));
    if (number == 0) {
        buffer_add(&terminal->typed, buffer_span(&bytes));
        return 0;
    }
    /* The kernel would echo "^C" only after the signal, in a race with the program's answer. */
    if (!(modes.c_lflag & NOFLSH)) {
        tcflush(terminal->slave, TCIFLUSH);
    }
    if ((modes.c_lflag & ECHO) && (modes.c_lflag & ECHOCTL)) {
        const char echo[] = {'^', (char)(bytes.bytes[0] ^ CONTROL_BIT)};
        write_all(terminal->slave, (struct span){echo, sizeof echo});
    }
    ioctl(terminal->master, TIOCSIG, number);
    return number;
}

bool terminal_has_unread(const struct terminal *terminal)
{
    /* Unlike FIONREAD, poll() first waits for the bytes that are on their way inside the kernel. */
    return terminal->typed.length > 0 ||
           poll(&(struct pollfd){.fd = terminal->slave, .events = POLLIN}, 1, 0) != 0;
}

/* Reading. Each of the first three is false if there was nothing. */

#define OUTPUT_READ_SIZE (4 * KIB) /* A terminal gives no more at once. */
#define READ_SIZE (64 * KIB)       /* All that a pipe holds. */
#define ERROR_TAIL_SIZE (16 * KIB) /* Enough for a sanitizer's whole report. */
#define LONGEST_DRAWING 0.01       /* In seconds, between two checks of the limits. */

static bool read_pty(struct terminal *terminal)
{
    char *end = buffer_reserve(&terminal->output, OUTPUT_READ_SIZE);
    const ssize_t count = read(terminal->master, end, OUTPUT_READ_SIZE);
    if (count > 0 && terminal->emulator) {
        const clock_t before = clock();
        emulator_take(terminal->emulator, (struct span){end, (size_t)count});
        terminal->drawing_seconds += (double)(clock() - before) / CLOCKS_PER_SEC;
    }
    /* Beside a file, what goes to /dev/tty is no part of the output. */
    terminal->output.length += count > 0 && terminal->output_file < 0 ? (size_t)count : 0;
    return count > 0;
}

static bool read_output_file(struct terminal *terminal)
{
    struct buffer *output = &terminal->output;
    const ssize_t count = pread(terminal->output_file, buffer_reserve(output, READ_SIZE), READ_SIZE,
                                (off_t)output->length);
    output->length += count > 0 ? (size_t)count : 0;
    return count > 0;
}

static bool read_errors(struct terminal *terminal)
{
    char bytes[READ_SIZE];
    const int fd = terminal->error_pipe[0];
    const ssize_t count = fd >= 0 ? read(fd, bytes, sizeof bytes) : 0;
    struct buffer *tail = &terminal->error_tail;
    if (count > 0) {
        buffer_add(tail, (struct span){bytes, (size_t)count});
    }
    if (tail->length > ERROR_TAIL_SIZE) {
        memmove(tail->bytes, tail->bytes + tail->length - ERROR_TAIL_SIZE, ERROR_TAIL_SIZE);
        tail->length = ERROR_TAIL_SIZE;
    }
    return count > 0;
}

void terminal_pump(struct terminal *terminal, int wake, double seconds)
{
    struct buffer *typed = &terminal->typed;
    if (typed->length > 0) {
        const ssize_t count =
            write(terminal->master, typed->bytes + terminal->sent, typed->length - terminal->sent);
        terminal->sent += count > 0 ? (size_t)count : 0;
    }
    if (terminal->sent == typed->length) {
        typed->length = terminal->sent = 0;
    }
    struct pollfd polled[] = {
        {.fd = terminal->master, .events = typed->length > 0 ? POLLIN | POLLOUT : POLLIN},
        {.fd = terminal->error_pipe[0], .events = POLLIN},
        {.fd = wake, .events = POLLIN},
    };
    ppoll(polled, COUNT_OF(polled), &(struct timespec){.tv_nsec = (long)(seconds * 1e9)}, NULL);
    if (polled[0].revents & POLLIN) {
        read_pty(terminal);
    }
    if (polled[1].revents & POLLIN) {
        read_errors(terminal);
    }
}

bool terminal_drain(struct terminal *terminal, size_t limit)
{
    const size_t length = terminal->output.length;
    const double enough = terminal->drawing_seconds + LONGEST_DRAWING;
    /* A read finds nothing only once no byte is on its way inside the kernel. */
    while (terminal->output.length <= limit && terminal->drawing_seconds < enough &&
           (terminal->output_file >= 0 ? read_output_file : read_pty)(terminal)) {
    }
    return read_errors(terminal) || terminal->output.length > length;
}

size_t terminal_output_length(const struct terminal *terminal)
{
    struct stat file;
    return terminal->output_file >= 0 && fstat(terminal->output_file, &file) == 0
               ? (size_t)file.st_size
               : terminal->output.length;
}
