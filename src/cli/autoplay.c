#include "cli/commands.h"

#include "cli/values.h"
#include "host/search.h"
#include "tools/autoplay.h"
#include "util/clock.h"
#include "util/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define DEFAULT_GAMES 1000
#define Z_95 1.959963984540054

static const char usage[] = "Usage: gamehost autoplay --game=NAME [OPTION]... [GAME ARGUMENT]...\n"
                            "Play games by following their hints, and report how many were won.\n";

/* Wilson's score interval, which stays within 0 to 1 also when every game is won. */
static double interval_bound(double rate, double games, double sign)
{
    const double z2 = Z_95 * Z_95;
    const double spread = Z_95 * sqrt(rate * (1 - rate) * games + z2 / 4);
    const double bound = (rate * games + z2 / 2 + sign * spread) / (games + z2);
    return bound < 0 ? 0 : bound;
}

static void print_score(const struct autoplay *autoplay, struct autoplay_score score,
                        double seconds)
{
    const double games = (double)autoplay->games;
    const double rate = (double)score.wins / games;
    printf("seeds %" PRIu64 " to %" PRIu64 "\n", autoplay->first_seed,
           autoplay->first_seed + autoplay->games - 1);
    printf("%" PRIu64 " moves, %" PRIu64 " guesses\n", score.moves, score.guesses);
    printf("won %" PRIu64 " of %" PRIu64 ": %.2f%% (95%% interval %.2f%% to %.2f%%), "
           "%.0f games a second\n",
           score.wins, autoplay->games, 100 * rate, 100 * interval_bound(rate, games, -1),
           100 * interval_bound(rate, games, +1), games / seconds);
}

static enum status run(const struct command_line *line, const struct autoplay *autoplay)
{
    struct error error;
    if (!autoplay->game) {
        set_error(&error, "no game is given");
        if (line->operands.count > 0) {
            options_suggest(line, line->operands.items[0], &error);
        }
        return options_refuse(line, "%s", error.message);
    }
    struct autoplay_score score;
    const double start = clock_seconds();
    const enum status status = autoplay_run(autoplay, &score, &error);
    if (status == STATUS_OK) {
        print_score(autoplay, score, clock_seconds() - start);
    } else {
        complain("%s", error.message);
    }
    return status;
}

enum status autoplay_main(char **arguments)
{
    struct command_line line = {.command = "autoplay", .usage = usage, .passes_unknown = true};
    struct words folders = {0};
    struct seed_choice seed = {0};
    struct autoplay autoplay = {
        .folders = &folders, .arguments = &line.operands, .games = DEFAULT_GAMES};
    const struct option table[] = {
        {"--game", "NAME", "the game to play; with a slash, its file", read_text, &autoplay.game,
         0},
        {"--games", "N", "how many to play (default: 1000)", read_count, &autoplay.games, 0},
        seed_option(&seed, "of the first game; each next one adds 1"),
        jobs_option(&autoplay.jobs),
        plugin_dir_option(&folders),
    };
    options_add(&line, table, COUNT_OF(table));
    enum status status = STATUS_OK;
    const bool goes_on = options_parse(&line, arguments, &status);
    search_add_standard_folders(&folders);
    if (goes_on) {
        autoplay.first_seed = seed_of(seed);
        status = run(&line, &autoplay);
    } else if (line.wants_help && autoplay.game) {
        status = print_game_help(&folders, autoplay.game);
    }
    words_free(&folders);
    words_free(&line.operands);
    return status;
}
