#include "util/terminal.h"

#include "util/file.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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
