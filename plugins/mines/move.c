#include "move.h"

#include <stdio.h>
#include <string.h>

/* These ignore the locale, which <ctype.h> would not. */
static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static bool is_separator(char c)
{
    return c == ' ' || c == ',' || (c >= '\t' && c <= '\r');
}

static bool at_boundary(const struct reader *reader)
{
    return reader->next == reader->end || is_separator(*reader->next);
}

bool move_follows(struct reader *reader)
{
    while (reader->next < reader->end && is_separator(*reader->next)) {
        reader->next++;
    }
    return reader->next < reader->end;
}

/* Whether the letters, in either case, are the name or its initial. */
static bool spells(const char *letters, size_t length, const char *name)
{
    if (length != 1 && length != strlen(name)) {
        return false;
    }
    for (size_t i = 0; i < length; i++) {
        if (letters[i] != name[i] && letters[i] != name[i] - 'a' + 'A') {
            return false;
        }
    }
    return true;
}

static bool read_verb(struct reader *reader, enum verb *verb)
{
    const char *word = reader->next;
    while (reader->next < reader->end && is_letter(*reader->next)) {
        reader->next++;
    }
    const size_t length = (size_t)(reader->next - word);
    if (spells(word, length, "x")) {
        *verb = VERB_EXIT;
        return at_boundary(reader);
    }
    if (spells(word, length, "flag")) {
        *verb = VERB_FLAG;
        return true;
    }
    *verb = VERB_OPEN;
    return is_digit(*word) || spells(word, length, "open");
}

/* A number too long for any board stops growing, and is then simply off the board. */
static bool read_coordinate(struct reader *reader, int *index)
{
    if (!move_follows(reader)) {
        return false;
    }
    int number = 0;
    for (; reader->next < reader->end && is_digit(*reader->next); reader->next++) {
        if (number <= MAX_SIDE) {
            number = number * 10 + (*reader->next - '0');
        }
    }
    *index = number - 1;
    return at_boundary(reader);
}

enum problem move_read(struct reader *reader, struct move *move)
{
    *move = (struct move){0};
    if (!read_verb(reader, &move->verb)) {
        return PROBLEM_NOT_A_MOVE;
    }
    if (move->verb == VERB_EXIT ||
        (read_coordinate(reader, &move->cell.row) && read_coordinate(reader, &move->cell.column))) {
        return PROBLEM_NONE;
    }
    return PROBLEM_NO_CELL;
}

enum problem move_check(const struct board *board, struct move move)
{
    const int row = move.cell.row;
    const int column = move.cell.column;
    if (row < 0 || row >= board->rows || column < 0 || column >= board->columns) {
        return PROBLEM_OFF_THE_BOARD;
    }
    const enum cover cover = board->cover[row][column];
    if (move.verb == VERB_FLAG) {
        return cover == REVEALED ? PROBLEM_ALREADY_OPEN : PROBLEM_NONE;
    }
    if (cover == REVEALED &&
        board_count_around(board, move.cell, FLAGGED) != board->content[row][column]) {
        return PROBLEM_FLAG_COUNT;
    }
    return cover == FLAGGED ? PROBLEM_FLAGGED : PROBLEM_NONE;
}

static void explain_flag_count(const struct board *board, const struct gamehost_host *host,
                               struct cell cell)
{
    const int number = board->content[cell.row][cell.column];
    host->print(host, "The %d at %d %d needs %d flag%s around it to open the rest, but has %d.\n",
                number, cell.row + 1, cell.column + 1, number, number == 1 ? "" : "s",
                board_count_around(board, cell, FLAGGED));
}

void move_explain(const struct board *board, const struct gamehost_host *host, struct move move,
                  enum problem problem)
{
    const int row = move.cell.row + 1;
    const int column = move.cell.column + 1;
    switch (problem) {
    case PROBLEM_NONE:
        break;
    case PROBLEM_NOT_A_MOVE:
        host->print(host, "That is not a move. Type o ROW COL, f ROW COL or x.\n");
        break;
    case PROBLEM_NO_CELL:
        host->print(host, "A move needs two numbers, a row and a column, as in %c 1 2.\n",
                    (char)move.verb);
        break;
    case PROBLEM_OFF_THE_BOARD:
        host->print(host, "That cell is off the board. Rows are 1 to %d and columns 1 to %d.\n",
                    board->rows, board->columns);
        break;
    case PROBLEM_FLAGGED:
        host->print(host, "Cell %d %d is flagged. Lift the flag with f %d %d before opening it.\n",
                    row, column, row, column);
        break;
    case PROBLEM_ALREADY_OPEN:
        host->print(host, "Cell %d %d is already open. Only a hidden cell can be flagged.\n", row,
                    column);
        break;
    case PROBLEM_FLAG_COUNT:
        explain_flag_count(board, host, move.cell);
        break;
    case PROBLEM_NO_FAIR_BOARD:
        host->print(host,
                    "Found no board that reasoning alone clears from %d %d. "
                    "Open another cell, or play with other options.\n",
                    row, column);
        break;
    }
}

const char *move_spell(struct move move, char text[static MOVE_TEXT_SIZE])
{
    snprintf(text, MOVE_TEXT_SIZE, "%c %d %d", (char)move.verb, move.cell.row + 1,
             move.cell.column + 1);
    return text;
}
