#include "cli/check_options.h"

#include "harness/checker.h"
#include "harness/wordings_file.h"
#include "util/memory.h"

#define SHARD_LIMIT 1000000

static bool read_format(const char *value, void *target, struct error *error)
{
    return report_format_parse(value, target, error);
}

static bool read_ignore(const char *value, void *target, struct error *error)
{
    return ignore_parse(span_of(value), target, error);
}

static bool read_tolerance(const char *value, void *target, struct error *error)
{
    return tolerance_parse(span_of(value), target, error);
}

/* 0.5 could mean a half, or half of one per cent. */
static bool read_percentage(const char *value, void *target, struct error *error)
{
    struct span text = span_of(value);
    const bool has_sign = span_ends_with(text, "%");
    text.length -= has_sign;
    double percent = 0;
    if (!parse_decimal(span_trim(text), &percent) || percent > 100 ||
        (percent > 0 && percent < 1 && !has_sign)) {
        return FAIL(error, "expected a percentage from 0 to 100, such as 50 for half, not '%s'",
                    value);
    }
    *(double *)target = percent / 100;
    return true;
}

static bool read_shard(const char *value, void *target, struct error *error)
{
    struct span rest = span_of(value);
    uint64_t index = 0;
    uint64_t count = 0;
    if (!parse_whole(span_take(&rest, '/'), &index) || !parse_whole(rest, &count) || index < 1 ||
        index > count || count > SHARD_LIMIT) {
        return FAIL(error, "expected K/N with K from 1 to N, such as 1/4, not '%s'", value);
    }
    *(struct shard *)target = (struct shard){(size_t)index, (size_t)count};
    return true;
}

void check_options_add(struct command_line *line, struct check_options *options)
{
    struct check_settings *check = &options->check;
    line->config_use = CONFIG_OPTIONS_AND_TESTS;
    check->timeout = DEFAULT_TIMEOUT;
    check->max_output = DEFAULT_MAX_OUTPUT;
    check->match_timeout = DEFAULT_MATCH_TIMEOUT;
    const struct option table[] = {
        {"--exec", "COMMAND", "run this program, in the place of a game", read_text,
         &options->exec.command, 0},
        {"--no-pin", NULL, "leave the program's random numbers and clock alone", read_flag,
         &options->exec.is_unpinned, 0},
        {"--ignore", "LIST",
         "of trailing-space, space, blank-lines, line-breaks,\n"
         "case, punctuation, escapes, echo, exit-status and loose",
         read_ignore, &check->rules.ignore, 0},
        {"--tolerance", "NUMBER", "by which decimal numbers may differ, such as 1e-6",
         read_tolerance, &check->rules.tolerance, 0},
        {"--loose-credit", "PERCENT", "of the points, where only --ignore=loose passes",
         read_percentage, &check->loose_credit, 0},
        {"--wordings", "FILE", "differences in wording, and which are accepted", read_text,
         &check->wordings_path, 0},
        {"--checker", "COMMAND", "judges each transcript that has a check header", read_text,
         &check->checker, 0},
        {"--timeout", "SECONDS", "for one transcript (default: 10)", read_seconds, &check->timeout,
         0},
        {"--max-output", "SIZE", "beyond what a transcript expects (default: 16M)", read_size,
         &check->max_output, 0},
        {"--format", "FORMAT", "text, tap, junit or gradescope", read_format, &options->format, 0},
        jobs_option(&options->jobs),
        {"--shard", "K/N", "do only the Kth of N slices of the work", read_shard, &options->shard,
         0},
        {"--in-process", NULL, "use no worker process, for gdb and valgrind", read_flag,
         &options->is_in_process, 0},
        color_option(&options->color),
    };
    options_add(line, table, COUNT_OF(table));
}

static bool find_files(const struct command_line *line, const struct check_options *options,
                       struct file_list *files)
{
    const struct words *paths = &line->operands;
    if (paths->count == 0) {
        options_refuse(line, "name a transcript, or a folder of them");
        return false;
    }
    file_list_add(files, paths, options->check.game || options->exec.command);
    if (files->count == 0) {
        complain(
            "no transcript found in %s%s: looked for NAME.transcript, and NAME.in with NAME.out",
            paths->items[0], paths->count > 1 ? " or the other folders" : "");
    }
    return files->count > 0;
}

bool check_options_load(const struct command_line *line, struct check_options *options,
                        struct file_list *files)
{
    struct check_settings *check = &options->check;
    if (!find_files(line, options, files)) {
        return false;
    }
    check->checker_folder = options_folder_of(line, "--checker");
    check->wordings = check->wordings_path ? wordings_create(check->rules.ignore) : NULL;
    struct error error;
    const bool ok =
        checker_find(check, &error) &&
        (!check->wordings || wordings_load(check->wordings, check->wordings_path, &error));
    if (!ok) {
        complain("%s", error.message);
    }
    return ok;
}

void check_options_free(struct check_options *options)
{
    wordings_destroy(options->check.wordings);
}
