// Three in a row, to turn into your own board game. gamehost.h explains every entry.
#include <gamehost.h>

#include <new>
#include <string>

namespace
{

constexpr int side = 3;

// All that the game remembers; keep nothing in globals.
class Game
{
  public:
    char at(int row, int column) const
    {
        return cells[index(row, column)];
    }

    bool is_free(int row, int column) const
    {
        return row >= 0 && row < side && column >= 0 && column < side && at(row, column) == '.';
    }

    void put(int row, int column, char player)
    {
        cells[index(row, column)] = player;
    }

    gamehost_result result() const
    {
        return has_line('X')                          ? GAMEHOST_WON
               : has_line('O')                        ? GAMEHOST_LOST
               : cells.find('.') == std::string::npos ? GAMEHOST_DRAWN
                                                      : GAMEHOST_ACCEPTED;
    }

    const char *status() const
    {
        return result() == GAMEHOST_WON     ? "You win!"
               : result() == GAMEHOST_LOST  ? "I win."
               : result() == GAMEHOST_DRAWN ? "It is a draw."
                                            : "You are X. Get three in a row.";
    }

  private:
    std::string cells = std::string(side * side, '.');

    static size_t index(int row, int column)
    {
        return static_cast<size_t>(row * side + column);
    }

    bool has_line(char player) const
    {
        const auto is_full = [&](int row, int column, int down, int across) {
            int count = 0;
            for (int i = 0; i < side; i++) {
                count += at(row + i * down, column + i * across) == player;
            }
            return count == side;
        };
        bool found = is_full(0, 0, 1, 1) || is_full(0, side - 1, 1, -1);
        for (int i = 0; i < side; i++) {
            found = found || is_full(i, 0, 0, 1) || is_full(0, i, 1, 0);
        }
        return found;
    }
};

void answer_at_random(Game &game, const gamehost_host *host)
{
    int row = -1;
    int column = -1;
    while (!game.is_free(row, column)) {
        row = static_cast<int>(host->random_below(host, side));
        column = static_cast<int>(host->random_below(host, side));
    }
    game.put(row, column, 'O');
}

// Line mode prints this, and transcripts record it.
void show(const void *state, const gamehost_host *host)
{
    const Game &game = *static_cast<const Game *>(state);
    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++) {
            host->print(host, "%c", game.at(row, column));
        }
        host->print(host, "\n");
    }
    const bool goes_on = game.result() == GAMEHOST_ACCEPTED;
    host->print(host, "%s\n%s", game.status(), goes_on ? "Row and column: " : "");
}

// The full screen draws this. A click on a cell types the line that is given for it.
void view(const void *state, const gamehost_view *screen)
{
    const Game &game = *static_cast<const Game *>(state);
    screen->status(screen, game.status());
    screen->grid(screen, side, side, "play", nullptr);
    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++) {
            const std::string text(1, game.at(row, column));
            const std::string move = std::to_string(row + 1) + " " + std::to_string(column + 1);
            const gamehost_style style = text == "X"   ? GAMEHOST_TILE_1
                                         : text == "O" ? GAMEHOST_TILE_3
                                                       : GAMEHOST_COVERED;
            screen->cell(screen, row, column, text.c_str(), style,
                         game.is_free(row, column) ? move.c_str() : nullptr, nullptr);
        }
    }
}

gamehost_result start(void *state, const gamehost_host *host, int argc, const char *const *)
{
    // First of all, since finish() is called even after a rejected start.
    const Game &game = *new (state) Game;
    if (argc > 0) {
        host->print(host, "this game takes no arguments\n");
        return GAMEHOST_REJECTED;
    }
    show(&game, host);
    return GAMEHOST_ACCEPTED;
}

// No exception may leave an entry, so catch those of std::stoi and the like.
gamehost_result feed(void *state, const gamehost_host *host, const char *line, size_t length)
{
    Game &game = *static_cast<Game *>(state);
    if (length != 3 || line[1] != ' ' || !game.is_free(line[0] - '1', line[2] - '1')) {
        host->print(host, "Name a free cell, such as 1 3.\n");
        show(&game, host);
        return GAMEHOST_REJECTED;
    }
    game.put(line[0] - '1', line[2] - '1', 'X');
    if (game.result() == GAMEHOST_ACCEPTED) {
        answer_at_random(game, host);
    }
    show(&game, host);
    return game.result();
}

void finish(void *state)
{
    static_cast<Game *>(state)->~Game();
}

} // namespace

const gamehost_game gamehost_plugin = {
    .abi_version = GAMEHOST_ABI_VERSION,
    .size = sizeof(gamehost_game),
    .summary = "Get three in a row before the computer does",
    .moves = "  ROW COLUMN   put an X there, as in 1 3\n",
    .state_size = sizeof(Game),
    .start = start,
    .feed = feed,
    .show = show,
    .finish = finish,
    .view = view,
};
