/* The assignment: think of a number from 1 to 100, and answer guesses until it is found. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(void)
{
    srand((unsigned)time(NULL));
    const int secret = rand() % 100 + 1;
    puts("I am thinking of a number from 1 to 100.");
    for (int tries = 1;; tries++) {
        int guess;
        printf("Your guess: ");
        if (scanf("%d", &guess) != 1) {
            printf("\nIt was %d.\n", secret);
            return 0;
        }
        if (guess == secret) {
            printf("Right! Guesses: %d\n", tries);
            return 0;
        }
        puts(guess < secret ? "Too low." : "Too high.");
    }
}
