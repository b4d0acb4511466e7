/* Plays the game that it is linked with. The first line holds its arguments; the rest is input. */
#include "host/plugin_subject.h"
#include "host/scene.h"
#include "host/undo.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void look_at(struct undoable *play)
{
    const struct instance *instance = play->subject->game->instance(play->subject);
    struct scene scene = {0};
    struct gamehost_hint hint;
    scene_capture(&scene, instance);
    if (scene.problem) {
        abort();
    }
    if (!instance_is_over(instance)) {
        undoable_hint(play, &hint);
    }
    scene_free(&scene);
}

static void play_lines(struct undoable *play, const struct reply *reply, struct span lines)
{
    while (lines.length > 0 && reply->kind != REPLY_EXITED) {
        reply = undoable_line(play, span_take(&lines, '\n'));
        if (reply->kind == REPLY_FAULT && !reply->is_refusal) {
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
    struct undoable play = {0};
    struct subject *subject = plugin_subject_create(&gamehost_plugin);
    const struct launch launch = {.setup = {.arguments = &arguments, .seed = size},
                                  .output_limit = DEFAULT_MAX_OUTPUT,
                                  .is_live = true};
    if (words_split(&arguments, span_take(&lines, '\n'), &error)) {
        const struct reply *reply = undoable_start(&play, subject, &launch);
        if (reply->result != GAMEHOST_REJECTED) {
            play_lines(&play, reply, lines);
        }
    }
    undoable_free(&play);
    subject->destroy(subject);
    words_free(&arguments);
    return 0;
}
