/* The only file that knows curses. Beware that <term.h> makes macros of plain words, such as
 * `lines`, `columns` and `buttons`. */
#include "play/tui/window.h"

#include "play/tui/tui.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/guard.h"
#include "util/text.h"

#include <curses.h>
#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <term.h>
#include <termios.h>
#include <unistd.h>
#include <wchar.h>

/* Drawing */

/* One character of a text as it is drawn: itself, or the escape that makes it visible. */
struct glyph {
    wchar_t characters[ESCAPE_SIZE + 1];
    int width;
};

static struct glyph take_glyph(struct span *rest)
{
    char bytes[ESCAPE_SIZE];
    struct span visible = {bytes, take_visible(rest, bytes)};
    struct glyph glyph = {0};
    for (wchar_t *out = glyph.characters; visible.length > 0; out++) {
        uint32_t code = 0;
        visible = span_from(visible, utf8_decode(visible, &code));
        /* The locale's character set may lack it. */
        *out = wcwidth((wchar_t)code) < 0 ? L'?' : (wchar_t)code;
        glyph.width += wcwidth(*out);
    }
    return glyph;
}

int canvas_put(const struct canvas *canvas, int y, int x, int width, struct look look,
               struct span text)
{
    if (y < 0 || y >= canvas->height || x < 0 || x >= canvas->width) {
        return 0;
    }
    const int room = smaller(width, canvas->width - x);
    int used = 0;
    const attr_t attributes = (look.emphasis & LOOK_BOLD ? A_BOLD : 0) |
                              (look.emphasis & LOOK_DIM ? A_DIM : 0) |
                              (look.emphasis & LOOK_REVERSE ? A_REVERSE : 0);
    const bool has_color = look.ink != OWN_COLOR || look.paper != OWN_COLOR;
    const int pair = has_color ? alloc_pair(look.ink, look.paper) : 0;
    wattr_set(stdscr, attributes, (short)larger(pair, 0), NULL);
    wmove(stdscr, y, x);
    while (text.length > 0) {
        const struct glyph glyph = take_glyph(&text);
        if (used + glyph.width > room) {
            break;
        }
        used += glyph.width;
        /* A combining mark with nothing before it would join a neighbour's text. */
        if (used > 0) {
            waddwstr(stdscr, glyph.characters);
        }
    }
    return used;
}

void canvas_put_cut(const struct canvas *canvas, int y, int x, int width, struct look look,
                    struct span text, bool has_more)
{
    const bool is_cut = width > 0 && (has_more || text_width(text) > width);
    x += canvas_put(canvas, y, x, width - is_cut, look, text);
    if (is_cut) {
        canvas_put(canvas, y, x, 1, look, span_of(canvas->is_unicode ? "\u2026" : "~"));
    }
}

int canvas_write(const struct canvas *canvas, int y, int x, enum role role, const char *text)
{
    return x + canvas_put(canvas, y, x, canvas->width, canvas->looks[role], span_of(text));
}

void canvas_fill(const struct canvas *canvas, struct rect area, struct look look, const char *glyph)
{
    for (int y = area.top; y < area.top + area.height; y++) {
        for (int x = area.left; x < area.left + area.width; x++) {
            canvas_put(canvas, y, x, 1, look, span_of(glyph));
        }
    }
}

void canvas_add_button(struct canvas *canvas, int y, int x, int width, int key)
{
    if (key != INPUT_NONE && canvas->button_count < BUTTON_LIMIT) {
        canvas->button_list[canvas->button_count++] = (struct button){{y, x, 1, width}, key};
    }
}

int text_width(struct span text)
{
    int width = 0;
    while (text.length > 0) {
        width += take_glyph(&text).width;
    }
    return width;
}

/* The bytes that fit in `width` columns; at least one character, so that wrapping moves on. */
static size_t fitting_length(struct span line, int width)
{
    size_t length = 0;
    for (struct span rest = line; rest.length > 0; length = line.length - rest.length) {
        width -= take_glyph(&rest).width;
        if (width < 0 && length > 0) {
            break;
        }
    }
    return length;
}

struct span text_take_line(struct span *rest, int width)
{
    const struct span text = *rest;
    const struct span line = span_take(rest, '\n');
    const size_t length = fitting_length(line, width);
    if (length == line.length) {
        return line;
    }
    const size_t indent = span_run_length(line, ' ');
    size_t end = length;
    while (end > indent && line.bytes[end] != ' ') {
        end--;
    }
    end = end > indent ? end : length;
    *rest = span_from(text, end + span_run_length(span_from(line, end), ' '));
    return span_slice(line, 0, end);
}

int text_height(struct span text, int width)
{
    int height = 0;
    for (; text.length > 0; height++) {
        text_take_line(&text, width);
    }
    return height;
}

int text_widest_line(struct span text, int width)
{
    int widest = 0;
    while (text.length > 0) {
        widest = larger(widest, text_width(text_take_line(&text, width)));
    }
    return widest;
}

/* Reading */

#define ESC 0x1B
#define DEL 0x7F
#define ESCAPE_KEY_MILLISECONDS 50 /* An ESC with nothing behind it for this long is the key. */
#define SEQUENCE_MILLISECONDS 500
#define SEQUENCE_LIMIT 64

static int read_key(int milliseconds)
{
    wtimeout(stdscr, milliseconds);
    return wgetch(stdscr);
}

/* A sequence is read to its end even if it means nothing, or its letters would act as keys. */
static struct event read_escape(void)
{
    char bytes[SEQUENCE_LIMIT];
    struct span sequence = {bytes, 0};
    while (!escape_is_whole(sequence) && sequence.length < sizeof bytes) {
        const int key = read_key(sequence.length == 0 ? 0 : SEQUENCE_MILLISECONDS);
        if (key == ERR) {
            break;
        }
        /* A report that starts with ']' may end in an ESC and a backslash. */
        const bool is_next_key =
            key >= KEY_MIN || (key == ESC && !span_starts_with(sequence, span_of("]")));
        if (is_next_key || (sequence.length == 0 && key != '[' && key != 'O' && key != ']')) {
            ungetch(key);
            break;
        }
        bytes[sequence.length++] = (char)key;
    }
    return escape_decode(sequence);
}

/* Returns INPUT_TIME if nothing has been typed. Waits only for the rest of an escape sequence. */
static struct event read_event(void)
{
    static const int inputs[KEY_MAX + 1] = {
        ['\n'] = INPUT_ENTER,
        ['\r'] = INPUT_ENTER,
        [KEY_ENTER] = INPUT_ENTER,
        ['\b'] = INPUT_BACKSPACE,
        [DEL] = INPUT_BACKSPACE,
        [KEY_BACKSPACE] = INPUT_BACKSPACE,
        [KEY_DC] = INPUT_DELETE,
        [KEY_UP] = INPUT_UP,
        [KEY_DOWN] = INPUT_DOWN,
        [KEY_LEFT] = INPUT_LEFT,
        [KEY_RIGHT] = INPUT_RIGHT,
        [KEY_PPAGE] = INPUT_PAGE_UP,
        [KEY_NPAGE] = INPUT_PAGE_DOWN,
        [KEY_SR] = INPUT_PAGE_UP,
        [KEY_SF] = INPUT_PAGE_DOWN,
        [KEY_SLEFT] = INPUT_PAGE_LEFT,
        [KEY_SRIGHT] = INPUT_PAGE_RIGHT,
        [KEY_HOME] = INPUT_HOME,
        [KEY_END] = INPUT_END,
    };
    const int key = read_key(0);
    if (key == ERR) {
        return (struct event){.key = INPUT_TIME};
    }
    if (key == ESC) {
        return read_escape();
    }
    const bool is_listed = key <= KEY_MAX && inputs[key] != 0;
    return (struct event){.key = is_listed ? inputs[key] : smaller(key, INPUT_NONE)};
}

/* Taking the terminal over, and giving it back */

/* Report presses and releases, and in the form that has no last column. */
#define MOUSE_ON "\033[?1000h\033[?1006h"
#define MOUSE_OFF "\033[?1006l\033[?1000l"
#define ASK_BACKGROUND "\033]11;?\033\\"

/* These are held back but for the wait for input, so none can cut into drawing or a move. */
static const int window_signals[] = {SIGTSTP, SIGCONT, SIGWINCH};
static volatile sig_atomic_t wants_suspending, needs_repainting;

struct window {
    SCREEN *curses;
    locale_t c_locale;
    enum palette palette;
    struct span mouse_on, mouse_off; /* Both are empty for a terminal that has no mouse. */
    bool asks_background, is_gone;
    double suspended_seconds;
    struct canvas canvas;
    struct event press; /* While a mouse button is down, the click that it has begun. */

    struct sigaction earlier_actions[COUNT_OF(window_signals)];
    sigset_t earlier_mask;

    /* All that the guard's hook needs. */
    struct guard_hook hook;
    volatile sig_atomic_t holds_terminal;
    struct termios shell_modes;
    struct buffer restore_codes;
};

bool tui_can_start(struct error *reason)
{
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO)) {
        return FAIL(reason, "the full screen needs a terminal, and standard %s is not one",
                    isatty(STDIN_FILENO) ? "output" : "input");
    }
    const char *name = getenv("TERM");
    if (!name || !name[0]) {
        return FAIL(reason, "the full screen needs TERM to name the terminal");
    }
    bool can_address = false;
    if (terminal_is_capable(STDOUT_FILENO)) {
        int problem = 0;
        if (setupterm(NULL, STDOUT_FILENO, &problem) != OK) {
            return FAIL(reason, "the full screen does not know the terminal TERM=%s", name);
        }
        can_address = cursor_address != NULL;
        del_curterm(cur_term);
    }
    return can_address || FAIL(reason, "the terminal TERM=%s has no full screen", name);
}

static void note_signal(int number)
{
    wants_suspending = wants_suspending || number == SIGTSTP;
    needs_repainting = true;
}

/* Curses installs handlers of its own only where it finds none, so this comes before it starts. */
static void catch_window_signals(struct window *window)
{
    sigset_t held;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(window_signals); i++) {
        sigaddset(&held, window_signals[i]);
        sigaction(window_signals[i], &(struct sigaction){.sa_handler = note_signal},
                  &window->earlier_actions[i]);
    }
    sigprocmask(SIG_BLOCK, &held, &window->earlier_mask);
}

static void release_window_signals(const struct window *window)
{
    for (size_t i = 0; i < COUNT_OF(window_signals); i++) {
        sigaction(window_signals[i], &window->earlier_actions[i], NULL);
    }
    sigprocmask(SIG_SETMASK, &window->earlier_mask, NULL);
}

/* Ctrl-Z and Ctrl-C also reach a script that runs this program, and the shell may have taken the
 * terminal back by now. Restoring it from the background must not stop the program. */
static sigset_t allow_background_output(void)
{
    sigset_t held;
    sigset_t before;
    sigemptyset(&held);
    sigaddset(&held, SIGTTOU);
    sigprocmask(SIG_BLOCK, &held, &before);
    return before;
}

/* Curses may not be called in a signal handler, so this writes what was prepared. */
static void rescue_terminal(void *context)
{
    const struct window *window = context;
    if (window->holds_terminal) {
        allow_background_output();
        write_all(STDOUT_FILENO, buffer_span(&window->restore_codes));
        tcsetattr(STDIN_FILENO, TCSAFLUSH, &window->shell_modes);
    }
}

/* A background job stops here until it is brought to the foreground. */
static void wait_for_terminal(struct window *window)
{
    while (!window->is_gone && tcdrain(STDOUT_FILENO) != 0) {
        window->is_gone = errno != EINTR;
    }
}

static void take_terminal(struct window *window)
{
    wait_for_terminal(window);
    window->holds_terminal = true;
    reset_prog_mode();
    write_all(STDOUT_FILENO, window->mouse_on);
    clearok(curscr, TRUE);
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0) {
        resize_term(size.ws_row, size.ws_col);
    }
    /* Nothing waits for the answer, which many terminals never give. It comes as an event. */
    if (window->asks_background) {
        window->asks_background = false;
        write_all(STDOUT_FILENO, span_of(ASK_BACKGROUND));
    }
}

static void give_terminal_back(struct window *window)
{
    const sigset_t before = allow_background_output();
    write_all(STDOUT_FILENO, window->mouse_off);
    /* The second half of a double click that quit is not for the shell. */
    flushinp();
    endwin();
    window->holds_terminal = false;
    signals_release(&before);
}

static void suspend(struct window *window)
{
    const double start = clock_seconds();
    give_terminal_back(window);
    release_window_signals(window);
    raise(SIGTSTP);
    wait_for_terminal(window);
    catch_window_signals(window);
    window->suspended_seconds += clock_seconds() - start;
}

static enum palette start_colors(enum color_choice color)
{
    if (!terminal_wants_color(STDOUT_FILENO, color) || !has_colors() || start_color() != OK ||
        use_default_colors() != OK || COLORS < 8) {
        return PALETTE_NONE;
    }
    /* With more than 256, a colour's number is its red, green and blue. */
    return COLORS == 256 ? PALETTE_256 : PALETTE_8;
}

/* Leaves out the delays, written "$<5>", which only tputs() would carry out. */
static void add_capability(struct buffer *out, const char *capability)
{
    for (struct span rest = span_of(capability ? capability : ""); rest.length > 0;) {
        if (span_skip(&rest, "$<")) {
            span_take(&rest, '>');
        } else {
            buffer_add_byte(out, rest.bytes[0]);
            rest = span_from(rest, 1);
        }
    }
}

/* Leaves `curses` NULL on failure. */
static void start_curses(struct window *window)
{
    if (tcgetattr(STDIN_FILENO, &window->shell_modes) == 0) {
        window->curses = newterm(NULL, stdout, stdin);
    }
    if (!window->curses) {
        return;
    }
    window->mouse_on = span_of(key_mouse ? MOUSE_ON : "");
    window->mouse_off = span_of(key_mouse ? MOUSE_OFF : "");
    buffer_add(&window->restore_codes, window->mouse_off);
    const char *const steps[] = {exit_attribute_mode, orig_pair,     clear_screen,
                                 exit_ca_mode,        cursor_normal, keypad_local};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        add_capability(&window->restore_codes, steps[i]);
    }
    window->holds_terminal = true;
}

struct window *window_open(enum color_choice color, struct error *error)
{
    struct window *window = allocate(1, sizeof *window);
    window->c_locale = must_have(newlocale(LC_ALL_MASK, "C", (locale_t)0));
    window->hook = (struct guard_hook){.run = rescue_terminal, .context = window};
    wait_for_terminal(window);
    guard_add(&window->hook);
    catch_window_signals(window);
    setlocale(LC_CTYPE, "");
    const sigset_t before = signals_hold();
    start_curses(window);
    signals_release(&before);
    if (!window->curses) {
        set_error(error, "cannot start the full screen on this terminal");
        window_close(window);
        return NULL;
    }
    window->palette = start_colors(color);
    /* Not raw(), so that Ctrl-C and Ctrl-Z still send their signals. */
    cbreak();
    noecho();
    keypad(stdscr, TRUE);
    keyok(KEY_MOUSE, FALSE);
    set_escdelay(ESCAPE_KEY_MILLISECONDS);
    window->asks_background = window->palette == PALETTE_256;
    needs_repainting = true;
    uselocale(window->c_locale);
    return window;
}

void window_close(struct window *window)
{
    uselocale(LC_GLOBAL_LOCALE);
    if (window->curses) {
        give_terminal_back(window);
        delscreen(window->curses);
    }
    setlocale(LC_CTYPE, "C");
    guard_remove(&window->hook);
    release_window_signals(window);
    freelocale(window->c_locale);
    buffer_free(&window->restore_codes);
    free(window);
}

/* Showing a frame, and waiting for the player */

static void draw(struct window *window, painter *paint, void *context)
{
    const bool suspends = wants_suspending;
    if (suspends) {
        wants_suspending = false;
        suspend(window);
    }
    if (needs_repainting) {
        needs_repainting = false;
        take_terminal(window);
    }
    struct canvas *canvas = &window->canvas;
    *canvas = (struct canvas){.height = LINES,
                              .width = COLS,
                              .palette = window->palette,
                              .follows_suspension = suspends,
                              .is_unicode = strcmp(nl_langinfo(CODESET), "UTF-8") == 0};
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        canvas->looks[role] = theme_look(window->palette, role);
    }
    werase(stdscr);
    paint(canvas, context);
    wmove(stdscr, canvas->caret.y, canvas->caret.x);
    wrefresh(stdscr);
    curs_set(canvas->shows_caret);
}

/* Returns INPUT_NONE if a signal came first. */
static struct event wait_for_event(struct window *window)
{
    struct event event = read_event();
    if (event.key != INPUT_TIME) {
        return event;
    }
    const double seconds = window->canvas.lifetime;
    const struct timespec wait = {(time_t)seconds, (long)((seconds - (int)seconds) * 1e9)};
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    const int ready = ppoll(&input, 1, seconds > 0 ? &wait : NULL, &window->earlier_mask);
    if (ready > 0) {
        event = read_event();
    }
    if (ready != 0 && event.key == INPUT_TIME) {
        /* Ctrl-Z throws away what was typed, so input that vanished does not prove a hang-up. */
        window->is_gone = ready < 0 ? errno != EINTR : (input.revents & ~POLLIN) != 0;
        event.key = INPUT_NONE;
    }
    return event;
}

/* Returns INPUT_NONE for an event that is the window's own business. */
static struct event take_event(struct window *window, struct event event)
{
    const struct event press = window->press;
    if (event.key == INPUT_LIGHT) {
        window->palette = window->palette == PALETTE_256 ? PALETTE_256_LIGHT : window->palette;
    } else if (event.key == CONTROL('l')) {
        needs_repainting = true;
    } else if (is_click(event)) {
        window->press = event;
    } else if (event.key != INPUT_RELEASE) {
        return event;
    } else if (is_click(press)) {
        window->press.key = INPUT_NONE;
        return (struct event){.key = press.key, .pressed_at = press.at, .at = event.at};
    }
    return (struct event){.key = INPUT_NONE};
}

struct event window_next_event(struct window *window, painter *paint, void *context)
{
    struct event event = {.key = INPUT_NONE};
    uselocale(LC_GLOBAL_LOCALE);
    while (event.key == INPUT_NONE && !window->is_gone) {
        draw(window, paint, context);
        if (!window->is_gone) {
            event = take_event(window, wait_for_event(window));
        }
    }
    uselocale(window->c_locale);
    for (size_t i = 0; i < window->canvas.button_count; i++) {
        if (is_left_click_in(event, window->canvas.button_list[i].area)) {
            event.key = window->canvas.button_list[i].key;
        }
    }
    return window->is_gone ? (struct event){.key = INPUT_CLOSED} : event;
}

double window_seconds(const struct window *window)
{
    return clock_seconds() - window->suspended_seconds;
}
