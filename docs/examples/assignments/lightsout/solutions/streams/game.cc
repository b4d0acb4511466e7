// Has a title, spaces its turns out, reads single characters, and says goodbye.
#include "lightsout.h"

#include <iostream>
#include <random>
#include <string>

using namespace std;

int main(int argc, char *argv[])
{
    random_device roll;
    Lightsout game(argc > 1 ? stoi(argv[1]) : roll());
    cout << "Lights Out" << endl;
    while (!game.allOut()) {
        cout << "\n  1 2 3 4 5 \n";
        for (int row = 1; row <= 5; row++) {
            cout << row << ' ';
            for (int column = 1; column <= 5; column++) {
                cout << (game.get(row, column) ? "##" : "  ");
            }
            cout << " \n";
        }
        char row, column;
        cout << "\nRC: ";
        if (!(cin >> row >> column) || (row == '0' && column == '0')) {
            cout << "Goodbye." << endl;
            return 1;
        }
        game.toggle(row - '0', column - '0');
    }
    cout << "\nCongratulations!" << endl;
}
