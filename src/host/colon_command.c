#include "host/colon_command.h"

#include "util/text.h"

/* In the order of the enum, from COMMAND_UNDO on. */
static const char *const names[] = {":undo", ":redo", ":restart", ":hint",
                                    ":help", ":seed", ":save",    ":quit"};

enum colon_command colon_command_parse(struct span line, struct span *rest, struct error *error)
{
    if (span_ends_with(line, "\r")) {
        line.length--;
    }
    *rest = line;
    if (!span_skip(rest, ":") || span_starts_with(*rest, span_of(":"))) {
        return COMMAND_NONE;
    }
    size_t name_length = 0;
    while (name_length < line.length && !is_blank(line.bytes[name_length])) {
        name_length++;
    }
    *rest = span_trim(span_from(line, name_length));
    struct suggestion suggestion = {.typed = span_slice(line, 0, name_length)};
    const size_t index = find_or_suggest(&suggestion, names, COUNT_OF(names));
    const enum colon_command command = (enum colon_command)(COMMAND_UNDO + index);
    if (command == COMMAND_UNKNOWN) {
        set_error(error, "there is no command '%.*s'%s", SPAN_SHOWN(suggestion.typed),
                  suggestion.nearest ? "" : "; :help lists them");
        suggestion_add_to(&suggestion, error);
    } else if (command != COMMAND_SAVE && rest->length > 0) {
        set_error(error, "%s takes nothing after it", names[index]);
        return COMMAND_UNKNOWN;
    }
    return command;
}

void colon_command_quote(struct buffer *line, const char *move)
{
    struct span lines = span_of(move);
    buffer_set(line, span_of(move[0] == ':' ? ":" : ""));
    buffer_add(line, span_take(&lines, '\n'));
}
