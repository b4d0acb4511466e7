/* The commands that programs written for Windows give to system(), told apart by the name that this
 * one is run under. Only on a screen do they do anything. */
#include "conio.h"

#include <strings.h>

static void pause_for_key(void)
{
    fputs("Press any key to continue . . . ", stdout);
    _getch();
    putchar('\n');
}

/* Two hexadecimal digits: the background, and the text. */
static void set_colors(const char *digits)
{
    gamehost_set_colors(digits ? (int)strtol(digits, NULL, 16) : GAMEHOST_PLAIN_COLORS);
    gamehost_console.has_colors = 0; /* They are to outlast this process. */
}

int main(int argc, char **argv)
{
    if (argc == 0 || !gamehost_has_screen()) {
        return EXIT_SUCCESS;
    }
    const char *name = basename(argv[0]);
    name += name[0] == '@';
    if (strcasecmp(name, "cls") == 0 || strcasecmp(name, "clear") == 0) {
        gamehost_clear_screen();
    } else if (strcasecmp(name, "pause") == 0) {
        pause_for_key();
    } else if (strcasecmp(name, "color") == 0) {
        set_colors(argv[1]);
    }
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
