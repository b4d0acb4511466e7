/* Snake. It shows a game in real time: the host types "tick" on a beat, which gets quicker. */
#include <gamehost.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROWS = 17,
    COLUMNS = 28,
    CELLS = ROWS * COLUMNS,
    FIRST_LENGTH = 3,
    MOST_TURNS = 2
};

/* Each stands beside its opposite. */
static const struct direction {
    const char *name, *head;
    int key;
    int rows, columns;
} directions[] = {
    {"right", " :", GAMEHOST_KEY_RIGHT, 0, 1},
    {"left", ": ", GAMEHOST_KEY_LEFT, 0, -1},
    {"up", "''", GAMEHOST_KEY_UP, -1, 0},
    {"down", "..", GAMEHOST_KEY_DOWN, 1, 0},
};

enum {
    DIRECTIONS = sizeof directions / sizeof directions[0]
};

struct game {
    int life[CELLS]; /* For how many more steps the snake lies on each cell. */
    int head, apple, length, heading;
    bool has_crashed;

    /* Two quick keys make a U-turn, so turns wait here, one for each step. */
    int turns[MOST_TURNS], turn_count;
};

/* The rules */

static enum gamehost_result result_of(const struct game *game)
{
    if (game->length == CELLS) {
        return GAMEHOST_WON;
    }
    return game->has_crashed ? GAMEHOST_ENDED : GAMEHOST_ACCEPTED;
}

static int64_t score(const void *state)
{
    const struct game *game = state;
    return game->length - FIRST_LENGTH;
}

static void drop_apple(struct game *game, const struct gamehost_host *host)
{
    while (game->length < CELLS && game->life[game->apple] > 0) {
        game->apple = (int)host->random_below(host, CELLS);
    }
}

/* Only a turn to the side counts. */
static void turn(struct game *game, int direction)
{
    const int last = game->turn_count > 0 ? game->turns[game->turn_count - 1] : game->heading;
    if (direction / 2 != last / 2 && game->turn_count < MOST_TURNS) {
        game->turns[game->turn_count++] = direction;
    }
}

/* The cell beside the head, or -1 if going there is a crash. */
static int cell_towards(const struct game *game, int direction)
{
    const int row = game->head / COLUMNS + directions[direction].rows;
    const int column = game->head % COLUMNS + directions[direction].columns;
    const int cell = row * COLUMNS + column;
    const bool is_inside = row >= 0 && row < ROWS && column >= 0 && column < COLUMNS;
    /* The tip of the tail leaves its cell just in time. */
    return is_inside && game->life[cell] <= 1 ? cell : -1;
}

static void step(struct game *game, const struct gamehost_host *host)
{
    if (game->turn_count > 0) {
        game->heading = game->turns[0];
        game->turns[0] = game->turns[1];
        game->turn_count--;
    }
    const int next = cell_towards(game, game->heading);
    if (next < 0) {
        game->has_crashed = true;
        return;
    }
    if (next == game->apple) {
        game->length++;
    } else {
        for (int cell = 0; cell < CELLS; cell++) {
            game->life[cell] -= game->life[cell] > 0;
        }
    }
    game->head = next;
    game->life[next] = game->length;
    drop_apple(game, host);
}

/* Looks one step ahead, so it gets a few dozen apples and then traps itself. */
static void hint(const void *state, const struct gamehost_host *host, struct gamehost_hint *advice)
{
    (void)host;
    const struct game *game = state;
    *advice = (struct gamehost_hint){.move = "tick", .reason = "go straight on", .is_guess = true};
    int nearest = CELLS;
    for (int i = 0; i < DIRECTIONS && game->turn_count == 0; i++) {
        const int cell = cell_towards(game, i);
        const int distance = abs(cell / COLUMNS - game->apple / COLUMNS) +
                             abs(cell % COLUMNS - game->apple % COLUMNS);
        if (cell >= 0 && distance < nearest) {
            nearest = distance;
            snprintf(advice->move, sizeof advice->move, "%s", directions[i].name);
            snprintf(advice->reason, sizeof advice->reason, "the safe step nearest to the apple");
        }
    }
}

static const char *text_of(const struct game *game, int cell)
{
    if (cell == game->head) {
        return game->has_crashed ? "XX" : directions[game->heading].head;
    }
    if (game->life[cell] > 0) {
        return "[]";
    }
    return cell == game->apple ? "()" : " .";
}

/* Line mode */

static void show(const void *state, const struct gamehost_host *host)
{
    const struct game *game = state;
    for (int cell = 0; cell < CELLS; cell++) {
        host->print(host, "%s%s", text_of(game, cell), cell % COLUMNS == COLUMNS - 1 ? "\n" : "");
    }
    host->print(host, "Apples: %d\n%s", (int)score(game),
                result_of(game) == GAMEHOST_ACCEPTED ? "Turn or tick: " : "");
}

static enum gamehost_result start(void *state, const struct gamehost_host *host, int argc,
                                  const char *const *argv)
{
    if (argc > 0) {
        host->print(host, "snake takes no argument, and got '%s'\n", argv[0]);
        return GAMEHOST_REJECTED;
    }
    struct game *game = state;
    game->head = game->apple = ROWS / 2 * COLUMNS + COLUMNS / 4;
    game->length = FIRST_LENGTH;
    for (int i = 0; i < game->length; i++) {
        game->life[game->head - i] = game->length - i;
    }
    drop_apple(game, host);
    show(game, host);
    return GAMEHOST_ACCEPTED;
}

static enum gamehost_result feed(void *state, const struct gamehost_host *host, const char *line,
                                 size_t length)
{
    (void)length;
    struct game *game = state;
    for (int i = 0; i < DIRECTIONS; i++) {
        if (strcmp(line, directions[i].name) == 0) {
            turn(game, i);
            host->print(host, "Turn or tick: ");
            return GAMEHOST_ACCEPTED;
        }
    }
    if (strcmp(line, "tick") != 0) {
        host->print(host, "Type left, right, up, down or tick.\nTurn or tick: ");
        return GAMEHOST_REJECTED;
    }
    step(game, host);
    /* Every beat is recorded, so all but the last print one short line. */
    if (result_of(game) == GAMEHOST_ACCEPTED) {
        host->print(host, "Head %d,%d; apple %d,%d. Turn or tick: ", game->head / COLUMNS + 1,
                    game->head % COLUMNS + 1, game->apple / COLUMNS + 1, game->apple % COLUMNS + 1);
    } else {
        show(game, host);
    }
    return result_of(game);
}

/* The full screen */

static enum gamehost_style style_of(const struct game *game, int cell)
{
    if (cell == game->head) {
        return game->has_crashed ? GAMEHOST_TILE_3 : GAMEHOST_TILE_7;
    }
    if (game->life[cell] > 0) {
        return GAMEHOST_TILE_2;
    }
    return cell == game->apple ? GAMEHOST_TILE_3 : GAMEHOST_FAINT;
}

static void describe(const void *state, const struct gamehost_view *view)
{
    const struct game *game = state;
    const int apples = (int)score(game);
    char status[64];
    snprintf(status, sizeof status, "%sApples: %d", game->has_crashed ? "Crashed! " : "", apples);
    view->status(view, status);
    view->grid(view, ROWS, COLUMNS, NULL, NULL);
    view->cell_width(view, 2);
    for (int cell = 0; cell < CELLS; cell++) {
        view->cell(view, cell / COLUMNS, cell % COLUMNS, text_of(game, cell), style_of(game, cell),
                   NULL, NULL);
    }
    if (result_of(game) == GAMEHOST_ACCEPTED) {
        view->beat(view, apples < 30 ? 150 - 3 * apples : 60);
        for (int i = 0; i < DIRECTIONS; i++) {
            view->key(view, directions[i].key, "turn", directions[i].name);
        }
    }
}

const struct gamehost_game gamehost_plugin = {
    .abi_version = GAMEHOST_ABI_VERSION,
    .size = sizeof(struct gamehost_game),
    .summary = "Steer the snake to the apples, and never into a wall or itself",
    .moves = "  left, right, up, down   turn at the next step\n"
             "  tick                    take a step; the full screen types this for you\n",
    .flags = GAMEHOST_NO_CURSOR,
    .state_size = sizeof(struct game),
    .start = start,
    .feed = feed,
    .show = show,
    .view = describe,
    .hint = hint,
    .beat_line = "tick",
    .score = score,
};
