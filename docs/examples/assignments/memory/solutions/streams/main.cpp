// Follows the sample run closely, with a banner of its own and no seed.
#include "board.h"

#include <cctype>
#include <iostream>

using namespace std;

int main()
{
    cout << "Program: #2, Memory Game\n\nWelcome to the memory game!\n";
    char row;
    do {
        dealBoard();
        printBoard();
        cout << "Enter r to randomize to board, or row and column to change a value -> ";
        cin >> row;
        row = toupper(row);
    } while (row == 'R');

    if (row != 'X') {
        int column;
        cin >> column;
        char &piece = pieceAt(6 * (row - 'A') + column - 1);
        piece = piece == 'X' ? 'O' : 'X';
        for (int i = 0; i < 30; i++) {
            cout << endl;
        }
        printBoard();

        char guessRow;
        int guessColumn;
        cout << "What piece do you think it was? -> ";
        cin >> guessRow >> guessColumn;
        if (toupper(guessRow) == row && guessColumn == column) {
            cout << "\n*** Congratulations, you did it! ***\n";
        } else {
            cout << "\nSorry, better luck next time.\n";
        }
    }
    cout << "\nThank you for playing.  Exiting..." << endl;
    return 1;
}
