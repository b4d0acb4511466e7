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

enum status end_command(enum status status, const struct error *error)
{
    if (status != STATUS_OK) {
        complain("%s", error->message);
    }
    return status;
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

/* As in make, -j is short for --jobs. No other option has a letter. */
static bool is_jobs(const struct option *option)
{
    return strcmp(option->name, "--jobs") == 0;
}

/* Sets `value` to what is joined to the option's name, or to NULL. */
static const struct option *find_option(const struct command_line *line, const char *word,
                                        const char **value)
{
    const size_t length = strcspn(word, "=");
    for (size_t i = 0; i < line->option_count; i++) {
        const struct option *option = &line->options[i];
        if (span_is((struct span){word, length}, option->name)) {
            *value = word[length] ? word + length + 1 : NULL;
            return option;
        }
        if (is_jobs(option) && word[0] == '-' && word[1] == 'j') {
            *value = word[2] ? word + 2 : NULL;
            return option;
        }
    }
    return NULL;
}

const char *options_keep(struct span text)
{
    static struct words kept;
    words_add(&kept, text);
    return kept.items[kept.count - 1];
}

/* That which a leading ~ or ~USER stands for, or NULL. */
static const char *home_in(const char *text)
{
    if (text[0] != '~') {
        return NULL;
    }
    SCOPED_FREE char *name = copy_span((struct span){text + 1, strcspn(text + 1, "/")});
    const char *home = name[0] ? NULL : getenv("HOME");
    if (home && home[0]) {
        return home;
    }
    const struct passwd *user = name[0] ? getpwnam(name) : getpwuid(getuid());
    return user ? user->pw_dir : NULL;
}

bool option_read(const struct option *option, const char *value, const char *folder,
                 struct error *error)
{
    if (!value) {
        return option->read(NULL, option->target, error);
    }
    const struct span kind = span_of(option->value);
    const bool is_path = span_is(kind, "FILE") || span_is(kind, "DIR") || span_is(kind, "PATH") ||
                         span_is(kind, "SAMPLE");
    const char *home = home_in(value);
    SCOPED(buffer) text = {0};
    if (home && span_is(kind, "COMMAND")) {
        add_quoted(&text, home);
        value += strcspn(value, "/");
    } else if (home && (is_path || strcmp(option->name, "--game") == 0)) {
        buffer_add_text(&text, home);
        value += strcspn(value, "/");
    } else if (folder && is_path && value[0] && value[0] != '/' && strcmp(value, "-") != 0) {
        buffer_add_text(&text, folder);
    }
    buffer_add_text(&text, value);
    return option->read(options_keep(buffer_span(&text)), option->target, error);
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
    if (!option_read(option, value, NULL, error)) {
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
            line->before_dashes += !line->had_dashes;
        }
    }
    return true;
}

static void print_help(const struct command_line *line)
{
    printf("%s\nOptions:\n", line->usage);
    for (size_t i = 0; i < line->option_count; i++) {
        const struct option *option = &line->options[i];
        if (!option->help) {
            continue;
        }
        int width = printf("  %s%s%s%s", is_jobs(option) ? "-j, " : "", option->name,
                           needs_value(option) ? "=" : "", option->value ? option->value : "");
        for (struct span rest = span_of(option->help); rest.length > 0; width = 0) {
            const struct span text = span_take(&rest, '\n');
            printf("%*s%.*s\n", width < HELP_COLUMN - 2 ? HELP_COLUMN - width : 2, "",
                   SPAN_WHOLE(text));
        }
    }
}

bool options_parse(struct command_line *line, char **arguments)
{
    const struct option standard[] = {
        {"--help", NULL, "show this help", read_flag, &line->wants_help},
        {"--version", NULL, "show the version", read_flag, &line->wants_version},
    };
    options_add(line, standard, COUNT_OF(standard));
    struct error error;
    if (!read_all(line, arguments, &error)) {
        line->wants_help = false;
        line->status = options_refuse(line, "%s", error.message);
    } else if (line->wants_help) {
        print_help(line);
    } else if (line->wants_version) {
        puts(PACKAGE_STRING);
    } else {
        return true;
    }
    return false;
}

void command_line_free(struct command_line *line)
{
    words_free(&line->operands);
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
    return (struct option){"--seed", "N", help, read_seed, seed};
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
    return (struct option){"--jobs", "N", "workers (default: one for each core)", read_jobs, jobs};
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
    return (struct option){"--color", "WHEN", "auto, always or never", read_color, color};
}

/* A mistyped folder would let another game of the same name stand in, unnoticed. */
static bool read_folder(const char *value, void *target, struct error *error)
{
    struct stat status;
    if (stat(value, &status) != 0) {
        return FAIL_SYSTEM(error, "%s", value);
    }
    words_add(target, span_of(value));
    return S_ISDIR(status.st_mode) || FAIL(error, "%s is not a folder", value);
}

struct option plugin_dir_option(struct words *folders)
{
    return (struct option){"--plugin-dir", "DIR", "look for games here first; may be repeated",
                           read_folder, folders};
}

/* The process around a command. */

int run_command(enum status (*command)(char **arguments), char **arguments)
{
    /* A closed standard stream would give its number to the next file opened, such as a recording.
     * It is opened the wrong way round, so that using it still fails. */
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0 &&
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0) {
            return STATUS_FAILED;
        }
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
