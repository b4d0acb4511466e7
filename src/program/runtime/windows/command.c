/* The commands that programs written for Windows give to system(), told apart by the name that this
 * one is run under. Only on a screen do they do anything. */
#include "conio.h"

#include <strings.h>

int main(int argc, char **argv)
{
    if (argc == 0 || !gamehost_has_screen()) {
        return EXIT_SUCCESS;
    }
    const char *name = basename(argv[0]);
    name += name[0] == '@';
    if (strcasecmp(name, "cls") == 0 || strcasecmp(name, "clear") == 0) {
        gamehost_draw("\033[2J");
        gamehost_move_cursor(0, 0);
    } else if (strcasecmp(name, "pause") == 0) {
        fputs("Press any key to continue . . . ", stdout);
        _getch();
        putchar('\n');
    } else if (strcasecmp(name, "color") == 0) {
        /* Two hexadecimal digits: the background, and the text. */
        gamehost_set_colors(argv[1] ? (int)strtol(argv[1], NULL, 16) : GAMEHOST_PLAIN_COLORS);
        gamehost_console.has_colors = 0; /* They are to outlast this process. */
    }
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
