/* The commands for a game's author: new, validate and autoplay. */
#include "cli/commands.h"

#include "cli/options.h"
#include "host/plugin.h"
#include "tools/autoplay.h"
#include "tools/new.h"
#include "tools/validate/validate.h"
#include "util/clock.h"
#include "util/file.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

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

static enum status run_new(const struct command_line *line, struct new_game wanted)
{
    if (line->operands.count != 1) {
        return options_refuse(line, "give one name for the new game");
    }
    wanted.name = line->operands.items[0];
    struct error error;
    if (!new_game_check_name(wanted.name, &error)) {
        return options_refuse(line, "%s", error.message);
    }
    const enum status status = new_game_write(&wanted, &error);
    if (status != STATUS_OK) {
        complain("%s", error.message);
    }
    return status;
}

enum status new_main(char **arguments)
{
    struct command_line line = {.command = "new", .usage = new_usage};
    struct new_game wanted = {.language = LANGUAGE_C};
    const struct option table[] = {
        {"--lang", "LANGUAGE", "c or c++ (default: c)", read_language, &wanted.language, 0},
        {"--grid", NULL, "start from a board that is played by mouse", read_flag, &wanted.has_grid,
         0},
        {"--dir", "DIR", "where to make the folder (default: here)", read_text, &wanted.parent, 0},
    };
    options_add(&line, table, COUNT_OF(table));
    enum status status = STATUS_OK;
    if (options_parse(&line, arguments, &status)) {
        status = run_new(&line, wanted);
    }
    words_free(&line.operands);
    return status;
}

/* validate */

#define VALIDATE_GAMES 100
#define VALIDATE_TIMEOUT 5.0
#define VALIDATE_FIRST_SEED 1

static const char validate_usage[] =
    "Usage: gamehost validate [OPTION]... NAME|FILE [GAME ARGUMENT]...\n"
    "Check a game against the plugin contract, by playing it in child processes.\n"
    "Any other argument, and all after --, go to the game.\n";

struct validate_options {
    struct command_line line;
    struct words folders;
    struct validator_settings settings;
    struct seed_choice seed;
    enum color_choice color;
    const char *record;
    bool force;
};

static void add_validate_options(struct validate_options *options)
{
    struct validator_settings *settings = &options->settings;
    const struct option table[] = {
        {"--games", "N", "how many to play (default: 100)", read_count, &settings->games, 0},
        seed_option(&options->seed, "of the first game (default: 1); each next one adds 1"),
        {"--timeout", "SECONDS", "for one call of the game (default: 5)", read_seconds,
         &settings->timeout, 0},
        {"--record", "FILE", "write the transcripts of any faults here", read_text,
         &options->record, 0},
        {"--force", NULL, "let --record replace a file", read_flag, &options->force, 0},
        plugin_dir_option(&options->folders),
        color_option(&options->color),
    };
    options_add(&options->line, table, COUNT_OF(table));
}

/* The plugin's file, with a slash in it, for the caller to free; or NULL. */
static char *find_plugin(const struct words *folders, const char *game, struct error *error)
{
    const bool is_bare_file = !strchr(game, '/') && span_ends_with(span_of(game), ".so");
    char *path = is_bare_file ? format_string("./%s", game) : search_find(folders, game, error);
    if (path && access(path, R_OK) != 0) {
        set_error(error, "%s: %s", path, strerror(errno));
        free(path);
        return NULL;
    }
    return path;
}

static enum status validate(const struct validate_options *options,
                            const struct validator_settings *settings)
{
    struct stat existing;
    if (options->record && !options->force && lstat(options->record, &existing) == 0) {
        complain("%s exists; --force replaces it", options->record);
        return STATUS_USAGE;
    }
    SCOPED(buffer) transcripts = {0};
    struct error error;
    const bool has_color = terminal_wants_color(STDOUT_FILENO, options->color);
    const enum status status = validate_plugin(*settings, has_color, &transcripts);
    if (options->record && transcripts.length > 0 &&
        !replace_file(options->record, buffer_span(&transcripts), &error)) {
        complain("%s: %s", options->record, error.message);
    }
    return status;
}

static enum status run_validate(struct validate_options *options)
{
    const struct command_line *line = &options->line;
    struct error error;
    if (line->operands.count == 0) {
        return options_refuse(line, "no game is given");
    }
    const char *game = line->operands.items[0];
    if (game[0] == '-' && !line->had_dashes) {
        set_error(&error, "unknown option '%s'", game);
        options_suggest(line, game, &error);
        return options_refuse(line, "%s", error.message);
    }
    search_add_standard_folders(&options->folders);
    char *path = find_plugin(&options->folders, game, &error);
    if (!path) {
        complain("%s", error.message);
        return STATUS_USAGE;
    }
    const struct words arguments = {.items = line->operands.items + 1,
                                    .count = line->operands.count - 1};
    struct validator_settings settings = options->settings;
    settings.path = path;
    settings.arguments = &arguments;
    settings.first_seed = options->seed.value;
    const enum status status = validate(options, &settings);
    free(path);
    return status;
}

enum status validate_main(char **arguments)
{
    struct validate_options options = {
        .line = {.command = "validate", .usage = validate_usage, .passes_unknown = true},
        .settings = {.games = VALIDATE_GAMES, .timeout = VALIDATE_TIMEOUT},
        .seed = {.value = VALIDATE_FIRST_SEED},
    };
    add_validate_options(&options);
    enum status status = STATUS_OK;
    if (options_parse(&options.line, arguments, &status)) {
        status = run_validate(&options);
    }
    words_free(&options.folders);
    words_free(&options.line.operands);
    return status;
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
    const double bound = (rate * games + z2 / 2 + sign * spread) / (games + z2);
    return bound < 0 ? 0 : bound;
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

static enum status run_autoplay(const struct command_line *line, const struct autoplay *autoplay)
{
    struct error error;
    if (!autoplay->game) {
        set_error(&error, "no game is given");
        if (line->operands.count > 0) {
            options_suggest(line, line->operands.items[0], &error);
        }
        return options_refuse(line, "%s", error.message);
    }
    struct autoplay_totals totals;
    const double start = clock_seconds();
    const enum status status = autoplay_run(autoplay, &totals, &error);
    if (status == STATUS_OK) {
        print_totals(autoplay, totals, clock_seconds() - start);
    } else {
        complain("%s", error.message);
    }
    return status;
}

enum status autoplay_main(char **arguments)
{
    struct command_line line = {
        .command = "autoplay", .usage = autoplay_usage, .passes_unknown = true};
    SCOPED(words) folders = {0};
    struct seed_choice seed = {0};
    struct autoplay autoplay = {
        .folders = &folders, .arguments = &line.operands, .games = AUTOPLAY_GAMES};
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
        status = run_autoplay(&line, &autoplay);
    } else if (line.wants_help && autoplay.game) {
        status = print_game_help(&folders, autoplay.game);
    }
    words_free(&line.operands);
    return status;
}
