// Prints boxed cells in colour, counts from 1, and opens only the eight neighbours of a 0.
#include "field.h"

#include <cstdio>
#include <cstdlib>
#include <ctime>

const char MINE = '@', FLAG = 'P', COVERED = 0;

// Each cell takes one of the mines that are left, by its share of the cells that are left.
void Field::Place_Mines()
{
    int mines = 15 - rand() % 6;
    for (int left = SIZE * SIZE; left > 0; left--) {
        if (rand() % left < mines) {
            content[(left - 1) % SIZE + 1][(left - 1) / SIZE + 1] = MINE;
            mines--;
        }
    }
}

void Field::Count_Neighboring_Mines()
{
    for (int row = 1; row <= SIZE; row++) {
        for (int column = 1; column <= SIZE; column++) {
            char digit = '0';
            for (int i = 0; i < 9; i++) {
                digit += content[row - 1 + i / 3][column - 1 + i % 3] == MINE;
            }
            if (content[row][column] != MINE) {
                content[row][column] = digit;
            }
        }
    }
}

void Field::Setup_Board()
{
    Place_Mines();
    Count_Neighboring_Mines();
}

void Field::Display_Board(bool everything) const
{
    printf("\n%d more cells to win\n   ", Safe_Cells_Left());
    for (int column = 1; column <= SIZE; column++) {
        printf("%3d ", column);
    }
    for (int row = 1; row <= SIZE; row++) {
        printf("\n   +---+---+---+---+---+---+---+---+---+---+\n%2d |", row);
        for (int column = 1; column <= SIZE; column++) {
            const char cell = everything ? content[row][column] : seen[row][column];
            printf(" \033[1;%dm%c\033[0m |", 31 + cell % 6, cell == COVERED ? ' ' : cell);
        }
    }
    printf("\n   +---+---+---+---+---+---+---+---+---+---+\n");
}

bool Field::Open(int row, int column)
{
    seen[row][column] = content[row][column];
    for (int i = 0; i < 9 && content[row][column] == '0'; i++) {
        const int r = row - 1 + i / 3, c = column - 1 + i % 3;
        seen[r][c] = content[r][c];
    }
    return content[row][column] != MINE;
}

void Field::Flag(int row, int column)
{
    if (seen[row][column] == COVERED) {
        seen[row][column] = FLAG;
    }
}

int Field::Safe_Cells_Left() const
{
    int left = 0;
    for (int row = 1; row <= SIZE; row++) {
        for (int column = 1; column <= SIZE; column++) {
            left += content[row][column] != MINE && seen[row][column] != content[row][column];
        }
    }
    return left;
}

// Returns whether the game was won.
bool Play_Game(Field &field)
{
    while (field.Safe_Cells_Left() > 0) {
        field.Display_Board(false);
        printf("What now?\n");
        char action;
        int row, column;
        if (scanf(" %c %d %d", &action, &row, &column) != 3) {
            exit(1);
        }
        if (row < 1 || row > Field::SIZE || column < 1 || column > Field::SIZE) {
            printf("That is not on the board.\n");
        } else if (action == 'f') {
            field.Flag(row, column);
        } else if (!field.Open(row, column)) {
            return false;
        }
    }
    return true;
}

int main()
{
    srand(time(nullptr));
    printf("*** MINES ***\nYou win when every safe cell is open. Press Enter to start.");
    getchar();
    for (char again = 'y'; again == 'y';) {
        Field field;
        field.Setup_Board();
        const bool won = Play_Game(field);
        field.Display_Board(true);
        printf("%s\nAgain (y/n)? ", won ? "YOU WON" : "Bang! You won't survive that.");
        again = 'n';
        scanf(" %c", &again);
    }
}
