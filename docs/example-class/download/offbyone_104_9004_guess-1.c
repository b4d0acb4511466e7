/* It does not count the last guess. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int mine, yours, misses;

int main(void)
{
    srand(time(0));
    mine = rand() % 100 + 1;
    printf("I am thinking of a number from %d to %d.\n", 1, 100);
    while (printf("Your guess: "), scanf("%d", &yours) > 0) {
        if (yours < mine) {
            puts("Too low.");
        } else if (yours > mine) {
            puts("Too high.");
        } else {
            printf("Right! Guesses: %d\n", misses);
            return EXIT_SUCCESS;
        }
        misses++;
    }
    printf("\nIt was %d.\n", mine);
}
