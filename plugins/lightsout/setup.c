#include "setup.h"

#include "solver.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define SIZE_OPTION "--size"
#define DECIMAL_DIGITS "0123456789"
#define HEX_DIGITS DECIMAL_DIGITS "abcdefABCDEF"

struct arguments {
    int size;
    bool has_number;
    uint64_t number;
};

/* Quotes an argument only up to a control character, so that the message stays one line. */
static bool refuse(const struct gamehost_host *host, const char *problem, const char *argument,
                   const char *advice)
{
    int length = 0;
    while (argument[length] != '\0' && !iscntrl((unsigned char)argument[length])) {
        length++;
    }
    host->print(host, "%s '%.*s%s': %s\n", problem, length, argument,
                argument[length] == '\0' ? "" : "...", advice);
    return false;
}

/* strtoull() alone would also take white space, a sign and a second "0x". */
static bool parse_digits(const char *text, int base, uint64_t *value)
{
    if (text[0] == '\0' || text[strspn(text, base == 16 ? HEX_DIGITS : DECIMAL_DIGITS)] != '\0') {
        return false;
    }
    errno = 0;
    *value = strtoull(text, NULL, base);
    return errno == 0;
}

static bool parse_number(const char *text, uint64_t *number)
{
    const bool is_negative = text[0] == '-';
    const char *digits = is_negative ? text + 1 : text;
    const bool is_hex = digits[0] == '0' && (digits[1] == 'x' || digits[1] == 'X');
    uint64_t magnitude = 0;
    if (!parse_digits(is_hex ? digits + 2 : digits, is_hex ? 16 : 10, &magnitude)) {
        return false;
    }
    *number = is_negative ? 0 - magnitude : magnitude;
    return !is_negative || magnitude <= (uint64_t)INT64_MAX + 1;
}

static bool take_number(struct arguments *arguments, const struct gamehost_host *host,
                        const char *text)
{
    if (!parse_number(text, &arguments->number)) {
        return refuse(host, "bad NUMBER", text, "expected decimal or 0x hex that fits in 64 bits");
    }
    if (arguments->has_number) {
        return refuse(host, "extra argument", text, "give one NUMBER at most");
    }
    arguments->has_number = true;
    return true;
}

static bool take_size(struct arguments *arguments, const struct gamehost_host *host,
                      const char *text)
{
    if (text == NULL) {
        return refuse(host, "no value for", SIZE_OPTION, "expected a number from 2 to 20");
    }
    uint64_t size = 0;
    if (!parse_digits(text, 10, &size) || size < LIGHTSOUT_MIN_SIZE || size > LIGHTSOUT_MAX_SIZE) {
        return refuse(host, "bad " SIZE_OPTION, text, "expected a number from 2 to 20");
    }
    arguments->size = (int)size;
    return true;
}

static bool read_arguments(struct arguments *arguments, const struct gamehost_host *host,
                           const char *const *argv)
{
    const size_t prefix = strlen(SIZE_OPTION "=");
    bool ok = true;
    while (ok && *argv != NULL) {
        const char *word = *argv++;
        if (strcmp(word, SIZE_OPTION) == 0) {
            ok = take_size(arguments, host, *argv++);
        } else if (strncmp(word, SIZE_OPTION "=", prefix) == 0) {
            ok = take_size(arguments, host, word + prefix);
        } else if (word[0] == '-' && !isdigit((unsigned char)word[1])) {
            ok = refuse(host, "unknown option", word, "the game's only option is --size=N");
        } else {
            ok = take_number(arguments, host, word);
        }
    }
    if (ok && arguments->has_number && arguments->size != LIGHTSOUT_CLASSIC_SIZE) {
        host->print(host, "NUMBER describes a 5 by 5 board, so it cannot go with --size=%d\n",
                    arguments->size);
        return false;
    }
    return ok;
}

static struct lightsout draw_solvable_number(const struct gamehost_host *host)
{
    struct lightsout board = {0};
    do {
        lightsout_from_number(&board, host->random_below(host, 0));
    } while (!lightsout_is_solvable(&board));
    return board;
}

/* Drawing lights would not do for every size: at 19, one board in 65,536 is solvable. Random
 * presses reach each solvable board equally often, and no other. */
static struct lightsout press_at_random(const struct gamehost_host *host, int size)
{
    struct lightsout board = {.size = size};
    for (int row = 0; row < size; row++) {
        const uint64_t presses = host->random_below(host, UINT64_C(1) << size);
        for (int column = 0; column < size; column++) {
            if (presses >> column & 1) {
                toggle(&board, row, column);
            }
        }
    }
    return board;
}

/* Saved games depend on the board that a seed deals, so the draws must never change. */
static struct lightsout deal(const struct gamehost_host *host, int size)
{
    struct lightsout board;
    do {
        board = size == LIGHTSOUT_CLASSIC_SIZE ? draw_solvable_number(host)
                                               : press_at_random(host, size);
    } while (lightsout_count_lit(&board) == 0);
    return board;
}

bool lightsout_set_up(struct lightsout *board, const struct gamehost_host *host,
                      const char *const *argv)
{
    struct arguments arguments = {.size = LIGHTSOUT_CLASSIC_SIZE};
    if (!read_arguments(&arguments, host, argv)) {
        return false;
    }
    if (arguments.has_number) {
        lightsout_from_number(board, arguments.number);
    } else {
        *board = deal(host, arguments.size);
    }
    return true;
}
