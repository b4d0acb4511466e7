/* Moves as text: reading them from an input line, judging them, and spelling them. */
#ifndef MINES_MOVE_H
#define MINES_MOVE_H

#include "board.h"
#include "gamehost.h"

enum verb {
    VERB_OPEN = 'o',
    VERB_FLAG = 'f',
    VERB_EXIT = 'x'
};

struct move {
    enum verb verb;
    struct cell cell;
};

/* Why a move is bad. */
enum problem {
    PROBLEM_NONE,
    PROBLEM_NOT_A_MOVE,
    PROBLEM_NO_CELL,
    PROBLEM_OFF_THE_BOARD,
    PROBLEM_FLAGGED,
    PROBLEM_ALREADY_OPEN,
    PROBLEM_FLAG_COUNT,
    PROBLEM_NO_FAIR_BOARD
};

/* The unread part of an input line. */
struct reader {
    const char *next;
    const char *end;
};

enum {
    MOVE_TEXT_SIZE = 32
};

/* Skips to the next move, and tells whether there is one. */
bool move_follows(struct reader *reader);
enum problem move_read(struct reader *reader, struct move *move);
enum problem move_check(const struct board *board, struct move move);

/* Prints one line that says what was wrong and what is expected. */
void move_explain(const struct board *board, const struct gamehost_host *host, struct move move,
                  enum problem problem);

/* Writes the input line of an opening or a flag, and returns `text`. */
const char *move_spell(struct move move, char text[static MOVE_TEXT_SIZE]);

#endif
