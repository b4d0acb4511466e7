#include "util/progress.h"

#include "util/clock.h"
#include "util/terminal.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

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
    done = done < progress->total ? done : progress->total;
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
