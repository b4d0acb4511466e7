/* What the player did. */
#ifndef PLAY_TUI_EVENT_H
#define PLAY_TUI_EVENT_H

#include "play/tui/rect.h"

#define CONTROL(letter) ((letter)&0x1F)

/* A key below INPUT_NONE is the byte that was typed. */
enum input {
    INPUT_NONE = 256, /* Something that has no meaning here. */
    INPUT_CLOSED,     /* The terminal is gone; every later event is this too. */
    INPUT_TIME,       /* No key: the frame is out of date. */
    INPUT_LIGHT,      /* No key: the terminal says that its background is light. */
    INPUT_ENTER,
    INPUT_ESCAPE,
    INPUT_BACKSPACE,
    INPUT_DELETE,
    INPUT_UP,
    INPUT_DOWN,
    INPUT_LEFT,
    INPUT_RIGHT,
    INPUT_PAGE_UP,
    INPUT_PAGE_DOWN,
    INPUT_PAGE_LEFT,
    INPUT_PAGE_RIGHT,
    INPUT_HOME,
    INPUT_END,
    INPUT_LEFT_CLICK,
    INPUT_MIDDLE_CLICK,
    INPUT_RIGHT_CLICK,
    INPUT_COUNT
};

struct event {
    int key;
    struct point at; /* Of a click. */
    bool is_wheel;   /* The key is an arrow, for a turn of the mouse's wheel. */
};

static inline bool is_click(struct event event)
{
    return event.key >= INPUT_LEFT_CLICK && event.key <= INPUT_RIGHT_CLICK;
}

#endif
