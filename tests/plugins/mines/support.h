/* What the mines tests share: a silent host, and boards made from arguments. */
#ifndef TESTS_MINES_SUPPORT_H
#define TESTS_MINES_SUPPORT_H

#include "gamehost.h"
#include "mines/game.h"
#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct table {
    struct gamehost_host host; /* First, so that a callback can find the rest. */
    uint64_t *random_state;
    uint64_t random_storage;
    struct game game;
};

static inline void drop_bytes(const struct gamehost_host *host, const char *bytes, size_t length)
{
    (void)host, (void)bytes, (void)length;
}

static inline void drop_text(const struct gamehost_host *host, const char *format, ...)
{
    (void)host, (void)format;
}

static inline void drop_style(const struct gamehost_host *host, enum gamehost_style style)
{
    (void)host, (void)style;
}

/* The high bits of Knuth's 64-bit linear congruential generator. */
static inline uint64_t draw_below(const struct gamehost_host *host, uint64_t bound)
{
    uint64_t *state = ((const struct table *)host)->random_state;
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return bound == 0 ? *state : (*state >> 32) * bound >> 32;
}

static inline int table_draw(struct table *table, int bound)
{
    return (int)draw_below(&table->host, (uint64_t)bound);
}

/* Starts a game with arguments that are separated by spaces. */
static inline void table_start(struct table *table, uint64_t seed, const char *arguments)
{
    *table = (struct table){
        .host = {.muted = true,
                 .write = drop_bytes,
                 .print = drop_text,
                 .random_below = draw_below,
                 .style = drop_style},
        .random_state = &table->random_storage,
        .random_storage = seed * 0x9e3779b97f4a7c15U,
    };
    char *words = strdup(arguments);
    const char *argv[8] = {0};
    int argc = 0;
    for (char *rest = words; rest != NULL && argc < 7;) {
        argv[argc++] = strsep(&rest, " ");
    }
    ck_assert_int_eq(gamehost_plugin.start(&table->game, &table->host, argc, argv),
                     GAMEHOST_ACCEPTED);
    free(words);
}

static inline void table_start_sized(struct table *table, uint64_t seed, int rows, int columns,
                                     int mines, const char *option)
{
    char arguments[96];
    snprintf(arguments, sizeof arguments, "--rows=%d --cols=%d --mines=%d %s", rows, columns, mines,
             option);
    table_start(table, seed, arguments);
}

/* A lost game is finished at once, and only its board may be looked at afterwards. */
static inline enum gamehost_result table_feed(struct table *table, const char *line)
{
    const enum gamehost_result result =
        gamehost_plugin.feed(&table->game, &table->host, line, strlen(line));
    if (result == GAMEHOST_LOST) {
        gamehost_plugin.finish(&table->game);
    }
    return result;
}

static inline enum gamehost_result table_play(struct table *table, char verb, struct cell cell)
{
    char line[32];
    snprintf(line, sizeof line, "%c %d %d", verb, cell.row + 1, cell.column + 1);
    return table_feed(table, line);
}

static inline struct gamehost_hint table_hint(const struct table *table)
{
    struct gamehost_hint hint = {0};
    gamehost_plugin.hint(&table->game, &table->host, &hint);
    return hint;
}

/* Follows hints to the end of the game, and counts the guesses. Only a guess may lose. */
static inline int table_follow_hints(struct table *table)
{
    int guesses = 0;
    while (!board_is_over(&table->game.board)) {
        const struct gamehost_hint hint = table_hint(table);
        const enum gamehost_result result = table_feed(table, hint.move);
        guesses += hint.is_guess;
        if (result == GAMEHOST_REJECTED || (result == GAMEHOST_LOST && !hint.is_guess)) {
            ck_abort_msg("bad hint: %s (%s)", hint.move, hint.reason);
        }
    }
    return guesses;
}

static inline struct cell table_any_cell(struct table *table)
{
    const int row = table_draw(table, table->game.board.rows);
    return (struct cell){row, table_draw(table, table->game.board.columns)};
}

/* Whether two cells are the same or neighbours. */
static inline bool touches(struct cell a, struct cell b)
{
    return abs(a.row - b.row) <= 1 && abs(a.column - b.column) <= 1;
}

static inline struct cell nth_cell(const struct board *board, int n)
{
    return (struct cell){n / board->columns, n % board->columns};
}

static inline int cell_count(const struct board *board)
{
    return board->rows * board->columns;
}

static inline int content_of(const struct board *board, struct cell cell)
{
    return board->content[cell.row][cell.column];
}

static inline enum cover cover_of(const struct board *board, struct cell cell)
{
    return board->cover[cell.row][cell.column];
}

/* Counts the slow way, by asking every cell of the board. */
static inline int mines_touching(const struct board *board, struct cell centre)
{
    int count = 0;
    for (int n = 0; n < cell_count(board); n++) {
        const struct cell cell = nth_cell(board, n);
        count += touches(cell, centre) && content_of(board, cell) == MINE;
    }
    return count;
}

/* Asserts that the board holds as many mines as it says, and the numbers that go with them. */
static inline void assert_sound(const struct board *board)
{
    int mines = 0;
    int wrong_numbers = 0;
    for (int n = 0; n < cell_count(board); n++) {
        const struct cell cell = nth_cell(board, n);
        if (content_of(board, cell) == MINE) {
            mines++;
        } else {
            wrong_numbers += content_of(board, cell) != mines_touching(board, cell);
        }
    }
    ck_assert_int_eq(mines, board->mines);
    ck_assert_int_eq(wrong_numbers, 0);
}

#endif
