/* Lights Out: its first board, its screen, its turns, and the table that the host loads. */
#include "game.h"

#include "solver.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* From the game's arguments to its first board */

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
static struct lightsout random_board(const struct gamehost_host *host, int size)
{
    struct lightsout board;
    do {
        board = size == LIGHTSOUT_CLASSIC_SIZE ? draw_solvable_number(host)
                                               : press_at_random(host, size);
    } while (lightsout_count_lit(&board) == 0);
    return board;
}

/* `argv` ends in NULL. For bad arguments, prints one line and returns false. */
static bool set_up(struct lightsout *board, const struct gamehost_host *host,
                   const char *const *argv)
{
    struct arguments arguments = {.size = LIGHTSOUT_CLASSIC_SIZE};
    if (!read_arguments(&arguments, host, argv)) {
        return false;
    }
    if (arguments.has_number) {
        lightsout_from_number(board, arguments.number);
    } else {
        *board = random_board(host, arguments.size);
    }
    return true;
}

/* The board as text. Drawing is most of the cost of a turn, so the screen is built in memory and
 * written once. Each put_ function takes the end of the text so far, and returns the new end. */

#define PROMPT "RC: "

enum {
    MAX_LINES = 2 + LIGHTSOUT_MAX_SIZE,
    MAX_LINE_LENGTH = 3 + 2 * LIGHTSOUT_MAX_SIZE + 1,
    MAX_SCREEN_LENGTH = MAX_LINES * MAX_LINE_LENGTH + (int)sizeof PROMPT
};

static char units_digit(int number)
{
    return (char)('0' + number % 10);
}

static char tens_digit(int number)
{
    return (char)(number < 10 ? ' ' : '0' + number / 10);
}

static bool has_wide_labels(const struct lightsout *board)
{
    return board->size >= 10;
}

static char *put_text(char *end, const char *text)
{
    while (*text != '\0') {
        *end++ = *text++;
    }
    return end;
}

/* Two-digit labels would run together over cells two wide, so each digit gets its own line. */
static char *put_column_labels(char *end, const struct lightsout *board, char (*digit_of)(int))
{
    end = put_text(end, has_wide_labels(board) ? "   " : "  ");
    for (int label = 1; label <= board->size; label++) {
        *end++ = ' ';
        *end++ = digit_of(label);
    }
    *end++ = '\n';
    return end;
}

static char *put_rows(char *end, const struct lightsout *board)
{
    for (int row = 0; row < board->size; row++) {
        if (has_wide_labels(board)) {
            *end++ = tens_digit(row + 1);
        }
        *end++ = units_digit(row + 1);
        *end++ = ' ';
        for (int column = 0; column < board->size; column++) {
            const char half = get(board, row, column) ? '#' : ' ';
            *end++ = half;
            *end++ = half;
        }
        *end++ = '\n';
    }
    return end;
}

/* Prints the labelled grid and the prompt. */
static void print_screen(const struct lightsout *board, const struct gamehost_host *host)
{
    if (host->muted) {
        return;
    }
    char screen[MAX_SCREEN_LENGTH];
    char *end = screen;
    if (has_wide_labels(board)) {
        end = put_column_labels(end, board, tens_digit);
    }
    end = put_column_labels(end, board, units_digit);
    end = put_rows(end, board);
    end = put_text(end, PROMPT);
    host->write(host, screen, (size_t)(end - screen));
}

enum {
    MAX_SIZE_FOR_JOINED_DIGITS = 9,
    TOO_LARGE = 1000 /* Stands for every coordinate from here up. */
};

/* Reading moves */

/* A comma only ever follows a coordinate. Alone on a line, it would pass for half a move. */
static bool is_separator(char c, bool follows_coordinate)
{
    return isspace((unsigned char)c) || (c == ',' && follows_coordinate);
}

/* Reads the number that starts at *cursor, and moves past it. */
static int read_coordinate(const char **cursor, int size)
{
    int value = 0;
    do {
        value = value * 10 + (*(*cursor)++ - '0');
        value = value < TOO_LARGE ? value : TOO_LARGE;
    } while (size > MAX_SIZE_FOR_JOINED_DIGITS && isdigit((unsigned char)**cursor));
    return value;
}

/* Ends the line that says what was wrong, and drops the move. */
static enum gamehost_result ask_again(struct game *game, const struct gamehost_host *host)
{
    game->has_row = false;
    host->print(host, " Enter a row and a column from 1 to %d, or 0 0 to exit.\n" PROMPT,
                game->board.size);
    return GAMEHOST_REJECTED;
}

static enum gamehost_result reject_character(struct game *game, const struct gamehost_host *host,
                                             char c)
{
    if (c > ' ' && c <= '~') {
        host->print(host, "'%c' is not a digit.", c);
    } else {
        host->print(host, "That character is not a digit.");
    }
    return ask_again(game, host);
}

static enum gamehost_result reject_coordinate(struct game *game, const struct gamehost_host *host,
                                              const char *axis, int value)
{
    if (value < TOO_LARGE) {
        host->print(host, "There is no %s %d.", axis, value);
    } else {
        host->print(host, "There is no such %s.", axis);
    }
    return ask_again(game, host);
}

/* Playing */

static enum gamehost_result end_turn(const struct game *game, const struct gamehost_host *host)
{
    if (lightsout_count_lit(&game->board) == 0) {
        host->style(host, GAMEHOST_GOOD);
        host->print(host, "Congratulations!\n");
        return GAMEHOST_WON;
    }
    print_screen(&game->board, host);
    return GAMEHOST_ACCEPTED;
}

static enum gamehost_result take_row(struct game *game, const struct gamehost_host *host, int row)
{
    if (row > game->board.size) {
        return reject_coordinate(game, host, "row", row);
    }
    game->has_row = true;
    game->row = row;
    return GAMEHOST_INCOMPLETE;
}

static enum gamehost_result take_column(struct game *game, const struct gamehost_host *host,
                                        int column)
{
    game->has_row = false;
    if (game->row == 0) {
        return column == 0 ? GAMEHOST_LEFT : reject_coordinate(game, host, "row", 0);
    }
    if (column == 0 || column > game->board.size) {
        return reject_coordinate(game, host, "column", column);
    }
    toggle(&game->board, game->row - 1, column - 1);
    game->presses++;
    return end_turn(game, host);
}

static enum gamehost_result take_next(struct game *game, const struct gamehost_host *host,
                                      const char **cursor)
{
    if (!isdigit((unsigned char)**cursor)) {
        return reject_character(game, host, **cursor);
    }
    const int coordinate = read_coordinate(cursor, game->board.size);
    return game->has_row ? take_column(game, host, coordinate) : take_row(game, host, coordinate);
}

static enum gamehost_result start(void *state, const struct gamehost_host *host, int argc,
                                  const char *const *argv)
{
    (void)argc;
    struct game *game = state;
    if (!set_up(&game->board, host, argv)) {
        return GAMEHOST_REJECTED;
    }
    game->dealt = game->board;
    return end_turn(game, host);
}

static enum gamehost_result feed(void *state, const struct gamehost_host *host, const char *line,
                                 size_t length)
{
    struct game *game = state;
    bool has_moved = false;
    for (const char *cursor = line; cursor < line + length;) {
        if (is_separator(*cursor, game->has_row || has_moved)) {
            cursor++;
            continue;
        }
        const enum gamehost_result result = take_next(game, host, &cursor);
        if (result == GAMEHOST_ACCEPTED) {
            has_moved = true;
        } else if (result != GAMEHOST_INCOMPLETE) {
            return result == GAMEHOST_REJECTED && has_moved ? GAMEHOST_ACCEPTED : result;
        }
    }
    return has_moved ? GAMEHOST_ACCEPTED : GAMEHOST_INCOMPLETE;
}

static void show(const void *state, const struct gamehost_host *host)
{
    const struct game *game = state;
    print_screen(&game->board, host);
}

static const struct gamehost_preset presets[] = {
    {"5 by 5, classic", ""}, {"3 by 3", "--size=3"}, {"4 by 4", "--size=4"}, {"6 by 6", "--size=6"},
    {"7 by 7", "--size=7"},  {"9 by 9", "--size=9"}, {NULL, NULL},
};

const struct gamehost_game gamehost_plugin = {
    .abi_version = GAMEHOST_ABI_VERSION,
    .size = sizeof(struct gamehost_game),
    .summary = "Turn all the lights out; each press switches its neighbours too",
    .moves = "  ROW COL     switch that light and its four neighbours, as in 3 3 or 3,3\n"
             "              (up to size 9, 33 will do)\n"
             "  0 0         exit\n",
    .options = "  NUMBER      the 5 by 5 board, in decimal or 0x hex: bit 0 lights (1,1),\n"
               "              bit 1 (1,2), bit 24 (5,5); without it, a random solvable board\n"
               "  --size=N    a random solvable board of N by N, from 2 to 20 (default 5)\n",
    .state_size = sizeof(struct game),
    .start = start,
    .feed = feed,
    .show = show,
    .view = lightsout_view,
    .hint = lightsout_hint,
    .presets = presets,
};
