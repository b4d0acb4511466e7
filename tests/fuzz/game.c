/* Plays the game that it is linked with. The first line holds its arguments; the rest is input. */
#include "host/scene.h"
#include "host/undoable.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void look_at(struct undoable *play)
{
    struct scene scene = {0};
    struct gamehost_hint hint;
    scene_capture(&scene, undoable_instance(play));
    if (scene.problem) {
        abort();
    }
    if (!instance_is_over(undoable_instance(play))) {
        undoable_hint(play, &hint);
    }
    scene_free(&scene);
}

static void play_lines(struct undoable *play, struct span lines)
{
    struct error refusal;
    while (lines.length > 0 && !instance_is_over(undoable_instance(play))) {
        const struct answer *answer = undoable_line(play, span_take(&lines, '\n'), &refusal);
        if (answer && answer->fault != FAULT_NONE) {
            abort();
        }
    }
    look_at(play);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct span lines = {(const char *)data, size};
    struct words arguments = {0};
    struct error error;
    struct undoable *play = undoable_create(&gamehost_plugin);
    if (words_split(&arguments, span_take(&lines, '\n'), &error) &&
        undoable_start(play, size, &arguments)->result != GAMEHOST_REJECTED) {
        play_lines(play, lines);
    }
    undoable_destroy(play);
    words_free(&arguments);
    return 0;
}
