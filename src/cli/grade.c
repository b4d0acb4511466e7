/* gamehost-grade, the program that 'gamehost grade' runs. */
#include "grade/grade.h"
#include "cli/check_options.h"
#include "cli/process.h"
#include "harness/test_names.h"
#include "util/memory.h"
#include "util/output_file.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

static const char usage[] =
    "Usage: gamehost grade --submissions=DIR --exec=COMMAND [OPTION]... PATH...\n"
    "Build a scratch copy of each folder in DIR, and mark it against the transcripts.\n"
    "Commands run in that copy, in a sandbox, and not through a shell.\n"
    "Exits with 0 if everyone was graded, whatever the marks.\n";

struct grade_options {
    struct command_line line;
    struct check_options shared;
    struct grade_settings settings;
};

static bool read_exposed(const char *value, void *target, struct error *error)
{
    char resolved[PATH_MAX];
    if (!realpath(value, resolved)) {
        return FAIL(error, "%s: %s", value, strerror(errno));
    }
    words_add(target, span_of(resolved));
    return strcmp(resolved, "/") != 0 || FAIL(error, "the whole system cannot be shown");
}

static void add_options(struct grade_options *options)
{
    struct grade_settings *settings = &options->settings;
    settings->build_timeout = DEFAULT_BUILD_TIMEOUT;
    settings->max_memory = DEFAULT_MAX_MEMORY;
    settings->max_disk = DEFAULT_MAX_DISK;
    const struct option table[] = {
        {"--submissions", "DIR", "each folder in it is one submission", read_text,
         &settings->submissions, 0},
        {"--build", "COMMAND", "run this first, once for each submission", read_text,
         &settings->build, 0},
        {"--csv", "FILE", "write the marks for a spreadsheet; - is the output", read_text,
         &settings->csv, 0},
        {"--html", "FILE", "write a page with every diff and build error", read_text,
         &settings->html, 0},
        {"--build-timeout", "SECONDS", "for one build (default: 60)", read_seconds,
         &settings->build_timeout, 0},
        {"--max-memory", "SIZE", "of a program and its children (default: 1G)", read_size,
         &settings->max_memory, 0},
        {"--max-disk", "SIZE", "that a program may write (default: 256M)", read_size,
         &settings->max_disk, 0},
        {"--expose", "DIR", "let the sandbox read this folder; may be repeated", read_exposed,
         &settings->exposed, 0},
        {"--no-sandbox", NULL, "run the submissions with all of your rights", read_flag,
         &settings->is_unsandboxed, 0},
    };
    options_add(&options->line, table, COUNT_OF(table));
    check_options_add(&options->line, &options->shared);
}

/* Those of replay's options that have no meaning here get a reason, not "unknown option". */
static const char *find_misfit(char **arguments)
{
    for (; *arguments && strcmp(*arguments, "--") != 0; arguments++) {
        const struct span name = {*arguments, strcspn(*arguments, "=")};
        if (span_is(name, "--update")) {
            return "grade never changes a transcript; use 'gamehost replay --update'";
        }
        if (span_is(name, "--game") || span_is(name, "--plugin-dir")) {
            return "grade runs programs, not plugins: name the program with --exec";
        }
    }
    return NULL;
}

static void settle(struct grade_settings *settings, const struct check_options *shared)
{
    settings->shard = shared->shard;
    settings->exec = shared->exec;
    settings->jobs = shared->jobs;
    settings->is_in_process = shared->is_in_process;
    settings->format = shared->format;
    settings->is_colored = terminal_wants_color(STDOUT_FILENO, shared->color);
    settings->csv = settings->csv && is_standard_output(settings->csv) ? "-" : settings->csv;
    settings->html = settings->html && is_standard_output(settings->html) ? "-" : settings->html;
}

static bool is_same(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

/* As when the option's value is left out, and it takes the first transcript for one. */
static bool is_transcript(const char *path)
{
    return path && is_transcript_name(path);
}

/* What is wrong with the options as a set, or NULL. */
static const char *find_conflict(const struct grade_settings *settings)
{
    if (!settings->submissions) {
        return "name the folder that holds the submissions, with --submissions=DIR";
    }
    if (!settings->exec.command) {
        return "say how a submission is run, as in --exec=./main";
    }
    if (settings->max_memory == 0) {
        return "--max-memory must be above 0";
    }
    if (settings->max_disk == 0) {
        return "--max-disk must be above 0";
    }
    if (is_same(settings->csv, settings->html)) {
        return "--csv and --html need a file each";
    }
    if (is_transcript(settings->csv) || is_transcript(settings->html)) {
        return "--csv and --html will not write over a transcript";
    }
    if (settings->format != REPORT_TEXT &&
        (is_same(settings->csv, "-") || is_same(settings->html, "-"))) {
        return "--format takes the standard output, so --csv and --html need files";
    }
    return NULL;
}

static enum status grade(struct grade_options *options)
{
    settle(&options->settings, &options->shared);
    const char *conflict = find_conflict(&options->settings);
    if (conflict) {
        return options_refuse(&options->line, "%s", conflict);
    }
    struct file_list files = {0};
    enum status status = STATUS_USAGE;
    if (check_options_load(&options->line, &options->shared, &files)) {
        options->settings.check = options->shared.check;
        options->settings.check.lists_differences = options->shared.check.wordings != NULL;
        status = grade_class(&options->settings, &files);
    }
    check_options_free(&options->shared);
    file_list_free(&files);
    return status;
}

static enum status grade_main(char **arguments)
{
    struct grade_options options = {.line = {.command = "grade", .usage = usage}};
    enum status status = STATUS_OK;
    add_options(&options);
    const char *misfit = find_misfit(arguments);
    if (misfit) {
        status = options_refuse(&options.line, "%s", misfit);
    } else if (options_parse(&options.line, arguments, &status)) {
        status = grade(&options);
    }
    words_free(&options.settings.exposed);
    words_free(&options.line.operands);
    return status;
}

int main(int argc, char **argv)
{
    return argc < 1 ? STATUS_FAILED : process_run(grade_main, argv + 1);
}
