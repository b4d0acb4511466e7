/* Written differently from the reference, and seeded differently, but it prints the same. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(void)
{
    int number, guess = 0, count = 0;
    srand(getpid());
    number = 1 + rand() % 100;
    printf("I am thinking of a number from 1 to 100.\nYour guess: ");
    while (scanf("%d", &guess) == 1 && guess != number) {
        count++;
        printf("Too %s.\nYour guess: ", guess > number ? "high" : "low");
    }
    if (guess == number) {
        printf("Right! Guesses: %d\n", count + 1);
    } else {
        printf("\nIt was %d.\n", number);
    }
}
