/* All that decides one play. It holds no pointer, so it can be copied, and kept in the notes that
 * outlive a crash. A zeroed script is empty. */
#ifndef TOOLS_VALIDATE_SCRIPT_H
#define TOOLS_VALIDATE_SCRIPT_H

#include "util/line_reader.h"

#define SCRIPT_LINE_LIMIT 400
#define SCRIPT_ARGUMENT_SIZE 512

struct script {
    uint64_t seed;
    size_t preset;     /* Counted from 1, or 0. Its arguments replace those that the user gave. */
    bool has_argument; /* One more, after those that the user gave. */
    char argument[SCRIPT_ARGUMENT_SIZE];
    size_t length;
    char text[INPUT_LINE_LIMIT + 16 * KIB]; /* What the game is fed, each line with a newline. */
};

static inline struct span script_lines(const struct script *script)
{
    return (struct span){script->text, script->length};
}

static inline size_t script_line_count(const struct script *script)
{
    return span_count(script_lines(script), '\n');
}

void script_reset(struct script *script, uint64_t seed);

/* False, with nothing changed, if there is no room. */
bool script_add_line(struct script *script, struct span line);

/* Where the line of that index starts; the length, if there is no such line. */
size_t script_offset_of(const struct script *script, size_t line);

/* Removes the bytes from `start` to before `end`. */
void script_cut(struct script *script, size_t start, size_t end);

#endif
