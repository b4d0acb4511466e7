/* The solver's counts and searches, against brute force on small boards. */
#include "support.h"

#include "mines/solver/solver.h"

#include <math.h>

#define TOLERANCE 1e-9

enum {
    MOST_CELLS = 20,
    MOST_LAYOUTS = 1 << 16
};

/* A game in progress, with every layout that fits it. Sets of cells are bits. */
struct puzzle {
    struct table table;
    struct position position;
    int cells;
    uint32_t around[MOST_CELLS];
    int count;
    uint32_t layouts[MOST_LAYOUTS];
};

static struct puzzle puzzle;
static struct probabilities probs;

static int spot_of(int n)
{
    return grid_spot(&puzzle.position.grid, nth_cell(&puzzle.table.game.board, n));
}

static int index_of(int spot)
{
    const struct cell cell = grid_cell(&puzzle.position.grid, spot);
    return cell.row * puzzle.table.game.board.columns + cell.column;
}

/* The cell's number in a layout, or MINE. */
static int shown(uint32_t layout, int n)
{
    return layout >> n & 1 ? MINE : __builtin_popcount(layout & puzzle.around[n]);
}

static bool fits(uint32_t layout)
{
    const struct board *board = &puzzle.table.game.board;
    for (int n = 0; n < puzzle.cells; n++) {
        const struct cell cell = nth_cell(board, n);
        if (cover_of(board, cell) == REVEALED && shown(layout, n) != content_of(board, cell)) {
            return false;
        }
    }
    return true;
}

static void list_layouts(void)
{
    const struct board *board = &puzzle.table.game.board;
    uint32_t covered = 0;
    for (int n = 0; n < puzzle.cells; n++) {
        covered |= (uint32_t)(cover_of(board, nth_cell(board, n)) != REVEALED) << n;
        puzzle.around[n] = 0;
        for (int other = 0; other < puzzle.cells; other++) {
            puzzle.around[n] |= (uint32_t)touches(nth_cell(board, n), nth_cell(board, other))
                                << other;
        }
    }
    puzzle.count = 0;
    for (uint32_t layout = covered; layout != 0; layout = (layout - 1) & covered) {
        if (__builtin_popcount(layout) == board->mines && fits(layout)) {
            puzzle.layouts[puzzle.count++] = layout;
        }
    }
}

static void find_probabilities(void)
{
    probs.steps = 1000000;
    ck_assert(probabilities_find(&probs, &puzzle.position));
}

/* Opens a few safe cells anywhere. False if that ends the game. */
static bool make_puzzle(int seed, int rows, int columns)
{
    struct table *table = &puzzle.table;
    puzzle.cells = rows * columns;
    table_start_sized(table, (uint64_t)seed, rows, columns, 2 + seed % 5, "--first=safe");
    for (int tries = 1 + table_draw(table, puzzle.cells / 2); tries > 0; tries--) {
        const struct cell cell = table_any_cell(table);
        if (content_of(&table->game.board, cell) != MINE && !board_is_over(&table->game.board)) {
            table_play(table, 'o', cell);
        }
    }
    if (board_is_over(&table->game.board)) {
        return false;
    }
    position_see(&puzzle.position, &table->game.board);
    list_layouts();
    find_probabilities();
    return true;
}

static int keep_showing(const uint32_t *layouts, int count, int n, int number, uint32_t *kept)
{
    int size = 0;
    for (int i = 0; i < count; i++) {
        if (shown(layouts[i], n) == number) {
            kept[size++] = layouts[i];
        }
    }
    return size;
}

static double true_risk(const uint32_t *layouts, int count, int n)
{
    int mined = 0;
    for (int i = 0; i < count; i++) {
        mined += shown(layouts[i], n) == MINE;
    }
    return (double)mined / count;
}

static void assert_risks(const uint32_t *layouts, int count)
{
    for (int n = 0; n < puzzle.cells; n++) {
        const int spot = spot_of(n);
        const double truth = true_risk(layouts, count, n);
        const double risk = puzzle.position.unknown[spot] ? probability_of_mine(&probs, spot)
                                                          : puzzle.position.proven[spot];
        const bool is_certain = truth == 0 || truth == 1;
        if (is_certain ? risk != truth : fabs(risk - truth) > TOLERANCE) {
            ck_abort_msg("cell %d has risk %g, not %g", n, risk, truth);
        }
    }
}

START_TEST(risks_match_brute_force)
{
    static const int sizes[][2] = {{4, 4}, {2, 8}, {8, 2}, {3, 6}, {5, 3}};
    for (int seed = 0; seed < 600; seed++) {
        if (make_puzzle(seed, sizes[seed / 5 % 5][0], sizes[seed / 5 % 5][1])) {
            assert_risks(puzzle.layouts, puzzle.count);
        }
    }
}
END_TEST

static void assert_outcomes(int n)
{
    static uint32_t kept[MOST_LAYOUTS];
    const int spot = spot_of(n);
    const double share = probs.share[0];
    frontier_assume(&probs.frontier, (struct spots){1, {(int16_t)spot}}, 0);
    frontier_assume(&probs.frontier, position_unknown_around(&puzzle.position, spot), ANY_NEED);
    ck_assert(probabilities_count(&probs));
    const int proven = NO_NUMBER - puzzle.position.need[spot];
    for (int outcome = 0; outcome + proven <= NEIGHBOURS; outcome++) {
        const int count = keep_showing(puzzle.layouts, puzzle.count, n, outcome + proven, kept);
        ck_assert_double_eq_tol(probs.share[outcome] / share, (double)count / puzzle.count,
                                TOLERANCE);
        if (count > 0) {
            probabilities_weigh(&probs, outcome);
            assert_risks(kept, count);
        }
    }
}

START_TEST(risks_after_each_outcome_of_a_guess_match_brute_force)
{
    for (int seed = 0; seed < 600; seed++) {
        if (make_puzzle(seed, 4, 4) && puzzle.position.unknown[spot_of(seed % 16)]) {
            assert_outcomes(seed % 16);
        }
    }
}
END_TEST

static bool has_safe_cell(void)
{
    for (int n = 0; n < puzzle.cells; n++) {
        if (puzzle.position.unknown[spot_of(n)] && probability_of_mine(&probs, spot_of(n)) == 0) {
            return true;
        }
    }
    return false;
}

START_TEST(advice_states_the_true_risk_and_guesses_only_when_forced)
{
    for (int seed = 0; seed < 600; seed++) {
        if (make_puzzle(seed, 3, 5)) {
            const bool is_forced = !has_safe_cell();
            const struct advice advice = solver_advise(&puzzle.position);
            ck_assert_int_eq(advice.risk > 0, is_forced);
            ck_assert_double_eq_tol(advice.risk,
                                    true_risk(puzzle.layouts, puzzle.count, index_of(advice.spot)),
                                    TOLERANCE);
        }
    }
}
END_TEST

enum {
    MOST_SEARCHED = 24,
    ANY_CELL = -1
};

/* The layouts won by the best play that starts with this cell. It tries every order of moves. */
/* NOLINTNEXTLINE(misc-no-recursion): each level has fewer layouts. */
static int most_wins(const uint32_t *layouts, int count, int first)
{
    int best = first == ANY_CELL && count > 0;
    for (int n = 0; n < puzzle.cells && best < count; n++) {
        int wins = 0;
        for (int number = 0; number < MINE && (first == ANY_CELL || n == first); number++) {
            uint32_t kept[MOST_SEARCHED];
            const int size = keep_showing(layouts, count, n, number, kept);
            wins += size < count ? most_wins(kept, size, ANY_CELL) : 0;
        }
        best = wins > best ? wins : best;
    }
    return best;
}

static bool make_forced_guess(int seed)
{
    return make_puzzle(seed, 2 + seed % 2, 6 - seed % 2 * 2) && puzzle.count <= MOST_SEARCHED &&
           !has_safe_cell();
}

START_TEST(the_endgame_plays_as_well_as_a_search_of_every_order)
{
    int tried = 0;
    for (int seed = 0; tried < 150; seed++) {
        if (make_forced_guess(seed)) {
            struct advice advice;
            ck_assert(endgame_choose(&probs, &advice));
            const int wins = most_wins(puzzle.layouts, puzzle.count, ANY_CELL);
            ck_assert_double_eq_tol(advice.win_chance * puzzle.count, wins, TOLERANCE);
            ck_assert_int_eq(most_wins(puzzle.layouts, puzzle.count, index_of(advice.spot)), wins);
            tried++;
        }
    }
}
END_TEST

START_TEST(taking_a_fifty_fifty_at_once_costs_nothing)
{
    int tried = 0;
    for (int seed = 0; tried < 60; seed++) {
        if (make_forced_guess(seed)) {
            const struct advice advice = lookahead_choose(&probs);
            if (advice.method == METHOD_FIFTY_FIFTY) {
                ck_assert_int_eq(most_wins(puzzle.layouts, puzzle.count, index_of(advice.spot)),
                                 most_wins(puzzle.layouts, puzzle.count, ANY_CELL));
                tried++;
            }
        }
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, risks_match_brute_force);
    tcase_add_test(tests, risks_after_each_outcome_of_a_guess_match_brute_force);
    tcase_add_test(tests, advice_states_the_true_risk_and_guesses_only_when_forced);
    tcase_add_test(tests, the_endgame_plays_as_well_as_a_search_of_every_order);
    tcase_add_test(tests, taking_a_fifty_fifty_at_once_costs_nothing);
}
