/* The commands that a player can type to come back to a session's game. */
#include "play/state.h"

#include <inttypes.h>

static void add_option(struct buffer *out, const char *name, const char *value)
{
    buffer_print(out, " %s=", name);
    add_quoted(out, value);
}

static void add_program(const struct session *session, struct buffer *out)
{
    buffer_add_text(out, "gamehost");
    for (size_t i = 0; i < session->named_folders; i++) {
        add_option(out, "--plugin-dir", session->folders->items[i]);
    }
}

void session_add_command_line(const struct session *session, struct buffer *out)
{
    add_program(session, out);
    add_option(out, "--game", session->game_as_given);
    buffer_print(out, " --seed=%" PRIu64 "%s", session_seed(session),
                 session->needs_dashes ? " --" : "");
    add_quoted_words(out, &session->arguments);
}

void session_add_resume_line(const struct session *session, const char *path, struct buffer *out)
{
    add_program(session, out);
    /* A transcript holds only the game's name. */
    if (strchr(session->game_as_given, '/')) {
        add_option(out, "--game", session->game_as_given);
    }
    add_option(out, "--resume", path);
    buffer_add_text(out, session->is_on_full_screen ? " --tui" : "");
}

void session_set_full_screen(struct session *session)
{
    session->is_on_full_screen = true;
}
