/* Which key does what. */
#ifndef TUI_BINDINGS_H
#define TUI_BINDINGS_H

#include "host/scene.h"
#include "tui/event.h"

enum host_key {
    HOST_KEY_SECOND = 'f',
    HOST_KEY_UNDO = 'u',
    HOST_KEY_REDO = 'U',
    HOST_KEY_HINT = 't',
    HOST_KEY_RESTART = 'R',
    HOST_KEY_NEW = 'n',
    HOST_KEY_SAVE = 's',
    HOST_KEY_HELP = '?',
    HOST_KEY_QUIT = 'q'
};

/* Turns a key that stands for another into that one: h into the left arrow, space into Enter. */
int usual_key(int key);

/* How far a key goes down a list or a page of this height; 0 if it is not such a key. */
int lines_to_go(int key, int height);

/* Gives each of the scene's actions a key of its own: the one that it asked for, if that is free.
 */
void bind_actions(const struct scene *scene, char keys[SCENE_ACTION_LIMIT]);

#endif
