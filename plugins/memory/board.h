/* The memory game's board. The assignment asks for 36 char variables and forbids an array, or
 * anything that acts as one, so a function stands wherever an array would be indexed. */
#ifndef MEMORY_BOARD_H
#define MEMORY_BOARD_H

#include <stdbool.h>
#include <stdint.h>

enum {
    BOARD_SIDE = 6
};

/* Each is 'X' or 'O'. */
struct board {
    char p0, p1, p2, p3, p4, p5;
    char p6, p7, p8, p9, p10, p11;
    char p12, p13, p14, p15, p16, p17;
    char p18, p19, p20, p21, p22, p23;
    char p24, p25, p26, p27, p28, p29;
    char p30, p31, p32, p33, p34, p35;
};

/* Rows and columns count from 0. */
struct place {
    int row;
    int column;
};

char board_piece(struct board board, struct place place);
void board_set_piece(struct board *board, struct place place, char piece);
void board_flip(struct board *board, struct place place);

/* Park and Miller's "minimal standard", the rand() that printed the assignment's sample run. The
 * C library's own differs from one system to the next. */
struct rand_state {
    uint32_t state;
};

struct rand_state rand_from_seed(uint64_t seed);

/* The next board with an odd number of X in every row and every column. */
struct board board_deal(struct rand_state *random);

/* Finds the piece that was flipped, from the board alone. Returns false if none was. */
bool board_find_flip(const struct board *board, struct place *place);

#endif
