/* From the game's arguments to the size of its board, and from the first opening to its mines. */
#include "game.h"

#include "no_guess.h"

#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_SIDE = 10,
    DEFAULT_FEWEST_MINES = 10,
    DEFAULT_MOST_MINES = 15,
    CELLS_PER_MINE = 8,
    LONGEST_QUOTE = 40,
    OPTION_NAME_SIZE = 12,
    MOST_TYPOS = 2
};

enum option {
    OPTION_LEVEL,
    OPTION_LAYOUT,
    OPTION_ROWS,
    OPTION_COLS,
    OPTION_MINES,
    OPTION_FIRST,
    OPTION_NO_GUESS, /* The only one that takes no value. */
    OPTION_COUNT
};

/* Each option's last value, or NULL if it was not given. */
struct arguments {
    const char *value[OPTION_COUNT];
};

static const char names[OPTION_COUNT][OPTION_NAME_SIZE] = {
    [OPTION_LEVEL] = "--level",       [OPTION_LAYOUT] = "--layout", [OPTION_ROWS] = "--rows",
    [OPTION_COLS] = "--cols",         [OPTION_MINES] = "--mines",   [OPTION_FIRST] = "--first",
    [OPTION_NO_GUESS] = "--no-guess",
};

static const struct level {
    char name[16];
    int rows, columns, mines;
} levels[] = {
    {"beginner", 9, 9, 10},
    {"intermediate", 16, 16, 40},
    {"expert", 16, 30, 99},
};

/* Sorting the arguments into options */

/* Prints what the user typed, in quotes, shortened, and with no control byte. */
static void print_quoted(const struct gamehost_host *host, const char *text)
{
    host->print(host, "'");
    size_t i = 0;
    for (; text[i] != '\0' && i < LONGEST_QUOTE; i++) {
        const unsigned char byte = (unsigned char)text[i];
        host->print(host, byte >= ' ' && byte <= '~' ? "%c" : "\\x%02x", byte);
    }
    host->print(host, "%s'", text[i] != '\0' ? "..." : "");
}

static size_t smaller(size_t a, size_t b)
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
            row[j] = smaller(replaced, smaller(row[j], row[j - 1]) + 1);
        }
    }
    return row[width];
}

/* The option that `argument` was probably meant to be, or NULL. */
static const char *nearest_option(const char *argument)
{
    const char *typed = argument + strspn(argument, "-"); /* Dashes are no evidence. */
    const size_t length = strcspn(typed, "=");
    const char *nearest = NULL;
    size_t fewest = MOST_TYPOS + 1;
    for (int i = 0; i < OPTION_COUNT; i++) {
        const char *name = names[i] + strlen("--");
        const bool starts_alike = strncmp(typed, name, strlen("col")) == 0;
        const size_t distance =
            smaller(typos(typed, length, name), starts_alike ? MOST_TYPOS : SIZE_MAX);
        if (distance < fewest) {
            fewest = distance;
            nearest = names[i];
        }
    }
    return nearest;
}

static void refuse_unknown(const struct gamehost_host *host, const char *argument)
{
    host->print(host, "unknown %s ", argument[0] == '-' ? "option" : "argument");
    print_quoted(host, argument);
    const char *nearest = nearest_option(argument);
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

static bool read_arguments(struct arguments *arguments, const struct gamehost_host *host,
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

/* What the options mean for the board */

/* Ends a line that has said what the value must be. */
static bool refuse_value(const struct gamehost_host *host, const char *value)
{
    host->print(host, ", not ");
    print_quoted(host, value);
    host->print(host, "\n");
    return false;
}

/* Refuses `option` together with any that follows it, up to `last`. */
static bool check_alone(const struct arguments *arguments, const struct gamehost_host *host,
                        enum option option, enum option last)
{
    for (enum option other = option + 1; other <= last; other++) {
        if (arguments->value[other] != NULL) {
            host->print(host, "%s cannot be combined with %s\n", names[option], names[other]);
            return false;
        }
    }
    return true;
}

/* Leaves `number` as it is if the option was not given. */
static bool read_number(const struct arguments *arguments, const struct gamehost_host *host,
                        enum option option, int least, int most, int *number)
{
    const char *text = arguments->value[option];
    if (text == NULL) {
        return true;
    }
    const long value = strtol(text, NULL, 10);
    if (text[strspn(text, "0123456789")] != '\0' || value < least || value > most) {
        host->print(host, "%s must be a number from %d to %d", names[option], least, most);
        return refuse_value(host, text);
    }
    *number = (int)value;
    return true;
}

static bool apply_size(struct board *board, const struct gamehost_host *host,
                       const struct arguments *arguments)
{
    board->rows = board->columns = DEFAULT_SIDE;
    if (!read_number(arguments, host, OPTION_ROWS, MIN_SIDE, MAX_SIDE, &board->rows) ||
        !read_number(arguments, host, OPTION_COLS, MIN_SIDE, MAX_SIDE, &board->columns)) {
        return false;
    }
    const int cells = board->rows * board->columns;
    if (arguments->value[OPTION_MINES] != NULL) {
        return read_number(arguments, host, OPTION_MINES, 1, cells - 1, &board->mines);
    }
    if (arguments->value[OPTION_ROWS] != NULL || arguments->value[OPTION_COLS] != NULL) {
        board->mines = cells < CELLS_PER_MINE ? 1 : cells / CELLS_PER_MINE;
    } else {
        const uint64_t choices = DEFAULT_MOST_MINES - DEFAULT_FEWEST_MINES + 1;
        board->mines = DEFAULT_FEWEST_MINES + (int)host->random_below(host, choices);
    }
    return true;
}

static bool apply_level(struct board *board, const struct gamehost_host *host, const char *name)
{
    for (size_t i = 0; i < sizeof levels / sizeof levels[0]; i++) {
        if (strcmp(name, levels[i].name) == 0) {
            board->rows = levels[i].rows;
            board->columns = levels[i].columns;
            board->mines = levels[i].mines;
            return true;
        }
    }
    host->print(host, "--level must be beginner, intermediate or expert");
    return refuse_value(host, name);
}

static bool apply_first(struct board *board, const struct gamehost_host *host, const char *name)
{
    if (name == NULL || strcmp(name, "opening") == 0) {
        board->first = FIRST_OPENING;
    } else if (strcmp(name, "safe") == 0) {
        board->first = FIRST_SAFE;
    } else {
        host->print(host, "--first must be opening or safe");
        return refuse_value(host, name);
    }
    return true;
}

static bool measure_layout(struct board *board, const struct gamehost_host *host,
                           const char *layout)
{
    const size_t columns = strcspn(layout, "/");
    size_t rows = 1;
    for (const char *end = layout + columns; *end != '\0'; end += columns + 1) {
        const size_t length = strcspn(end + 1, "/");
        rows++;
        if (length != columns) {
            host->print(host, "--layout needs rows of one length: row 1 has %zu, row %zu has %zu\n",
                        columns, rows, length);
            return false;
        }
    }
    if (rows < MIN_SIDE || rows > MAX_SIDE || columns < MIN_SIDE || columns > MAX_SIDE) {
        host->print(host, "--layout must be %d to %d cells a side, not %zu by %zu\n", MIN_SIDE,
                    MAX_SIDE, rows, columns);
        return false;
    }
    board->rows = (int)rows;
    board->columns = (int)columns;
    return true;
}

static bool apply_layout(struct board *board, const struct gamehost_host *host, const char *layout)
{
    const char *stray = layout + strspn(layout, ".*/");
    if (*stray != '\0') {
        host->print(host, "--layout takes * for a mine, . for a safe cell and / between rows");
        return refuse_value(host, (const char[]){*stray, '\0'});
    }
    if (!measure_layout(board, host, layout)) {
        return false;
    }
    if (strchr(layout, '*') == NULL || strchr(layout, '.') == NULL) {
        host->print(host, "--layout needs at least one mine (*) and one safe cell (.)\n");
        return false;
    }
    for (int row = 0; row < board->rows; row++) {
        for (int column = 0; column < board->columns; column++) {
            if (layout[row * (board->columns + 1) + column] == '*') {
                board->content[row][column] = MINE;
                board->mines++;
            }
        }
    }
    board->first = FIRST_AT_RISK;
    Count_Neighboring_Mines(board);
    return true;
}

bool options_apply(struct board *board, const struct gamehost_host *host, const char *const *argv)
{
    struct arguments arguments;
    if (!read_arguments(&arguments, host, argv) ||
        !apply_first(board, host, arguments.value[OPTION_FIRST])) {
        return false;
    }
    if (arguments.value[OPTION_NO_GUESS] != NULL) {
        board->no_guess = true;
        board->first = FIRST_OPENING; /* Reasoning needs a 0 to start from. */
    }
    if (arguments.value[OPTION_LEVEL] != NULL) {
        return check_alone(&arguments, host, OPTION_LEVEL, OPTION_MINES) &&
               apply_level(board, host, arguments.value[OPTION_LEVEL]);
    }
    if (arguments.value[OPTION_LAYOUT] != NULL) {
        return check_alone(&arguments, host, OPTION_LAYOUT, OPTION_COUNT - 1) &&
               apply_layout(board, host, arguments.value[OPTION_LAYOUT]);
    }
    return apply_size(board, host, &arguments);
}

/* Laying the mines */

static bool block_holds(struct block block, int row, int column)
{
    return row >= block.top && row <= block.bottom && column >= block.left && column <= block.right;
}

/* The cells that get no mine, given the first one opened. */
static struct block spared_block(const struct board *board, struct cell first)
{
    const struct block block = board_block(board, first);
    const int area = (block.bottom - block.top + 1) * (block.right - block.left + 1);
    if (board->first == FIRST_OPENING && board->mines <= board->rows * board->columns - area) {
        return block;
    }
    return (struct block){first.row, first.row, first.column, first.column};
}

/* Saved games depend on the order of these draws, so it can never change. */
void Place_Mines(struct board *board, const struct gamehost_host *host, struct cell first)
{
    const struct block spared = spared_block(board, first);
    uint8_t *vacant[MAX_CELLS];
    uint64_t count = 0;
    for (int row = 0; row < board->rows; row++) {
        for (int column = 0; column < board->columns; column++) {
            board->content[row][column] = 0;
            if (!block_holds(spared, row, column)) {
                vacant[count++] = &board->content[row][column];
            }
        }
    }
    for (int placed = 0; placed < board->mines && count > 0; placed++) {
        const uint64_t pick = host->random_below(host, count);
        *vacant[pick] = MINE;
        vacant[pick] = vacant[--count];
    }
}

static void count_mine(struct board *board, struct cell mine)
{
    const struct block block = board_block(board, mine);
    for (int row = block.top; row <= block.bottom; row++) {
        for (int column = block.left; column <= block.right; column++) {
            if (board->content[row][column] != MINE) {
                board->content[row][column]++;
            }
        }
    }
}

/* Mines are the fewer, so each adds one to its neighbours, which start at 0. */
void Count_Neighboring_Mines(struct board *board)
{
    for (int row = 0; row < board->rows; row++) {
        for (int column = 0; column < board->columns; column++) {
            if (board->content[row][column] == MINE) {
                count_mine(board, (struct cell){row, column});
            }
        }
    }
}

bool Setup_Board(struct board *board, const struct gamehost_host *host, struct cell first)
{
    struct dealer dealer = {0};
    Place_Mines(board, host, first);
    while (board->no_guess && !dealer_repair(&dealer, board, host, first)) {
        if (dealer_gives_up(&dealer)) {
            return false;
        }
        Place_Mines(board, host, first);
    }
    Count_Neighboring_Mines(board);
    return true;
}
