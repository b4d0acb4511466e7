/* The memory game: its screens, its turns, and the table that the host loads. The wording is the
 * assignment's, "randomize to board" included. */
#include "game.h"

#include <ctype.h>

enum {
    LINES_TO_HIDE_BOARD = 25
};

#define WELCOME                                                                                    \
    "Welcome to the memory game!\n"                                                                \
    "\n"                                                                                           \
    "Look away from the board and have a helper enter r\n"                                         \
    "to randomize the board until they have a random board\n"                                      \
    "that they like.  Then you glance at it and try to\n"                                          \
    "imprint it in your mind and look away.  Your helper\n"                                        \
    "will then select a single piece to be flipped by\n"                                           \
    "choosing its row and column.  The changed board is then\n"                                    \
    "displayed. You then must try to guess which one it was.\n"                                    \
    "Enter x to exit the program.\n"                                                               \
    "\n"
#define BORDER "   - - - - - - - -\n"

/* Screens */

static void print_board(const struct board *board, const struct gamehost_host *host)
{
    host->print(host, "     1 2 3 4 5 6\n" BORDER);
    for (int row = 0; row < BOARD_SIDE; row++) {
        host->print(host, " %c |", row_name(row));
        for (int column = 0; column < BOARD_SIDE; column++) {
            host->print(host, " %c", board_piece(*board, (struct place){row, column}));
        }
        host->print(host, " | %c\n", row_name(row));
    }
    host->print(host, BORDER "\n");
}

static void print_prompt(const struct game *game, const struct gamehost_host *host)
{
    if (game->stage == CHOOSING) {
        host->print(host, "Enter r to randomize to board, or row and column to change a value -> ");
    } else {
        host->print(host, "What piece do you think it was? -> ");
    }
}

static void show(const void *state, const struct gamehost_host *host)
{
    const struct game *game = state;
    print_board(&game->board, host);
    print_prompt(game, host);
}

/* Moves */

static enum gamehost_result leave(const struct gamehost_host *host, enum gamehost_result ending)
{
    host->print(host, "\nThank you for playing.  Exiting...\n");
    return ending;
}

static enum gamehost_result deal(struct game *game, const struct gamehost_host *host)
{
    game->board = board_deal(&game->random);
    host->print(host, "\n");
    show(game, host);
    return GAMEHOST_ACCEPTED;
}

static enum gamehost_result flip(struct game *game, const struct gamehost_host *host,
                                 struct place place)
{
    board_flip(&game->board, place);
    game->flipped = place;
    game->stage = GUESSING;
    for (int line = 0; line < LINES_TO_HIDE_BOARD; line++) {
        host->write(host, "\n", 1);
    }
    /* Windows are now taller than the assignment expected. */
    host->new_page(host);
    show(game, host);
    return GAMEHOST_ACCEPTED;
}

static enum gamehost_result guess(struct game *game, const struct gamehost_host *host,
                                  struct place place)
{
    game->guess = place;
    game->stage = GUESSED;
    if (is_same_place(place, game->flipped)) {
        host->style(host, GAMEHOST_GOOD);
        host->print(host, "\n\n*** Congratulations, you did it! ***\n");
        host->style(host, GAMEHOST_PLAIN);
        return leave(host, GAMEHOST_WON);
    }
    host->print(host, "\nSorry, it was %c%c. Better luck next time.\n", row_name(game->flipped.row),
                column_name(game->flipped.column));
    return leave(host, GAMEHOST_LOST);
}

/* Reading moves */

/* A comma only ever follows a row or a move. Alone on a line, it would pass for half a move. */
static bool is_separator(char c, bool follows_something)
{
    return isspace((unsigned char)c) || (c == ',' && follows_something);
}

/* Ends the line that says what was wrong. */
static enum gamehost_result ask_again(const struct game *game, const struct gamehost_host *host)
{
    host->print(host, " Enter a row A-F and a column 1-6%s or x.\n",
                game->stage == CHOOSING ? ", r" : ",");
    print_prompt(game, host);
    return GAMEHOST_REJECTED;
}

static enum gamehost_result reject(const struct game *game, const struct gamehost_host *host,
                                   char c, const char *expected)
{
    if (c > ' ' && c <= '~') {
        host->print(host, "'%c' is not a %s.", c, expected);
    } else {
        host->print(host, "That character is not a %s.", expected);
    }
    return ask_again(game, host);
}

static enum gamehost_result take_first(struct game *game, const struct gamehost_host *host, char c)
{
    const int letter = toupper((unsigned char)c);
    if (letter == 'X') {
        return leave(host, GAMEHOST_LEFT);
    }
    if (letter == 'R' && game->stage == CHOOSING) {
        return deal(game, host);
    }
    if (letter == 'R') {
        host->print(host, "It is too late to randomize.");
        return ask_again(game, host);
    }
    if (letter < row_name(0) || letter >= row_name(BOARD_SIDE)) {
        return reject(game, host, c, "row");
    }
    game->has_row = true;
    game->row = letter - row_name(0);
    return GAMEHOST_INCOMPLETE;
}

static enum gamehost_result take_column(struct game *game, const struct gamehost_host *host, char c)
{
    game->has_row = false;
    if (c < column_name(0) || c >= column_name(BOARD_SIDE)) {
        return reject(game, host, c, "column");
    }
    const struct place place = {game->row, c - column_name(0)};
    return game->stage == CHOOSING ? flip(game, host, place) : guess(game, host, place);
}

/* Quotes the argument only up to a control character, so that the message stays one line. */
static enum gamehost_result refuse_argument(const struct gamehost_host *host, const char *argument)
{
    int length = 0;
    while (argument[length] != '\0' && !iscntrl((unsigned char)argument[length])) {
        length++;
    }
    host->print(host, "unexpected argument '%.*s%s': this game takes none\n", length, argument,
                argument[length] == '\0' ? "" : "...");
    return GAMEHOST_REJECTED;
}

/* The host's entries */

static enum gamehost_result start(void *state, const struct gamehost_host *host, int argc,
                                  const char *const *argv)
{
    if (argc > 0) {
        return refuse_argument(host, argv[0]);
    }
    struct game *game = state;
    game->random = rand_from_seed(host->seed);
    host->print(host, WELCOME);
    return deal(game, host);
}

/* Reads a character at a time, as the assignment's `cin >> c` does. */
static enum gamehost_result feed(void *state, const struct gamehost_host *host, const char *line,
                                 size_t length)
{
    struct game *game = state;
    bool has_moved = false;
    for (size_t i = 0; i < length; i++) {
        if (is_separator(line[i], game->has_row || has_moved)) {
            continue;
        }
        const enum gamehost_result result =
            game->has_row ? take_column(game, host, line[i]) : take_first(game, host, line[i]);
        if (result == GAMEHOST_ACCEPTED) {
            has_moved = true;
        } else if (result != GAMEHOST_INCOMPLETE) {
            return result == GAMEHOST_REJECTED && has_moved ? GAMEHOST_ACCEPTED : result;
        }
    }
    return has_moved ? GAMEHOST_ACCEPTED : GAMEHOST_INCOMPLETE;
}

const struct gamehost_game gamehost_plugin = {
    .abi_version = GAMEHOST_ABI_VERSION,
    .size = sizeof(struct gamehost_game),
    .summary = "Look away while a helper flips one of 36 pieces, then say which",
    .moves = "  ROW COL     flip that piece, as in E1; after the flip, guess it\n"
             "  r           deal another board, before the flip\n"
             "  x           exit\n",
    .flags = GAMEHOST_KEEPS_SECRET,
    .state_size = sizeof(struct game),
    .start = start,
    .feed = feed,
    .show = show,
    .view = memory_view,
    .hint = memory_hint,
};
