#include "line_mode/line_mode.h"

#include "host/colon_command.h"
#include "line_mode/paint.h"
#include "line_mode/replies.h"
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
    bool has_quit;
    enum status status;
    struct error error;
};

static void add_answer(struct console *console)
{
    const struct answer *answer = session_answer(console->session);
    paint_answer(&console->out, answer, console->paint);
    if (answer->output.length > 0) {
        buffer_set(&console->prompt, span_last_line(answer->output));
    }
    const char *notice = session_take_notice(console->session);
    if (notice) {
        complain("%s", notice);
    }
}

/* False if the line was refused. */
static bool play_step(struct console *console, struct span line)
{
    const enum step_outcome outcome = session_play(console->session, line, &console->error);
    if (outcome == STEP_DONE) {
        add_answer(console);
    } else if (outcome == STEP_FAILED) {
        console->status = STATUS_FAILED;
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
        session_hint(console->session, &hint);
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
        return;
    default:
        if (command != COMMAND_UNKNOWN && play_step(console, line)) {
            return;
        }
        reply_with_refusal(&console->out, &console->error);
    }
    buffer_add(&console->out, buffer_span(&console->prompt));
}

static void read_line(struct console *console)
{
    struct span line;
    const enum line_status status = line_reader_next(&console->input, &line, &console->error);
    if (status == LINE_READ) {
        take_line(console, line);
    } else if (status == LINE_FAILED) {
        console->status = STATUS_USAGE;
    } else {
        console->has_quit = true;
        /* Ctrl-D echoes nothing, and the shell's prompt should not follow the game's. */
        buffer_add_text(&console->out,
                        console->prompt.length > 0 && isatty(STDOUT_FILENO) ? "\n" : "");
    }
}

static void flush(struct console *console)
{
    if (!write_all(STDOUT_FILENO, buffer_span(&console->out)) && console->status == STATUS_OK) {
        set_error(&console->error, "cannot write the output: %s", strerror(errno));
        console->status = STATUS_FAILED;
    }
    buffer_clear(&console->out);
}

enum status line_mode_play(struct session *session, enum color_choice color)
{
    struct console console = {
        .session = session,
        .paint = {terminal_wants_color(STDOUT_FILENO, color), terminal_is_capable(STDOUT_FILENO)},
        .input = {.fd = STDIN_FILENO},
    };
    add_answer(&console);
    flush(&console);
    while (console.status == STATUS_OK && !console.has_quit && !session_is_over(session)) {
        read_line(&console);
        flush(&console);
    }
    if (console.status != STATUS_OK) {
        complain("%s", console.error.message);
    }
    line_reader_free(&console.input);
    buffer_free(&console.out);
    buffer_free(&console.prompt);
    return console.status;
}
