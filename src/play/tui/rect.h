/* Places in the window, in characters from its top left corner. */
#ifndef PLAY_TUI_RECT_H
#define PLAY_TUI_RECT_H

#include <stdbool.h>

struct point {
    int y, x;
};

struct rect {
    int top, left, height, width;
};

static inline bool rect_holds(struct rect rect, struct point point)
{
    return point.y >= rect.top && point.y < rect.top + rect.height && point.x >= rect.left &&
           point.x < rect.left + rect.width;
}

static inline int smaller(int a, int b)
{
    return a < b ? a : b;
}

static inline int larger(int a, int b)
{
    return a > b ? a : b;
}

/* Where the bounds cross, `low` wins. */
static inline int clamp(int value, int low, int high)
{
    return larger(low, smaller(value, high));
}

#endif
