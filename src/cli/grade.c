/* gamehost-grade, the program that 'gamehost grade' runs. */
#include "tools/grade/grade.h"
#include "cli/test_options.h"
#include "harness/wordings.h"
#include "util/file.h"

#include <unistd.h>

/* A student uses the teacher's --config, but has no class, and wants none of its files. */
static void settle_class(const struct command_line *line, struct grade_settings *settings)
{
    const char **of_class[] = {&settings->submissions, &settings->only,     &settings->csv,
                               &settings->html,        &settings->feedback, &settings->roster,
                               &settings->gradebook,   &settings->column,   &settings->cache};
    if (settings->submissions) {
        forget_unless_typed(line, &settings->submission);
    }
    for (size_t i = 0; settings->submission && i < COUNT_OF(of_class); i++) {
        forget_unless_typed(line, of_class[i]);
    }
}

static const char *spell_output(const char *path)
{
    return path && is_standard_output(path) ? "-" : path;
}

static void settle(struct grade_options *options)
{
    struct grade_settings *settings = &options->settings;
    const struct check_options *shared = &options->shared;
    settle_class(&options->line, settings);
    if (settings->submission) {
        forget_unless_typed(&options->line, &options->shared.explore.folder);
    }
    settings->explore = &shared->explore;
    settings->config = options->line.config;
    settings->config_folder = options->line.config_folder;
    settings->shard = shared->shard;
    settings->exec = shared->exec;
    settings->check = shared->check;
    settings->jobs = shared->jobs;
    settings->is_in_process = shared->is_in_process;
    settings->format = shared->format;
    settings->is_colored = terminal_wants_color(STDOUT_FILENO, shared->color);
    settings->csv = spell_output(settings->csv);
    settings->html = spell_output(settings->html);
    settings->gradebook = spell_output(settings->gradebook);
}

/* `check` has been loaded. */
static void settle_check(struct grade_settings *settings, struct check_settings *check)
{
    if (settings->submission) {
        check->wordings_path = NULL;
    }
    if (settings->html && !check->wordings) {
        check->wordings = wordings_create(check->rules.ignore);
    }
    check->lists_differences = settings->html || check->wordings_path;
    /* Always, so that no option which only reports or keeps a play can change a mark. */
    check->plays_on = true;
    settings->check = *check;
}

static const char *find_conflict_of_files(const struct grade_settings *settings)
{
    const char *const paths[] = {settings->csv, settings->html, settings->gradebook};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (settings_write_to(settings, paths[i]) > 1) {
            return "--csv, --html and --gradebook need a file each";
        }
    }
    if (!settings->roster != !settings->gradebook || (settings->column && !settings->roster)) {
        return "--roster names the course system's export, and --gradebook its copy with the "
               "marks; give both";
    }
    return settings->format != REPORT_TEXT && settings_write_to(settings, "-") > 0
               ? "--format takes the standard output, so --csv, --html and --gradebook need files"
               : NULL;
}

/* What is wrong with the options as a set, or NULL. */
static const char *find_conflict(const struct grade_settings *settings)
{
    if (!settings->submissions == !settings->submission) {
        return "name either a class, with --submissions=DIR or an archive, or one --submission";
    }
    if (!settings->exec.command) {
        return "say how a submission is run, as in --exec=./main";
    }
    if (settings->max_memory < MIB) {
        return "no program fits: --max-memory must be above 0, and at least 1M. A bare number "
               "counts bytes, so write a size such as 512M";
    }
    if (settings->max_disk < 4 * KIB) {
        return "no file fits: --max-disk must be above 0, and at least 4K. A bare number counts "
               "bytes, so write a size such as 256M";
    }
    return find_conflict_of_files(settings);
}

static enum status grade(struct grade_options *options)
{
    settle(options);
    const char *conflict = find_conflict(&options->settings);
    if (conflict) {
        return options_refuse(&options->line, "%s", conflict);
    }
    SCOPED(file_list) files = {0};
    enum status status = STATUS_USAGE;
    if (check_options_load(&options->line, &options->shared, &files)) {
        settle_check(&options->settings, &options->shared.check);
        status = grade_class(&options->settings, &files);
    }
    check_options_free(&options->shared);
    return status;
}

static enum status grade_main(char **arguments)
{
    struct grade_options options = {0};
    enum status status = STATUS_OK;
    if (grade_options_parse(&options, arguments, &status)) {
        status = grade(&options);
    }
    words_free(&options.settings.sources);
    words_free(&options.settings.exposed);
    words_free(&options.line.operands);
    return status;
}

int main(int argc, char **argv)
{
    return argc < 1 ? STATUS_FAILED : run_command(grade_main, argv + 1);
}
