#include "cli/commands.h"

#include "cli/values.h"
#include "tools/record/record.h"
#include "transcript/header.h"
#include "util/file.h"
#include "util/memory.h"

#include <limits.h>
#include <unistd.h>

#define DEFAULT_SCREEN "80x24"

static const char usage[] =
    "Usage: gamehost record --exec=COMMAND [OPTION]... FILE [-- ARGUMENT...]\n"
    "Play a console program, and write what you see and type to FILE as a test.\n"
    "Then replay that once. Exits with 1 if the program does not repeat itself.\n";

struct record_options {
    struct command_line line;
    struct record_settings settings;
    struct seed_choice seed;
    struct words given_paths;
    struct file_set given, written;
};

static bool read_points(const char *value, void *target, struct error *error)
{
    double unused;
    return points_parse(span_of(value), &unused, error) && read_text(value, target, error);
}

static bool read_given(const char *value, void *target, struct error *error)
{
    const char *path = NULL;
    if (!read_text(value, &path, error)) {
        return false;
    }
    words_add(target, span_of(path));
    return true;
}

static bool read_written(const char *value, void *target, struct error *error)
{
    return file_set_add(target, span_of(value), span_of(""), error);
}

static bool read_screen(const char *value, void *target, struct error *error)
{
    return screen_size_parse(span_of(value ? value : DEFAULT_SCREEN), target, error);
}

static void add_options(struct record_options *options)
{
    struct record_settings *settings = &options->settings;
    struct program_settings *program = &settings->program;
    const struct option table[] = {
        {"--exec", "COMMAND", "the program to record", read_text, &settings->exec.command, 0},
        seed_option(&options->seed, "pin its random numbers and its clock to this seed"),
        {"--force", NULL, "replace FILE if it exists", read_flag, &settings->force, 0},
        {"--from", "SAMPLE", "take the input from a sample run, pasted from a handout", read_text,
         &settings->sample, 0},
        {"--eof", NULL, "record what the program does at the end of input too", read_flag,
         &program->records_end, 0},
        {"--given", "FILE", "the program finds this file in its folder; may be repeated",
         read_given, &options->given_paths, 0},
        {"--written", "NAME", "record what it leaves in this file; may be repeated", read_written,
         &options->written, 0},
        {"--screen", "[=" DEFAULT_SCREEN "]", "record keys, and the screen after each", read_screen,
         &program->conditions.screen, 0},
        {"--styles", NULL, "record the screen's colours, attributes and cursor too", read_flag,
         &program->conditions.screen.has_styles, 0},
        {"--title", "TEXT", "the test's title", read_text, &program->heading.title, 0},
        {"--points", "N", "what the test is worth (default: 1)", read_points,
         &program->heading.points, 0},
        {"--no-pin", NULL, "leave the program's random numbers and clock alone", read_flag,
         &settings->exec.is_unpinned, 0},
        {"--no-stderr", NULL, "leave standard error out of the test", read_flag,
         &program->conditions.ignores_errors, 0},
        {"--no-check", NULL, "skip the replay, for a program that must not run twice", read_flag,
         &settings->skips_check, 0},
        color_option(&settings->color),
    };
    options_add(&options->line, table, COUNT_OF(table));
}

/* A file keeps the path that it was given by, unless that leads out of the current folder. */
static const char *name_of_given(const char *path, const char *config_folder)
{
    if (config_folder && span_starts_with(span_of(path), span_of(config_folder))) {
        path += strlen(config_folder);
    }
    char here[PATH_MAX];
    if (getcwd(here, sizeof here) && path_lies_in(path, here) && path[strlen(here)] == '/') {
        path += strlen(here) + 1;
    }
    const bool leads_out = path[0] == '/' || strstr(path, "../");
    return leads_out ? file_name_of(path) : path;
}

static bool load_given(struct record_options *options, struct error *error)
{
    const char *config_folder = options_folder_of(&options->line, "--given");
    struct contents contents = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < options->given_paths.count; i++) {
        const char *path = options->given_paths.items[i];
        const struct span name = span_of(name_of_given(path, config_folder));
        ok = (contents_load(&contents, path, TRANSCRIPT_SIZE_LIMIT, error) &&
              file_set_add(&options->given, name, contents.bytes, error)) ||
             FAIL(error, "--given=%s: %s", path, error->message);
    }
    contents_free(&contents);
    return ok;
}

/* The operands are the file, and then the words after "--". */
static size_t count_files(const struct command_line *line, char **arguments)
{
    size_t count = line->operands.count;
    bool is_after_dashes = false;
    for (; line->had_dashes && *arguments && count > 0; arguments++) {
        count -= is_after_dashes;
        is_after_dashes = is_after_dashes || strcmp(*arguments, "--") == 0;
    }
    return count;
}

static enum status record(struct record_options *options, size_t file_count)
{
    struct record_settings settings = options->settings;
    struct screen_choice *screen = &settings.program.conditions.screen;
    const struct words *operands = &options->line.operands;
    if (!settings.exec.command) {
        return options_refuse(&options->line,
                              "name the program with --exec=COMMAND; a game is recorded with "
                              "'gamehost --game=NAME --record=FILE'");
    }
    if (file_count != 1) {
        return options_refuse(
            &options->line,
            "name one file to record into. A command of several words needs "
            "quotes, as in --exec='python3 main.py'; the test's own arguments go last, behind --");
    }
    struct error error;
    if (screen->has_styles && screen->columns == 0) {
        read_screen(NULL, screen, &error);
    }
    if (screen->columns > 0 && settings.sample) {
        return options_refuse(&options->line,
                              "--from reads a sample of lines, and cannot go with --screen");
    }
    if (!load_given(options, &error)) {
        complain("%s", error.message);
        return STATUS_USAGE;
    }
    const struct words arguments = {.items = operands->items + 1, .count = operands->count - 1};
    settings.path = operands->items[0];
    settings.arguments = &arguments;
    settings.seed = seed_of(options->seed);
    settings.given = &options->given;
    settings.program.written = &options->written;
    settings.program.conditions.format = 2;
    settings.program.conditions.is_unpinned = settings.exec.is_unpinned;
    return record_run(&settings);
}

enum status record_main(char **arguments)
{
    struct record_options options = {
        .line = {.command = "record", .usage = usage, .config_use = CONFIG_OPTIONS}};
    enum status status = STATUS_OK;
    add_options(&options);
    if (options_parse(&options.line, arguments, &status)) {
        status = record(&options, count_files(&options.line, arguments));
    }
    file_set_free(&options.given);
    file_set_free(&options.written);
    words_free(&options.given_paths);
    words_free(&options.line.operands);
    return status;
}
