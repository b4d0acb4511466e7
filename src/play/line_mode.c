#include "play/line_mode.h"

#include "host/colon_command.h"
#include "play/paint.h"
#include "play/replies.h"
#include "play/tip.h"
#include "util/file.h"
#include "util/line_reader.h"

#include <errno.h>
#include <unistd.h>

struct console {
    struct session *session;
    struct paint paint;
    struct line_reader input;
    struct buffer out;
    struct buffer prompt; /* The last line that the game printed, if it has no newline. */
    bool gives_tips;
    bool has_quit;
    enum status status;
    struct error error;
};

static void flush(struct console *console)
{
    if (!write_all(STDOUT_FILENO, buffer_span(&console->out)) && console->status == STATUS_OK) {
        set_error(&console->error, "cannot write the output: %s", strerror(errno));
        console->status = STATUS_FAILED;
    }
    buffer_clear(&console->out);
}

static void add_reply(struct console *console)
{
    struct reply rest = *session_reply(console->session);
    if (rest.output.length > 0) {
        buffer_set(&console->prompt, span_last_line(rest.output));
    }
    rest.output = span_from(rest.output, session_echoed(console->session));
    paint_reply(&console->out, &rest, console->paint);
    const char *notice = session_take_notice(console->session);
    if (notice) {
        complain("%s", notice);
    }
}

static void add_tip(struct console *console, const struct span *typed)
{
    const char *tip = console->gives_tips && console->status == STATUS_OK
                          ? tip_for(console->session, typed)
                          : NULL;
    if (tip) {
        tip_add(&console->out, tip, buffer_span(&console->prompt), console->paint.has_color);
    }
}

/* False if the step was refused. */
static bool take_outcome(struct console *console, enum step_outcome outcome)
{
    if (outcome == STEP_FAILED) {
        console->status = STATUS_FAILED;
    }
    if (outcome != STEP_REFUSED) {
        add_reply(console);
    }
    return outcome != STEP_REFUSED;
}

static bool play_step(struct console *console, struct span line)
{
    return take_outcome(console, session_play(console->session, line, &console->error));
}

static void take_game_line(struct console *console, struct span line)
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
        reply_with_hint(&console->out, &hint);
        break;
    case COMMAND_HELP:
        reply_with_help(&console->out, console->session);
        break;
    case COMMAND_SEED:
        reply_with_seed(&console->out, console->session);
        break;
    case COMMAND_SAVE:
        reply_to_save(&console->out, console->session, argument);
        break;
    case COMMAND_QUIT:
        console->has_quit = true;
        buffer_clear(&console->prompt);
        return;
    default:
        if (command != COMMAND_UNKNOWN && play_step(console, line)) {
            add_tip(console, &line);
            return;
        }
        reply_with_refusal(&console->out, &console->error);
    }
    buffer_add(&console->out, buffer_span(&console->prompt));
}

/* Ctrl-D echoes nothing, and neither a message nor the shell's prompt should follow a prompt. */
static void end_line(struct console *console)
{
    terminal_end_line(STDOUT_FILENO, buffer_span(&console->prompt));
    buffer_clear(&console->prompt);
}

static void end_input(struct console *console)
{
    console->has_quit = true;
    if (session_records_end(console->session) &&
        !take_outcome(console, session_end_input(console->session, &console->error))) {
        end_line(console);
        complain("%s", console->error.message);
    }
}

static void read_line(struct console *console)
{
    struct span line;
    const enum line_status status = line_reader_next(&console->input, &line, &console->error);
    if (status == LINE_FAILED) {
        console->status = STATUS_USAGE;
    } else if (status == LINE_END_OF_INPUT) {
        end_input(console);
    } else if (session_has_game(console->session)) {
        take_game_line(console, line);
    } else {
        buffer_clear(&console->prompt);
        play_step(console, line);
    }
}

enum status line_mode_play(struct session *session, enum color_choice color)
{
    struct console console = {
        .session = session,
        .paint = {terminal_wants_color(STDOUT_FILENO, color), terminal_is_capable(STDOUT_FILENO)},
        .input = {.fd = STDIN_FILENO},
    };
    console.gives_tips =
        console.paint.clears_screen && isatty(STDIN_FILENO) && session_has_game(session);
    add_reply(&console);
    add_tip(&console, NULL);
    flush(&console);
    while (console.status == STATUS_OK && !console.has_quit && !session_is_over(session)) {
        read_line(&console);
        flush(&console);
    }
    end_line(&console);
    if (console.status != STATUS_OK) {
        complain("%s", console.error.message);
    }
    line_reader_free(&console.input);
    buffer_free(&console.out);
    buffer_free(&console.prompt);
    return console.status;
}
