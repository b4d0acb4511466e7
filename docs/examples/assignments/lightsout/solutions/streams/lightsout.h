#pragma once

// The lights are the bits of one number.
class Lightsout
{
  public:
    explicit Lightsout(int number);
    bool get(int row, int column) const;
    void toggle(int row, int column);
    bool allOut() const;

  private:
    int bits;
};
