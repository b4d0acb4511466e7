/* The commands for a game's author: new, validate and autoplay; and a game's part of --help. */
#include "cli/commands.h"

#include "host/plugin.h"
#include "play/game.h"
#include "play/line_mode.h"
#include "tools/autoplay.h"
#include "tools/new.h"
#include "tools/validate/validate.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/guard.h"

#include <inttypes.h>
#include <math.h>
#include <unistd.h>

enum status end_with_game_help(const struct command_line *line, struct words *folders,
                               const char *game)
{
    if (!line->wants_help || !game) {
        return line->status;
    }
    search_add_standard_folders(folders);
    struct error error;
    fflush(stdout);
    guard_blame(game);
    struct game loaded;
    const enum status status = game_open(&loaded, folders, game, &error) ? STATUS_OK : STATUS_USAGE;
    if (status == STATUS_OK) {
        SCOPED(buffer) help = {0};
        add_visible(&help, span_of(loaded.name));
        buffer_add_text(&help, ": ");
        add_visible(&help, span_of(loaded.vtable->summary));
        buffer_add_byte(&help, '\n');
        add_game_help(&help, "Game arguments", loaded.vtable->options);
        add_game_help(&help, "Moves", loaded.vtable->moves);
        printf("\n%s", buffer_string(&help));
    }
    game_close(&loaded);
    guard_blame(NULL);
    return end_command(status, &error);
}

/* new */

static const char new_usage[] =
    "Usage: gamehost new NAME [OPTION]...\n"
    "Write DIR/NAME/: a small game to make your own, a Makefile and a transcript.\n";

static bool read_language(const char *value, void *target, struct error *error)
{
    const bool is_cxx = span_is_any_case(span_of(value), "c++");
    *(enum new_game_language *)target = is_cxx ? LANGUAGE_CXX : LANGUAGE_C;
    return is_cxx || span_is_any_case(span_of(value), "c") ||
           FAIL(error, "expected c or c++, not '%s'", value);
}

enum status new_main(char **arguments)
{
    SCOPED(command_line) line = {.command = "new", .usage = new_usage};
    struct new_game wanted = {.language = LANGUAGE_C};
    const struct option table[] = {
        {"--lang", "LANGUAGE", "c or c++ (default: c)", read_language, &wanted.language},
        {"--grid", NULL, "start from a board that is played by mouse", read_flag, &wanted.has_grid},
        {"--dir", "DIR", "where to make the folder (default: here)", read_text, &wanted.parent},
    };
    options_add(&line, table, COUNT_OF(table));
    if (!options_parse(&line, arguments)) {
        return line.status;
    }
    if (line.operands.count != 1) {
        return options_refuse(&line, "give one name for the new game");
    }
    wanted.name = line.operands.items[0];
    struct error error;
    if (!new_game_check_name(wanted.name, &error)) {
        return options_refuse(&line, "%s", error.message);
    }
    return end_command(new_game_write(&wanted, &error), &error);
}

/* validate */

#define VALIDATE_GAMES 100
#define VALIDATE_TIMEOUT 5.0
#define VALIDATE_FIRST_SEED 1

static const char validate_usage[] =
    "Usage: gamehost validate [OPTION]... NAME|FILE [GAME ARGUMENT]...\n"
    "Check a game against the plugin contract, by playing it in child processes.\n"
    "Any other argument, and all after --, go to the game.\n";

/* The plugin's file, with a slash in it, for the caller to free; or NULL. */
static char *find_plugin(const struct words *folders, const char *game, struct error *error)
{
    const bool is_bare_file = !strchr(game, '/') && span_ends_with(span_of(game), ".so");
    char *path = is_bare_file ? format_string("./%s", game) : search_find(folders, game, error);
    if (path && access(path, R_OK) != 0) {
        set_system_error(error, "%s", path);
        free(path);
        return NULL;
    }
    return path;
}

/* `record` may be NULL. */
static enum status validate(struct validator_settings settings, enum color_choice color,
                            const char *record, bool force)
{
    struct stat existing;
    if (record && !force && lstat(record, &existing) == 0) {
        complain("%s exists; --force replaces it", record);
        return STATUS_USAGE;
    }
    SCOPED(buffer) transcripts = {0};
    struct error error;
    const enum status status =
        validate_plugin(settings, terminal_wants_color(STDOUT_FILENO, color), &transcripts);
    if (record && transcripts.length > 0 &&
        !replace_file(record, buffer_span(&transcripts), &error)) {
        complain("%s: %s", record, error.message);
    }
    return status;
}

enum status validate_main(char **arguments)
{
    SCOPED(command_line) line = {
        .command = "validate", .usage = validate_usage, .passes_unknown = true};
    SCOPED(words) folders = {0};
    struct validator_settings settings = {.games = VALIDATE_GAMES, .timeout = VALIDATE_TIMEOUT};
    struct seed_choice seed = {.value = VALIDATE_FIRST_SEED};
    enum color_choice color = COLOR_AUTO;
    const char *record = NULL;
    bool force = false;
    const struct option table[] = {
        {"--games", "N", "how many to play (default: 100)", read_count, &settings.games},
        seed_option(&seed, "of the first game (default: 1); each next one adds 1"),
        {"--timeout", "SECONDS", "for one call of the game (default: 5)", read_seconds,
         &settings.timeout},
        {"--record", "FILE", "write the transcripts of any faults here", read_text, &record},
        {"--force", NULL, "let --record replace a file", read_flag, &force},
        plugin_dir_option(&folders),
        color_option(&color),
    };
    options_add(&line, table, COUNT_OF(table));
    if (!options_parse(&line, arguments)) {
        return line.status;
    }
    if (line.operands.count == 0) {
        return options_refuse(&line, "no game is given");
    }

    const char *game = line.operands.items[0];
    struct error error;
    if (game[0] == '-' && !line.had_dashes) {
        set_error(&error, "unknown option '%s'", game);
        options_suggest(&line, game, &error);
        return options_refuse(&line, "%s", error.message);
    }
    search_add_standard_folders(&folders);
    SCOPED_FREE char *path = find_plugin(&folders, game, &error);
    if (!path) {
        return end_command(STATUS_USAGE, &error);
    }
    settings.path = path;
    settings.arguments =
        &(struct words){.items = line.operands.items + 1, .count = line.operands.count - 1};
    settings.first_seed = seed.value;
    return validate(settings, color, record, force);
}

/* autoplay */

#define AUTOPLAY_GAMES 1000
#define Z_95 1.959963984540054

static const char autoplay_usage[] =
    "Usage: gamehost autoplay --game=NAME [OPTION]... [GAME ARGUMENT]...\n"
    "Play games by following their hints, and report how many were won.\n";

/* Wilson's score interval, which stays within 0 to 1 also when every game is won. */
static double interval_bound(double rate, double games, double sign)
{
    const double z2 = Z_95 * Z_95;
    const double spread = Z_95 * sqrt(rate * (1 - rate) * games + z2 / 4);
    return MAX(0, (rate * games + z2 / 2 + sign * spread) / (games + z2));
}

static void print_totals(const struct autoplay *autoplay, struct autoplay_totals totals,
                         double seconds)
{
    const double games = (double)autoplay->games;
    const double rate = (double)totals.wins / games;
    printf("seeds %" PRIu64 " to %" PRIu64 "\n", autoplay->first_seed,
           autoplay->first_seed + autoplay->games - 1);
    printf("%" PRIu64 " moves, %" PRIu64 " guesses\n", totals.moves, totals.guesses);
    if (totals.scored > 0) {
        printf("scores %" PRId64 " to %" PRId64 ", %.2f on average\n", totals.lowest,
               totals.highest, totals.score / games);
    }
    printf("won %" PRIu64 " of %" PRIu64 ": %.2f%% (95%% interval %.2f%% to %.2f%%), "
           "%.0f games a second\n",
           totals.wins, autoplay->games, 100 * rate, 100 * interval_bound(rate, games, -1),
           100 * interval_bound(rate, games, +1), games / seconds);
}

enum status autoplay_main(char **arguments)
{
    SCOPED(command_line) line = {
        .command = "autoplay", .usage = autoplay_usage, .passes_unknown = true};
    SCOPED(words) folders = {0};
    struct seed_choice seed = {0};
    struct autoplay autoplay = {
        .folders = &folders, .arguments = &line.operands, .games = AUTOPLAY_GAMES};
    const struct option table[] = {
        {"--game", "NAME", "the game to play; with a slash, its file", read_text, &autoplay.game},
        {"--games", "N", "how many to play (default: 1000)", read_count, &autoplay.games},
        seed_option(&seed, "of the first game; each next one adds 1"),
        jobs_option(&autoplay.jobs),
        plugin_dir_option(&folders),
    };
    options_add(&line, table, COUNT_OF(table));
    if (!options_parse(&line, arguments)) {
        return end_with_game_help(&line, &folders, autoplay.game);
    }
    struct error error;
    if (!autoplay.game) {
        set_error(&error, "no game is given");
        options_suggest(&line, line.operands.count > 0 ? line.operands.items[0] : "", &error);
        return options_refuse(&line, "%s", error.message);
    }

    search_add_standard_folders(&folders);
    autoplay.first_seed = seed_of(seed);
    struct autoplay_totals totals;
    const double start = clock_seconds();
    const enum status status = autoplay_run(&autoplay, &totals, &error);
    if (status == STATUS_OK) {
        print_totals(&autoplay, totals, clock_seconds() - start);
    }
    return end_command(status, &error);
}
