/* gamehost-grade, the program that 'gamehost grade' runs. */
#include "tools/grade/grade.h"
#include "cli/test_options.h"
#include "harness/wordings.h"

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

/* A student uses the teacher's --config, but has no class, and wants none of its files. */
static void settle_class(struct test_options *options)
{
    struct grade_settings *settings = &options->settings;
    const char **of_class[] = {&settings->submissions, &settings->only,     &settings->csv,
                               &settings->html,        &settings->feedback, &settings->roster,
                               &settings->gradebook,   &settings->column,   &settings->cache};
    if (settings->submissions && !is_typed(options, &settings->submission)) {
        settings->submission = NULL;
    }
    for (size_t i = 0; settings->submission && i < COUNT_OF(of_class); i++) {
        *of_class[i] = is_typed(options, of_class[i]) ? *of_class[i] : NULL;
    }
}

static const char *spell_output(const char *path)
{
    return path && is_standard_output(path) ? "-" : path;
}

/* Also for a file that is not there yet. Either may be NULL. */
static bool is_same_output(const char *a, const char *b)
{
    if (!a || !b || strcmp(file_name_of(a), file_name_of(b)) != 0) {
        return is_same_path(a, b);
    }
    SCOPED_FREE char *a_folder = format_string("%.*s.", (int)(file_name_of(a) - a), a);
    SCOPED_FREE char *b_folder = format_string("%.*s.", (int)(file_name_of(b) - b), b);
    return strcmp(a, b) == 0 || is_same_path(a_folder, b_folder) || is_same_path(a, b);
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
    if (is_same_output(settings->csv, settings->html) ||
        is_same_output(settings->csv, settings->gradebook) ||
        is_same_output(settings->html, settings->gradebook)) {
        return "--csv, --html and --gradebook need a file each";
    }
    if (!settings->roster != !settings->gradebook || (settings->column && !settings->roster)) {
        return "--roster names the course system's export, and --gradebook its copy with the "
               "marks; give both";
    }
    if (settings->format != REPORT_TEXT && settings_write_to(settings, "-") > 0) {
        return "--format takes the standard output, so --csv, --html and --gradebook need files";
    }
    return NULL;
}

static enum status grade_main(char **arguments)
{
    SCOPED(test_options) options = {0};
    struct grade_settings *settings = &options.settings;
    struct check_settings *check = &settings->check;
    add_grade_options(&options);
    const char *misfit = find_misfit(arguments);
    if (misfit) {
        return options_refuse(&options.line, "%s", misfit);
    }
    if (!test_options_parse(&options, arguments)) {
        return options.line.status;
    }

    settle_class(&options);
    settings->explore = &options.explore;
    settings->csv = spell_output(settings->csv);
    settings->html = spell_output(settings->html);
    settings->gradebook = spell_output(settings->gradebook);
    const char *conflict = find_conflict(settings);
    if (conflict) {
        return options_refuse(&options.line, "%s", conflict);
    }
    if (!test_options_load(&options)) {
        return STATUS_USAGE;
    }

    if (settings->submission) {
        check->wordings_path = NULL;
    }
    if (settings->html && !check->wordings) {
        check->wordings = wordings_create(check->rules.ignore);
    }
    check->lists_differences = settings->html || check->wordings_path;
    /* Always, so that no option which only reports or keeps a play can change a mark. */
    check->plays_on = true;
    return grade_class(settings, &options.files);
}

int main(int argc, char **argv)
{
    return argc < 1 ? STATUS_FAILED : run_command(grade_main, argv + 1);
}
