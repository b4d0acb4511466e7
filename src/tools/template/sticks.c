/* A game of sticks, to turn into your own. gamehost.h explains every entry. */
#include <gamehost.h>

/* All that the game remembers. The host allocates it, zeroed; keep nothing in globals. */
struct game {
    int sticks;
};

static void show(const void *state, const struct gamehost_host *host)
{
    const struct game *game = state;
    host->print(host, "Sticks: %d. Take 1, 2 or 3: ", game->sticks);
}

static enum gamehost_result start(void *state, const struct gamehost_host *host, int argc,
                                  const char *const *argv)
{
    (void)argv;
    if (argc > 0) {
        host->print(host, "this game takes no arguments\n");
        return GAMEHOST_REJECTED;
    }
    struct game *game = state;
    game->sticks = 13 + (int)host->random_below(host, 3);
    host->print(host, "Whoever takes the last stick wins.\n");
    show(game, host);
    return GAMEHOST_ACCEPTED;
}

static enum gamehost_result feed(void *state, const struct gamehost_host *host, const char *line,
                                 size_t length)
{
    struct game *game = state;
    const int yours = length == 1 ? line[0] - '0' : 0;
    if (yours < 1 || yours > 3 || yours > game->sticks) {
        host->print(host, "You cannot take that.\n");
        show(game, host);
        return GAMEHOST_REJECTED;
    }
    game->sticks -= yours;
    if (game->sticks <= 3) {
        const bool has_won = game->sticks == 0;
        game->sticks = 0;
        host->print(host, has_won ? "You win!\n" : "I take the rest, and win.\n");
        return has_won ? GAMEHOST_WON : GAMEHOST_LOST;
    }
    const int mine = 1 + (int)host->random_below(host, 3);
    game->sticks -= mine;
    host->print(host, "I take %d.\n", mine);
    show(game, host);
    return GAMEHOST_ACCEPTED;
}

const struct gamehost_game gamehost_plugin = {
    .abi_version = GAMEHOST_ABI_VERSION,
    .size = sizeof(struct gamehost_game),
    .summary = "Take turns at a row of sticks; whoever takes the last one wins",
    .moves = "  1, 2 or 3   take that many sticks\n",
    .state_size = sizeof(struct game),
    .start = start,
    .feed = feed,
    .show = show,
};
