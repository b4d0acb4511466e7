#include "cli/options.h"

#include "cli/config_file.h"
#include "cli/values.h"
#include "config.h"
#include "util/file.h"
#include "util/memory.h"
#include "util/suggest.h"

#include <assert.h>
#include <stdio.h>

#define HELP_COLUMN 24

/* The options of all commands that read --config, without their dashes, and then NULL. Those
 * commands are not all in one program, so the build takes the names from their man pages. */
extern const char *const config_names[];

void options_add(struct command_line *line, const struct option *options, size_t count)
{
    assert(line->option_count + count <= OPTION_LIMIT);
    memcpy(line->options + line->option_count, options, count * sizeof *options);
    line->option_count += count;
}

enum status options_refuse(const struct command_line *line, const char *format, ...)
{
    struct buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprint(&message, format, arguments);
    va_end(arguments);
    complain("%s", buffer_string(&message));
    fprintf(stderr, "Try 'gamehost %s%s--help'.\n", line->command, line->command[0] ? " " : "");
    buffer_free(&message);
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

static bool needs_value(const struct option *option)
{
    return option->value && option->value[0] != '[';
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
    return option->read(value, option->target, error) ||
           FAIL(error, "%s: %s", option->name, error->message);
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

static bool is_one_of(struct span word, const char *const *list)
{
    while (*list && !span_is_any_case(word, *list)) {
        list++;
    }
    return *list != NULL;
}

/* Values from the file last until the program ends, as those in argv do. */
static const char *keep(struct span start, struct span end)
{
    static struct words kept;
    struct buffer text = {0};
    buffer_add(&text, start);
    buffer_add(&text, end);
    words_add(&kept, buffer_span(&text));
    buffer_free(&text);
    return kept.items[kept.count - 1];
}

static const char *keep_path(const struct command_line *line, struct span path)
{
    const bool is_relative = path.length > 0 && path.bytes[0] != '/' && !span_is(path, "-");
    return keep(span_of(is_relative && line->config_folder ? line->config_folder : ""), path);
}

static bool set_option(const struct command_line *line, const struct option *option,
                       struct span value, struct error *error)
{
    static const char *const paths[] = {"FILE", "DIR", "PATH", "SAMPLE", NULL};
    static const char *const yes[] = {"yes", "true", "on", "1", NULL};
    static const char *const no[] = {"no", "false", "off", "0", NULL};
    if (!needs_value(option) && (is_one_of(value, yes) || is_one_of(value, no))) {
        return is_one_of(value, no) || option->read(NULL, option->target, error);
    }
    if (!option->value) {
        return FAIL(error, "expected yes or no, not '%.*s'", SPAN_SHOWN(value));
    }
    const bool is_path = is_one_of(span_of(option->value), paths);
    return option->read(is_path ? keep_path(line, value) : keep(value, span_of("")), option->target,
                        error);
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

static bool refuse_name(const char *name, struct error *error)
{
    struct suggestion suggestion = {.typed = span_of(name + strspn(name, "-"))};
    suggestion_offer(&suggestion, "tests");
    for (const char *const *known = config_names; *known; known++) {
        suggestion_offer(&suggestion, *known);
    }
    set_error(error, "'%s' is no option that record, replay or grade reads from a file", name);
    suggestion_add_to(&suggestion, error);
    return false;
}

static bool take_setting(void *context, const char *name, struct span value, struct error *error)
{
    struct command_line *line = context;
    if (span_is_any_case(span_of(name), "tests")) {
        if (line->config_use == CONFIG_OPTIONS_AND_TESTS && line->typed_operand_count == 0) {
            words_add(&line->operands, span_of(keep_path(line, value)));
        }
        return value.length > 0 || FAIL(error, "%s: the value is empty", name);
    }
    if (!is_one_of(span_of(name), config_names)) {
        return refuse_name(name, error);
    }
    const struct option *option = find_by_name(line, span_of(name));
    return !option || line->is_typed[option - line->options] ||
           set_option(line, option, value, error) || FAIL(error, "%s: %s", name, error->message);
}

static bool read_config(struct command_line *line, struct error *error)
{
    const struct span folder = {line->config, (size_t)(file_name_of(line->config) - line->config)};
    line->config_folder = folder.length > 0 ? keep(folder, span_of("")) : NULL;
    line->typed_operand_count = line->operands.count;
    return config_file_read(line->config, take_setting, line, error);
}

const char *options_folder_of(const struct command_line *line, const char *name)
{
    const struct option *option = find_by_name(line, span_of(name + strlen("--")));
    return line->is_typed[option - line->options] ? NULL : line->config_folder;
}

static void print_help(const struct command_line *line)
{
    printf("%s\nOptions:\n", line->usage);
    for (const struct option *option = line->options; option < line->options + line->option_count;
         option++) {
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
    const struct option config = {
        "--config", "FILE",        "read options from its lines of NAME = VALUE",
        read_text,  &line->config, 0};
    options_add(line, &config, line->config_use == CONFIG_UNUSED ? 0 : 1);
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
    } else if (line->config && !read_config(line, &error)) {
        complain("%s", error.message);
        *status = STATUS_USAGE;
    } else {
        return true;
    }
    return false;
}
