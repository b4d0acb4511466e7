#include "play/tui/window.h"

#include "play/tui/input.h"
#include "play/tui/terminfo.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/guard.h"
#include "util/memory.h"
#include "util/signals.h"

#include <curses.h>
#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

/* Report presses, and in the form that has no last column. */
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
    bool has_mouse, asks_background;
    bool is_gone;
    double suspended_seconds;
    struct canvas canvas;

    struct sigaction earlier_actions[COUNT_OF(window_signals)];
    sigset_t earlier_mask;

    /* All that the guard's hook needs. */
    struct guard_hook hook;
    volatile sig_atomic_t holds_terminal;
    struct termios shell_modes;
    struct buffer restore_codes;
};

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

static void switch_mouse(const struct window *window, const char *codes)
{
    if (window->has_mouse) {
        write_all(STDOUT_FILENO, span_of(codes));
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
    switch_mouse(window, MOUSE_ON);
    clearok(curscr, TRUE);
}

static void give_terminal_back(struct window *window)
{
    const sigset_t before = allow_background_output();
    switch_mouse(window, MOUSE_OFF);
    /* The release of the click that quit is not for the shell. */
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

static bool start_curses(struct window *window)
{
    if (tcgetattr(STDIN_FILENO, &window->shell_modes) == 0) {
        window->curses = newterm(NULL, stdout, stdin);
    }
    if (window->curses) {
        window->has_mouse = terminfo_has_mouse();
        buffer_add_text(&window->restore_codes, window->has_mouse ? MOUSE_OFF : "");
        terminfo_add_restore_codes(&window->restore_codes);
        window->holds_terminal = true;
    }
    return window->curses != NULL;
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
    const bool has_started = start_curses(window);
    signals_release(&before);
    if (!has_started) {
        set_error(error, "cannot start the full screen on this terminal");
        window_close(window);
        return NULL;
    }
    window->palette = start_colors(color);
    input_set_up();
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

static void follow_window_size(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0) {
        resize_term(size.ws_row, size.ws_col);
    }
}

static void draw(struct window *window, painter *paint, void *context)
{
    if (wants_suspending) {
        wants_suspending = false;
        suspend(window);
    }
    if (needs_repainting) {
        needs_repainting = false;
        take_terminal(window);
        follow_window_size();
    }
    /* Nothing waits for the answer, which many terminals never give. It comes as an event. */
    if (window->asks_background) {
        window->asks_background = false;
        write_all(STDOUT_FILENO, span_of(ASK_BACKGROUND));
    }
    struct canvas *canvas = &window->canvas;
    *canvas = (struct canvas){.height = LINES,
                              .width = COLS,
                              .palette = window->palette,
                              .is_unicode = strcmp(nl_langinfo(CODESET), "UTF-8") == 0};
    werase(stdscr);
    paint(canvas, context);
    wmove(stdscr, canvas->caret.y, canvas->caret.x);
    wrefresh(stdscr);
    curs_set(canvas->shows_caret);
}

/* False if a signal came first. */
static bool wait_for_event(struct window *window, struct event *event)
{
    if (window->is_gone) {
        return false;
    }
    if (input_read(event)) {
        return true;
    }
    const double seconds = window->canvas.lifetime;
    const struct timespec wait = {(time_t)seconds, (long)((seconds - (int)seconds) * 1e9)};
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    const int ready = ppoll(&input, 1, seconds > 0 ? &wait : NULL, &window->earlier_mask);
    if (ready > 0 && input_read(event)) {
        return true;
    }
    if (ready == 0) {
        event->key = INPUT_TIME;
        return true;
    }
    /* Ctrl-Z throws away what was typed, so input that vanished does not prove a hang-up. */
    window->is_gone = ready < 0 ? errno != EINTR : (input.revents & ~POLLIN) != 0;
    return false;
}

static struct event press_button(const struct canvas *canvas, struct event event)
{
    for (size_t i = 0; i < canvas->button_count && event.key == INPUT_LEFT_CLICK; i++) {
        if (rect_holds(canvas->buttons[i].area, event.at)) {
            event.key = canvas->buttons[i].key;
        }
    }
    return event;
}

/* Returns whether the event is the window's own business. */
static bool take_event(struct window *window, struct event event)
{
    if (event.key == INPUT_LIGHT && window->palette == PALETTE_256) {
        window->palette = PALETTE_256_LIGHT;
    }
    needs_repainting = needs_repainting || event.key == CONTROL('l');
    return event.key == INPUT_LIGHT || event.key == CONTROL('l');
}

struct event window_next_event(struct window *window, painter *paint, void *context)
{
    struct event event = {.key = INPUT_NONE};
    uselocale(LC_GLOBAL_LOCALE);
    while (event.key == INPUT_NONE && !window->is_gone) {
        draw(window, paint, context);
        if (wait_for_event(window, &event) && take_event(window, event)) {
            event.key = INPUT_NONE;
        }
    }
    uselocale(window->c_locale);
    return window->is_gone ? (struct event){.key = INPUT_CLOSED}
                           : press_button(&window->canvas, event);
}

double window_seconds(const struct window *window)
{
    return clock_seconds() - window->suspended_seconds;
}
