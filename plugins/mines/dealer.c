/* A test player clears the board. Wherever it is stuck, a mine in its way is moved, and it plays
 * on. That may undo its earlier proofs, so it plays again, until it needs no help.
 *
 * Frozen: saved games depend on every draw here. There is no floating point. */
#include "dealer.h"

#include "trial.h"

enum {
    MOST_STEPS = 10 * 1000 * 1000,
    STEPS_PER_CELL = 1000, /* For repairing one deal. */
    MOST_DEALS = 20,
    SPOTS_PER_STEP = 8 /* Looking at a spot is quicker than reasoning about it. */
};

/* Cells by their place in a stuck trial. */
enum kind {
    MINE_AT_FRONT, /* Unknown, and beside an open cell. */
    MINE_IN_WALL,  /* Known, and beside an unknown cell. */
    SAFE_BEYOND,   /* Unknown, and beside no open cell. */
    SAFE_AT_FRONT,
    SAFE_BEHIND, /* Open. */
    OTHER
};

static bool touches_open_cell(const struct trial *trial, int spot)
{
    for (int i = 0; i < NEIGHBOURS; i++) {
        if (trial->known[spot + trial->grid.around[i]] == KNOWN_OPEN) {
            return true;
        }
    }
    return false;
}

static enum kind kind_of(const struct trial *trial, int spot)
{
    switch (trial->known[spot]) {
    case KNOWN_NOTHING:
        if (trial->room[spot] < NEIGHBOURS && touches_open_cell(trial, spot)) {
            return trial->is_mine[spot] ? MINE_AT_FRONT : SAFE_AT_FRONT;
        }
        return trial->is_mine[spot] ? OTHER : SAFE_BEYOND;
    case KNOWN_MINE:
        return trial->room[spot] > 0 ? MINE_IN_WALL : OTHER;
    case KNOWN_OPEN:
        return SAFE_BEHIND;
    default:
        return OTHER;
    }
}

/* A random cell of this kind, or 0. The first opening and its neighbours are left alone. */
static int pick(struct trial *trial, const struct gamehost_host *host, int first, enum kind kind)
{
    const struct grid *grid = &trial->grid;
    int16_t spots[MAX_CELLS];
    uint64_t count = 0;
    for (int spot = grid->first; spot < grid->end; spot++) {
        if (kind_of(trial, spot) == kind &&
            (trial->is_mine[spot] || !grid_touch(grid, spot, first))) {
            spots[count++] = (int16_t)spot;
        }
    }
    trial->steps += grid->rows * grid->columns / SPOTS_PER_STEP;
    return count > 0 ? spots[host->random_below(host, count)] : 0;
}

static bool move_a_mine(struct trial *trial, const struct gamehost_host *host, int first)
{
    int from = pick(trial, host, first, MINE_AT_FRONT);
    if (from == 0) {
        from = pick(trial, host, first, MINE_IN_WALL);
    }
    int to = pick(trial, host, first, SAFE_BEYOND);
    if (to == 0) {
        to = pick(trial, host, first, host->random_below(host, 2) ? SAFE_AT_FRONT : SAFE_BEHIND);
    }
    if (to == 0) {
        to = pick(trial, host, first, SAFE_AT_FRONT);
    }
    if (from == 0 || to == 0) {
        return false;
    }
    trial_flip(trial, from);
    trial_flip(trial, to);
    return true;
}

static bool repair(struct trial *trial, const struct gamehost_host *host, int first)
{
    const long limit = trial->steps + (long)STEPS_PER_CELL * trial->grid.rows * trial->grid.columns;
    for (trial_begin(trial, first); !trial_reason(trial); trial_begin(trial, first)) {
        do {
            if (trial->steps > limit || trial->steps > MOST_STEPS ||
                !move_a_mine(trial, host, first)) {
                return false;
            }
        } while (!trial_reason(trial));
    }
    return true;
}

/* Leaves the board with no mines if it fails. */
static bool repair_board(struct board *board, struct trial *trial, const struct gamehost_host *host,
                         struct cell first)
{
    for (int row = 0; row < board->rows; row++) {
        for (int column = 0; column < board->columns; column++) {
            const int spot = grid_spot(&trial->grid, (struct cell){row, column});
            trial->is_mine[spot] = board->content[row][column] == MINE;
        }
    }
    const bool is_fair = repair(trial, host, grid_spot(&trial->grid, first));
    for (int row = 0; row < board->rows; row++) {
        for (int column = 0; column < board->columns; column++) {
            const int spot = grid_spot(&trial->grid, (struct cell){row, column});
            board->content[row][column] = is_fair && trial->is_mine[spot] ? MINE : 0;
        }
    }
    return is_fair;
}

/* On a small, crowded board, repairs can go round in circles. Only then is it dealt again. */
bool dealer_repair(struct board *board, const struct gamehost_host *host, struct cell first)
{
    struct trial trial = {.grid = grid_of(board->rows, board->columns)};
    for (int deals = 1; !repair_board(board, &trial, host, first); deals++) {
        if (deals == MOST_DEALS || trial.steps > MOST_STEPS) {
            return false;
        }
        Place_Mines(board, host, first);
    }
    return true;
}
