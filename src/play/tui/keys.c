#include "play/tui/keys.h"

int usual_key(int key)
{
    switch (key) {
    case 'h':
        return INPUT_LEFT;
    case 'j':
        return INPUT_DOWN;
    case 'k':
        return INPUT_UP;
    case 'l':
        return INPUT_RIGHT;
    case ' ':
        return INPUT_ENTER;
    case CONTROL('r'):
        return HOST_KEY_REDO;
    default:
        return key;
    }
}

int lines_to_go(int key, int height)
{
    switch (key) {
    case INPUT_UP:
        return -1;
    case INPUT_DOWN:
        return 1;
    case INPUT_PAGE_UP:
        return -larger(1, height);
    case INPUT_PAGE_DOWN:
        return larger(1, height);
    default:
        return 0;
    }
}
