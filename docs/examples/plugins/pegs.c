/* Peg solitaire on one row, to show a move that takes two clicks: first a peg, then a hole. */
#include <gamehost.h>

#include <string.h>

#define OPENING "o.oooo"

enum {
    PLACES = sizeof OPENING - 1,
    NONE = -1
};

struct game {
    char row[PLACES + 1]; /* 'o' is a peg, and '.' a hole. */
    int picked;           /* The peg of a half-typed move, or NONE. */
};

static bool can_jump(const struct game *game, int from, int to)
{
    return from != NONE && to >= 0 && to < PLACES && (to == from + 2 || to == from - 2) &&
           game->row[from] == 'o' && game->row[(from + to) / 2] == 'o' && game->row[to] == '.';
}

static bool can_pick(const struct game *game, int place)
{
    return can_jump(game, place, place - 2) || can_jump(game, place, place + 2);
}

static enum gamehost_result result_of(const struct game *game)
{
    for (int place = 0; place < PLACES; place++) {
        if (can_pick(game, place)) {
            return GAMEHOST_ACCEPTED;
        }
    }
    return strchr(game->row, 'o') == strrchr(game->row, 'o') ? GAMEHOST_WON : GAMEHOST_LOST;
}

static const char *status_of(const struct game *game)
{
    return result_of(game) == GAMEHOST_WON    ? "One peg is left. You win!"
           : result_of(game) == GAMEHOST_LOST ? "No peg can jump."
           : game->picked == NONE             ? "Which peg?"
                                              : "To which hole?";
}

static void show(const void *state, const struct gamehost_host *host)
{
    const struct game *game = state;
    host->print(host, "%s\n%s%s", game->row, status_of(game),
                result_of(game) == GAMEHOST_ACCEPTED ? " " : "\n");
}

static enum gamehost_result start(void *state, const struct gamehost_host *host, int argc,
                                  const char *const *argv)
{
    (void)argc, (void)argv;
    *(struct game *)state = (struct game){OPENING, NONE};
    show(state, host);
    return GAMEHOST_ACCEPTED;
}

static enum gamehost_result play(struct game *game, int place)
{
    const int from = game->picked;
    game->picked = NONE;
    if (from == NONE && can_pick(game, place)) {
        game->picked = place;
        return GAMEHOST_INCOMPLETE;
    }
    if (!can_jump(game, from, place)) {
        return GAMEHOST_REJECTED;
    }
    game->row[from] = game->row[(from + place) / 2] = '.';
    game->row[place] = 'o';
    return result_of(game);
}

static enum gamehost_result feed(void *state, const struct gamehost_host *host, const char *line,
                                 size_t length)
{
    const bool is_place = length == 1 && line[0] >= '1' && line[0] < '1' + PLACES;
    const enum gamehost_result result = play(state, is_place ? line[0] - '1' : NONE);
    if (result == GAMEHOST_REJECTED) {
        host->print(host, "A peg jumps over its neighbour into a hole.\n");
    }
    show(state, host);
    return result;
}

static void view(const void *state, const struct gamehost_view *screen)
{
    const struct game *game = state;
    screen->status(screen, status_of(game));
    screen->grid(screen, 1, PLACES, "choose", NULL);
    for (int place = 0; place < PLACES; place++) {
        const char text[] = {game->row[place], '\0'};
        const char line[] = {(char)('1' + place), '\0'};
        const bool can_click = game->picked != NONE || can_pick(game, place);
        const enum gamehost_style style = place == game->picked ? GAMEHOST_LIT : GAMEHOST_COVERED;
        screen->cell(screen, 0, place, text, style, can_click ? line : NULL, NULL);
    }
}

const struct gamehost_game gamehost_plugin = {
    .abi_version = GAMEHOST_ABI_VERSION,
    .size = sizeof(struct gamehost_game),
    .summary = "Jump pegs over one another until one is left",
    .moves = "  1 to 6   a peg, and on the next line a hole\n",
    .state_size = sizeof(struct game),
    .start = start,
    .feed = feed,
    .show = show,
    .view = view,
};
