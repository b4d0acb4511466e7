#include "play/tui/input.h"

#include "play/tui/escape.h"
#include "util/memory.h"

#include <curses.h>

#define ESC 0x1B
#define DEL 0x7F
#define ESCAPE_KEY_MILLISECONDS 50 /* An ESC with nothing behind it for this long is the key. */
#define SEQUENCE_MILLISECONDS 500
#define SEQUENCE_LIMIT 64

void input_set_up(void)
{
    /* Not raw(), so that Ctrl-C and Ctrl-Z still send their signals. */
    cbreak();
    noecho();
    keypad(stdscr, TRUE);
    keyok(KEY_MOUSE, FALSE);
    set_escdelay(ESCAPE_KEY_MILLISECONDS);
}

static int read_key(int milliseconds)
{
    wtimeout(stdscr, milliseconds);
    return wgetch(stdscr);
}

/* A sequence is read to its end even if it means nothing, or its letters would act as keys. */
static struct event read_escape(void)
{
    char bytes[SEQUENCE_LIMIT];
    struct span sequence = {bytes, 0};
    while (!escape_is_whole(sequence) && sequence.length < sizeof bytes) {
        const int key = read_key(sequence.length == 0 ? 0 : SEQUENCE_MILLISECONDS);
        if (key == ERR) {
            break;
        }
        /* A report that starts with ']' may end in an ESC and a backslash. */
        const bool is_next_key =
            key >= KEY_MIN || (key == ESC && !span_starts_with(sequence, span_of("]")));
        if (is_next_key || (sequence.length == 0 && key != '[' && key != 'O' && key != ']')) {
            ungetch(key);
            break;
        }
        bytes[sequence.length++] = (char)key;
    }
    return escape_decode(sequence);
}

static int translate(int key)
{
    static const struct {
        int from, to;
    } keys[] = {
        {'\n', INPUT_ENTER},
        {'\r', INPUT_ENTER},
        {KEY_ENTER, INPUT_ENTER},
        {'\b', INPUT_BACKSPACE},
        {DEL, INPUT_BACKSPACE},
        {KEY_BACKSPACE, INPUT_BACKSPACE},
        {KEY_DC, INPUT_DELETE},
        {KEY_UP, INPUT_UP},
        {KEY_DOWN, INPUT_DOWN},
        {KEY_LEFT, INPUT_LEFT},
        {KEY_RIGHT, INPUT_RIGHT},
        {KEY_PPAGE, INPUT_PAGE_UP},
        {KEY_NPAGE, INPUT_PAGE_DOWN},
        {KEY_SR, INPUT_PAGE_UP},
        {KEY_SF, INPUT_PAGE_DOWN},
        {KEY_SLEFT, INPUT_PAGE_LEFT},
        {KEY_SRIGHT, INPUT_PAGE_RIGHT},
        {KEY_HOME, INPUT_HOME},
        {KEY_END, INPUT_END},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i].from == key) {
            return keys[i].to;
        }
    }
    return key < INPUT_NONE ? key : INPUT_NONE;
}

bool input_read(struct event *event)
{
    const int key = read_key(0);
    if (key != ERR) {
        *event = key == ESC ? read_escape() : (struct event){.key = translate(key)};
    }
    return key != ERR;
}
