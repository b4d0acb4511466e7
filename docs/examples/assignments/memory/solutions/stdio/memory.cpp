// Deals five rows and columns at random, and chooses the rest to make the parity odd.
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <ctime>

char p0, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p12, p13, p14, p15, p16, p17;
char p18, p19, p20, p21, p22, p23, p24, p25, p26, p27, p28, p29, p30, p31, p32, p33, p34, p35;

char &pick(int i, char &a, char &b, char &c, char &d, char &e, char &f)
{
    return i == 0 ? a : i == 1 ? b : i == 2 ? c : i == 3 ? d : i == 4 ? e : f;
}

char &piece(int row, int column)
{
    return pick(
        row, pick(column, p0, p1, p2, p3, p4, p5), pick(column, p6, p7, p8, p9, p10, p11),
        pick(column, p12, p13, p14, p15, p16, p17), pick(column, p18, p19, p20, p21, p22, p23),
        pick(column, p24, p25, p26, p27, p28, p29), pick(column, p30, p31, p32, p33, p34, p35));
}

void flip(char &value)
{
    value = value == 'X' ? 'O' : 'X';
}

void deal()
{
    for (int i = 0; i < 6; i++) {
        piece(i, 5) = piece(5, i) = 'X';
    }
    for (int row = 0; row < 5; row++) {
        for (int column = 0; column < 5; column++) {
            piece(row, column) = rand() % 2 ? 'X' : 'O';
            if (piece(row, column) == 'X') {
                flip(piece(row, 5));
                flip(piece(5, column));
                flip(p35);
            }
        }
    }
    flip(p35);
}

void show()
{
    printf("    1 2 3 4 5 6\n");
    for (int row = 0; row < 6; row++) {
        printf("%c |", 'A' + row);
        for (int column = 0; column < 6; column++) {
            printf(" %c", piece(row, column));
        }
        printf(" |\n");
    }
}

char readCharacter()
{
    char typed = 'x';
    scanf(" %c", &typed);
    return tolower(typed);
}

int main()
{
    srand(time(0));
    printf("Memory game. Remember the board, then find the piece that changed.\n");
    char row = 'r';
    while (row == 'r') {
        deal();
        show();
        printf("r for another board, x to leave, or a piece to flip: ");
        row = readCharacter();
    }
    if (row == 'x') {
        return 0;
    }
    const char column = readCharacter();
    flip(piece(row - 'a', column - '1'));
    for (int i = 0; i < 25; i++) {
        printf("\n");
    }
    show();
    printf("Which piece changed?\n");
    const char guessRow = readCharacter();
    const char guessColumn = readCharacter();
    if (guessRow == row && guessColumn == column) {
        printf("Congratulations!\n");
    } else {
        printf("No, it was %c%c.\n", row, column);
    }
    return 0;
}
