#include "util/terminal.h"

#include "util/clock.h"
#include "util/file.h"

#include <inttypes.h>
#include <unistd.h>

/* Progress */

#define QUIET_SECONDS 0.25
#define REDRAW_SECONDS 0.1
#define BAR_WIDTH 20
#define ERASE_LINE "\r\033[K"

struct progress progress_start(const char *unit, uint64_t total)
{
    return (struct progress){
        .unit = unit,
        .total = total,
        .next_draw = clock_seconds() + QUIET_SECONDS,
        .is_enabled = total > 0 && terminal_is_capable(STDERR_FILENO),
    };
}

void progress_show(struct progress *progress, uint64_t done)
{
    if (!progress->is_enabled || clock_seconds() < progress->next_draw) {
        return;
    }
    done = MIN(done, progress->total);
    const int filled = (int)((double)done / (double)progress->total * BAR_WIDTH);
    fflush(stdout);
    fprintf(stderr, ERASE_LINE "[%-*.*s] %" PRIu64 " of %" PRIu64 " %s", BAR_WIDTH, filled,
            "####################", done, progress->total, progress->unit);
    progress->is_drawn = true;
    progress->next_draw = clock_seconds() + REDRAW_SECONDS;
}

void progress_erase(struct progress *progress)
{
    if (progress->is_drawn) {
        fputs(ERASE_LINE, stderr);
        progress->is_drawn = false;
    }
}

/* The terminal */

bool terminal_is_capable(int fd)
{
    const char *name = getenv("TERM");
    return name && name[0] != '\0' && strcmp(name, "dumb") != 0 && isatty(fd);
}

bool terminal_wants_color(int fd, enum color_choice choice)
{
    if (choice != COLOR_AUTO) {
        return choice == COLOR_ALWAYS;
    }
    const char *no_color = getenv("NO_COLOR");
    return (!no_color || no_color[0] == '\0') && terminal_is_capable(fd);
}

void terminal_end_line(int fd, struct span shown)
{
    if (span_last_line(shown).length > 0 && isatty(fd)) {
        write_all(fd, span_of("\n"));
    }
}
