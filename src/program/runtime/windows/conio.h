/* gamehost's stand-in for conio.h: single keys, read from a terminal. */
#ifndef GAMEHOST_CONIO_H
#define GAMEHOST_CONIO_H

#include "gamehost-console.h"

/* Windows gives a special key as two numbers: one of these, and then the key's own. */
#define GAMEHOST_FUNCTION_KEY 0
#define GAMEHOST_CURSOR_KEY 224

GAMEHOST_INLINE int _ungetch(int key)
{
    if (gamehost_console.has_key) {
        return EOF;
    }
    gamehost_console.has_key = 1;
    return gamehost_console.key = key;
}

/* Reads the rest of an escape code, which a terminal sends all at once. */
GAMEHOST_INLINE int gamehost_read_special_key(void)
{
    static const struct {
        const char *code;
        int key;
    } keys[] = {{"P", 59},   {"Q", 60},   {"R", 61},   {"S", 62},   {"15~", 63},  {"17~", 64},
                {"18~", 65}, {"19~", 66}, {"20~", 67}, {"21~", 68}, {"H", 71},    {"1~", 71},
                {"A", 72},   {"5~", 73},  {"D", 75},   {"C", 77},   {"F", 79},    {"4~", 79},
                {"B", 80},   {"6~", 81},  {"2~", 82},  {"3~", 83},  {"23~", 133}, {"24~", 134}};
    char code[8] = "";
    size_t i = 0;
    int byte = gamehost_read_byte();
    if (byte != '[' && byte != 'O') {
        _ungetch(byte);
        return '\033';
    }
    for (byte = 0; byte < '@' && i + 1 < sizeof code && gamehost_has_input(0); i++) {
        byte = gamehost_read_byte();
        code[i] = (char)byte;
    }
    for (i = 0; i < sizeof keys / sizeof keys[0]; i++) {
        if (strcmp(code, keys[i].code) == 0) {
            return _ungetch(keys[i].key) < 71 ? GAMEHOST_FUNCTION_KEY : GAMEHOST_CURSOR_KEY;
        }
    }
    return '\033';
}

GAMEHOST_INLINE int _getch(void)
{
    struct termios before;
    int key = 0;
    fflush(stdout);
    gamehost_console.misses = 0;
    if (gamehost_console.has_key) {
        gamehost_console.has_key = 0;
        return gamehost_console.key;
    }
    if (gamehost_begin_keys(&before)) {
        key = gamehost_read_byte();
        key = key == '\033' && gamehost_has_input(0) ? gamehost_read_special_key() : key;
        gamehost_end_keys(&before);
    } else {
        key = getchar();
    }
    return key == '\n' ? '\r' : key == 127 ? '\b' : key;
}

GAMEHOST_INLINE int _kbhit(void)
{
    struct termios before;
    int is_hit = 0;
    fflush(stdout);
    gamehost_console.has_polled = 1;
    if (gamehost_console.has_key) {
        return 1;
    }
    if (!gamehost_begin_keys(&before)) {
        return ungetc(getchar(), stdin) != EOF;
    }
    /* A program that keeps asking is waiting for a key, which gamehost sees only if it blocks. */
    is_hit = gamehost_has_input(gamehost_console.misses > 0 ? 1 : 0);
    gamehost_console.misses = !is_hit;
    gamehost_end_keys(&before);
    return is_hit;
}

GAMEHOST_INLINE int _putch(int character)
{
    return putchar(character);
}

GAMEHOST_INLINE int _getche(void)
{
    const int key = _getch();
    return key == EOF ? EOF : _putch(key);
}

/* The older names. */

GAMEHOST_INLINE int getch(void)
{
    return _getch();
}

GAMEHOST_INLINE int getche(void)
{
    return _getche();
}

GAMEHOST_INLINE int kbhit(void)
{
    return _kbhit();
}

GAMEHOST_INLINE int putch(int character)
{
    return _putch(character);
}

GAMEHOST_INLINE int ungetch(int key)
{
    return _ungetch(key);
}

#endif
