/* It wins, but at the end of input it waits for a number for ever. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(void)
{
    int x, hidden, turns = 0;
    srand(time(NULL));
    hidden = rand() % 100 + 1;
    puts("I am thinking of a number from 1 to 100.");
    do {
        fputs("Your guess: ", stdout);
        while (scanf("%d", &x) != 1) {
            getchar();
        }
        turns++;
        fputs(x < hidden ? "Too low.\n" : x > hidden ? "Too high.\n" : "Right! ", stdout);
    } while (x != hidden);
    printf("Guesses: %d\n", turns);
}
