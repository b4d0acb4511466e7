#include "cli/options.h"

#include "config.h"
#include "host/random.h"
#include "util/pool.h"
#include "util/text.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pwd.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define HELP_COLUMN 24
#define JOB_LIMIT 512

void options_add(struct command_line *line, const struct option *options, size_t count)
{
    assert(line->option_count + count <= OPTION_LIMIT);
    memcpy(line->options + line->option_count, options, count * sizeof *options);
    line->option_count += count;
}

enum status options_refuse(const struct command_line *line, const char *format, ...)
{
    SCOPED(buffer) message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprint(&message, format, arguments);
    va_end(arguments);
    complain("%s", buffer_string(&message));
    fprintf(stderr, "Try 'gamehost %s%s--help'.\n", line->command, line->command[0] ? " " : "");
    return STATUS_USAGE;
}

void options_suggest(const struct command_line *line, const char *word, struct error *error)
{
    struct span rest = span_of(word);
    struct suggestion suggestion = {.typed = span_take(&rest, '=')};
    for (size_t i = 0; i < line->option_count && word[0] == '-'; i++) {
        suggestion_offer(&suggestion, line->options[i].name);
    }
    suggestion_add_to(&suggestion, error);
}

/* Sets `value` to what is joined to the option's name, or to NULL. */
static const struct option *find_option(const struct command_line *line, const char *word,
                                        const char **value)
{
    const size_t length = strcspn(word, "=");
    for (const struct option *option = line->options; option < line->options + line->option_count;
         option++) {
        if (span_is((struct span){word, length}, option->name)) {
            *value = word[length] ? word + length + 1 : NULL;
            return option;
        }
        if (option->letter && word[0] == '-' && word[1] == option->letter) {
            *value = word[2] ? word + 2 : NULL;
            return option;
        }
    }
    return NULL;
}

bool takes_path(const struct option *option)
{
    const struct span kind = span_of(option->value ? option->value : "");
    return span_is(kind, "FILE") || span_is(kind, "DIR") || span_is(kind, "PATH") ||
           span_is(kind, "SAMPLE");
}

const char *options_keep(struct span start, struct span end)
{
    static struct words kept;
    SCOPED(buffer) text = {0};
    buffer_add(&text, start);
    buffer_add(&text, end);
    words_add(&kept, buffer_span(&text));
    return kept.items[kept.count - 1];
}

static const char *expand_home(const char *text, bool is_command)
{
    if (text[0] != '~') {
        return text;
    }
    const size_t length = strcspn(text, "/");
    const char *home = length == 1 ? getenv("HOME") : NULL;
    if (!home || !home[0]) {
        SCOPED_FREE char *name = copy_span((struct span){text + 1, length - 1});
        const struct passwd *user = name[0] ? getpwnam(name) : getpwuid(getuid());
        home = user ? user->pw_dir : NULL;
    }
    if (!home) {
        return text;
    }
    SCOPED(buffer) start = {0};
    if (is_command) {
        add_quoted(&start, home);
    }
    text = options_keep(is_command ? buffer_span(&start) : span_of(home), span_of(text + length));
    return text;
}

const char *options_expand_path(const char *path)
{
    return expand_home(path, false);
}

bool options_read(const struct option *option, const char *value, struct error *error)
{
    const bool is_command = value && strcmp(option->value, "COMMAND") == 0;
    if (value && (is_command || takes_path(option))) {
        value = expand_home(value, is_command);
    }
    return option->read(value, option->target, error);
}

static bool read_option(const struct option *option, const char *value, struct error *error)
{
    if (needs_value(option) && !value) {
        return FAIL(error, "%s needs a value, as in %s=%s", option->name, option->name,
                    option->value);
    }
    if (!option->value && value) {
        return FAIL(error, "%s takes no value", option->name);
    }
    if (!options_read(option, value, error)) {
        return FAIL(error, "%s: %s", option->name, error->message);
    }
    return true;
}

static bool read_all(struct command_line *line, char **arguments, struct error *error)
{
    for (; *arguments; arguments++) {
        const char *word = *arguments;
        const char *value = NULL;
        const struct option *option = line->had_dashes ? NULL : find_option(line, word, &value);
        const bool looks_like_option = !line->had_dashes && word[0] == '-' && word[1];
        if (option) {
            value = needs_value(option) && !value && arguments[1] ? *++arguments : value;
            line->is_typed[option - line->options] = true;
            if (!read_option(option, value, error)) {
                return false;
            }
        } else if (looks_like_option && strcmp(word, "--") == 0) {
            line->had_dashes = true;
        } else if (looks_like_option &&
                   (!line->passes_unknown || span_starts_with(span_of(word), span_of("--host-")))) {
            set_error(error, "unknown option '%s'", word);
            options_suggest(line, word, error);
            return false;
        } else {
            words_add(&line->operands, span_of(word));
        }
    }
    return true;
}

static void print_help(const struct command_line *line)
{
    printf("%s\nOptions:\n", line->usage);
    for (const struct option *option = line->options; option < line->options + line->option_count;
         option++) {
        if (!option->help) {
            continue;
        }
        int width = option->letter ? printf("  -%c, ", option->letter) : printf("  ");
        width += printf("%s%s%s", option->name, needs_value(option) ? "=" : "",
                        option->value ? option->value : "");
        for (struct span rest = span_of(option->help); rest.length > 0; width = 0) {
            const struct span text = span_take(&rest, '\n');
            printf("%*s%.*s\n", width < HELP_COLUMN - 2 ? HELP_COLUMN - width : 2, "",
                   (int)text.length, text.bytes);
        }
    }
}

bool options_parse(struct command_line *line, char **arguments, enum status *status)
{
    const struct option standard[] = {
        {"--help", NULL, "show this help", read_flag, &line->wants_help, 0},
        {"--version", NULL, "show the version", read_flag, &line->wants_version, 0},
    };
    options_add(line, standard, COUNT_OF(standard));
    struct error error;
    *status = STATUS_OK;
    if (!read_all(line, arguments, &error)) {
        line->wants_help = false;
        *status = options_refuse(line, "%s", error.message);
    } else if (line->wants_help) {
        print_help(line);
    } else if (line->wants_version) {
        puts(PACKAGE_STRING);
    } else {
        return true;
    }
    return false;
}

/* The kinds of value, and the options that several commands share. */

bool read_flag(const char *value, void *target, struct error *error)
{
    (void)value, (void)error;
    *(bool *)target = true;
    return true;
}

bool read_text(const char *value, void *target, struct error *error)
{
    *(const char **)target = value;
    return value[0] || FAIL(error, "the value is empty");
}

bool read_whole(const char *value, uint64_t least, uint64_t most, uint64_t *number,
                struct error *error)
{
    return (parse_whole(span_of(value), number) && *number >= least && *number <= most) ||
           FAIL(error, "expected a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", least,
                most, value);
}

bool read_count(const char *value, void *target, struct error *error)
{
    return read_whole(value, 1, INT64_MAX, target, error);
}

bool read_seconds(const char *value, void *target, struct error *error)
{
    double *seconds = target;
    return (parse_decimal(span_of(value), seconds) && *seconds > 0) ||
           FAIL(error, "expected a number of seconds above 0, such as 10 or 0.5, not '%s'", value);
}

bool read_size(const char *value, void *target, struct error *error)
{
    uint64_t size = 0;
    if (!parse_size(span_of(value), &size) || size > SIZE_MAX / 2) {
        return FAIL(error, "expected a size, such as 4096, 64K, 16M or 1G, not '%s'", value);
    }
    *(size_t *)target = (size_t)size;
    return true;
}

static bool read_seed(const char *value, void *target, struct error *error)
{
    struct seed_choice *seed = target;
    seed->is_given = true;
    return read_whole(value, 0, UINT64_MAX, &seed->value, error);
}

struct option seed_option(struct seed_choice *seed, const char *help)
{
    return (struct option){"--seed", "N", help, read_seed, seed, 0};
}

uint64_t seed_of(struct seed_choice seed)
{
    return seed.is_given ? seed.value : random_fresh_seed();
}

static bool read_jobs(const char *value, void *target, struct error *error)
{
    uint64_t jobs = 0;
    const bool ok = read_whole(value, 1, JOB_LIMIT, &jobs, error);
    *(unsigned *)target = (unsigned)jobs;
    return ok;
}

struct option jobs_option(unsigned *jobs)
{
    *jobs = pool_default_jobs();
    return (struct option){"--jobs",  "N",  "workers (default: one for each core)",
                           read_jobs, jobs, 'j'};
}

static bool read_color(const char *value, void *target, struct error *error)
{
    static const char *const names[] = {
        [COLOR_AUTO] = "auto", [COLOR_ALWAYS] = "always", [COLOR_NEVER] = "never"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(value, names[i]) == 0) {
            *(enum color_choice *)target = (enum color_choice)i;
            return true;
        }
    }
    return FAIL(error, "expected auto, always or never, not '%s'", value);
}

struct option color_option(enum color_choice *color)
{
    return (struct option){"--color", "WHEN", "auto, always or never", read_color, color, 0};
}

/* A mistyped folder would let another game of the same name stand in, unnoticed. */
static bool read_folder(const char *value, void *target, struct error *error)
{
    struct stat status;
    if (stat(value, &status) != 0) {
        return FAIL(error, "%s: %s", value, strerror(errno));
    }
    words_add(target, span_of(value));
    return S_ISDIR(status.st_mode) || FAIL(error, "%s is not a folder", value);
}

struct option plugin_dir_option(struct words *folders)
{
    return (struct option){"--plugin-dir", "DIR",   "look for games here first; may be repeated",
                           read_folder,    folders, 0};
}

/* The process around a command. */

/* A closed standard stream would give its number to the next file opened, such as a recording.
 * It is opened the wrong way round, so that using it still fails. */
static bool hold_standard_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0 &&
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0) {
            return false;
        }
    }
    return true;
}

int run_command(enum status (*command)(char **arguments), char **arguments)
{
    if (!hold_standard_streams()) {
        return STATUS_FAILED;
    }
    /* A closed pipe and a file-size limit become errors of write(), which are checked. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    enum status status = command(arguments);
    errno = EIO;
    if (fflush(stdout) != 0 || ferror(stdout)) {
        complain("cannot write the output: %s", strerror(errno));
        status = status == STATUS_OK ? STATUS_FAILED : status;
    }
    return (int)status;
}
