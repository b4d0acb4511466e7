#include "lightsout.h"

#include <cstdio>
#include <cstdlib>
#include <ctime>

void show(LightsOut &game)
{
    printf("   1 2 3 4 5\n");
    for (int row = 1; row <= 5; row++) {
        printf("%d ", row);
        for (int col = 1; col <= 5; col++) {
            printf(game.get(row, col) ? "##" : "  ");
        }
        printf("\n");
    }
}

int main(int argc, char *argv[])
{
    srand(time(0));
    LightsOut game(argc > 1 ? atol(argv[1]) : rand());
    while (!game.isDark()) {
        show(game);
        printf("R C: ");
        int row = 0, col = 0;
        scanf("%d %d", &row, &col);
        if (row == 0 && col == 0)
            return 0;
        game.toggle(row, col);
    }
    printf("Congratulations!\n");
}
