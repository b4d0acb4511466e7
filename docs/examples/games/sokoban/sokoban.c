/* Sokoban. It shows a game that reads a data file, owns letter keys, and leaves cells undrawn. */
#include <gamehost.h>

#include <stdio.h>
#include <string.h>

#define LEVEL_SYMBOLS "#@+$*. "

enum {
    MAX_SIDE = 40,
    WIDTH = MAX_SIDE + 2 /* With a margin all round, so that no step needs a test for the edge. */
};

/* What a cell holds, as bits. A cell with none of them is outside the walls. */
enum {
    WALL = 1,
    FLOOR = 2,
    GOAL = 4,
    BOX = 8
};

struct level {
    uint8_t cells[WIDTH * WIDTH];
    int rows, columns;
    int player;      /* An index of `cells`. */
    int loose_boxes; /* Those that are on no goal. */
    int steps;
    const char *end; /* Of its text in the file. */
};

struct game {
    struct level level, level_at_start;
    int number, count; /* Of levels. */
};

static const struct direction {
    const char *line;
    int key, step;
} directions[] = {
    {"l", GAMEHOST_KEY_LEFT, -1},
    {"r", GAMEHOST_KEY_RIGHT, 1},
    {"u", GAMEHOST_KEY_UP, -WIDTH},
    {"d", GAMEHOST_KEY_DOWN, WIDTH},
};

enum {
    DIRECTIONS = sizeof directions / sizeof directions[0]
};

static int cell_at(int row, int column)
{
    return (row + 1) * WIDTH + column + 1;
}

/* The level file. A level is a run of lines that hold a wall; other lines are comments. */

static const char *next_line(const char *line)
{
    const char *end = strchr(line, '\n');
    return end ? end + 1 : line + strlen(line);
}

static bool is_row(const char *line)
{
    const size_t length = strcspn(line, "\n");
    return strspn(line, LEVEL_SYMBOLS) == length && memchr(line, '#', length);
}

static const char *find_level(const char *text)
{
    while (*text != '\0' && !is_row(text)) {
        text = next_line(text);
    }
    return text;
}

/* The floor is what the player could reach with no box in the way. False if it has no end. */
static bool lay_floor(struct level *level)
{
    int waiting[WIDTH * WIDTH] = {level->player};
    level->cells[level->player] |= FLOOR;
    for (int count = 1; count > 0;) {
        const int cell = waiting[--count];
        if (cell / WIDTH % (WIDTH - 1) == 0 || cell % WIDTH % (WIDTH - 1) == 0) {
            return false;
        }
        for (int i = 0; i < DIRECTIONS; i++) {
            const int next = cell + directions[i].step;
            if (!(level->cells[next] & (WALL | FLOOR))) {
                level->cells[next] |= FLOOR;
                waiting[count++] = next;
            }
        }
    }
    return true;
}

/* Returns what is wrong with the level, or NULL. */
static const char *read_level(struct level *level, const char *line)
{
    *level = (struct level){0};
    int players = 0;
    int free_goals = 0;
    for (; is_row(line); line = next_line(line), level->rows++) {
        const int length = (int)strcspn(line, "\n");
        if (level->rows == MAX_SIDE || length > MAX_SIDE) {
            return "is more than 40 cells a side";
        }
        level->columns = length > level->columns ? length : level->columns;
        for (int column = 0; column < length; column++) {
            const int cell = cell_at(level->rows, column);
            level->cells[cell] = (line[column] == '#' ? WALL : 0) |
                                 (strchr(".*+", line[column]) ? GOAL : 0) |
                                 (strchr("$*", line[column]) ? BOX : 0);
            level->loose_boxes += line[column] == '$';
            free_goals += line[column] == '.' || line[column] == '+';
            if (strchr("@+", line[column])) {
                level->player = cell;
                players++;
            }
        }
    }
    level->end = line;
    if (players != 1 || free_goals == 0 || free_goals != level->loose_boxes) {
        return "needs one player, a box to push, and as many goals as boxes";
    }
    return lay_floor(level) ? NULL : "has a gap in its walls";
}

static void begin_level(struct game *game, const char *text)
{
    read_level(&game->level, find_level(text));
    game->level_at_start = game->level;
    game->number++;
}

/* The rules */

static bool is_solved(const struct level *level)
{
    return level->loose_boxes == 0;
}

static bool is_won(const struct game *game)
{
    return is_solved(&game->level) && game->number == game->count;
}

static bool walk(struct level *level, int step)
{
    uint8_t *next = &level->cells[level->player + step];
    if (*next & WALL || (*next & BOX && next[step] & (WALL | BOX))) {
        return false;
    }
    if (*next & BOX) {
        *next ^= BOX;
        next[step] ^= BOX;
        level->loose_boxes += !(next[step] & GOAL) - !(*next & GOAL);
    }
    level->player += step;
    level->steps++;
    return true;
}

/* Plays one letter. Returns why it cannot be played, or NULL. */
static const char *play(struct game *game, char letter)
{
    if (is_solved(&game->level)) {
        if (letter != 'n') {
            return "The level is solved. Type n for the next.";
        }
        begin_level(game, game->level.end);
        return NULL;
    }
    if (letter == 'a') {
        game->level = game->level_at_start;
        return NULL;
    }
    for (int i = 0; i < DIRECTIONS; i++) {
        if (letter == directions[i].line[0]) {
            return walk(&game->level, directions[i].step) ? NULL : "The way is blocked.";
        }
    }
    return "Type l, r, u or d to walk, or a to start the level again.";
}

/* How it looks */

struct face {
    const char *symbol; /* As in the file. */
    enum gamehost_style style;
};

static struct face face_of(const struct level *level, int cell)
{
    const int bits = level->cells[cell];
    if (cell == level->player) {
        return (struct face){bits & GOAL ? "+" : "@", GAMEHOST_TILE_1};
    }
    if (bits & BOX) {
        return bits & GOAL ? (struct face){"*", GAMEHOST_TILE_2}
                           : (struct face){"$", GAMEHOST_TILE_5};
    }
    if (bits & (WALL | GOAL)) {
        return bits & WALL ? (struct face){"#", GAMEHOST_TILE_8}
                           : (struct face){".", GAMEHOST_TILE_6};
    }
    return (struct face){" ", bits & FLOOR ? GAMEHOST_FAINT : GAMEHOST_NO_TILE};
}

static const char *status_of(const struct game *game, char *text, size_t size)
{
    snprintf(text, size, "Level %d of %d%s Steps: %d", game->number, game->count,
             is_solved(&game->level) ? " is solved!" : ".", game->level.steps);
    return text;
}

static void show(const void *state, const struct gamehost_host *host)
{
    const struct game *game = state;
    for (int row = 0; row < game->level.rows; row++) {
        for (int column = 0; column < game->level.columns; column++) {
            host->print(host, "%s", face_of(&game->level, cell_at(row, column)).symbol);
        }
        host->print(host, "\n");
    }
    char status[80];
    host->print(host, "%s\n", status_of(game, status, sizeof status));
    if (!is_won(game)) {
        host->print(host, is_solved(&game->level) ? "Type n for the next level: " : "Walk: ");
    }
}

static void describe(const void *state, const struct gamehost_view *view)
{
    const struct game *game = state;
    char status[80];
    view->status(view, status_of(game, status, sizeof status));
    view->caption(view, "You are @. Push each box ($) onto a goal (.).");
    view->grid(view, game->level.rows, game->level.columns, NULL, NULL);
    for (int row = 0; row < game->level.rows; row++) {
        for (int column = 0; column < game->level.columns; column++) {
            const struct face face = face_of(&game->level, cell_at(row, column));
            view->cell(view, row, column, face.symbol, face.style, NULL, NULL);
        }
    }
    if (!is_solved(&game->level)) {
        for (int i = 0; i < DIRECTIONS; i++) {
            view->key(view, directions[i].key, "walk", directions[i].line);
        }
        view->key(view, 'a', "level again", "a");
    } else if (!is_won(game)) {
        view->key(view, GAMEHOST_KEY_ENTER, "next level", "n");
    }
}

/* The host's entries */

static enum gamehost_result start(void *state, const struct gamehost_host *host, int argc,
                                  const char *const *argv)
{
    struct game *game = state;
    const char *file = argc > 1 ? NULL : host->read_file(host, argc == 1 ? argv[0] : "levels.txt");
    if (!file || *find_level(file) == '\0') {
        host->print(host, "expected one readable file of levels (default levels.txt)\n");
        return GAMEHOST_REJECTED;
    }
    for (const char *text = find_level(file); *text != '\0'; text = find_level(game->level.end)) {
        game->count++;
        const char *problem = read_level(&game->level, text);
        if (problem) {
            host->print(host, "level %d %s\n", game->count, problem);
            return GAMEHOST_REJECTED;
        }
    }
    begin_level(game, file);
    show(game, host);
    return GAMEHOST_ACCEPTED;
}

/* A line is played whole or not at all. */
static enum gamehost_result feed(void *state, const struct gamehost_host *host, const char *line,
                                 size_t length)
{
    struct game *game = state;
    struct game after = *game;
    const char *problem = play(&after, line[0]);
    for (size_t i = 1; i < length && !problem && !is_won(&after); i++) {
        problem = play(&after, line[i]);
    }
    if (problem) {
        host->print(host, "%s\n", problem);
    } else {
        *game = after;
    }
    show(game, host);
    return problem ? GAMEHOST_REJECTED : is_won(game) ? GAMEHOST_WON : GAMEHOST_ACCEPTED;
}

const struct gamehost_game gamehost_plugin = {
    .abi_version = GAMEHOST_ABI_VERSION,
    .size = sizeof(struct gamehost_game),
    .summary = "Push every box onto a goal",
    .moves = "  l r u d   walk left, right, up or down; a line may hold several, as in rrdl\n"
             "  a         start the level again\n"
             "  n         go on to the next level, once this one is solved\n",
    .options = "  FILE   the levels, drawn with # @ $ . * and + (default levels.txt)\n",
    .flags = GAMEHOST_NO_CURSOR,
    .state_size = sizeof(struct game),
    .start = start,
    .feed = feed,
    .show = show,
    .view = describe,
};
