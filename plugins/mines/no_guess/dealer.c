/* The prover clears the board. Wherever it is stuck, a mine in its way is moved, and it plays
 * on. That may undo its earlier proofs, so it plays again, until it needs no help.
 *
 * Frozen: saved games depend on every draw here. There is no floating point. */
#include "dealer.h"

#include "prover.h"

enum {
    MOST_STEPS = 10 * 1000 * 1000,
    STEPS_PER_CELL = 1000, /* For repairing one deal. */
    MOST_DEALS = 20,
    SPOTS_PER_STEP = 8 /* Looking at a spot is quicker than reasoning about it. */
};

/* Cells by their place in a stuck prover. */
enum kind {
    MINE_AT_FRONT, /* Unknown, and beside an open cell. */
    MINE_AT_EDGE,  /* Known, and beside an unknown cell. */
    SAFE_BEYOND,   /* Unknown, and beside no open cell. */
    SAFE_AT_FRONT,
    SAFE_BEHIND, /* Open. */
    OTHER
};

static bool touches_open_cell(const struct prover *prover, int spot)
{
    for (int i = 0; i < NEIGHBOURS; i++) {
        if (prover->known[spot + prover->grid.around[i]] == KNOWN_OPEN) {
            return true;
        }
    }
    return false;
}

static enum kind kind_of(const struct prover *prover, int spot)
{
    switch (prover->known[spot]) {
    case KNOWN_NOTHING:
        if (prover->room[spot] < NEIGHBOURS && touches_open_cell(prover, spot)) {
            return prover->is_mine[spot] ? MINE_AT_FRONT : SAFE_AT_FRONT;
        }
        return prover->is_mine[spot] ? OTHER : SAFE_BEYOND;
    case KNOWN_MINE:
        return prover->room[spot] > 0 ? MINE_AT_EDGE : OTHER;
    case KNOWN_OPEN:
        return SAFE_BEHIND;
    default:
        return OTHER;
    }
}

/* A random cell of this kind, or 0. The first opening and its neighbours are left alone. */
static int pick(struct prover *prover, const struct gamehost_host *host, int first, enum kind kind)
{
    const struct grid *grid = &prover->grid;
    int16_t spots[MAX_CELLS];
    uint64_t count = 0;
    for (int spot = grid->first; spot < grid->end; spot++) {
        if (kind_of(prover, spot) == kind &&
            (prover->is_mine[spot] || !grid_touch(grid, spot, first))) {
            spots[count++] = (int16_t)spot;
        }
    }
    prover->steps += grid->rows * grid->columns / SPOTS_PER_STEP;
    return count > 0 ? spots[host->random_below(host, count)] : 0;
}

static bool move_a_mine(struct prover *prover, const struct gamehost_host *host, int first)
{
    int from = pick(prover, host, first, MINE_AT_FRONT);
    if (from == 0) {
        from = pick(prover, host, first, MINE_AT_EDGE);
    }
    int to = pick(prover, host, first, SAFE_BEYOND);
    if (to == 0) {
        to = pick(prover, host, first, host->random_below(host, 2) ? SAFE_AT_FRONT : SAFE_BEHIND);
    }
    if (to == 0) {
        to = pick(prover, host, first, SAFE_AT_FRONT);
    }
    if (from == 0 || to == 0) {
        return false;
    }
    prover_flip(prover, from);
    prover_flip(prover, to);
    return true;
}

static bool repair(struct prover *prover, const struct gamehost_host *host, int first)
{
    const long limit =
        prover->steps + (long)STEPS_PER_CELL * prover->grid.rows * prover->grid.columns;
    for (prover_begin(prover, first); !prover_reason(prover); prover_begin(prover, first)) {
        do {
            if (prover->steps > limit || prover->steps > MOST_STEPS ||
                !move_a_mine(prover, host, first)) {
                return false;
            }
        } while (!prover_reason(prover));
    }
    return true;
}

bool dealer_repair(struct dealer *dealer, struct board *board, const struct gamehost_host *host,
                   struct cell first)
{
    struct prover prover = {.grid = grid_of(board->rows, board->columns), .steps = dealer->steps};
    for (int row = 0; row < board->rows; row++) {
        for (int column = 0; column < board->columns; column++) {
            const int spot = grid_spot(&prover.grid, (struct cell){row, column});
            prover.is_mine[spot] = board->content[row][column] == MINE;
        }
    }
    const bool is_fair = repair(&prover, host, grid_spot(&prover.grid, first));
    for (int row = 0; row < board->rows; row++) {
        for (int column = 0; column < board->columns; column++) {
            const int spot = grid_spot(&prover.grid, (struct cell){row, column});
            board->content[row][column] = is_fair && prover.is_mine[spot] ? MINE : 0;
        }
    }
    dealer->deals++;
    dealer->steps = prover.steps;
    return is_fair;
}

bool dealer_gives_up(const struct dealer *dealer)
{
    return dealer->deals == MOST_DEALS || dealer->steps > MOST_STEPS;
}
