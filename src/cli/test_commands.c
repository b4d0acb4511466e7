/* gamehost record and gamehost replay. */
#include "cli/commands.h"

#include "cli/test_options.h"
#include "host/plugin.h"
#include "play/game.h"
#include "transcript/reader.h"

#include <limits.h>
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

static bool load_given(const struct test_options *options, struct file_set *given,
                       struct error *error)
{
    const struct words *paths = &options->given_paths;
    const char *folder = is_typed(options, paths) ? NULL : options->settings.config_folder;
    SCOPED(contents) contents = {0};
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        if (!contents_load(&contents, path, TRANSCRIPT_SIZE_LIMIT, error) ||
            !file_set_add(given, span_of(name_of_given(path, folder)), contents.bytes, error)) {
            return FAIL(error, "--given=%s: %s", path, error->message);
        }
    }
    return true;
}

enum status record_main(char **arguments)
{
    SCOPED(test_options) options = {0};
    const struct command_line *line = &options.line;
    struct record_settings *settings = &options.record;
    struct conditions *conditions = &settings->setup.conditions;
    add_record_options(&options);
    if (!test_options_parse(&options, arguments)) {
        return line->status;
    }
    struct error error;
    if (conditions->screen.has_styles && conditions->screen.columns == 0) {
        screen_size_parse(span_of(DEFAULT_SCREEN), &conditions->screen, &error);
    }
    if (!settings->exec.command) {
        return options_refuse(line, "name the program with --exec=COMMAND; a game is recorded with "
                                    "'gamehost --game=NAME --record=FILE'");
    }
    if (line->before_dashes != 1) {
        return options_refuse(
            line,
            "name one file to record into. A command of several words needs "
            "quotes, as in --exec='python3 main.py'; the test's own arguments go last, behind --");
    }
    if (conditions->screen.columns > 0 && settings->sample) {
        return options_refuse(line, "--from reads a sample of lines, and cannot go with --screen");
    }
    SCOPED(file_set) given = {0};
    if (!load_given(&options, &given, &error)) {
        return end_command(STATUS_USAGE, &error);
    }

    settings->path = line->operands.items[0];
    settings->setup.arguments =
        &(struct words){.items = line->operands.items + 1, .count = line->operands.count - 1};
    settings->setup.seed = seed_of(options.seed);
    settings->setup.given = &given;
    settings->setup.written = &options.written;
    conditions->format = 2;
    conditions->is_unpinned = settings->exec.is_unpinned;
    return record_run(settings);
}

/* replay */

/* A wrong --game or --exec is said once, and not for every transcript. */
static struct subject *create_subject(const struct test_options *options, struct error *error)
{
    const char *game = options->settings.check.game;
    if (options->settings.exec.command) {
        return exec_subject_create(&options->settings.exec, error);
    }
    SCOPED_FREE char *path = game ? search_find(&options->plugin_folders, game, error) : NULL;
    return path || !game ? game_subject_create(&options->plugin_folders) : NULL;
}

static bool take_result(void *report, const struct result *result)
{
    return report_add(report, result);
}

static enum status replay(const struct test_options *options, struct subject *subject)
{
    const struct grade_settings *settings = &options->settings;
    struct report report = {.format = settings->format, .is_colored = settings->is_colored};
    struct error error;
    if (!report_open(&report, &error)) {
        return end_command(STATUS_FAILED, &error);
    }
    const struct check_plan plan = {
        .settings = &settings->check,
        .subject = subject,
        .files = &options->files,
        .end = options->files.count,
        .take = take_result,
        .context = &report,
    };
    const bool is_complete =
        replay_files(&plan, settings->is_in_process ? 0 : settings->jobs, &error);
    const bool is_written = report_close(&report);
    if (!is_complete) {
        complain("%s", error.message);
    }
    if (report.unusable > 0) {
        return STATUS_USAGE;
    }
    return report.failed == 0 && is_complete && is_written ? STATUS_OK : STATUS_FAILED;
}

static enum status replay_and_explore(const struct test_options *options, struct subject *subject)
{
    const struct grade_settings *settings = &options->settings;
    struct error error;
    struct explore *explore = explore_create(&options->explore, &settings->check, &options->files,
                                             &options->plugin_folders, &error);
    if (!explore) {
        return end_command(STATUS_USAGE, &error);
    }
    enum status status = replay(options, subject);
    if (status == STATUS_OK) {
        const bool is_complete = explore_run(explore, &(struct explored){.subject = subject});
        const bool is_text = settings->format == REPORT_TEXT;
        explore_print(explore, is_text, is_text && settings->is_colored);
        status = is_complete && !explore_finding(explore, 0) ? STATUS_OK : STATUS_FAILED;
    } else {
        complain("nothing was explored, since every test must pass first");
    }
    explore_finish(explore);
    return status;
}

enum status replay_main(char **arguments)
{
    SCOPED(test_options) options = {0};
    const struct grade_settings *settings = &options.settings;
    add_replay_options(&options);
    if (!test_options_parse(&options, arguments)) {
        return end_with_game_help(&options.line, &options.plugin_folders, settings->check.game);
    }
    if (settings->check.game && settings->exec.command) {
        return options_refuse(&options.line, "give --game or --exec, not both");
    }
    if (!test_options_load(&options)) {
        return STATUS_USAGE;
    }
    if (settings->check.wordings && access(settings->check.wordings_path, F_OK) != 0) {
        complain("warning: there is no %s yet, so no wording is accepted; grade writes it",
                 settings->check.wordings_path);
    }
    if (settings->check.updates) {
        file_list_drop_other_names(&options.files);
    }
    if (settings->shard.count > 0) {
        file_list_keep_shard(&options.files, settings->shard);
    }
    if (options.files.count == 0) {
        complain("warning: there are fewer files than shards, and this one is empty");
    }

    search_add_standard_folders(&options.plugin_folders);
    struct error error;
    struct subject *subject = create_subject(&options, &error);
    if (!subject) {
        return end_command(STATUS_USAGE, &error);
    }
    const enum status status =
        options.explore.folder ? replay_and_explore(&options, subject) : replay(&options, subject);
    subject->destroy(subject);
    return status;
}
