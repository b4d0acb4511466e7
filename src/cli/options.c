#include "cli/options.h"

#include "cli/values.h"
#include "config.h"
#include "util/memory.h"
#include "util/suggest.h"

#include <assert.h>
#include <stdio.h>

#define HELP_COLUMN 24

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

static bool read_option(const struct option *option, const char *value, struct error *error)
{
    if (option->value && !value) {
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
            value = option->value && !value && arguments[1] ? *++arguments : value;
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
        int width = option->letter ? printf("  -%c, ", option->letter) : printf("  ");
        width += printf("%s%s%s", option->name, option->value ? "=" : "",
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
