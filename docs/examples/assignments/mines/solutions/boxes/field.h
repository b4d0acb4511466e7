// The field of mines, and what the player has seen of it.
#pragma once

class Field
{
  public:
    static const int SIZE = 10;

    void Setup_Board();
    void Display_Board(bool everything) const;
    bool Open(int row, int column); // Returns false for a mine.
    void Flag(int row, int column);
    int Safe_Cells_Left() const;

  private:
    void Place_Mines();
    void Count_Neighboring_Mines();

    // Both have a margin, so that every cell has eight neighbours.
    char content[SIZE + 2][SIZE + 2] = {};
    char seen[SIZE + 2][SIZE + 2] = {};
};
