/* Solves all 33,554,432 boards of 5 by 5, and counts them by the fewest presses that they take.
 * Exits 1 if a count differs from the published one. */
#include "lightsout/solver.h"

#include <stdio.h>
#include <time.h>

enum {
    CELLS = LIGHTSOUT_CLASSIC_SIZE * LIGHTSOUT_CLASSIC_SIZE
};

/* OEIS A079873. No board takes more than 15. */
static const long published[CELLS + 1] = {1,       25,     300,    2300,    12650,   53130,
                                          176176,  467104, 982335, 1596279, 1935294, 1684446,
                                          1004934, 383670, 82614,  7350};

int main(void)
{
    long boards[CELLS + 1] = {0};
    long solvable = 0;
    for (uint32_t number = 0; number < 1U << CELLS; number++) {
        struct lightsout board;
        lightsout_from_number(&board, number);
        struct lightsout presses;
        if (lightsout_solve(&board, &presses)) {
            boards[lightsout_count_lit(&presses)]++;
            solvable++;
        }
    }

    bool agrees = true;
    printf("  %7s %9s %9s\n", "presses", "boards", "A079873");
    for (int count = 0; count <= CELLS; count++) {
        if (boards[count] != 0 || published[count] != 0) {
            printf("  %7d %9ld %9ld\n", count, boards[count], published[count]);
        }
        agrees = agrees && boards[count] == published[count];
    }
    printf("  %ld solvable, in %.1f s of CPU: %s\n", solvable, (double)clock() / CLOCKS_PER_SEC,
           agrees ? "every count agrees" : "THE COUNTS DIFFER");
    return agrees ? 0 : 1;
}
