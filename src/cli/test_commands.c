/* gamehost record and gamehost replay. */
#include "cli/commands.h"

#include "cli/test_options.h"
#include "harness/harness.h"
#include "host/plugin.h"
#include "play/game.h"
#include "transcript/reader.h"
#include "util/file.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

/* record */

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
    SCOPED(contents) contents = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < options->given_paths.count; i++) {
        const char *path = options->given_paths.items[i];
        const struct span name = span_of(name_of_given(path, config_folder));
        ok = contents_load(&contents, path, TRANSCRIPT_SIZE_LIMIT, error);
        if (ok) {
            ok = file_set_add(&options->given, name, contents.bytes, error);
        }
        if (!ok) {
            set_error(error, "--given=%s: %s", path, error->message);
        }
    }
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
    if (settings.program.conditions.screen.columns > 0 && settings.sample) {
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
    struct record_options options = {0};
    enum status status = STATUS_OK;
    if (record_options_parse(&options, arguments, &status)) {
        status = record(&options, count_files(&options.line, arguments));
    }
    file_set_free(&options.given);
    file_set_free(&options.written);
    words_free(&options.given_paths);
    words_free(&options.line.operands);
    return status;
}

/* replay */

/* A wrong --game or --exec is said once, and not for every transcript. */
static struct subject *create_subject(const struct replay_options *options, struct error *error)
{
    const char *game = options->shared.check.game;
    if (options->shared.exec.command) {
        return exec_subject_create(&options->shared.exec, error);
    }
    SCOPED_FREE char *path = game ? search_find(&options->folders, game, error) : NULL;
    const bool is_known = path || !game;
    return is_known ? game_subject_create(&options->folders) : NULL;
}

static bool take_result(void *report, const struct result *result)
{
    return report_add(report, result);
}

static enum status report_run(const struct check_options *options, struct subject *subject,
                              const struct file_list *files)
{
    struct error error;
    const bool is_colored = terminal_wants_color(STDOUT_FILENO, options->color);
    struct report *report = report_create(options->format, is_colored, &error);
    if (!report) {
        complain("%s", error.message);
        return STATUS_FAILED;
    }
    const struct check_plan plan = {
        .settings = &options->check,
        .subject = subject,
        .files = files,
        .end = files->count,
        .take = take_result,
        .context = report,
    };
    const bool is_complete =
        replay_files(&plan, options->is_in_process ? 0 : options->jobs, &error);
    const enum status status = report_finish(report);
    if (!is_complete) {
        complain("%s", error.message);
    }
    return is_complete || status != STATUS_OK ? status : STATUS_FAILED;
}

static enum status replay_and_explore(const struct replay_options *options, struct subject *subject,
                                      const struct file_list *files)
{
    const struct check_options *shared = &options->shared;
    struct error error;
    struct explore *explore =
        explore_create(&shared->explore, &shared->check, files, &options->folders, &error);
    if (!explore) {
        complain("%s", error.message);
        return STATUS_USAGE;
    }
    enum status status = report_run(shared, subject, files);
    if (status == STATUS_OK) {
        const bool is_complete = explore_run(explore, &(struct explored){.subject = subject});
        const bool is_text = shared->format == REPORT_TEXT;
        explore_print(explore, is_text,
                      is_text && terminal_wants_color(STDOUT_FILENO, shared->color));
        status = is_complete && !explore_finding(explore, 0) ? STATUS_OK : STATUS_FAILED;
    } else {
        complain("nothing was explored, since every test must pass first");
    }
    explore_finish(explore);
    return status;
}

static enum status replay(struct replay_options *options, struct file_list *files)
{
    struct check_options *shared = &options->shared;
    if (shared->check.game && shared->exec.command) {
        return options_refuse(&options->line, "give --game or --exec, not both");
    }
    if (!check_options_load(&options->line, shared, files)) {
        return STATUS_USAGE;
    }
    if (shared->check.wordings && access(shared->check.wordings_path, F_OK) != 0) {
        complain("warning: there is no %s yet, so no wording is accepted; grade writes it",
                 shared->check.wordings_path);
    }
    if (shared->shard.count > 0) {
        file_list_keep_shard(files, shared->shard);
    }
    if (files->count == 0) {
        complain("warning: there are fewer files than shards, and this one is empty");
    }
    struct error error;
    struct subject *subject = create_subject(options, &error);
    if (!subject) {
        complain("%s", error.message);
        return STATUS_USAGE;
    }
    const enum status status = shared->explore.folder ? replay_and_explore(options, subject, files)
                                                      : report_run(shared, subject, files);
    subject->destroy(subject);
    return status;
}

enum status replay_main(char **arguments)
{
    struct replay_options options = {0};
    SCOPED(file_list) files = {0};
    enum status status = STATUS_OK;
    const bool goes_on = replay_options_parse(&options, arguments, &status);
    search_add_standard_folders(&options.folders);
    if (goes_on) {
        status = replay(&options, &files);
    } else if (options.line.wants_help && options.shared.check.game) {
        status = print_game_help(&options.folders, options.shared.check.game);
    }
    check_options_free(&options.shared);
    words_free(&options.folders);
    words_free(&options.line.operands);
    return status;
}
