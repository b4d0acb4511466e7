/* Its prompt lacks the space. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int ask(int *answer)
{
    printf("Your guess:");
    return scanf("%d", answer) == 1;
}

int main(void)
{
    srand(time(0));
    int target = rand() % 100 + 1;
    printf("I am thinking of a number from 1 to 100.\n");
    for (int n = 1, answer; ask(&answer); n++) {
        if (answer == target) {
            printf("Right! Guesses: %d\n", n);
            exit(0);
        }
        printf(answer > target ? "Too high.\n" : "Too low.\n");
    }
    printf("\nIt was %d.\n", target);
}
