// Prints bare lines, counts from 1, and does not show the board again once the game is over.
#include <cstdio>
#include <cstdlib>
#include <ctime>

const int N = 10, MINE = 9;
enum {
    HIDDEN,
    FLAGGED,
    OPEN
};

int board[N][N], state[N][N];
int mines, opened;

bool inside(int r, int c)
{
    return r >= 0 && r < N && c >= 0 && c < N;
}

void Place_Mines()
{
    mines = 10 + rand() % 6;
    for (int placed = 0; placed < mines;) {
        const int place = rand() % (N * N);
        placed += board[place / N][place % N] != MINE;
        board[place / N][place % N] = MINE;
    }
}

void Count_Neighboring_Mines()
{
    for (int r = 0; r < N; r++) {
        for (int c = 0; c < N; c++) {
            for (int i = 0; i < 9 && board[r][c] != MINE; i++) {
                const int y = r + i / 3 - 1, x = c + i % 3 - 1;
                board[r][c] += inside(y, x) && board[y][x] == MINE;
            }
        }
    }
}

void Setup_Board()
{
    Place_Mines();
    Count_Neighboring_Mines();
}

char symbol(int r, int c)
{
    if (state[r][c] != OPEN) {
        return state[r][c] == FLAGGED ? '!' : '-';
    }
    return " 12345678*"[board[r][c]];
}

void Display_Board()
{
    printf("  1 2 3 4 5 6 7 8 9 10\n");
    for (int r = 0; r < N; r++) {
        printf("%d", r + 1);
        for (int c = 0; c < N; c++) {
            printf(" %c", symbol(r, c));
        }
        printf("\n");
    }
}

void reveal(int r, int c)
{
    if (!inside(r, c) || state[r][c] == OPEN) {
        return;
    }
    state[r][c] = OPEN;
    opened += board[r][c] != MINE;
    for (int i = 0; i < 9 && board[r][c] == 0; i++) {
        reveal(r + i / 3 - 1, c + i % 3 - 1);
    }
}

const char *Play_Game()
{
    while (opened < N * N - mines) {
        Display_Board();
        printf("Move: ");
        char action;
        int r, c;
        if (scanf(" %c %d %d", &action, &r, &c) != 3) {
            return "Bye.";
        }
        if (!inside(--r, --c) || state[r][c] == OPEN) {
            continue;
        }
        if (action == 'f') {
            state[r][c] = FLAGGED;
            continue;
        }
        reveal(r, c);
        if (board[r][c] == MINE) {
            return "Game over.";
        }
    }
    return "Congratulations, you win.";
}

int main()
{
    srand(time(0));
    Setup_Board();
    puts(Play_Game());
}
