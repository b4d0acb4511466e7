/* Every hint starts here, from nothing. So the loops over the board have no branches and run over
 * whole chunks, and the compiler does a chunk at a time. */
#include "position.h"

#include <string.h>

enum {
    MARGIN = NO_NUMBER + 1 /* A need that is neither an open cell's nor a covered one's. */
};

/* The same as end - first, in a form that shows the compiler that no chunk is partial. */
static int whole_chunks(const struct grid *grid)
{
    return (grid->end - grid->first) & -GRID_CHUNK;
}

static void sum_around(const struct grid *grid, const uint8_t *restrict terms,
                       uint8_t *restrict sums)
{
    const uint8_t *level = terms + grid->first;
    const uint8_t *above = level - grid->stride;
    const uint8_t *below = level + grid->stride;
    const int length = whole_chunks(grid);
    sums += grid->first;
    for (int i = 0; i < length; i++) {
        sums[i] = (uint8_t)(above[i - 1] + above[i] + above[i + 1] + level[i - 1] + level[i + 1] +
                            below[i - 1] + below[i] + below[i + 1]);
    }
}

/* Gives each open cell its number as its need, and each covered one NO_NUMBER. */
static void copy_open_numbers(struct position *position, const struct board *board)
{
    const struct grid grid = position->grid;
    uint8_t cover[MAX_SPOTS];
    memset(cover, REVEALED, (size_t)grid.size);
    memset(position->need, MARGIN, (size_t)grid.size);
    for (int row = 0; row < grid.rows; row++) {
        const int start = grid_spot(&grid, (struct cell){row, 0});
        memcpy(&cover[start], board->cover[row], (size_t)grid.columns);
        memcpy(&position->need[start], board->content[row], (size_t)grid.columns);
    }
    uint8_t *const need = position->need + grid.first;
    const int length = whole_chunks(&grid);
    for (int i = 0; i < length; i++) {
        const uint8_t number = need[i];
        need[i] = cover[grid.first + i] == REVEALED ? number : NO_NUMBER;
    }
}

/* Proves the mines around each number that has no more covered neighbours than it needs. */
static void prove_plain_mines(struct position *position)
{
    const struct grid grid = position->grid;
    const int length = whole_chunks(&grid);
    uint8_t *const unknown = position->unknown + grid.first;
    uint8_t *const proven = position->proven + grid.first;
    uint8_t *const need = position->need + grid.first;
    uint8_t *const room = position->room + grid.first;
    uint8_t is_full[MAX_SPOTS];
    uint8_t sums[MAX_SPOTS];
    memset(is_full, 0, (size_t)grid.size);

    for (int i = 0; i < length; i++) {
        unknown[i] = need[i] == NO_NUMBER;
    }
    sum_around(&grid, position->unknown, position->room);
    for (int i = 0; i < length; i++) {
        is_full[grid.first + i] = need[i] == room[i];
    }
    sum_around(&grid, is_full, sums);
    int found = 0;
    for (int i = 0; i < length; i++) {
        const uint8_t is_mine = unknown[i] & (sums[grid.first + i] != 0);
        proven[i] = is_mine;
        unknown[i] ^= is_mine;
        found += is_mine;
    }
    position->mines -= found;
    sum_around(&grid, position->proven, sums);
    for (int i = 0; i < length; i++) {
        need[i] = (uint8_t)(need[i] - sums[grid.first + i]);
        room[i] = (uint8_t)(room[i] - sums[grid.first + i]);
    }
}

void position_see(struct position *position, const struct board *board)
{
    position->grid = grid_of(board->rows, board->columns);
    position->mines = board->mines;
    const size_t size = (size_t)position->grid.size;
    memset(position->unknown, 0, size);
    memset(position->proven, 0, size);
    memset(position->room, 0, size);
    copy_open_numbers(position, board);
    prove_plain_mines(position);
}

void position_after(struct position *after, const struct position *before, int spot, int need)
{
    const size_t size = (size_t)before->grid.size;
    after->grid = before->grid;
    after->mines = before->mines;
    memcpy(after->unknown, before->unknown, size);
    memcpy(after->proven, before->proven, size);
    memcpy(after->need, before->need, size);
    memcpy(after->room, before->room, size);
    after->unknown[spot] = 0;
    after->need[spot] = (uint8_t)need;
    for (int i = 0; i < NEIGHBOURS; i++) {
        after->room[spot + after->grid.around[i]]--;
    }
}

void position_prove_mine(struct position *position, int spot)
{
    position->unknown[spot] = 0;
    position->proven[spot] = 1;
    position->mines--;
    for (int i = 0; i < NEIGHBOURS; i++) {
        position->need[spot + position->grid.around[i]]--;
        position->room[spot + position->grid.around[i]]--;
    }
}

int position_count_unknown(const struct position *position)
{
    const uint8_t *unknown = position->unknown + position->grid.first;
    const int length = whole_chunks(&position->grid);
    int count = 0;
    for (int i = 0; i < length; i++) {
        count += unknown[i];
    }
    return count;
}

struct spots position_unknown_around(const struct position *position, int spot)
{
    struct spots spots = {0};
    for (int i = 0; i < NEIGHBOURS; i++) {
        const int neighbour = spot + position->grid.around[i];
        spots.at[spots.count] = (int16_t)neighbour;
        spots.count += position->unknown[neighbour];
    }
    return spots;
}

int position_next_clue(const struct position *position, int spot)
{
    while (spot < position->grid.end && !position_is_clue(position, spot)) {
        spot++;
    }
    return spot;
}
