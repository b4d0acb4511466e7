// A game of sticks, to turn into your own. gamehost.h explains every entry.
#include <gamehost.h>

#include <new>
#include <string>

namespace
{

// All that the game remembers; keep nothing in globals. Members may be strings, vectors and so on.
struct Game {
    int sticks = 0;
};

void show(const void *state, const gamehost_host *host)
{
    const Game &game = *static_cast<const Game *>(state);
    host->print(host, "Sticks: %d. Take 1, 2 or 3: ", game.sticks);
}

gamehost_result start(void *state, const gamehost_host *host, int argc, const char *const *)
{
    // First of all, since finish() is called even after a rejected start.
    Game &game = *new (state) Game;
    if (argc > 0) {
        host->print(host, "this game takes no arguments\n");
        return GAMEHOST_REJECTED;
    }
    game.sticks = 13 + static_cast<int>(host->random_below(host, 3));
    host->print(host, "Whoever takes the last stick wins.\n");
    show(&game, host);
    return GAMEHOST_ACCEPTED;
}

// No exception may leave an entry, so catch those of std::stoi and the like.
gamehost_result feed(void *state, const gamehost_host *host, const char *text, size_t length)
{
    Game &game = *static_cast<Game *>(state);
    const std::string line(text, length);
    const int yours = line.size() == 1 ? line[0] - '0' : 0;
    if (yours < 1 || yours > 3 || yours > game.sticks) {
        host->print(host, "You cannot take that.\n");
        show(&game, host);
        return GAMEHOST_REJECTED;
    }
    game.sticks -= yours;
    if (game.sticks <= 3) {
        const bool has_won = game.sticks == 0;
        game.sticks = 0;
        host->print(host, has_won ? "You win!\n" : "I take the rest, and win.\n");
        return has_won ? GAMEHOST_WON : GAMEHOST_LOST;
    }
    const int mine = 1 + static_cast<int>(host->random_below(host, 3));
    game.sticks -= mine;
    host->print(host, "I take %d.\n", mine);
    show(&game, host);
    return GAMEHOST_ACCEPTED;
}

void finish(void *state)
{
    static_cast<Game *>(state)->~Game();
}

} // namespace

const gamehost_game gamehost_plugin = {
    .abi_version = GAMEHOST_ABI_VERSION,
    .size = sizeof(gamehost_game),
    .summary = "Take turns at a row of sticks; whoever takes the last one wins",
    .moves = "  1, 2 or 3   take that many sticks\n",
    .state_size = sizeof(Game),
    .start = start,
    .feed = feed,
    .show = show,
    .finish = finish,
};
