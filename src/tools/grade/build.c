#include "tools/grade/build.h"

#include "harness/check.h"
#include "util/memory.h"
#include "util/text.h"

#define LOG_LINES 60
#define LOG_COLUMNS 300

/* A compiler's first errors are those that matter. */
static void keep_log(struct buffer *log, struct span output)
{
    for (size_t lines = 0; output.length > 0 && lines < LOG_LINES; lines++) {
        add_visible_start(log, span_take(&output, '\n'), LOG_COLUMNS);
        buffer_add_byte(log, '\n');
    }
    buffer_add_text(log, output.length > 0 ? "...\n" : "");
}

/* As gcc and clang say it. */
static bool lacks_windows_header(struct buffer *log)
{
    static const char *const complaints[] = {"windows.h: No such file", "conio.h: No such file",
                                             "windows.h' file not found",
                                             "conio.h' file not found"};
    for (size_t i = 0; i < COUNT_OF(complaints); i++) {
        if (strcasestr(buffer_string(log), complaints[i])) {
            return true;
        }
    }
    return false;
}

static enum verdict judge(struct build *build, const struct reply *reply)
{
    keep_log(&build->log, reply->output);
    if (reply->kind == REPLY_EXITED) {
        build->status = reply->status;
        build->lacks_windows = reply->status != 0 && !build->workspace->has_windows_headers &&
                               lacks_windows_header(&build->log);
        set_error(&build->failure, "the build exited with status %d", reply->status);
    } else {
        set_error(&build->failure, "%s", reply->cause);
    }
    return build->status == 0 ? VERDICT_PASSED : VERDICT_NOT_BUILT;
}

enum verdict build_run(struct build *build)
{
    const struct span no_input = span_of("");
    const struct program_plan plan = {
        .noun = "build",
        .timeout_option = " (--build-timeout)",
        .limits = {.seconds = build->timeout, .output = DEFAULT_MAX_OUTPUT},
        .conditions.format = 2, /* For its locale. */
        .errors = ERRORS_IN_OUTPUT,
        .input = &no_input,
        .is_unwatched = true,
    };
    build->status = -1;
    enum verdict verdict = VERDICT_NOT_BUILT;
    struct command command;
    if (command_prepare(&command, build->command, build->workspace, &build->failure)) {
        struct program *program = command_start(&command, NULL, NULL, plan, &build->failure);
        verdict = program ? judge(build, program_run_turn(program)) : command_blame(&command);
        program_stop(program);
    }
    command_free(&command);
    return verdict;
}
