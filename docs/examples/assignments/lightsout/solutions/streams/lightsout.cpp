#include "lightsout.h"

static int bitAt(int row, int column)
{
    const bool isInside = row >= 1 && row <= 5 && column >= 1 && column <= 5;
    return isInside ? 1 << (5 * row + column - 6) : 0;
}

Lightsout::Lightsout(int number) : bits(number & 0x1FFFFFF)
{
}

bool Lightsout::get(int row, int column) const
{
    return bits & bitAt(row, column);
}

void Lightsout::toggle(int row, int column)
{
    bits ^= bitAt(row, column) | bitAt(row - 1, column) | bitAt(row + 1, column) |
            bitAt(row, column - 1) | bitAt(row, column + 1);
}

bool Lightsout::allOut() const
{
    return bits == 0;
}
