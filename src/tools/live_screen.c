#include "tools/live_screen.h"

#include "program/terminal.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/guard.h"
#include "util/terminal.h"

#include <errno.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

/* Standard input as keys: those of a terminal in raw mode, or the bytes of a pipe. */

/* Zero it but for `is_terminal`. */
struct keyboard {
    bool is_terminal;
    struct buffer pending;
    size_t taken;
    bool has_ended;
    bool has_clicked;
    int failure; /* An errno, if that is why it has ended. */
};

#define READ_SIZE (4 * KIB)
#define FOR_EVER (-1)

/* A terminal sends the bytes of one key together. */
#define KEY_MILLISECONDS 25

static struct span unread(const struct keyboard *keyboard)
{
    return span_from(buffer_span(&keyboard->pending), keyboard->taken);
}

/* False if nothing more has come in that time, or ever will. */
static bool read_more(struct keyboard *keyboard, int milliseconds)
{
    struct buffer *pending = &keyboard->pending;
    if (keyboard->taken == pending->length) {
        keyboard->taken = pending->length = 0;
    }
    if (keyboard->has_ended ||
        poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, milliseconds) == 0) {
        return false;
    }
    const ssize_t count = read(STDIN_FILENO, buffer_reserve(pending, READ_SIZE), READ_SIZE);
    pending->length += count > 0 ? (size_t)count : 0;
    keyboard->has_ended = count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR);
    /* EIO is a terminal that has hung up. */
    keyboard->failure = keyboard->has_ended && count < 0 && errno != EIO ? errno : 0;
    return !keyboard->has_ended;
}

/* What has been typed and not yet taken. Never waits. */
static struct span keyboard_ahead(struct keyboard *keyboard)
{
    read_more(keyboard, 0);
    return unread(keyboard);
}

static enum key_bytes read_key(struct keyboard *keyboard, struct key *key)
{
    for (bool is_all = false;;
         is_all = !read_more(keyboard, keyboard->is_terminal ? KEY_MILLISECONDS : FOR_EVER)) {
        struct span rest = unread(keyboard);
        const enum key_bytes outcome = key_take_bytes(&rest, is_all, key);
        if (outcome != KEY_BYTES_UNFINISHED) {
            keyboard->taken = keyboard->pending.length - rest.length;
            return outcome;
        }
    }
}

/* In a pipe, a line's end is Enter, with or without a carriage return. */
static void join_line_end(struct keyboard *keyboard, struct key *key)
{
    if (key->code == 'J' && key->modifiers == WITH_CTRL) {
        *key = (struct key){NAMED_KEY_ENTER, 0};
    } else if (key->code == NAMED_KEY_ENTER) {
        while (unread(keyboard).length == 0 && read_more(keyboard, FOR_EVER)) {
        }
        keyboard->taken += span_starts_with(unread(keyboard), span_of("\n"));
    }
}

/* On a terminal, an Escape that comes together with one more byte stands for Alt. */
static void join_alt(struct keyboard *keyboard, struct key *key)
{
    const struct span rest = unread(keyboard);
    if (key->code == NAMED_KEY_ESCAPE && rest.length == 1 && rest.bytes[0] != '\033' &&
        read_key(keyboard, key) == KEY_BYTES_TAKEN) {
        key->modifiers |= WITH_ALT;
    }
}

/* Waits for a key. False at the end of input. What names no key is skipped. */
static bool keyboard_next(struct keyboard *keyboard, struct key *key)
{
    while (unread(keyboard).length > 0 || read_more(keyboard, FOR_EVER)) {
        const enum key_bytes found =
            unread(keyboard).length > 0 ? read_key(keyboard, key) : KEY_BYTES_UNFINISHED;
        if (found == KEY_BYTES_TAKEN) {
            (keyboard->is_terminal ? join_alt : join_line_end)(keyboard, key);
            return true;
        }
        if (found == KEY_BYTES_CLICK && keyboard->is_terminal && isatty(STDOUT_FILENO)) {
            write_all(STDOUT_FILENO, span_of("\a"));
        }
        keyboard->has_clicked |= found == KEY_BYTES_CLICK;
    }
    return false;
}

/* The screen. */

#define ENTER_SCREEN "\033[?1049h\033[0m\033[H\033[2J"
#define LEAVE_SCREEN "\033[0m\033[?25h\033[?1000l\033[?1006l\033[?1049l"
#define SAVE_CURSOR "\0337"
#define RESTORE_CURSOR "\0338"
#define INTERRUPT_KEY '\x03'

/* A Ctrl-C that a busy program has not come back for by then stops the recording. */
#define INTERRUPT_SECONDS 1.0

struct live_screen {
    struct subject *subject;
    bool has_styles;
    bool is_shown;    /* Standard output is a terminal. */
    bool has_entered; /* Not before the program starts, so that a warning stays to be read. */
    struct keyboard keyboard;
    struct termios modes_before;
    struct guard_hook hook;
    double interrupted_at; /* Or 0. */

    struct buffer line; /* What has been typed of the next line. */
    bool echoes;
};

static void show(struct live_screen *live, struct span codes)
{
    if (live->is_shown) {
        const char *opening = live->has_entered ? "" : ENTER_SCREEN SAVE_CURSOR;
        live->has_entered = true;
        write_all(STDOUT_FILENO, span_of(opening));
        write_all(STDOUT_FILENO, codes);
    }
}

static void restore_terminal(void *context)
{
    const struct live_screen *live = context;
    if (live->has_entered) {
        write_all(STDOUT_FILENO, span_of(LEAVE_SCREEN));
    }
    if (live->keyboard.is_terminal) {
        tcsetattr(STDIN_FILENO, TCSANOW, &live->modes_before);
    }
}

static bool paint(void *context, struct span codes)
{
    struct live_screen *live = context;
    show(live, codes);
    show(live, span_of(SAVE_CURSOR));
    if (live->echoes) {
        show(live, buffer_span(&live->line));
    }
    return false;
}

static bool has_next_key(void *context)
{
    struct live_screen *live = context;
    const struct span ahead = keyboard_ahead(&live->keyboard);
    if (live->interrupted_at == 0 && memchr(ahead.bytes, INTERRUPT_KEY, ahead.length)) {
        live->interrupted_at = clock_seconds();
    }
    if (live->interrupted_at > 0 && clock_seconds() > live->interrupted_at + INTERRUPT_SECONDS) {
        raise(SIGINT);
    }
    return ahead.length > 0;
}

struct live_screen *live_screen_open(struct subject *subject, struct launch *launch,
                                     struct error *error)
{
    const struct screen_choice screen = launch->setup.conditions.screen;
    const bool is_shown = isatty(STDIN_FILENO) && terminal_is_capable(STDOUT_FILENO);
    struct winsize window = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
    if (is_shown && window.ws_col > 0 &&
        (window.ws_col < screen.columns || window.ws_row < screen.rows)) {
        set_error(error,
                  "a screen of %ux%u does not fit this window; enlarge it, or give --screen=%ux%u",
                  screen.columns, screen.rows, window.ws_col, window.ws_row);
        return NULL;
    }
    struct live_screen *live = allocate(1, sizeof *live);
    *live = (struct live_screen){.subject = subject,
                                 .has_styles = screen.has_styles,
                                 .is_shown = is_shown,
                                 .hook = {.run = restore_terminal, .context = live}};
    live->keyboard.is_terminal = tcgetattr(STDIN_FILENO, &live->modes_before) == 0;
    guard_add(&live->hook);
    if (live->keyboard.is_terminal) {
        struct termios modes = live->modes_before;
        cfmakeraw(&modes);
        modes.c_oflag = live->modes_before.c_oflag;
        tcsetattr(STDIN_FILENO, TCSANOW, &modes);
        launch->has_next_key = has_next_key;
    }
    launch->watch = paint;
    launch->context = live;
    return live;
}

void live_screen_close(struct live_screen *live, const struct reply *last)
{
    restore_terminal(live);
    guard_remove(&live->hook);
    /* The rows end where the lines about styles start. */
    struct span rows = last ? last->output : span_of("");
    for (bool is_cut = !live->has_styles; !is_cut && rows.length > 0;) {
        const struct span line = span_last_line(span_slice(rows, 0, rows.length - 1));
        rows.length -= line.length + 1;
        is_cut = span_starts_with(line, span_of("-- cursor: "));
    }
    write_all(STDOUT_FILENO, rows);
    if (live->keyboard.has_clicked) {
        complain("warning: a transcript has no mouse, so your clicks reached neither the program "
                 "nor the recording; use keys");
    }
    buffer_free(&live->keyboard.pending);
    buffer_free(&live->line);
    free(live);
}

/* Takes all from `length` on off the line, and off the terminal. */
static void cut_line(struct live_screen *live, size_t length)
{
    SCOPED(buffer) codes = {0};
    buffer_add_text(&codes, RESTORE_CURSOR);
    buffer_repeat(&codes, ' ', live->echoes ? columns_of(buffer_span(&live->line)) : 0);
    buffer_add_text(&codes, RESTORE_CURSOR);
    live->line.length = length;
    paint(live, buffer_span(&codes));
}

static size_t without_last_character(struct span line)
{
    while (line.length > 0 && (line.bytes[--line.length] & 0xC0) == 0x80) {
    }
    return line.length;
}

static bool is_control(struct key key, const char *letters)
{
    return key.modifiers == WITH_CTRL && key.code < NAMED_KEY_ENTER &&
           strchr(letters, (int)key.code);
}

/* A line is one turn, so it is edited here, as the terminal would do it. Sets `typed` if the key
 * starts a turn. */
static void edit_line(struct live_screen *live, struct key key, struct typed *typed)
{
    struct buffer *line = &live->line;
    const size_t length = line->length;
    if (key.code == NAMED_KEY_ENTER) {
        *typed = (struct typed){.cause = TURN_INPUT, .line = buffer_span(line)};
        cut_line(live, 0);
    } else if (key.code == NAMED_KEY_BACKSPACE || is_control(key, "H")) {
        cut_line(live, without_last_character(buffer_span(line)));
    } else if (is_control(key, "U")) {
        cut_line(live, 0);
    } else if (is_control(key, "C\\Z")) {
        *typed = (struct typed){.cause = TURN_KEY, .key = key};
        cut_line(live, 0);
    } else if (is_control(key, "D") && length == 0) {
        typed->cause = TURN_END_OF_INPUT;
    } else if (key.modifiers == 0 && (key.code < NAMED_KEY_ENTER || key.code == NAMED_KEY_TAB)) {
        add_utf8(line, key.code == NAMED_KEY_TAB ? '\t' : key.code);
        show(live, live->echoes ? span_from(buffer_span(line), length) : span_of(""));
    }
}

bool live_screen_next(struct live_screen *live, const struct reply *last, struct typed *typed,
                      struct error *error)
{
    struct keyboard *keyboard = &live->keyboard;
    live->echoes = last->echoes;
    show(live, span_of(""));
    for (typed->cause = TURN_START; typed->cause == TURN_START;) {
        if (keyboard->is_terminal && keyboard_ahead(keyboard).length == 0 &&
            !live->subject->program->idle(live->subject, STDIN_FILENO)) {
            return FAIL(error, "the program ended between two keys: it moves by itself, on a "
                               "timer, so the recording cannot be trusted");
        }
        struct key key;
        const bool has_key = keyboard_next(keyboard, &key);
        live->interrupted_at = 0;
        if (has_key && last->takes_keys) {
            *typed = (struct typed){.cause = TURN_KEY, .key = key};
        } else if (has_key) {
            edit_line(live, key, typed);
        } else if (keyboard->failure != 0) {
            return FAIL(error, "cannot read input: %s", strerror(keyboard->failure));
        } else if (live->line.length > 0) {
            /* A last line needs no newline. */
            edit_line(live, (struct key){NAMED_KEY_ENTER, 0}, typed);
        } else {
            typed->cause = TURN_END_OF_INPUT;
        }
        if (!check_input_line(buffer_span(&live->line), error)) {
            return false;
        }
    }
    return true;
}
