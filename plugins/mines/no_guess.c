#include "no_guess.h"

#include "solver/grid.h"

#include <string.h>

/* The prover plays a board for the dealer, and opens only what it can prove safe.
 *
 * Frozen: what it can prove decides the board that a seed deals. So it shares no code with the
 * hints, which are free to improve, but must always prove at least as much. */

enum knowledge {
    KNOWN_MARGIN,
    KNOWN_NOTHING,
    KNOWN_MINE,
    KNOWN_OPEN
};

/* The arrays are indexed by spot. */
struct prover {
    struct grid grid;
    long steps; /* The work done so far. */
    uint8_t is_mine[MAX_SPOTS];
    uint8_t known[MAX_SPOTS]; /* Of enum knowledge. */
    uint8_t room[MAX_SPOTS];  /* The unknown cells around. */
    uint8_t need[MAX_SPOTS];  /* The mines among those. */
    int unknown_mines, unknown_safe;

    /* Open cells whose surroundings have changed: to look at alone, and then in pairs. */
    struct worklist {
        int count;
        int16_t spots[MAX_SPOTS];
        bool holds[MAX_SPOTS];
    } singles, pairs;
};

static void worklist_add(struct worklist *worklist, int spot)
{
    if (!worklist->holds[spot]) {
        worklist->holds[spot] = true;
        worklist->spots[worklist->count++] = (int16_t)spot;
    }
}

static int worklist_take(struct worklist *worklist)
{
    const int spot = worklist->spots[--worklist->count];
    worklist->holds[spot] = false;
    return spot;
}

static bool is_clue(const struct prover *prover, int spot)
{
    return prover->known[spot] == KNOWN_OPEN && prover->room[spot] > 0;
}

/* Adds a cell to the unknown ones (1), or takes it from them (-1). */
static void count_unknown(struct prover *prover, int spot, int change)
{
    const int mines = prover->is_mine[spot] * change;
    prover->steps++;
    prover->unknown_mines += mines;
    prover->unknown_safe += change - mines;
    for (int i = 0; i < NEIGHBOURS; i++) {
        const int neighbour = spot + prover->grid.around[i];
        prover->room[neighbour] = (uint8_t)(prover->room[neighbour] + change);
        prover->need[neighbour] = (uint8_t)(prover->need[neighbour] + mines);
        if (is_clue(prover, neighbour)) {
            worklist_add(&prover->singles, neighbour);
        }
    }
}

/* The caller has proven what the cell is. */
static void learn(struct prover *prover, int spot)
{
    count_unknown(prover, spot, -1);
    prover->known[spot] = prover->is_mine[spot] ? KNOWN_MINE : KNOWN_OPEN;
    if (is_clue(prover, spot)) {
        worklist_add(&prover->singles, spot);
    }
}

/* Forgets all that was proven, and opens `first`. The grid and the mines must be set. */
static void prover_begin(struct prover *prover, int first)
{
    const struct grid *grid = &prover->grid;
    memset(prover->known, KNOWN_MARGIN, (size_t)grid->size);
    memset(prover->room, 0, (size_t)grid->size);
    memset(prover->need, 0, (size_t)grid->size);
    prover->unknown_mines = prover->unknown_safe = 0;
    for (int row = 0; row < grid->rows; row++) {
        for (int column = 0; column < grid->columns; column++) {
            const int spot = grid_spot(grid, (struct cell){row, column});
            prover->known[spot] = KNOWN_NOTHING;
            count_unknown(prover, spot, 1);
        }
    }
    learn(prover, first);
}

/* A number that needs no more mines, or all that it has room for. */
static void reason_alone(struct prover *prover, int clue)
{
    if (prover->need[clue] != 0 && prover->need[clue] != prover->room[clue]) {
        worklist_add(&prover->pairs, clue);
        return;
    }
    for (int i = 0; i < NEIGHBOURS; i++) {
        if (prover->known[clue + prover->grid.around[i]] == KNOWN_NOTHING) {
            learn(prover, clue + prover->grid.around[i]);
        }
    }
}

/* Lists the unknown cells that touch `clue` and not `other`, and counts them. */
static int list_own_cells(const struct prover *prover, int clue, int other, int *spots)
{
    int count = 0;
    for (int i = 0; i < NEIGHBOURS; i++) {
        const int spot = clue + prover->grid.around[i];
        if (prover->known[spot] == KNOWN_NOTHING && !grid_touch(&prover->grid, spot, other)) {
            spots[count++] = spot;
        }
    }
    return count;
}

/* If one number needs as many more mines than another as it has cells of its own, those are all
 * mines, and the other's own cells are all safe. */
static void reason_in_pair(struct prover *prover, int a, int b)
{
    int spots[2 * NEIGHBOURS];
    const int own_to_a = list_own_cells(prover, a, b, spots);
    const int own_to_b = list_own_cells(prover, b, a, spots + own_to_a);
    const int excess = prover->need[a] - prover->need[b];
    prover->steps++;
    if (excess == own_to_a || -excess == own_to_b) {
        for (int i = 0; i < own_to_a + own_to_b; i++) {
            learn(prover, spots[i]);
        }
    }
}

static void reason_in_pairs(struct prover *prover, int clue)
{
    for (int down = -2; down <= 2 && is_clue(prover, clue); down++) {
        for (int right = -2; right <= 2; right++) {
            const int other = clue + down * prover->grid.stride + right;
            if (other != clue && is_clue(prover, other)) {
                reason_in_pair(prover, clue, other);
            }
        }
    }
}

/* Reasons as far as it can, and tells whether that clears the board. */
static bool prover_reason(struct prover *prover)
{
    while (prover->singles.count > 0 || prover->pairs.count > 0) {
        if (prover->singles.count > 0) {
            reason_alone(prover, worklist_take(&prover->singles));
        } else {
            reason_in_pairs(prover, worklist_take(&prover->pairs));
        }
    }
    /* With every mine found, the count of mines proves the rest safe. */
    return prover->unknown_safe == 0 || prover->unknown_mines == 0;
}

/* Puts a mine in a safe cell or takes one away, in mid-play. What was proven may no longer
 * follow, so only a play with no such change shows that a board is fair. */
static void prover_flip(struct prover *prover, int spot)
{
    const bool was_known = prover->known[spot] != KNOWN_NOTHING;
    if (!was_known) {
        count_unknown(prover, spot, -1);
    }
    prover->is_mine[spot] = !prover->is_mine[spot];
    prover->known[spot] = KNOWN_NOTHING;
    count_unknown(prover, spot, 1);
    if (was_known) {
        learn(prover, spot);
    }
}

/* The dealer lets the prover clear the board. Wherever that is stuck, a mine in its way is moved,
 * and it plays on. That may undo its earlier proofs, so it plays again, until it needs no help.
 *
 * Frozen: saved games depend on every draw here. There is no floating point. */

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
