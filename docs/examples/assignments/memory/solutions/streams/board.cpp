#include "board.h"

#include <cstdlib>
#include <iostream>

using namespace std;

char p0, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p12, p13, p14, p15, p16, p17;
char p18, p19, p20, p21, p22, p23, p24, p25, p26, p27, p28, p29, p30, p31, p32, p33, p34, p35;

char &pieceAt(int index)
{
    // clang-format off
    switch (index) {
    case 0: return p0; case 1: return p1; case 2: return p2; case 3: return p3;
    case 4: return p4; case 5: return p5; case 6: return p6; case 7: return p7;
    case 8: return p8; case 9: return p9; case 10: return p10; case 11: return p11;
    case 12: return p12; case 13: return p13; case 14: return p14; case 15: return p15;
    case 16: return p16; case 17: return p17; case 18: return p18; case 19: return p19;
    case 20: return p20; case 21: return p21; case 22: return p22; case 23: return p23;
    case 24: return p24; case 25: return p25; case 26: return p26; case 27: return p27;
    case 28: return p28; case 29: return p29; case 30: return p30; case 31: return p31;
    case 32: return p32; case 33: return p33; case 34: return p34;
    default: return p35;
    }
    // clang-format on
}

bool isOdd(int first, int step)
{
    int count = 0;
    for (int i = 0; i < 6; i++) {
        count += pieceAt(first + i * step) == 'X';
    }
    return count % 2 == 1;
}

// Deals all 36 again until the parity comes out right.
void dealBoard()
{
    bool isValid = false;
    while (!isValid) {
        for (int i = 0; i < 36; i++) {
            pieceAt(i) = rand() % 2 == 0 ? 'O' : 'X';
        }
        isValid = true;
        for (int i = 0; i < 6; i++) {
            isValid = isValid && isOdd(6 * i, 1) && isOdd(i, 6);
        }
    }
}

void printBoard()
{
    cout << "\n\t     1 2 3 4 5 6\n\t   - - - - - - - -\n";
    for (char row = 'A'; row <= 'F'; row++) {
        cout << "\t " << row << " | ";
        for (int column = 0; column < 6; column++) {
            cout << pieceAt(6 * (row - 'A') + column) << ' ';
        }
        cout << "| " << row << endl;
    }
    cout << "\t   - - - - - - - -\n" << endl;
}
