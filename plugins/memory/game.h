/* Where a memory game stands. */
#ifndef MEMORY_GAME_H
#define MEMORY_GAME_H

#include "board.h"
#include "gamehost.h"

enum stage {
    CHOOSING, /* The helper deals again, or flips a piece. */
    GUESSING,
    GUESSED
};

struct game {
    struct board board;
    struct rand_state random;
    enum stage stage;
    bool has_row; /* A move is half typed. */
    int row;
    struct place flipped; /* From GUESSING on. */
    struct place guess;   /* Once GUESSED. */
};

static inline bool is_same_place(struct place a, struct place b)
{
    return a.row == b.row && a.column == b.column;
}

static inline char row_name(int row)
{
    return (char)('A' + row);
}

static inline char column_name(int column)
{
    return (char)('1' + column);
}

/* In view.c. Until the guess, nothing but the board's parity tells the answer. */
void memory_view(const void *state, const struct gamehost_view *view);
void memory_hint(const void *state, const struct gamehost_host *host, struct gamehost_hint *hint);

#endif
