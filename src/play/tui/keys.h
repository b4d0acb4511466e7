/* What keys mean to the host, on every page. */
#ifndef PLAY_TUI_KEYS_H
#define PLAY_TUI_KEYS_H

#include "play/tui/event.h"

enum host_key {
    HOST_KEY_SECOND = 'f',
    HOST_KEY_UNDO = 'u',
    HOST_KEY_REDO = 'U',
    HOST_KEY_HINT = 't',
    HOST_KEY_NOTES = 'c',
    HOST_KEY_PAUSE = 'p',
    HOST_KEY_RESTART = 'R',
    HOST_KEY_NEW = 'n',
    HOST_KEY_SAVE = 's',
    HOST_KEY_HELP = '?',
    HOST_KEY_QUIT = 'q'
};

/* Turns a key that stands for another into that one: h into the left arrow, space into Enter. */
int usual_key(int key);

static inline bool closes_page(int key)
{
    return key == INPUT_ESCAPE || key == HOST_KEY_QUIT || key == INPUT_CLOSED;
}

/* How far a key goes down a list or a page of this height; 0 if it is not such a key. */
int lines_to_go(int key, int height);

#endif
