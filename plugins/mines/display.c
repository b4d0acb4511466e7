/* The board as text. */
#include "game.h"

#include <string.h>

enum {
    LABEL_WIDTH = 2,
    CELL_WIDTH = 3,
    LINE_SIZE = LABEL_WIDTH + MAX_SIDE * CELL_WIDTH + 1
};

static struct face revealed_face(int content)
{
    if (content == MINE) {
        return (struct face){'X', GAMEHOST_BAD};
    }
    if (content == 0) {
        return (struct face){'0', GAMEHOST_FAINT};
    }
    return (struct face){(char)('0' + content),
                         (enum gamehost_style)(GAMEHOST_HUE_1 + content - 1)};
}

struct face display_face(const struct board *board, struct cell cell)
{
    const int content = board->content[cell.row][cell.column];
    switch (board->cover[cell.row][cell.column]) {
    case REVEALED:
        return revealed_face(content);
    case FLAGGED:
        return content != MINE && board_is_over(board) ? (struct face){'!', GAMEHOST_BAD}
                                                       : (struct face){'F', GAMEHOST_MARKED};
    default:
        return content == MINE && board_is_over(board) ? (struct face){'*', GAMEHOST_STRONG}
                                                       : (struct face){'.', GAMEHOST_COVERED};
    }
}

const char *display_ending(const struct board *board)
{
    return board->exploded ? "Boom! You opened a mine. Game over."
                           : "You win! Every safe cell is open.";
}

static void put_label(char *text, int number)
{
    text[0] = (char)(number < 10 ? ' ' : '0' + number / 10);
    text[1] = (char)('0' + number % 10);
}

static void write_styled(const struct gamehost_host *host, enum gamehost_style style,
                         const char *start, const char *end)
{
    host->style(host, style);
    host->write(host, start, (size_t)(end - start));
}

static void end_line(const struct gamehost_host *host)
{
    host->style(host, GAMEHOST_PLAIN);
    host->write(host, "\n", 1);
}

static void display_column_labels(const struct board *board, const struct gamehost_host *host)
{
    char line[LINE_SIZE];
    memset(line, ' ', sizeof line);
    char *end = line + LABEL_WIDTH;
    for (int column = 0; column < board->columns; column++) {
        end += CELL_WIDTH;
        put_label(end - LABEL_WIDTH, column + 1);
    }
    write_styled(host, GAMEHOST_FAINT, line, end);
    end_line(host);
}

/* The row is built in a buffer, and written in runs of one style. */
static void display_row(const struct board *board, const struct gamehost_host *host, int row)
{
    char line[LINE_SIZE];
    memset(line, ' ', sizeof line);
    put_label(line, row + 1);
    enum gamehost_style style = GAMEHOST_FAINT;
    const char *run = line;
    char *end = line + LABEL_WIDTH;
    for (int column = 0; column < board->columns; column++) {
        const struct face face = display_face(board, (struct cell){row, column});
        if (face.style != style) {
            write_styled(host, style, run, end);
            style = face.style;
            run = end;
        }
        end += CELL_WIDTH;
        end[-1] = face.symbol;
    }
    write_styled(host, style, run, end);
    end_line(host);
}

void Display_Board(const struct board *board, const struct gamehost_host *host)
{
    if (host->muted) {
        return;
    }
    host->new_page(host);
    host->style(host, GAMEHOST_STRONG);
    host->print(host, "Minesweeper  Mines: %d  Flags: %d", board->mines, board->flags);
    end_line(host);
    end_line(host);
    display_column_labels(board, host);
    for (int row = 0; row < board->rows; row++) {
        display_row(board, host, row);
    }
    end_line(host);
}

void display_prompt(const struct board *board, const struct gamehost_host *host)
{
    if (!board_is_over(board)) {
        host->print(host, "o ROW COL to open, f ROW COL to flag, x to exit -> ");
        return;
    }
    host->style(host, board->exploded ? GAMEHOST_BAD : GAMEHOST_GOOD);
    host->print(host, "%s", display_ending(board));
    end_line(host);
}
