#include "display.h"

#include "move.h"

#include <stdio.h>
#include <string.h>

#define PROMPT "o ROW COL to open, f ROW COL to flag, x to exit -> "

enum {
    LABEL_WIDTH = 2,
    CELL_WIDTH = 3,
    LINE_SIZE = LABEL_WIDTH + MAX_SIDE * CELL_WIDTH + 1
};

struct face {
    char symbol;
    enum gamehost_style style;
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

static struct face face_of(const struct board *board, int row, int column)
{
    const int content = board->content[row][column];
    switch (board->cover[row][column]) {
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

static const char *ending(const struct board *board)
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
        const struct face face = face_of(board, row, column);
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
        host->write(host, PROMPT, strlen(PROMPT));
        return;
    }
    host->style(host, board->exploded ? GAMEHOST_BAD : GAMEHOST_GOOD);
    host->print(host, "%s", ending(board));
    end_line(host);
}

/* The line that a click types, or NULL if the move is bad or would open nothing. */
static const char *click_line(const struct board *board, struct move move,
                              char text[static MOVE_TEXT_SIZE])
{
    if (board_is_over(board) || move_check(board, move) != FAULT_NONE) {
        return NULL;
    }
    if (board->cover[move.cell.row][move.cell.column] == REVEALED &&
        board_count_around(board, move.cell, HIDDEN) == 0) {
        return NULL;
    }
    return move_spell(move, text);
}

static void view_cell(const struct board *board, const struct gamehost_view *view, struct cell cell)
{
    const struct face face = face_of(board, cell.row, cell.column);
    const char text[] = {face.symbol, '\0'};
    char left[MOVE_TEXT_SIZE];
    char right[MOVE_TEXT_SIZE];
    view->cell(view, cell.row, cell.column, text, face.style,
               click_line(board, (struct move){VERB_OPEN, cell}, left),
               click_line(board, (struct move){VERB_FLAG, cell}, right));
}

void display_view(const struct board *board, const struct gamehost_view *view)
{
    char score[32];
    snprintf(score, sizeof score, "Mines left: %d", board->mines - board->flags);
    view->status(view, board_is_over(board) ? ending(board) : score);
    view->grid(view, board->rows, board->columns, "open", "flag");
    for (int row = 0; row < board->rows; row++) {
        for (int column = 0; column < board->columns; column++) {
            view_cell(board, view, (struct cell){row, column});
        }
    }
}
