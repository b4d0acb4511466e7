// Fives: guess a word of five letters in six tries. It shows a game in C++ that asks for typed
// lines, reads a word list, and forbids undo.
#include <gamehost.h>

#include <algorithm>
#include <array>
#include <new>
#include <string>
#include <string_view>
#include <vector>

namespace
{

constexpr size_t length = 5;
constexpr size_t tries = 6;
constexpr std::string_view alphabet = "abcdefghijklmnopqrstuvwxyz";
constexpr const char *legend = "[A] is in its place, and (A) belongs elsewhere.";

enum class Clue {
    absent,
    elsewhere,
    here
};

struct Game {
    std::string secret;
    std::vector<std::string> guesses;

    gamehost_result result() const
    {
        if (!guesses.empty() && guesses.back() == secret) {
            return GAMEHOST_WON;
        }
        return guesses.size() == tries ? GAMEHOST_LOST : GAMEHOST_ACCEPTED;
    }
};

// The rules

bool is_word(std::string_view text)
{
    return text.size() == length && text.find_first_not_of(alphabet) == text.npos;
}

// The lines that hold five small letters, so that a whole dictionary will do as a list.
std::vector<std::string_view> words_in(std::string_view text)
{
    std::vector<std::string_view> words;
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find('\n'));
        if (is_word(line)) {
            words.push_back(line);
        }
        text.remove_prefix(std::min(line.size() + 1, text.size()));
    }
    return words;
}

// Each letter of the secret answers for one letter of the guess, those in the right place first.
std::array<Clue, length> clues_for(const std::string &guess, std::string secret)
{
    std::array<Clue, length> clues{};
    for (size_t i = 0; i < length; i++) {
        if (guess[i] == secret[i]) {
            clues[i] = Clue::here;
            secret[i] = ' ';
        }
    }
    for (size_t i = 0; i < length; i++) {
        const size_t found = secret.find(guess[i]);
        if (clues[i] == Clue::absent && found != secret.npos) {
            clues[i] = Clue::elsewhere;
            secret[found] = ' ';
        }
    }
    return clues;
}

// How it looks

struct Tile {
    std::string text;
    gamehost_style style;
};

Tile tile_at(const Game &game, size_t row, size_t column)
{
    if (row >= game.guesses.size()) {
        return {" . ", GAMEHOST_FAINT};
    }
    const char letter = static_cast<char>(game.guesses[row][column] - 'a' + 'A');
    switch (clues_for(game.guesses[row], game.secret)[column]) {
    case Clue::here:
        return {{'[', letter, ']'}, GAMEHOST_TILE_2};
    case Clue::elsewhere:
        return {{'(', letter, ')'}, GAMEHOST_TILE_7};
    default:
        return {{' ', letter, ' '}, GAMEHOST_TILE_8};
    }
}

std::string status_of(const Game &game)
{
    switch (game.result()) {
    case GAMEHOST_WON:
        return "Yes! You got it in " + std::to_string(game.guesses.size()) + ".";
    case GAMEHOST_LOST:
        return "Out of tries. The word was '" + game.secret + "'.";
    default:
        return "Try " + std::to_string(game.guesses.size() + 1) + " of " + std::to_string(tries);
    }
}

std::string untried_letters(const Game &game)
{
    std::string letters = "Not tried:";
    for (const char letter : alphabet) {
        const auto has_it = [=](const std::string &guess) {
            return guess.find(letter) != guess.npos;
        };
        if (std::none_of(game.guesses.begin(), game.guesses.end(), has_it)) {
            letters += {' ', letter};
        }
    }
    return letters;
}

// The host's entries. It is C, so no exception may reach it.

void show(const void *state, const gamehost_host *host) noexcept
{
    const Game &game = *static_cast<const Game *>(state);
    for (size_t row = 0; row < game.guesses.size(); row++) {
        for (size_t column = 0; column < length; column++) {
            host->print(host, "%s", tile_at(game, row, column).text.c_str());
        }
        host->print(host, "\n");
    }
    host->print(host, game.result() == GAMEHOST_ACCEPTED ? "%s: " : "%s\n",
                status_of(game).c_str());
}

void describe(const void *state, const gamehost_view *view) noexcept
{
    const Game &game = *static_cast<const Game *>(state);
    view->status(view, status_of(game).c_str());
    view->grid(view, tries, length, nullptr, nullptr);
    for (size_t row = 0; row < tries; row++) {
        for (size_t column = 0; column < length; column++) {
            const Tile tile = tile_at(game, row, column);
            view->cell(view, static_cast<int>(row), static_cast<int>(column), tile.text.c_str(),
                       tile.style, nullptr, nullptr);
        }
    }
    view->caption(view, legend);
    view->caption(view, untried_letters(game).c_str());
    if (game.result() == GAMEHOST_ACCEPTED) {
        view->prompt(view, "Your guess: ");
    }
}

// The host gives zeroed memory. `start` makes a Game in it, and `finish` destroys that.
gamehost_result start(void *state, const gamehost_host *host, int argc,
                      const char *const *argv) noexcept
{
    Game &game = *new (state) Game;
    const char *file = argc > 1 ? nullptr : host->read_file(host, argc ? argv[0] : "words.txt");
    const std::vector<std::string_view> words = words_in(file ? file : "");
    if (words.empty()) {
        host->print(host, "expected one readable file of five-letter words (default words.txt)\n");
        return GAMEHOST_REJECTED;
    }
    game.secret = words[host->random_below(host, words.size())];
    host->print(host, "Guess the word. %s\n", legend);
    show(state, host);
    return GAMEHOST_ACCEPTED;
}

void finish(void *state) noexcept
{
    static_cast<Game *>(state)->~Game();
}

gamehost_result feed(void *state, const gamehost_host *host, const char *line, size_t size) noexcept
{
    Game &game = *static_cast<Game *>(state);
    std::string guess;
    for (const char c : std::string_view(line, size)) {
        if (c != ' ') {
            guess += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
        }
    }
    if (!is_word(guess)) {
        host->print(host, "A guess is five letters.\n%s: ", status_of(game).c_str());
        return GAMEHOST_REJECTED;
    }
    game.guesses.push_back(guess);
    show(state, host);
    return game.result();
}

constexpr gamehost_game make_table()
{
    gamehost_game table{};
    table.abi_version = GAMEHOST_ABI_VERSION;
    table.size = sizeof table;
    table.summary = "Guess a word of five letters in six tries";
    table.moves = "  WORD   guess any five letters\n";
    table.options = "  FILE   the words to choose from, one on each line (default words.txt)\n";
    table.flags = GAMEHOST_NO_UNDO | GAMEHOST_NO_CURSOR;
    table.state_size = sizeof(Game);
    table.start = start;
    table.feed = feed;
    table.show = show;
    table.finish = finish;
    table.view = describe;
    return table;
}

} // namespace

constexpr gamehost_game gamehost_plugin = make_table();
