#include "cli/commands.h"

#include "cli/check_options.h"
#include "harness/runner.h"
#include "host/search.h"
#include "play/game_subject.h"
#include "util/memory.h"

#include <stdlib.h>
#include <unistd.h>

static const char usage[] =
    "Usage: gamehost replay [OPTION]... PATH...\n"
    "Play each transcript's input again, and compare the output turn by turn.\n"
    "A folder is searched for NAME.transcript, and for NAME.in with NAME.out.\n"
    "Exits with 0 if all pass, 1 if one fails, and 2 if one cannot be used.\n";

struct replay_options {
    struct command_line line;
    struct check_options shared;
    struct words folders;
};

static void add_options(struct replay_options *options)
{
    struct check_settings *check = &options->shared.check;
    const struct option table[] = {
        {"--update", NULL, "rewrite what the failing turns expect", read_flag, &check->updates, 0},
        {"--game", "NAME", "play this game, whichever a transcript names", read_text, &check->game,
         0},
        plugin_dir_option(&options->folders),
    };
    options_add(&options->line, table, COUNT_OF(table));
    check_options_add(&options->line, &options->shared);
}

/* A wrong --game or --exec is said once, and not for every transcript. */
static struct subject *create_subject(const struct replay_options *options, struct error *error)
{
    const char *game = options->shared.check.game;
    if (options->shared.exec.command) {
        return exec_subject_create(&options->shared.exec, error);
    }
    char *path = game ? search_find(&options->folders, game, error) : NULL;
    const bool is_known = path || !game;
    free(path);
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
    const struct replay_plan plan = {
        .settings = &options->check,
        .subject = subject,
        .files = files,
        .jobs = options->jobs,
        .is_in_process = options->is_in_process,
        .take = take_result,
        .context = report,
    };
    const bool is_complete = runner_replay(&plan, &error);
    const enum status status = report_finish(report);
    if (!is_complete) {
        complain("%s", error.message);
    }
    return is_complete || status != STATUS_OK ? status : STATUS_FAILED;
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
    const enum status status = report_run(shared, subject, files);
    subject->destroy(subject);
    return status;
}

enum status replay_main(char **arguments)
{
    struct replay_options options = {.line = {.command = "replay", .usage = usage}};
    struct file_list files = {0};
    enum status status = STATUS_OK;
    add_options(&options);
    const bool goes_on = options_parse(&options.line, arguments, &status);
    search_add_standard_folders(&options.folders);
    if (goes_on) {
        status = replay(&options, &files);
    } else if (options.line.wants_help && options.shared.check.game) {
        status = print_game_help(&options.folders, options.shared.check.game);
    }
    check_options_free(&options.shared);
    file_list_free(&files);
    words_free(&options.folders);
    words_free(&options.line.operands);
    return status;
}
