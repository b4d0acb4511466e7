#include "cli/check_options.h"

#include "transcript/rules.h"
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
    const struct option table[] = {
        {"--exec", "COMMAND", "run this program, in the place of a game", read_text,
         &options->exec.command, 0},
        {"--no-pin", NULL, "leave the program's random numbers and clock alone", read_flag,
         &options->exec.is_unpinned, 0},
        {"--ignore", "LIST", "of trailing-space, space, blank-lines and case", read_ignore,
         &check->ignore, 0},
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

bool check_options_find_files(const struct command_line *line, const struct check_options *options,
                              struct file_list *files)
{
    const struct words *paths = &line->operands;
    if (paths->count == 0) {
        options_refuse(line, "name a transcript, or a folder of them");
        return false;
    }
    for (size_t i = 0; i < paths->count; i++) {
        file_list_add(files, paths->items[i], options->check.game || options->exec.command);
    }
    if (files->count == 0) {
        complain(
            "no transcript found in %s%s: looked for NAME.transcript, and NAME.in with NAME.out",
            paths->items[0], paths->count > 1 ? " or the other folders" : "");
    }
    return files->count > 0;
}
