#include "config.h"

#include "play/line_mode.h"

#include "host/colon_command.h"

#include <ctype.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* The host's answers */

void reply_with_hint(struct buffer *out, const struct gamehost_hint *hint)
{
    if (hint->move[0]) {
        SCOPED(buffer) line = {0};
        colon_command_quote(&line, hint->move);
        buffer_add_text(out, "Hint: ");
        add_visible(out, buffer_span(&line));
    }
    buffer_add_text(out, hint->move[0] ? " (" : "No hint: ");
    add_visible(out, span_of(hint->reason[0] ? hint->reason : "the game gives no reason"));
    buffer_add_text(out, hint->move[0] ? ")\n" : "\n");
}

void add_game_help(struct buffer *out, const char *heading, const char *lines)
{
    if (!lines || !lines[0]) {
        return;
    }
    buffer_print(out, "%s:\n", heading);
    for (struct span rest = span_of(lines); rest.length > 0;) {
        const struct span line = span_take(&rest, '\n');
        buffer_add_text(out, span_starts_with(line, span_of("  ")) ? "" : "  ");
        add_visible(out, line);
        buffer_add_byte(out, '\n');
    }
}

static void reply_with_help(struct buffer *out, const struct gamehost_game *game)
{
    add_game_help(out, "Moves", game->moves);
    buffer_add_text(out, "Commands:\n"
                         "  :hint        suggest a move, and say why\n"
                         "  :undo :redo  take back a move, or play it again\n"
                         "  :restart     start this game again\n"
                         "  :save FILE   save the game; gamehost --resume=FILE goes on with it\n"
                         "  :seed        show the command that starts this game again\n"
                         "  :help        show this\n"
                         "  :quit        leave\n"
                         "  ::TEXT       send :TEXT to the game\n");
    if (game->flags & GAMEHOST_KEEPS_SECRET) {
        buffer_add_text(out, "This game keeps a secret, so it has no undo, redo or restart.\n");
    } else if (!game_has_undo(game)) {
        buffer_add_text(out, "This game has no undo, redo or restart.\n");
    }
}

void reply_to_undo(struct buffer *out, const struct session *session)
{
    const struct game *game = session_game(session);
    if (!game->plugin) {
        buffer_add_text(out, "Took back '");
        add_visible(out, history_next_move(&game->play.history));
        buffer_add_text(out, "'.\n");
    }
}

/* A name may be given bare, spaces and all, or quoted; "~/" is the home folder. */
static char *path_of(struct span file)
{
    SCOPED(words) words = {0};
    struct error unused;
    const bool is_quoted = (file.bytes[0] == '\'' || file.bytes[0] == '"') &&
                           words_split(&words, file, &unused) && words.count == 1;
    const char *home = getenv("HOME");
    return is_quoted ? copy_string(words.items[0])
           : home && span_starts_with(file, span_of("~/"))
               ? format_string("%s%.*s", home, (int)file.length - 1, file.bytes + 1)
               : copy_span(file);
}

void reply_to_save(struct buffer *out, struct session *session, struct span file)
{
    if (file.length == 0 || memchr(file.bytes, '\0', file.length)) {
        buffer_add_text(out, "Not saved: name a file, as in :save game.transcript\n");
        return;
    }
    SCOPED_FREE char *path = path_of(file);
    struct error error;
    const enum step_outcome outcome = session_save(session, path, false, &error);
    if (outcome == STEP_DONE) {
        buffer_add_text(out, "Saved. To go on later: ");
        session_add_resume_line(session, path, out);
    } else {
        buffer_add_text(out, "Not saved: ");
        add_visible(out, span_of(error.message));
        buffer_add_text(out, outcome == STEP_REFUSED ? "; choose another name\n" : "\n");
    }
}

void reply_with_refusal(struct buffer *out, const struct error *refusal)
{
    const size_t start = out->length;
    add_visible(out, span_of(refusal->message));
    buffer_add_text(out, span_ends_with(buffer_span(out), "?") ? "\n" : ".\n");
    out->bytes[start] = (char)toupper((unsigned char)out->bytes[start]);
}

/* The console */

struct console {
    struct session *session;
    bool has_color, clears_screen;
    bool gives_tips; /* Which lead a player on a terminal to :help and to the full screen. */
    struct buffer out;
    struct buffer prompt; /* The last line that the game printed, if it has no newline. */
    bool has_quit;
    enum status status;
    struct error error;
};

#define CLEAR_SCREEN "\033[H\033[2J"

/* The terminal's own palette suits its background; the hues that it lacks are mid-tones. */
static const char *code_of(enum gamehost_style style)
{
    static const char *const codes[] = {
        [GAMEHOST_PLAIN] = "",
        [GAMEHOST_FAINT] = ";2",
        [GAMEHOST_STRONG] = ";1",
        [GAMEHOST_COVERED] = "",
        [GAMEHOST_MARKED] = ";1;7;31",
        [GAMEHOST_LIT] = ";1;33",
        [GAMEHOST_GOOD] = ";1;32",
        [GAMEHOST_BAD] = ";1;31",
        [GAMEHOST_HUE_1] = ";38;5;33",
        [GAMEHOST_HUE_2] = ";32",
        [GAMEHOST_HUE_3] = ";31",
        [GAMEHOST_HUE_4] = ";35",
        [GAMEHOST_HUE_5] = ";38;5;166",
        [GAMEHOST_HUE_6] = ";36",
        [GAMEHOST_HUE_7] = ";38;5;136",
        [GAMEHOST_HUE_8] = ";38;5;244",
        [GAMEHOST_TILE_1] = ";7;38;5;33",
        [GAMEHOST_TILE_2] = ";7;32",
        [GAMEHOST_TILE_3] = ";7;31",
        [GAMEHOST_TILE_4] = ";7;35",
        [GAMEHOST_TILE_5] = ";7;38;5;166",
        [GAMEHOST_TILE_6] = ";7;36",
        [GAMEHOST_TILE_7] = ";7;38;5;136",
        [GAMEHOST_TILE_8] = ";7;38;5;244",
    };
    return (size_t)style < COUNT_OF(codes) ? codes[style] : "";
}

static void set_style(struct buffer *out, enum gamehost_style *current, enum gamehost_style wanted)
{
    if (wanted != *current) {
        buffer_add_text(out, "\033[0");
        buffer_add_text(out, code_of(wanted));
        buffer_add_byte(out, 'm');
        *current = wanted;
    }
}

/* With no colour and no clearing, this adds the game's output exactly. */
static void add_reply(struct console *console)
{
    const struct game *game = session_game(console->session);
    const struct reply *reply = game->reply;
    const struct span output = echo_rest(&game->echo, reply->output);
    struct buffer *out = &console->out;
    enum gamehost_style style = GAMEHOST_PLAIN;
    size_t done = 0;
    for (size_t i = 0; i < reply->style_count; i++) {
        const struct style_change *change = &reply->styles[i];
        buffer_add(out, span_slice(output, done, change->offset));
        done = change->offset;
        if (change->is_new_page) {
            buffer_add_text(out, console->clears_screen ? CLEAR_SCREEN : "");
        } else if (console->has_color) {
            set_style(out, &style, change->style);
        }
    }
    buffer_add(out, span_from(output, done));
    set_style(out, &style, GAMEHOST_PLAIN);
    if (reply->output.length > 0) {
        buffer_set(&console->prompt, span_last_line(reply->output));
    }
    const char *notice = session_take_notice(console->session);
    if (notice) {
        complain("%s", notice);
    }
}

#ifdef HAVE_CURSES
#define USUAL_TIP "Type :help for the commands, or start with --tui for the full screen."
#define CRAMPED_TIP "The board does not fit: start with --tui to scroll it. :help has the commands."
#else
#define USUAL_TIP "Type :help for the commands."
#define CRAMPED_TIP "The board does not fit this window. Type :help for the commands."
#endif

/* Zeroed if the output goes to no terminal. */
static struct winsize window_size(void)
{
    struct winsize window;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 ? window : (struct winsize){0};
}

static bool last_page_fits(const struct reply *reply)
{
    const struct winsize window = window_size();
    struct span page = reply->output;
    for (size_t i = 0; i < reply->style_count; i++) {
        if (reply->styles[i].is_new_page) {
            page = span_from(reply->output, reply->styles[i].offset);
        }
    }
    for (size_t rows = 1; window.ws_col > 0 && page.length > 0; rows++) {
        if (columns_of(span_take(&page, '\n')) > window.ws_col || rows > window.ws_row) {
            return false;
        }
    }
    return true;
}

static bool seems_lost(struct span typed)
{
    const struct span word = span_trim(typed);
    return span_is_any_case(word, "help") || span_is(word, "?") || span_is_any_case(word, "q");
}

/* A tip takes the place of the prompt that the cursor stands after, and then that comes again. A
 * game with no view prints prose, which may well wrap. */
static void add_tip(struct console *console, bool needs_usual_tip)
{
    const struct game *game = session_game(console->session);
    if (!console->gives_tips || console->status != STATUS_OK || session_is_over(console->session)) {
        return;
    }
    const bool is_cramped = game->vtable->view && game->reply->result != GAMEHOST_REJECTED &&
                            !last_page_fits(game->reply);
    if (is_cramped || needs_usual_tip) {
        buffer_print(&console->out, "\r\033[K%s%s%s\n", console->has_color ? "\033[2m" : "",
                     is_cramped ? CRAMPED_TIP : USUAL_TIP, console->has_color ? "\033[0m" : "");
        buffer_add(&console->out, buffer_span(&console->prompt));
    }
}

/* The terminal would break a long line in the middle of a word. */
static void add_hint(struct buffer *out, const struct gamehost_hint *hint)
{
    const size_t width = window_size().ws_col;
    size_t line_start = out->length;
    size_t last_space = line_start;
    reply_with_hint(out, hint);
    for (size_t i = line_start; width > 0 && i < out->length; i++) {
        if (out->bytes[i] != ' ' && out->bytes[i] != '\n') {
            continue;
        }
        if (last_space > line_start &&
            columns_of(span_slice(buffer_span(out), line_start, i)) > width) {
            out->bytes[last_space] = '\n';
            line_start = last_space + 1;
        }
        last_space = i;
    }
}

/* The loop */

/* False if the line was refused. */
static bool play_step(struct console *console, struct span line, enum colon_command command)
{
    const enum step_outcome outcome = session_play(console->session, line, &console->error);
    if (outcome == STEP_FAILED) {
        console->status = STATUS_FAILED;
    }
    if (outcome == STEP_DONE && command == COMMAND_UNDO && isatty(STDOUT_FILENO)) {
        reply_to_undo(&console->out, console->session);
    }
    if (outcome != STEP_REFUSED) {
        add_reply(console);
    }
    return outcome != STEP_REFUSED;
}

static void take_line(struct console *console, struct span line)
{
    struct span argument;
    struct gamehost_hint hint;
    const enum colon_command command = colon_command_parse(line, &argument, &console->error);
    switch (command) {
    case COMMAND_HINT:
        if (!session_hint(console->session, &hint, &console->error)) {
            console->status = STATUS_FAILED;
            return;
        }
        add_hint(&console->out, &hint);
        break;
    case COMMAND_HELP:
        reply_with_help(&console->out, session_game(console->session)->vtable);
        break;
    case COMMAND_SEED:
        session_add_command_line(console->session, &console->out);
        break;
    case COMMAND_SAVE:
        reply_to_save(&console->out, console->session, argument);
        break;
    case COMMAND_QUIT:
        console->has_quit = true;
        buffer_clear(&console->prompt);
        return;
    default:
        if (command != COMMAND_UNKNOWN && play_step(console, line, command)) {
            add_tip(console, seems_lost(line));
            return;
        }
        reply_with_refusal(&console->out, &console->error);
    }
    buffer_add(&console->out, buffer_span(&console->prompt));
}

static void flush(struct console *console)
{
    if (!write_all(STDOUT_FILENO, buffer_span(&console->out)) && console->status == STATUS_OK) {
        set_system_error(&console->error, "cannot write the output");
        console->status = STATUS_FAILED;
    }
    buffer_clear(&console->out);
}

enum status line_mode_play(struct session *session, enum color_choice color)
{
    SCOPED(line_reader) input = {.fd = STDIN_FILENO};
    struct console console = {.session = session,
                              .has_color = terminal_wants_color(STDOUT_FILENO, color),
                              .clears_screen = terminal_is_capable(STDOUT_FILENO)};
    console.gives_tips = console.clears_screen && isatty(STDIN_FILENO);
    add_reply(&console);
    add_tip(&console, true);
    flush(&console);
    while (console.status == STATUS_OK && !console.has_quit && !session_is_over(session)) {
        struct span line;
        const enum line_status read = line_reader_next(&input, &line, &console.error);
        if (read != LINE_READ) {
            console.status = read == LINE_FAILED ? STATUS_USAGE : STATUS_OK;
            break;
        }
        take_line(&console, line);
        flush(&console);
    }
    /* Ctrl-D echoes nothing, and no message or shell's prompt should follow a prompt. */
    terminal_end_line(STDOUT_FILENO, buffer_span(&console.prompt));
    if (console.status != STATUS_OK) {
        complain("%s", console.error.message);
    }
    buffer_free(&console.out);
    buffer_free(&console.prompt);
    return console.status;
}
