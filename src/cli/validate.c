#include "cli/commands.h"

#include "cli/values.h"
#include "host/search.h"
#include "tools/validate/validator.h"
#include "util/file.h"
#include "util/memory.h"
#include "util/output_file.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEFAULT_GAMES 100
#define DEFAULT_TIMEOUT 5.0
#define DEFAULT_FIRST_SEED 1

static const char usage[] =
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

static void add_options(struct validate_options *options)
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
    struct buffer transcripts = {0};
    struct error error;
    const bool has_color = terminal_wants_color(STDOUT_FILENO, options->color);
    const enum status status = validator_run(settings, has_color, &transcripts);
    if (options->record && transcripts.length > 0 &&
        !replace_file(options->record, buffer_span(&transcripts), &error)) {
        complain("%s: %s", options->record, error.message);
    }
    buffer_free(&transcripts);
    return status;
}

static enum status run(struct validate_options *options)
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
        .line = {.command = "validate", .usage = usage, .passes_unknown = true},
        .settings = {.games = DEFAULT_GAMES, .timeout = DEFAULT_TIMEOUT},
        .seed = {.value = DEFAULT_FIRST_SEED},
    };
    add_options(&options);
    enum status status = STATUS_OK;
    if (options_parse(&options.line, arguments, &status)) {
        status = run(&options);
    }
    words_free(&options.folders);
    words_free(&options.line.operands);
    return status;
}
