#include "play/replies.h"

#include "host/colon_command.h"
#include "host/plugin.h"
#include "util/memory.h"
#include "util/text.h"

#include <ctype.h>
#include <stdlib.h>

void reply_with_hint(struct buffer *out, const struct gamehost_hint *hint)
{
    if (hint->move[0]) {
        struct buffer line = {0};
        colon_command_quote(&line, hint->move);
        buffer_add_text(out, "Hint: ");
        add_visible(out, buffer_span(&line));
        buffer_free(&line);
    }
    buffer_add_text(out, hint->move[0] ? " (" : "No hint: ");
    add_visible(out, span_of(hint->reason[0] ? hint->reason : "the game gives no reason"));
    buffer_add_text(out, hint->move[0] ? ")\n" : "\n");
}

void add_game_help(struct buffer *out, const char *heading, const char *lines)
{
    if (!lines || !lines[0]) {
        return;
    }
    buffer_print(out, "%s:\n", heading);
    for (struct span rest = span_of(lines); rest.length > 0;) {
        const struct span line = span_take(&rest, '\n');
        buffer_add_text(out, span_starts_with(line, span_of("  ")) ? "" : "  ");
        add_visible(out, line);
        buffer_add_byte(out, '\n');
    }
}

void reply_with_help(struct buffer *out, const struct session *session)
{
    add_game_help(out, "Moves", session_game(session)->moves);
    buffer_add_text(out, "Commands:\n"
                         "  :hint        suggest a move, and say why\n"
                         "  :undo :redo  take back a move, or play it again\n"
                         "  :restart     start this game again\n"
                         "  :save FILE   save the game; gamehost --resume=FILE goes on with it\n"
                         "  :seed        show the command that deals this game again\n"
                         "  :help        show this\n"
                         "  :quit        leave\n"
                         "  ::TEXT       send :TEXT to the game\n");
    if (session_game(session)->flags & GAMEHOST_KEEPS_SECRET) {
        buffer_add_text(out, "This game keeps a secret, so it has no undo, redo or restart.\n");
    } else if (!game_has_undo(session_game(session))) {
        buffer_add_text(out, "This game has no undo, redo or restart.\n");
    }
}

void reply_with_seed(struct buffer *out, const struct session *session)
{
    session_add_command_line(session, out);
    buffer_add_byte(out, '\n');
}

/* A name may be given bare, spaces and all, or quoted; "~/" is the home folder. */
static char *path_of(struct span file)
{
    struct words words = {0};
    struct error unused;
    const bool is_quoted = (file.bytes[0] == '\'' || file.bytes[0] == '"') &&
                           words_split(&words, file, &unused) && words.count == 1;
    const char *home = getenv("HOME");
    char *path = is_quoted ? copy_string(words.items[0])
                 : home && span_starts_with(file, span_of("~/"))
                     ? format_string("%s%.*s", home, (int)file.length - 1, file.bytes + 1)
                     : copy_span(file);
    words_free(&words);
    return path;
}

void reply_to_save(struct buffer *out, struct session *session, struct span file)
{
    if (file.length == 0 || memchr(file.bytes, '\0', file.length)) {
        buffer_add_text(out, "Not saved: name a file, as in :save game.transcript\n");
        return;
    }
    char *path = path_of(file);
    struct error error;
    const enum save_outcome outcome = session_save(session, path, false, &error);
    if (outcome == SAVE_DONE) {
        buffer_add_text(out, "Saved. To go on later: ");
        session_add_resume_line(session, path, out);
    } else {
        buffer_add_text(out, "Not saved: ");
        add_visible(out, span_of(error.message));
        buffer_add_text(out, outcome == SAVE_WOULD_REPLACE ? "; choose another name" : "");
    }
    buffer_add_byte(out, '\n');
    free(path);
}

void reply_with_refusal(struct buffer *out, const struct error *refusal)
{
    const size_t start = out->length;
    add_visible(out, span_of(refusal->message));
    buffer_add_text(out, span_ends_with(buffer_span(out), "?") ? "\n" : ".\n");
    out->bytes[start] = (char)toupper((unsigned char)out->bytes[start]);
}
