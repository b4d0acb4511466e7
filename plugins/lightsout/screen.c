/* Drawing is most of the cost of a turn, so the screen is built in memory and written once.
 * Each put_ function takes the end of the text so far, and returns the new end. */
#include "screen.h"

enum {
    MAX_LINES = 2 + LIGHTSOUT_MAX_SIZE,
    MAX_LINE_LENGTH = 3 + 2 * LIGHTSOUT_MAX_SIZE + 1,
    MAX_SCREEN_LENGTH = MAX_LINES * MAX_LINE_LENGTH + (int)sizeof LIGHTSOUT_PROMPT
};

static char units_digit(int number)
{
    return (char)('0' + number % 10);
}

static char tens_digit(int number)
{
    return (char)(number < 10 ? ' ' : '0' + number / 10);
}

static bool has_wide_labels(const struct lightsout *board)
{
    return board->size >= 10;
}

static char *put_text(char *end, const char *text)
{
    while (*text != '\0') {
        *end++ = *text++;
    }
    return end;
}

/* Two-digit labels would run together over cells two wide, so each digit gets its own line. */
static char *put_column_labels(char *end, const struct lightsout *board, char (*digit_of)(int))
{
    end = put_text(end, has_wide_labels(board) ? "   " : "  ");
    for (int label = 1; label <= board->size; label++) {
        *end++ = ' ';
        *end++ = digit_of(label);
    }
    *end++ = '\n';
    return end;
}

static char *put_rows(char *end, const struct lightsout *board)
{
    for (int row = 0; row < board->size; row++) {
        if (has_wide_labels(board)) {
            *end++ = tens_digit(row + 1);
        }
        *end++ = units_digit(row + 1);
        *end++ = ' ';
        for (int column = 0; column < board->size; column++) {
            const char half = get(board, row, column) ? '#' : ' ';
            *end++ = half;
            *end++ = half;
        }
        *end++ = '\n';
    }
    return end;
}

void lightsout_print_screen(const struct lightsout *board, const struct gamehost_host *host)
{
    if (host->muted) {
        return;
    }
    char screen[MAX_SCREEN_LENGTH];
    char *end = screen;
    if (has_wide_labels(board)) {
        end = put_column_labels(end, board, tens_digit);
    }
    end = put_column_labels(end, board, units_digit);
    end = put_rows(end, board);
    end = put_text(end, LIGHTSOUT_PROMPT);
    host->write(host, screen, (size_t)(end - screen));
}
