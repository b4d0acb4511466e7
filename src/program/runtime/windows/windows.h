/* gamehost's stand-in for windows.h: the console calls that coursework uses, on a terminal. */
#ifndef GAMEHOST_WINDOWS_H
#define GAMEHOST_WINDOWS_H

#include "gamehost-console.h"

#include <ctype.h>
#include <sys/ioctl.h>
#include <sys/time.h>

typedef int BOOL, INT, LONG;
typedef char CHAR, TCHAR;
typedef short SHORT;
typedef unsigned char BYTE;
typedef unsigned short WORD;
typedef unsigned DWORD, UINT;
typedef void *HANDLE, *HWND;

typedef struct _COORD {
    SHORT X, Y;
} COORD;

typedef struct _SMALL_RECT {
    SHORT Left, Top, Right, Bottom;
} SMALL_RECT;

typedef struct _CONSOLE_SCREEN_BUFFER_INFO {
    COORD dwSize, dwCursorPosition;
    WORD wAttributes;
    SMALL_RECT srWindow;
    COORD dwMaximumWindowSize;
} CONSOLE_SCREEN_BUFFER_INFO;

typedef struct _CONSOLE_CURSOR_INFO {
    DWORD dwSize;
    BOOL bVisible;
} CONSOLE_CURSOR_INFO;

#ifndef TRUE
#define TRUE 1
#define FALSE 0
#endif
#define TEXT(text) text
#define CP_UTF8 65001

#define STD_INPUT_HANDLE ((DWORD)-10)
#define STD_OUTPUT_HANDLE ((DWORD)-11)
#define STD_ERROR_HANDLE ((DWORD)-12)
#define INVALID_HANDLE_VALUE ((HANDLE)-1)
#define ENABLE_VIRTUAL_TERMINAL_PROCESSING 0x0004

#define FOREGROUND_BLUE 0x0001
#define FOREGROUND_GREEN 0x0002
#define FOREGROUND_RED 0x0004
#define FOREGROUND_INTENSITY 0x0008
#define BACKGROUND_BLUE 0x0010
#define BACKGROUND_GREEN 0x0020
#define BACKGROUND_RED 0x0040
#define BACKGROUND_INTENSITY 0x0080

#define GAMEHOST_UNUSED __attribute__((unused))

/* There is one console, so no call looks at its handle. */
#define GAMEHOST_HANDLE HANDLE console GAMEHOST_UNUSED

GAMEHOST_INLINE HANDLE GetStdHandle(DWORD which GAMEHOST_UNUSED)
{
    return &gamehost_console;
}

GAMEHOST_INLINE BOOL SetConsoleCursorPosition(GAMEHOST_HANDLE, COORD place)
{
    if (place.X < 0 || place.Y < 0) {
        return FALSE;
    }
    gamehost_move_cursor(place.X, place.Y);
    return TRUE;
}

GAMEHOST_INLINE BOOL SetConsoleTextAttribute(GAMEHOST_HANDLE, WORD colors)
{
    gamehost_set_colors(colors);
    return TRUE;
}

/* Reads a number of the terminal's answer, and the character after it. */
GAMEHOST_INLINE int gamehost_read_number(void)
{
    int number = 0;
    int byte = 0;
    while (isdigit(byte = gamehost_read_byte())) {
        number = number % 1000 * 10 + byte - '0';
    }
    return number;
}

/* Asks the terminal, unless keys are waiting: they would be lost ahead of its answer. */
GAMEHOST_INLINE void gamehost_find_cursor(void)
{
    struct termios before;
    int byte = 0;
    if (!gamehost_can_draw() || !gamehost_begin_keys(&before)) {
        return;
    }
    if (!gamehost_has_input(0)) {
        gamehost_draw("\033[6n");
        fflush(stdout);
        while (byte != '[' && byte != EOF) {
            byte = gamehost_read_byte();
        }
        gamehost_console.y = gamehost_read_number() - 1;
        gamehost_console.x = gamehost_read_number() - 1;
    }
    gamehost_end_keys(&before);
}

GAMEHOST_INLINE COORD gamehost_screen_size(void)
{
    struct winsize window;
    COORD size = {80, 24};
    if (ioctl(1, TIOCGWINSZ, &window) == 0 && window.ws_col > 0) {
        size.X = (SHORT)window.ws_col;
        size.Y = (SHORT)window.ws_row;
    }
    return size;
}

GAMEHOST_INLINE BOOL GetConsoleScreenBufferInfo(GAMEHOST_HANDLE, CONSOLE_SCREEN_BUFFER_INFO *info)
{
    gamehost_find_cursor();
    memset(info, 0, sizeof *info);
    info->dwSize = info->dwMaximumWindowSize = gamehost_screen_size();
    info->dwCursorPosition.X = (SHORT)gamehost_console.x;
    info->dwCursorPosition.Y = (SHORT)gamehost_console.y;
    info->wAttributes =
        (WORD)(gamehost_console.has_colors ? gamehost_console.colors : GAMEHOST_PLAIN_COLORS);
    info->srWindow.Right = (SHORT)(info->dwSize.X - 1);
    info->srWindow.Bottom = (SHORT)(info->dwSize.Y - 1);
    return TRUE;
}

GAMEHOST_INLINE BOOL GetConsoleCursorInfo(GAMEHOST_HANDLE, CONSOLE_CURSOR_INFO *info)
{
    info->dwSize = 25;
    info->bVisible = !gamehost_console.is_cursor_hidden;
    return TRUE;
}

GAMEHOST_INLINE BOOL SetConsoleCursorInfo(GAMEHOST_HANDLE, const CONSOLE_CURSOR_INFO *info)
{
    gamehost_console.is_cursor_hidden = !info->bVisible;
    gamehost_draw(info->bVisible ? "\033[?25h" : "\033[?25l");
    return TRUE;
}

/* With the next call, this is how Microsoft's manual clears the screen. */
GAMEHOST_INLINE BOOL FillConsoleOutputCharacter(GAMEHOST_HANDLE, CHAR character, DWORD count,
                                                COORD from, DWORD *done)
{
    const COORD size = gamehost_screen_size();
    const int room = (size.Y - from.Y) * size.X - from.X;
    *done = 0;
    if (gamehost_can_draw()) {
        printf("\0337\033[%d;%dH", from.Y + 1, from.X + 1);
        for (; *done < count && (int)*done < room; ++*done) {
            putchar(character);
        }
        gamehost_draw("\0338");
    }
    return TRUE;
}

/* A terminal cannot change the colours of what it shows already. */
GAMEHOST_INLINE BOOL FillConsoleOutputAttribute(GAMEHOST_HANDLE, WORD colors GAMEHOST_UNUSED,
                                                DWORD count, COORD from GAMEHOST_UNUSED,
                                                DWORD *done)
{
    *done = count;
    return TRUE;
}

/* In a loop around kbhit(), keys that are pressed meanwhile must not show. */
GAMEHOST_INLINE void Sleep(DWORD milliseconds)
{
    struct termios before;
    const int hides_keys = gamehost_console.has_polled && gamehost_begin_keys(&before);
    fflush(stdout);
    poll(NULL, 0, (int)milliseconds);
    if (hides_keys) {
        gamehost_end_keys(&before);
    }
}

GAMEHOST_INLINE DWORD GetTickCount(void)
{
    struct timeval now;
    gettimeofday(&now, NULL);
    return (DWORD)now.tv_sec * 1000 + (DWORD)now.tv_usec / 1000;
}

/* Silent, but it takes its time. */
GAMEHOST_INLINE BOOL Beep(DWORD pitch GAMEHOST_UNUSED, DWORD milliseconds)
{
    Sleep(milliseconds);
    return TRUE;
}

GAMEHOST_INLINE BOOL GetConsoleMode(GAMEHOST_HANDLE, DWORD *mode)
{
    *mode = ENABLE_VIRTUAL_TERMINAL_PROCESSING;
    return TRUE;
}

/* These set up a window, which is not the program's to change here. They do nothing. */
#define GAMEHOST_IGNORED(name, parameters)                                                         \
    GAMEHOST_INLINE BOOL name parameters                                                           \
    {                                                                                              \
        return TRUE;                                                                               \
    }

GAMEHOST_IGNORED(SetConsoleMode, (GAMEHOST_HANDLE, DWORD mode GAMEHOST_UNUSED))
GAMEHOST_IGNORED(SetConsoleCP, (UINT page GAMEHOST_UNUSED))
GAMEHOST_IGNORED(SetConsoleOutputCP, (UINT page GAMEHOST_UNUSED))
GAMEHOST_IGNORED(SetConsoleTitle, (const void *title GAMEHOST_UNUSED))
GAMEHOST_IGNORED(SetConsoleTitleA, (const char *title GAMEHOST_UNUSED))
GAMEHOST_IGNORED(SetConsoleScreenBufferSize, (GAMEHOST_HANDLE, COORD size GAMEHOST_UNUSED))
GAMEHOST_IGNORED(SetConsoleWindowInfo, (GAMEHOST_HANDLE, BOOL is_absolute GAMEHOST_UNUSED,
                                        const SMALL_RECT *window GAMEHOST_UNUSED))

#endif
