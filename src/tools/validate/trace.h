/* All that a game let be seen during one play, to compare with another. Zeroed, it is empty. */
#ifndef TOOLS_VALIDATE_TRACE_H
#define TOOLS_VALIDATE_TRACE_H

#include "host/scene.h"
#include "tools/validate/child_run.h"

struct trace_item {
    enum game_entry entry;
    size_t turn; /* The number of lines that had been reached. */
    size_t end;  /* Of its text. */
};

struct trace {
    struct buffer text;
    struct trace_item *items;
    size_t count, capacity;
    size_t turn; /* For the items to come. */
};

void trace_add_result(struct trace *trace, enum game_entry entry, enum gamehost_result result);
void trace_add_output(struct trace *trace, enum game_entry entry, struct span output);
void trace_add_scene(struct trace *trace, enum game_entry entry, const struct scene *scene);
void trace_add_hint(struct trace *trace, const struct gamehost_hint *hint);

/* Adds lines that show the first difference, with each trace under its label. False if none. */
bool trace_describe_difference(struct buffer *out, const struct trace traces[2],
                               const char *const labels[2]);

void trace_free(struct trace *trace);

#endif
