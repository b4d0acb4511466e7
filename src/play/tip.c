#include "config.h"

#include "play/tip.h"

#include "util/text.h"

#include <sys/ioctl.h>
#include <unistd.h>

#ifdef HAVE_CURSES
#define USUAL_TIP "Type :help for the commands, or start with --tui for the full screen."
#define CRAMPED_TIP "The board does not fit: start with --tui to scroll it. :help has the commands."
#else
#define USUAL_TIP "Type :help for the commands."
#define CRAMPED_TIP "The board does not fit this window. Type :help for the commands."
#endif

static struct span last_page(const struct reply *reply)
{
    size_t start = 0;
    for (size_t i = 0; i < reply->style_count; i++) {
        start = reply->styles[i].is_new_page ? reply->styles[i].offset : start;
    }
    return span_from(reply->output, start);
}

static bool fits_window(struct span page)
{
    struct winsize window;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_col == 0) {
        return true;
    }
    for (size_t rows = 1; page.length > 0; rows++) {
        if (columns_of(span_take(&page, '\n')) > window.ws_col || rows > window.ws_row) {
            return false;
        }
    }
    return true;
}

static bool seems_lost(struct span typed)
{
    const struct span word = span_trim(typed);
    return span_is_any_case(word, "help") || span_is(word, "?") || span_is_any_case(word, "q");
}

/* A game with no view prints prose, which may well wrap. */
const char *tip_for(const struct session *session, const struct span *typed)
{
    if (session_is_over(session)) {
        return NULL;
    }
    const struct reply *reply = session_reply(session);
    if (session_game(session)->view && reply->result != GAMEHOST_REJECTED &&
        !fits_window(last_page(reply))) {
        return CRAMPED_TIP;
    }
    return !typed || seems_lost(*typed) ? USUAL_TIP : NULL;
}

void tip_add(struct buffer *out, const char *tip, struct span prompt, bool has_color)
{
    buffer_print(out, "\r\033[K%s%s%s\n", has_color ? "\033[2m" : "", tip,
                 has_color ? "\033[0m" : "");
    buffer_add(out, prompt);
}
