#include "host/colon_command.h"

#include "util/text.h"

static const char *const names[COMMAND_UNKNOWN] = {
    [COMMAND_UNDO] = ":undo", [COMMAND_REDO] = ":redo", [COMMAND_RESTART] = ":restart",
    [COMMAND_HINT] = ":hint", [COMMAND_HELP] = ":help", [COMMAND_SEED] = ":seed",
    [COMMAND_SAVE] = ":save", [COMMAND_QUIT] = ":quit",
};

static enum colon_command find_command(struct span name, struct error *error)
{
    struct suggestion suggestion = {.typed = name};
    for (enum colon_command command = COMMAND_UNDO; command < COMMAND_UNKNOWN; command++) {
        if (span_is_any_case(name, names[command])) {
            return command;
        }
        suggestion_offer(&suggestion, names[command]);
    }
    set_error(error, "there is no command '%.*s'%s", SPAN_SHOWN(name),
              suggestion.nearest ? "" : "; :help lists them");
    suggestion_add_to(&suggestion, error);
    return COMMAND_UNKNOWN;
}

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
    const enum colon_command command = find_command(span_slice(line, 0, name_length), error);
    if (command != COMMAND_UNKNOWN && command != COMMAND_SAVE && rest->length > 0) {
        set_error(error, "%s takes nothing after it", names[command]);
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
