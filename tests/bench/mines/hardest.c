/* Times hints in the hardest positions: numbers opened two cells apart all over a square of the
 * largest board, which ties them into one knot. Prints the longest, in CPU time. */
#include "host/random.h"
#include "mines/game.h"
#include "mines/solver/solver.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

/* The 0s and 1s stay covered, as they would prove a cell safe with no counting. */
static void tie_knot(struct board *board, int side, uint64_t seed)
{
    struct random random = {seed};
    *board = (struct board){.rows = MAX_SIDE, .columns = MAX_SIDE, .first = FIRST_AT_RISK};
    for (int n = 0; n < MAX_CELLS; n++) {
        if (random_below(&random, 3) == 0) {
            board->content[n / MAX_SIDE][n % MAX_SIDE] = MINE;
            board->mines++;
        }
    }
    Count_Neighboring_Mines(board);
    for (int row = 1; row < side; row += 2) {
        for (int column = 1; column < side; column += 2) {
            if (board->content[row][column] > 1 && board->content[row][column] != MINE) {
                board_open(board, (struct cell){row, column});
            }
        }
    }
}

int main(void)
{
    static struct board board;
    clock_t longest = 0;
    int estimates = 0;
    for (int i = 0; i < 200; i++) {
        tie_knot(&board, 8 + i % 40, (uint64_t)i);
        struct gamehost_hint hint = {0};
        const clock_t start = clock();
        hint_give(&board, &hint);
        const clock_t wait = clock() - start;
        longest = wait > longest ? wait : longest;
        estimates += strstr(hint.reason, "estimate") != NULL;
    }
    printf("hint %.1f ms, %d estimates\n", (double)longest * 1000 / CLOCKS_PER_SEC, estimates);
    return 0;
}
