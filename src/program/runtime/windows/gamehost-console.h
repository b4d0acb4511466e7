/* The terminal behind gamehost's stand-ins for windows.h and conio.h.
 *
 * These headers go into other people's programs. So they need no library, suit every C and C++ from
 * C89 on, and add few names: unistd.h would clash with a function called pause() or sleep(). */
#ifndef GAMEHOST_CONSOLE_H
#define GAMEHOST_CONSOLE_H

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>

#define GAMEHOST_INLINE static __inline__ __attribute__((unused))
#define GAMEHOST_PLAIN_COLORS 7

extern long gamehost_read(int fd, void *bytes, size_t length) __asm__("read");
extern int gamehost_setenv(const char *name, const char *value, int replaces) __asm__("setenv");

struct gamehost_console {
    int has_colors, colors; /* As Windows numbers them. */
    int is_cursor_hidden;
    int x, y;               /* Where the cursor was last put or found. */
    int has_polled, misses; /* Of kbhit(). */
    int has_key, key;       /* The second half of a special key, or one that was put back. */
};

/* Weak, so that all of a program's files share one. */
__attribute__((weak)) struct gamehost_console gamehost_console;

/* A transcript of lines has a dumb terminal. */
GAMEHOST_INLINE int gamehost_has_screen(void)
{
    const char *name = getenv("TERM");
    return name && strcmp(name, "dumb") != 0;
}

GAMEHOST_INLINE int gamehost_can_draw(void)
{
    struct termios modes;
    return gamehost_has_screen() && tcgetattr(1, &modes) == 0;
}

GAMEHOST_INLINE void gamehost_draw(const char *code)
{
    if (gamehost_can_draw()) {
        fputs(code, stdout);
    }
}

GAMEHOST_INLINE void gamehost_move_cursor(int x, int y)
{
    gamehost_console.x = x;
    gamehost_console.y = y;
    if (gamehost_can_draw()) {
        printf("\033[%d;%dH", y + 1, x + 1);
    }
}

/* The bits of a colour are blue, green, red and bright. A terminal has red and blue swapped. */
GAMEHOST_INLINE int gamehost_color_code(int color)
{
    return (color & 8 ? 90 : 30) + ((color & 1) << 2 | (color & 2) | (color & 4) >> 2);
}

/* Grey on black are the console's own colours, and so become the terminal's own. */
GAMEHOST_INLINE void gamehost_set_colors(int colors)
{
    const int text = colors & 15;
    const int background = colors >> 4 & 15;
    gamehost_console.has_colors = 1;
    gamehost_console.colors = colors;
    if (gamehost_can_draw()) {
        printf("\033[%d;%dm",
               (colors & 255) == GAMEHOST_PLAIN_COLORS ? 39 : gamehost_color_code(text),
               background == 0 ? 49 : gamehost_color_code(background) + 10);
    }
}

/* Makes keys arrive one by one, and unseen. If this is true, gamehost_end_keys() must follow. */
GAMEHOST_INLINE int gamehost_begin_keys(struct termios *before)
{
    struct termios modes;
    if (tcgetattr(0, before) != 0) {
        return 0;
    }
    modes = *before;
    modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    modes.c_cc[VMIN] = 1;
    modes.c_cc[VTIME] = 0;
    return tcsetattr(0, TCSANOW, &modes) == 0;
}

GAMEHOST_INLINE void gamehost_end_keys(const struct termios *before)
{
    tcsetattr(0, TCSANOW, before);
}

GAMEHOST_INLINE int gamehost_has_input(int milliseconds)
{
    struct pollfd input = {0, POLLIN, 0};
    return poll(&input, 1, milliseconds) > 0;
}

/* Like Windows, it passes by what the C library has read ahead. */
GAMEHOST_INLINE int gamehost_read_byte(void)
{
    unsigned char byte = 0;
    return gamehost_read(0, &byte, 1) == 1 ? byte : EOF;
}

__attribute__((constructor)) static void gamehost_open_console(void)
{
    /* Lets system("CLS") work without gamehost too. The commands lie in a folder beside this. */
    static const char header[] = __FILE__;
    const char *old = getenv("PATH");
    char *path = old && header[0] == '/' ? (char *)malloc(strlen(old) + sizeof header) : NULL;
    if (path) {
        sprintf(path, "%s:%.*s/../bin", old, (int)(strrchr(header, '/') - header), header);
        gamehost_setenv("PATH", path, 1);
        free(path);
    }
    /* Programs count on Windows showing each character at once. */
    if (gamehost_can_draw()) {
        setvbuf(stdout, NULL, _IONBF, 0);
    }
}

/* Their window would close, but a terminal is used again. */
__attribute__((destructor)) static void gamehost_close_console(void)
{
    gamehost_draw(gamehost_console.has_colors ? "\033[m" : "");
    gamehost_draw(gamehost_console.is_cursor_hidden ? "\033[?25h" : "");
}

#endif
