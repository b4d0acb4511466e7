#include "cli/test_options.h"

#include "harness/checker.h"
#include "harness/wordings.h"
#include "transcript/reader.h"
#include "util/file.h"
#include "util/text.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

#define DEFAULT_SCREEN "80x24"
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

static void add_record_options(struct record_options *options)
{
    struct record_settings *settings = &options->settings;
    struct program_settings *program = &settings->program;
    options->line = (struct command_line){.command = "record", .usage = record_usage};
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

static void add_check_options(struct command_line *line, struct check_options *options)
{
    struct check_settings *check = &options->check;
    options->explore.tries = DEFAULT_TRIES;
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
        {"--checker", "COMMAND", "judges, or plays, each test with a check header", read_text,
         &check->checker, 0},
        {"--explore", "DIR", "look for missing tests, and write them here", read_text,
         &options->explore.folder, 0},
        {"--reference", "COMMAND", "for --explore: a right program (default: the game)", read_text,
         &options->explore.reference, 0},
        {"--tries", "N", "for --explore: how many variations (default: 300)", read_tries,
         &options->explore.tries, 0},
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

static void add_replay_options(struct replay_options *options)
{
    struct check_settings *check = &options->shared.check;
    options->line = (struct command_line){.command = "replay", .usage = replay_usage};
    const struct option table[] = {
        {"--update", NULL, "rewrite what the failing turns expect", read_flag, &check->updates, 0},
        {"--game", "NAME", "play this game, whichever a transcript names", read_text, &check->game,
         0},
        plugin_dir_option(&options->folders),
    };
    options_add(&options->line, table, COUNT_OF(table));
    add_check_options(&options->line, &options->shared);
}

static bool read_exposed(const char *value, void *target, struct error *error)
{
    char resolved[PATH_MAX];
    if (!realpath(value, resolved)) {
        return FAIL(error, "%s: %s", value, strerror(errno));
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

static void add_grade_options(struct grade_options *options)
{
    struct grade_settings *settings = &options->settings;
    settings->build_timeout = DEFAULT_BUILD_TIMEOUT;
    settings->max_memory = DEFAULT_MAX_MEMORY;
    settings->max_disk = DEFAULT_MAX_DISK;
    options->line = (struct command_line){.command = "grade", .usage = grade_usage};
    const struct option table[] = {
        {"--submissions", "PATH", "the class: a download, or a folder of folders", read_text,
         &settings->submissions, 0},
        {"--submission", "PATH", "check this one, and show a student the diffs", read_text,
         &settings->submission, 0},
        {"--lms", "SYSTEM", "canvas, moodle, blackboard or none, if the names do not tell",
         read_lms, &settings->lms, 0},
        {"--only", "TEXT", "mark just those whose names hold this", read_text, &settings->only, 0},
        {"--source", "NAME", "a file that each must hand in; may be repeated", read_source,
         &settings->sources, 0},
        {"--build", "COMMAND", "run this first, once for each submission", read_text,
         &settings->build, 0},
        {"--windows", NULL, "build with stand-ins for windows.h and conio.h", read_flag,
         &settings->is_for_windows, 0},
        {"--csv", "FILE", "write the marks for a spreadsheet; - is the output", read_text,
         &settings->csv, 0},
        {"--html", "FILE", "write a page with every diff and build error", read_text,
         &settings->html, 0},
        {"--feedback", "DIR", "write a page for each student", read_text, &settings->feedback, 0},
        {"--roster", "FILE", "the gradebook as the course system exports it", read_text,
         &settings->roster, 0},
        {"--gradebook", "FILE", "write a copy of the roster with the marks in it", read_text,
         &settings->gradebook, 0},
        {"--column", "NAME", "the roster's column that takes the marks", read_text,
         &settings->column, 0},
        {"--cache", "DIR", "keep what each did, and run only what has changed", read_text,
         &settings->cache, 0},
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
    add_check_options(&options->line, &options->shared);
}

/* The --config file. */

struct config_reader {
    struct command_line *line;
    struct words names;  /* Of the options of all three commands, without their dashes. */
    bool takes_tests;    /* The `tests` lines stand in for missing operands. */
    struct span section; /* Empty unless a [heading] has begun one, which is a mistake. */
};

static void list_names(struct words *names)
{
    struct record_options record = {0};
    struct replay_options replay = {0};
    struct grade_options grade = {0};
    add_record_options(&record);
    add_replay_options(&replay);
    add_grade_options(&grade);
    const struct command_line *const lines[] = {&record.line, &replay.line, &grade.line};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        for (size_t j = 0; j < lines[i]->option_count; j++) {
            words_add(names, span_of(lines[i]->options[j].name + strlen("--")));
        }
    }
    WORDS_ADD(names, "tests");
}

static bool is_one_of(struct span word, const char *const *list)
{
    while (*list && !span_is_any_case(word, *list)) {
        list++;
    }
    return *list != NULL;
}

static const char *keep_path(const struct command_line *line, struct span value)
{
    const struct span path = span_of(options_expand_path(options_keep(value, span_of(""))));
    const bool is_relative = path.length > 0 && path.bytes[0] != '/' && !span_is(path, "-");
    return options_keep(span_of(is_relative && line->config_folder ? line->config_folder : ""),
                        path);
}

static bool set_option(const struct command_line *line, const struct option *option,
                       struct span value, struct error *error)
{
    static const char *const yes[] = {"yes", "true", "on", "1", NULL};
    static const char *const no[] = {"no", "false", "off", "0", NULL};
    if (!needs_value(option) && (is_one_of(value, yes) || is_one_of(value, no))) {
        return is_one_of(value, no) || option->read(NULL, option->target, error);
    }
    if (!option->value) {
        return FAIL(error, "expected yes or no, not '%.*s'", SPAN_SHOWN(value));
    }
    const char *text =
        takes_path(option) ? keep_path(line, value) : options_keep(value, span_of(""));
    return options_read(option, text, error);
}

static const struct option *find_by_name(const struct command_line *line, struct span name)
{
    for (size_t i = 0; i < line->option_count; i++) {
        if (span_is_any_case(name, line->options[i].name + strlen("--"))) {
            return &line->options[i];
        }
    }
    return NULL;
}

static bool refuse_name(const struct words *names, struct span name, struct error *error)
{
    struct suggestion suggestion = {.typed = span_from(name, span_run_length(name, '-'))};
    for (size_t i = 0; i < names->count; i++) {
        suggestion_offer(&suggestion, names->items[i]);
    }
    set_error(error, "'%.*s' is no option that record, replay or grade reads from a file",
              SPAN_SHOWN(name));
    suggestion_add_to(&suggestion, error);
    return false;
}

static bool apply_setting(const struct config_reader *reader, struct span name, struct span value,
                          struct error *error)
{
    struct command_line *line = reader->line;
    const struct option *option = find_by_name(line, name);
    if (!is_one_of(name, words_argv(&reader->names))) {
        return refuse_name(&reader->names, name, error);
    }
    if (span_is_any_case(name, "tests") && value.length == 0) {
        return FAIL(error, "tests: the value is empty");
    }
    if (span_is_any_case(name, "tests") && reader->takes_tests) {
        words_add(&line->operands, span_of(keep_path(line, value)));
    }
    /* What is on the command line wins over the file. */
    if (option && !line->is_typed[option - line->options] &&
        !set_option(line, option, value, error)) {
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

static bool read_config_line(struct config_reader *reader, struct span text, struct error *error)
{
    if (span_count(text, '\0') > 0 || span_count(text, '\r') > 0) {
        return FAIL(error, "save the file as UTF-8 text, with LF or CRLF line ends");
    }
    if (text.length == 0 || text.bytes[0] == '#' || text.bytes[0] == ';') {
        return true;
    }
    if (text.bytes[0] == '[' && span_count(text, ']') > 0) {
        reader->section = span_from(span_take(&text, ']'), 1);
        return true;
    }
    size_t sign = 0;
    while (sign < text.length && text.bytes[sign] != '=' && text.bytes[sign] != ':') {
        sign++;
    }
    if (sign == text.length) {
        return FAIL(error, "expected NAME = VALUE on one line, or a # comment");
    }
    if (reader->section.length > 0) {
        return FAIL(error, "this file has no sections; remove [%.*s]", SPAN_SHOWN(reader->section));
    }
    const struct span value = span_trim(without_comment(span_from(text, sign + 1)));
    return apply_setting(reader, span_trim(span_slice(text, 0, sign)), without_quotes(value),
                         error);
}

static bool read_config(struct command_line *line, bool takes_tests)
{
    const char *path = line->config;
    struct contents file = {0};
    struct error error;
    if (!contents_load(&file, path, CONFIG_SIZE_LIMIT, &error)) {
        complain("%s: %s", path, error.message);
        contents_free(&file);
        return false;
    }
    const struct span folder = {path, (size_t)(file_name_of(path) - path)};
    line->config_folder = folder.length > 0 ? options_keep(folder, span_of("")) : NULL;
    struct config_reader reader = {.line = line, .takes_tests = takes_tests};
    list_names(&reader.names);
    struct span rest = without_byte_order_mark(file.bytes);
    bool ok = true;
    for (size_t number = 1; ok && rest.length > 0; number++) {
        const struct span text = span_trim(span_take(&rest, '\n'));
        const struct span valid = span_slice(text, 0, utf8_prefix(text));
        if (valid.length < text.length && span_count(valid, '#') == 0 && text.bytes[0] != ';') {
            complain("warning: %s:%zu: this line is not in UTF-8; save the file as that", path,
                     number);
        }
        ok = read_config_line(&reader, text, &error);
        if (!ok) {
            complain("%s:%zu: %s", path, number, error.message);
        }
    }
    words_free(&reader.names);
    contents_free(&file);
    return ok;
}

const char *options_folder_of(const struct command_line *line, const char *name)
{
    const struct option *option = find_by_name(line, span_of(name + strlen("--")));
    return line->is_typed[option - line->options] ? NULL : line->config_folder;
}

/* The command line and the file together. */

static bool parse(struct command_line *line, char **arguments, bool takes_tests,
                  enum status *status)
{
    const struct option config = {
        "--config", "FILE",        "read options from its lines of NAME = VALUE",
        read_text,  &line->config, 0};
    options_add(line, &config, 1);
    if (!options_parse(line, arguments, status)) {
        return false;
    }
    if (line->config && !read_config(line, takes_tests && line->operands.count == 0)) {
        *status = STATUS_USAGE;
        return false;
    }
    return true;
}

bool record_options_parse(struct record_options *options, char **arguments, enum status *status)
{
    add_record_options(options);
    const bool goes_on = parse(&options->line, arguments, false, status);
    struct screen_choice *screen = &options->settings.program.conditions.screen;
    if (screen->has_styles && screen->columns == 0) {
        struct error unused;
        read_screen(NULL, screen, &unused);
    }
    return goes_on;
}

bool replay_options_parse(struct replay_options *options, char **arguments, enum status *status)
{
    add_replay_options(options);
    return parse(&options->line, arguments, true, status);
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

bool grade_options_parse(struct grade_options *options, char **arguments, enum status *status)
{
    add_grade_options(options);
    const char *misfit = find_misfit(arguments);
    if (misfit) {
        *status = options_refuse(&options->line, "%s", misfit);
        return false;
    }
    return parse(&options->line, arguments, true, status);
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

void forget_unless_typed(const struct command_line *line, const char **value)
{
    for (size_t i = 0; i < line->option_count; i++) {
        if (line->options[i].target == value && !line->is_typed[i]) {
            *value = NULL;
        }
    }
}

static bool is_typed(const struct command_line *line, const char *name)
{
    return line->is_typed[find_by_name(line, span_of(name)) - line->options];
}

/* What is wrong with --explore, or NULL. One that is only in the file gives way. */
static const char *settle_explore(const struct command_line *line, struct check_options *options)
{
    struct explore_settings *explore = &options->explore;
    const bool is_barred = options->check.updates || options->is_in_process;
    explore->jobs = options->jobs;
    explore->is_unpinned = options->exec.is_unpinned;
    if (is_barred) {
        forget_unless_typed(line, &explore->folder);
    }
    if (!explore->folder) {
        const bool is_meant = is_typed(line, "reference") || is_typed(line, "tries");
        return is_meant ? "--reference and --tries go with --explore=DIR" : NULL;
    }
    if (!explore->reference && !options->exec.command && !options->check.game) {
        return "--explore compares two things: give --exec, --game or --reference";
    }
    return is_barred ? "--explore goes with neither --update nor --in-process" : NULL;
}

bool check_options_load(const struct command_line *line, struct check_options *options,
                        struct file_list *files)
{
    struct check_settings *check = &options->check;
    const char *conflict = settle_explore(line, options);
    if (conflict) {
        options_refuse(line, "%s", conflict);
        return false;
    }
    if (!find_files(line, options, files)) {
        return false;
    }
    check->checker_folder = options_folder_of(line, "--checker");
    check->wordings = check->wordings_path ? wordings_create(check->rules.ignore) : NULL;
    struct error error;
    bool ok = checker_find(check, &error);
    if (ok && check->wordings) {
        ok = wordings_load(check->wordings, check->wordings_path, &error);
    }
    if (!ok) {
        complain("%s", error.message);
    }
    return ok;
}

void check_options_free(struct check_options *options)
{
    wordings_destroy(options->check.wordings);
}
