#include "arguments.h"

#include <string.h>

enum {
    NAME_SIZE = 12,
    MOST_TYPOS = 2,
    LONGEST_QUOTE = 40
};

static const char names[OPTION_COUNT][NAME_SIZE] = {
    [OPTION_LEVEL] = "--level",       [OPTION_LAYOUT] = "--layout", [OPTION_ROWS] = "--rows",
    [OPTION_COLS] = "--cols",         [OPTION_MINES] = "--mines",   [OPTION_FIRST] = "--first",
    [OPTION_NO_GUESS] = "--no-guess",
};

const char *option_name(enum option option)
{
    return names[option];
}

void arguments_quote(const struct gamehost_host *host, const char *text)
{
    host->print(host, "'");
    size_t i = 0;
    for (; text[i] != '\0' && i < LONGEST_QUOTE; i++) {
        const unsigned char byte = (unsigned char)text[i];
        host->print(host, byte >= ' ' && byte <= '~' ? "%c" : "\\x%02x", byte);
    }
    host->print(host, "%s'", text[i] != '\0' ? "..." : "");
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein's distance, keeping one row of its table. */
static size_t typos(const char *typed, size_t length, const char *name)
{
    const size_t width = strlen(name);
    size_t row[NAME_SIZE];
    for (size_t j = 0; j <= width; j++) {
        row[j] = j;
    }
    for (size_t i = 0; i < length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= width; j++) {
            const size_t replaced = diagonal + (typed[i] != name[j - 1]);
            diagonal = row[j];
            row[j] = least(replaced, least(row[j], row[j - 1]) + 1);
        }
    }
    return row[width];
}

/* The option that was probably meant, or NULL. Dashes are no evidence, so they are skipped. */
static const char *nearest_name(const char *argument)
{
    const char *typed = argument + strspn(argument, "-");
    const size_t length = strcspn(typed, "=");
    const char *nearest = NULL;
    size_t fewest = MOST_TYPOS + 1;
    for (enum option option = 0; option < OPTION_COUNT; option++) {
        const char *name = names[option] + strlen("--");
        const bool starts_alike = strncmp(typed, name, strlen("col")) == 0;
        const size_t count =
            least(typos(typed, length, name), starts_alike ? MOST_TYPOS : SIZE_MAX);
        if (count < fewest) {
            fewest = count;
            nearest = names[option];
        }
    }
    return nearest;
}

static void refuse_unknown(const struct gamehost_host *host, const char *argument)
{
    host->print(host, "unknown %s ", argument[0] == '-' ? "option" : "argument");
    arguments_quote(host, argument);
    const char *nearest = nearest_name(argument);
    if (nearest != NULL) {
        host->print(host, "; did you mean %s?\n", nearest);
    } else {
        host->print(host, "; --help lists the options\n");
    }
}

static enum option find_option(const char *argument)
{
    const size_t length = strcspn(argument, "=");
    enum option option = 0;
    while (option < OPTION_COUNT &&
           (strlen(names[option]) != length || strncmp(argument, names[option], length) != 0)) {
        option++;
    }
    return option;
}

bool arguments_read(struct arguments *arguments, const struct gamehost_host *host,
                    const char *const *argv)
{
    *arguments = (struct arguments){0};
    for (; *argv != NULL; argv++) {
        const enum option option = find_option(*argv);
        if (option == OPTION_COUNT) {
            refuse_unknown(host, *argv);
            return false;
        }
        const char *equals = strchr(*argv, '=');
        if (option == OPTION_NO_GUESS) {
            arguments->value[option] = equals == NULL ? "" : NULL;
        } else {
            arguments->value[option] = equals != NULL ? equals + 1 : *++argv;
        }
        if (arguments->value[option] == NULL) {
            host->print(host, "%s %s value\n", names[option],
                        equals != NULL ? "takes no" : "needs a");
            return false;
        }
    }
    return true;
}
