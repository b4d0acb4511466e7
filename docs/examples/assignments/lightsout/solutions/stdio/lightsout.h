// The whole class is in its header, with the lights in one array.
class LightsOut
{
    bool lights[25] = {};

    void flip(int index)
    {
        lights[index] = !lights[index];
    }

  public:
    LightsOut(long number)
    {
        for (int i = 0; i < 25; i++) {
            lights[i] = number % 2 != 0;
            number >>= 1;
        }
    }

    bool get(int row, int col)
    {
        return lights[5 * (row - 1) + col - 1];
    }

    void toggle(int row, int col)
    {
        const int index = 5 * (row - 1) + col - 1;
        flip(index);
        if (row > 1)
            flip(index - 5);
        if (row < 5)
            flip(index + 5);
        if (col > 1)
            flip(index - 1);
        if (col < 5)
            flip(index + 1);
    }

    bool isDark()
    {
        for (bool light : lights) {
            if (light)
                return false;
        }
        return true;
    }
};
