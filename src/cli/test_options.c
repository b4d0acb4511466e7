#include "cli/test_options.h"

#include "harness/checker.h"
#include "harness/wordings.h"
#include "transcript/reader.h"

#include <limits.h>
#include <unistd.h>

#define SHARD_LIMIT 1000000
#define CONFIG_SIZE_LIMIT MIB

static const char record_usage[] =
    "Usage: gamehost record --exec=COMMAND [OPTION]... FILE [-- ARGUMENT...]\n"
    "Play a console program, and write what you see and type to FILE as a test.\n"
    "Then replay that once. Exits with 1 if the program does not repeat itself.\n";

static const char replay_usage[] =
    "Usage: gamehost replay [OPTION]... PATH...\n"
    "Play each transcript's input again, and compare the output turn by turn.\n"
    "A folder is searched for NAME.transcript, and for NAME.in with NAME.out.\n"
    "Exits with 0 if all pass, 1 if one fails, and 2 if one cannot be used.\n";

static const char grade_usage[] =
    "Usage: gamehost grade --submissions=PATH --exec=COMMAND [OPTION]... PATH...\n"
    "  or:  gamehost grade --config=FILE --submissions=PATH [OPTION]...\n"
    "  or:  gamehost grade --config=FILE --submission=PATH\n"
    "Build a scratch copy of each submission, and mark it against the transcripts.\n"
    "Commands run in that copy, in a sandbox, and not through a shell.\n"
    "Exits with 0 if everyone was graded, whatever the marks.\n";

/* The tables. */

static bool read_points(const char *value, void *target, struct error *error)
{
    double unused;
    *(const char **)target = value;
    return points_parse(span_of(value), &unused, error);
}

static bool read_path(const char *value, void *target, struct error *error)
{
    words_add(target, span_of(value));
    return value[0] || FAIL(error, "the value is empty");
}

static bool read_written(const char *value, void *target, struct error *error)
{
    return file_set_add(target, span_of(value), span_of(""), error);
}

static bool read_screen(const char *value, void *target, struct error *error)
{
    return screen_size_parse(span_of(value ? value : DEFAULT_SCREEN), target, error);
}

void add_record_options(struct test_options *options)
{
    struct record_settings *settings = &options->record;
    struct conditions *conditions = &settings->setup.conditions;
    options->line = (struct command_line){.command = "record", .usage = record_usage};
    const struct option table[] = {
        {"--exec", "COMMAND", "the program to record", read_text, &settings->exec.command},
        seed_option(&options->seed, "pin its random numbers and its clock to this seed"),
        {"--force", NULL, "replace FILE if it exists", read_flag, &settings->force},
        {"--from", "SAMPLE", "take the input from a sample run, pasted from a handout", read_text,
         &settings->sample},
        {"--eof", NULL, "record what the program does at the end of input too", read_flag,
         &settings->records_end},
        {"--given", "FILE", "the program finds this file in its folder; may be repeated", read_path,
         &options->given_paths},
        {"--written", "NAME", "record what it leaves in this file; may be repeated", read_written,
         &options->written},
        {"--screen", "[=" DEFAULT_SCREEN "]", "record keys, and the screen after each", read_screen,
         &conditions->screen},
        {"--styles", NULL, "record the screen's colours, attributes and cursor too", read_flag,
         &conditions->screen.has_styles},
        {"--title", "TEXT", "the test's title", read_text, &settings->heading.title},
        {"--points", "N", "what the test is worth (default: 1)", read_points,
         &settings->heading.points},
        {"--no-pin", NULL, "leave the program's random numbers and clock alone", read_flag,
         &settings->exec.is_unpinned},
        {"--no-stderr", NULL, "leave standard error out of the test", read_flag,
         &conditions->ignores_errors},
        {"--no-check", NULL, "skip the replay, for a program that must not run twice", read_flag,
         &settings->skips_check},
        color_option(&settings->color),
    };
    options_add(&options->line, table, COUNT_OF(table));
}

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

static bool read_tries(const char *value, void *target, struct error *error)
{
    return read_whole(value, 1, MOST_TRIES, target, error);
}

/* Those that replay and grade share. */
static void add_check_options(struct test_options *options)
{
    struct grade_settings *settings = &options->settings;
    struct check_settings *check = &settings->check;
    options->explore.tries = DEFAULT_TRIES;
    check->timeout = DEFAULT_TIMEOUT;
    check->max_output = DEFAULT_MAX_OUTPUT;
    check->match_timeout = DEFAULT_MATCH_TIMEOUT;
    const struct option table[] = {
        {"--exec", "COMMAND", "run this program, in the place of a game", read_text,
         &settings->exec.command},
        {"--no-pin", NULL, "leave the program's random numbers and clock alone", read_flag,
         &settings->exec.is_unpinned},
        {"--ignore", "LIST",
         "of trailing-space, space, blank-lines, line-breaks,\n"
         "case, punctuation, escapes, echo, exit-status and loose",
         read_ignore, &check->rules.ignore},
        {"--tolerance", "NUMBER", "by which decimal numbers may differ, such as 1e-6",
         read_tolerance, &check->rules.tolerance},
        {"--loose-credit", "PERCENT", "of the points, where only --ignore=loose passes",
         read_percentage, &check->loose_credit},
        {"--wordings", "FILE", "differences in wording, and which are accepted", read_text,
         &check->wordings_path},
        {"--checker", "COMMAND", "judges, or plays, each test with a check header", read_text,
         &check->checker},
        {"--explore", "DIR", "look for missing tests, and write them here", read_text,
         &options->explore.folder},
        {"--reference", "COMMAND", "for --explore: a right program (default: the game)", read_text,
         &options->explore.reference},
        {"--tries", "N", "for --explore: how many variations (default: 300)", read_tries,
         &options->explore.tries},
        {"--timeout", "SECONDS", "for one transcript (default: 10)", read_seconds, &check->timeout},
        {"--max-output", "SIZE", "beyond what a transcript expects (default: 16M)", read_size,
         &check->max_output},
        {"--format", "FORMAT", "text, tap, junit or gradescope", read_format, &settings->format},
        jobs_option(&settings->jobs),
        {"--shard", "K/N", "do only the Kth of N slices of the work", read_shard, &settings->shard},
        {"--in-process", NULL, "use no worker process, for gdb and valgrind", read_flag,
         &settings->is_in_process},
        color_option(&options->color),
    };
    options_add(&options->line, table, COUNT_OF(table));
}

void add_replay_options(struct test_options *options)
{
    struct check_settings *check = &options->settings.check;
    options->line = (struct command_line){.command = "replay", .usage = replay_usage};
    const struct option table[] = {
        {"--update", NULL, "rewrite what the failing turns expect", read_flag, &check->updates},
        {"--game", "NAME", "play this game, whichever a transcript names", read_text, &check->game},
        plugin_dir_option(&options->plugin_folders),
    };
    options_add(&options->line, table, COUNT_OF(table));
    add_check_options(options);
}

static bool read_exposed(const char *value, void *target, struct error *error)
{
    char resolved[PATH_MAX];
    if (!realpath(value, resolved)) {
        return FAIL_SYSTEM(error, "%s", value);
    }
    words_add(target, span_of(resolved));
    return strcmp(resolved, "/") != 0 || FAIL(error, "the whole system cannot be shown");
}

static bool read_lms(const char *value, void *target, struct error *error)
{
    return lms_parse(value, target, error);
}

static bool read_source(const char *value, void *target, struct error *error)
{
    SCOPED(file_set) checked = {0};
    const bool ok = file_set_add(&checked, span_of(value), span_of(""), error);
    if (ok && !words_contain(target, checked.files[0].name)) {
        WORDS_ADD(target, checked.files[0].name);
    }
    return ok;
}

void add_grade_options(struct test_options *options)
{
    struct grade_settings *settings = &options->settings;
    settings->build_timeout = DEFAULT_BUILD_TIMEOUT;
    settings->max_memory = DEFAULT_MAX_MEMORY;
    settings->max_disk = DEFAULT_MAX_DISK;
    options->line = (struct command_line){.command = "grade", .usage = grade_usage};
    const struct option table[] = {
        {"--submissions", "PATH", "the class: a download, or a folder of folders", read_text,
         &settings->submissions},
        {"--submission", "PATH", "check this one, and show a student the diffs", read_text,
         &settings->submission},
        {"--lms", "SYSTEM", "canvas, moodle, blackboard or none, if the names do not tell",
         read_lms, &settings->lms},
        {"--only", "TEXT", "mark just those whose names hold this", read_text, &settings->only},
        {"--source", "NAME", "a file that each must hand in; may be repeated", read_source,
         &settings->sources},
        {"--build", "COMMAND", "run this first, once for each submission", read_text,
         &settings->build},
        {"--windows", NULL, "build with stand-ins for windows.h and conio.h", read_flag,
         &settings->is_for_windows},
        {"--csv", "FILE", "write the marks for a spreadsheet; - is the output", read_text,
         &settings->csv},
        {"--html", "FILE", "write a page with every diff and build error", read_text,
         &settings->html},
        {"--feedback", "DIR", "write a page for each student", read_text, &settings->feedback},
        {"--roster", "FILE", "the gradebook as the course system exports it", read_text,
         &settings->roster},
        {"--gradebook", "FILE", "write a copy of the roster with the marks in it", read_text,
         &settings->gradebook},
        {"--column", "NAME", "the roster's column that takes the marks", read_text,
         &settings->column},
        {"--cache", "DIR", "keep what each did, and run only what has changed", read_text,
         &settings->cache},
        {"--build-timeout", "SECONDS", "for one build (default: 60)", read_seconds,
         &settings->build_timeout},
        {"--max-memory", "SIZE", "of a program and its children (default: 1G)", read_size,
         &settings->max_memory},
        {"--max-disk", "SIZE", "that a program may write (default: 256M)", read_size,
         &settings->max_disk},
        {"--expose", "DIR", "let the sandbox read this folder; may be repeated", read_exposed,
         &settings->exposed},
        {"--no-sandbox", NULL, "run the submissions with all of your rights", read_flag,
         &settings->is_unsandboxed},
    };
    options_add(&options->line, table, COUNT_OF(table));
    add_check_options(options);
}

/* The --config file. */

/* By its name in the file, which has no dashes. */
static const struct option *find_by_name(const struct command_line *line, struct span name)
{
    for (size_t i = 0; i < line->option_count; i++) {
        if (span_is_any_case(name, line->options[i].name + strlen("--"))) {
            return &line->options[i];
        }
    }
    return NULL;
}

/* For a name that the running command does not know. */
static bool check_other_commands(struct span name, struct error *error)
{
    struct test_options commands[3] = {0};
    add_record_options(&commands[0]);
    add_replay_options(&commands[1]);
    add_grade_options(&commands[2]);
    struct suggestion suggestion = {.typed = span_from(name, span_run_length(name, '-'))};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const struct command_line *line = &commands[i].line;
        if (find_by_name(line, name)) {
            return true;
        }
        for (size_t j = 0; j < line->option_count; j++) {
            suggestion_offer(&suggestion, line->options[j].name + strlen("--"));
        }
    }
    suggestion_offer(&suggestion, "tests");
    set_error(error, "'%.*s' is no option that record, replay or grade reads from a file",
              SPAN_SHOWN(name));
    suggestion_add_to(&suggestion, error);
    return false;
}

static bool is_one_of(struct span word, const char *const *list)
{
    while (*list && !span_is_any_case(word, *list)) {
        list++;
    }
    return *list != NULL;
}

static bool set_option(const struct option *option, struct span value, const char *folder,
                       struct error *error)
{
    static const char *const yes[] = {"yes", "true", "on", "1", NULL};
    static const char *const no[] = {"no", "false", "off", "0", NULL};
    if (!needs_value(option) && is_one_of(value, no)) {
        return true;
    }
    if (!needs_value(option) && is_one_of(value, yes)) {
        return option_read(option, NULL, folder, error);
    }
    if (!option->value) {
        return FAIL(error, "expected yes or no, not '%.*s'", SPAN_SHOWN(value));
    }
    return option_read(option, options_keep(value), folder, error);
}

static bool apply_setting(struct test_options *options, struct span name, struct span value,
                          struct error *error)
{
    const struct option tests = {"--tests", "PATH", NULL, read_path, &options->tests};
    const struct option *option =
        span_is_any_case(name, "tests") ? &tests : find_by_name(&options->line, name);
    if (!option || span_is_any_case(name, "config")) {
        return check_other_commands(name, error);
    }
    /* What is on the command line wins over the file. */
    if (!is_typed(options, option->target) &&
        !set_option(option, value, options->settings.config_folder, error)) {
        return FAIL(error, "%.*s: %s", SPAN_SHOWN(name), error->message);
    }
    return true;
}

/* A comment starts at a # with white space on both sides, outside quotes. "Lab #3" has none. */
static struct span without_comment(struct span text)
{
    for (size_t i = 0; i < text.length; i++) {
        const char byte = text.bytes[i];
        const bool stands_alone = i > 0 && is_blank(text.bytes[i - 1]) &&
                                  (i + 1 == text.length || is_blank(text.bytes[i + 1]));
        if (byte == '"' || byte == '\'') {
            const char *closing = memchr(text.bytes + i + 1, byte, text.length - i - 1);
            i = closing ? (size_t)(closing - text.bytes) : i;
        } else if (byte == '#' && stands_alone) {
            return span_slice(text, 0, i);
        }
    }
    return text;
}

/* Quotes around a whole value are dropped, as a shell drops them from an option. */
static struct span without_quotes(struct span text)
{
    const bool is_quoted = text.length >= 2 && (text.bytes[0] == '"' || text.bytes[0] == '\'') &&
                           text.bytes[text.length - 1] == text.bytes[0] &&
                           span_count(text, text.bytes[0]) == 2;
    return is_quoted ? span_slice(text, 1, text.length - 1) : text;
}

/* `section` is empty unless a [heading] has begun one, which is a mistake. */
static bool read_config_line(struct test_options *options, struct span text, struct span *section,
                             struct error *error)
{
    if (span_count(text, '\0') > 0 || span_count(text, '\r') > 0) {
        return FAIL(error, "save the file as UTF-8 text, with LF or CRLF line ends");
    }
    if (text.length == 0 || text.bytes[0] == '#' || text.bytes[0] == ';') {
        return true;
    }
    if (text.bytes[0] == '[' && span_count(text, ']') > 0) {
        *section = span_from(span_take(&text, ']'), 1);
        return true;
    }
    size_t sign = 0;
    while (sign < text.length && text.bytes[sign] != '=' && text.bytes[sign] != ':') {
        sign++;
    }
    if (sign == text.length) {
        return FAIL(error, "expected NAME = VALUE on one line, or a # comment");
    }
    if (section->length > 0) {
        return FAIL(error, "this file has no sections; remove [%.*s]", SPAN_SHOWN(*section));
    }
    const struct span value = span_trim(without_comment(span_from(text, sign + 1)));
    return apply_setting(options, span_trim(span_slice(text, 0, sign)), without_quotes(value),
                         error);
}

static bool read_config(struct test_options *options, const char *path, struct error *error)
{
    SCOPED(contents) file = {0};
    if (!contents_load(&file, path, CONFIG_SIZE_LIMIT, error)) {
        return FAIL(error, "%s: %s", path, error->message);
    }
    const struct span folder = {path, (size_t)(file_name_of(path) - path)};
    options->settings.config_folder = folder.length > 0 ? options_keep(folder) : NULL;
    struct span section = span_of("");
    struct span rest = without_byte_order_mark(file.bytes);
    for (size_t number = 1; rest.length > 0; number++) {
        const struct span text = span_trim(span_take(&rest, '\n'));
        const struct span valid = span_slice(text, 0, utf8_prefix(text));
        if (valid.length < text.length && span_count(valid, '#') == 0 && text.bytes[0] != ';') {
            complain("warning: %s:%zu: this line is not in UTF-8; save the file as that", path,
                     number);
        }
        if (!read_config_line(options, text, &section, error)) {
            return FAIL(error, "%s:%zu: %s", path, number, error->message);
        }
    }
    return true;
}

/* The command line and the file together. */

bool test_options_parse(struct test_options *options, char **arguments)
{
    const char **path = &options->settings.config;
    const struct option config = {"--config", "FILE", "read options from its lines of NAME = VALUE",
                                  read_text, path};
    options_add(&options->line, &config, 1);
    if (!options_parse(&options->line, arguments)) {
        return false;
    }
    struct error error;
    if (*path && !read_config(options, *path, &error)) {
        options->line.status = end_command(STATUS_USAGE, &error);
    }
    return options->line.status == STATUS_OK;
}

bool is_typed(const struct test_options *options, const void *target)
{
    for (size_t i = 0; i < options->line.option_count; i++) {
        if (options->line.options[i].target == target && options->line.is_typed[i]) {
            return true;
        }
    }
    return false;
}

/* What is wrong with --explore, or NULL. One that is only in the file gives way. */
static const char *settle_explore(struct test_options *options)
{
    const struct grade_settings *settings = &options->settings;
    struct explore_settings *explore = &options->explore;
    const bool is_barred = settings->check.updates || settings->is_in_process;
    explore->jobs = settings->jobs;
    explore->is_unpinned = settings->exec.is_unpinned;
    if ((is_barred || settings->submission) && !is_typed(options, &explore->folder)) {
        explore->folder = NULL;
    }
    if (!explore->folder) {
        const bool is_meant =
            is_typed(options, &explore->reference) || is_typed(options, &explore->tries);
        return is_meant ? "--reference and --tries go with --explore=DIR" : NULL;
    }
    if (!explore->reference && !settings->exec.command && !settings->check.game) {
        return "--explore compares two things: give --exec, --game or --reference";
    }
    return is_barred ? "--explore goes with neither --update nor --in-process" : NULL;
}

bool test_options_load(struct test_options *options)
{
    struct grade_settings *settings = &options->settings;
    struct check_settings *check = &settings->check;
    const struct words *paths =
        options->line.operands.count > 0 ? &options->line.operands : &options->tests;
    const char *conflict = settle_explore(options);
    if (conflict || paths->count == 0) {
        options_refuse(&options->line, "%s",
                       conflict ? conflict : "name a transcript, or a folder of them");
        return false;
    }
    file_list_add(&options->files, paths, check->game || settings->exec.command);
    if (options->files.count == 0) {
        complain(
            "no transcript found in %s%s: looked for NAME.transcript, and NAME.in with NAME.out",
            paths->items[0], paths->count > 1 ? " or the other folders" : "");
        return false;
    }

    settings->is_colored = terminal_wants_color(STDOUT_FILENO, options->color);
    check->checker_folder = is_typed(options, &check->checker) ? NULL : settings->config_folder;
    check->wordings = check->wordings_path ? wordings_create(check->rules.ignore) : NULL;
    struct error error;
    if (!checker_find(check, &error) ||
        (check->wordings && !wordings_load(check->wordings, check->wordings_path, &error))) {
        complain("%s", error.message);
        return false;
    }
    return true;
}

void test_options_free(struct test_options *options)
{
    command_line_free(&options->line);
    words_free(&options->tests);
    words_free(&options->given_paths);
    file_set_free(&options->written);
    words_free(&options->settings.sources);
    words_free(&options->settings.exposed);
    wordings_destroy(options->settings.check.wordings);
    words_free(&options->plugin_folders);
    file_list_free(&options->files);
}
