#include "typos.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    MOST_TYPOS = 2
};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein's distance, keeping one row of its table. */
static size_t typos(const char *typed, size_t length, const char *name)
{
    const size_t width = strlen(name);
    size_t row[OPTION_NAME_SIZE];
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

const char *typos_nearest_option(const char *argument, const char names[][OPTION_NAME_SIZE],
                                 int count)
{
    const char *typed = argument + strspn(argument, "-"); /* Dashes are no evidence. */
    const size_t length = strcspn(typed, "=");
    const char *nearest = NULL;
    size_t fewest = MOST_TYPOS + 1;
    for (int i = 0; i < count; i++) {
        const char *name = names[i] + strlen("--");
        const bool starts_alike = strncmp(typed, name, strlen("col")) == 0;
        const size_t distance =
            least(typos(typed, length, name), starts_alike ? MOST_TYPOS : SIZE_MAX);
        if (distance < fewest) {
            fewest = distance;
            nearest = names[i];
        }
    }
    return nearest;
}
