#include "tools/validate/script.h"

void script_reset(struct script *script, uint64_t seed)
{
    script->seed = seed;
    script->preset = 0;
    script->has_argument = false;
    script->length = 0;
}

bool script_add_line(struct script *script, struct span line)
{
    if (line.length >= sizeof script->text - script->length) {
        return false;
    }
    memcpy(script->text + script->length, line.bytes, line.length);
    script->length += line.length;
    script->text[script->length++] = '\n';
    return true;
}

size_t script_offset_of(const struct script *script, size_t line)
{
    struct span rest = script_lines(script);
    for (size_t i = 0; i < line; i++) {
        span_take(&rest, '\n');
    }
    return script->length - rest.length;
}

void script_cut(struct script *script, size_t start, size_t end)
{
    memmove(script->text + start, script->text + end, script->length - end);
    script->length -= end - start;
}
