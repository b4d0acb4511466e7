/* gamehost with no command: play, resume, record or list. */
#include "cli/commands.h"

#include "cli/options.h"
#include "host/plugin.h"
#include "play/game.h"
#include "play/line_mode.h"
#include "play/tui/tui.h"
#include "tools/record.h"
#include "util/guard.h"
#include "util/text.h"

#include <stdio.h>

static const char usage[] =
    "Usage: gamehost --game=NAME [OPTION]... [GAME ARGUMENT]...\n"
    "       gamehost --resume=FILE [--tui]\n"
    "       gamehost --list\n"
    "       gamehost COMMAND [ARGUMENT]...\n"
    "Play a game; while playing, type :help. Alone on a terminal, show a menu.\n"
    "Any other argument, and all after --, go to the game.\n"
    "\n"
    "Commands, each with a --help of its own:\n"
    "  record                record a console program as a test\n"
    "  replay                check games or programs against transcripts\n"
    "  grade                 mark a folder of submissions against transcripts\n"
    "  autoplay              play many games by following their hints\n"
    "  new                   start a game of your own\n"
    "  validate              check a game against the plugin contract\n";

struct play_options {
    struct command_line line;
    const struct subcommand *commands;
    struct words folders;
    struct session_settings session;
    struct seed_choice seed;
    enum color_choice color;
    bool wants_list, wants_tui;
    struct exec_settings exec;
};

static void add_options(struct play_options *options)
{
    struct session_settings *session = &options->session;
    const struct option table[] = {
        {"--game", "NAME", "the game to play; with a slash, a plugin or any program", read_text,
         &session->game, 0},
        seed_option(&options->seed, "start the game that this seed gives"),
        {"--tui", NULL, "play on the full screen, with keys or mouse", read_flag,
         &options->wants_tui, 0},
        {"--record", "FILE", "write a transcript, turn by turn", read_text, &session->record, 0},
        {"--force", NULL, "let --record replace a file", read_flag, &session->force, 0},
        {"--resume", "FILE", "go on with a saved game, and go on recording it", read_text,
         &session->resume, 0},
        {"--list", NULL, "list the games", read_flag, &options->wants_list, 0},
        plugin_dir_option(&options->folders),
        color_option(&options->color),
        /* With --record, the older form of gamehost record. */
        {"--exec", "COMMAND", NULL, read_text, &options->exec.command, 0},
        {"--no-pin", NULL, NULL, read_flag, &options->exec.is_unpinned, 0},
    };
    options_add(&options->line, table, COUNT_OF(table));
}

/* What is wrong with the options as a set, or NULL. */
static const char *find_conflict(const struct play_options *options)
{
    const struct session_settings *session = &options->session;
    if (session->resume &&
        (session->record || options->seed.is_given || options->line.operands.count > 0)) {
        return "--resume takes its seed and arguments from the file, and records into it";
    }
    if (options->exec.command && (session->game || session->resume || options->wants_tui)) {
        return "--exec goes with neither --game, --resume nor --tui";
    }
    if (options->exec.command && !session->record) {
        return "--exec goes with 'gamehost record' or 'gamehost replay'; to play a program, give "
               "--game=./PROGRAM";
    }
    return NULL;
}

/* What the host can tell of its games without playing one. */

static int widest_name(const struct catalog *catalog)
{
    size_t widest = 0;
    for (size_t i = 0; i < catalog->count; i++) {
        const size_t width = catalog->entries[i].is_broken ? 0 : strlen(catalog->entries[i].name);
        widest = width > widest ? width : widest;
    }
    return (int)widest;
}

static enum status list_games(const struct words *folders)
{
    struct catalog catalog;
    struct error error;
    if (!catalog_load(&catalog, folders, &error)) {
        complain("%s", error.message);
        return STATUS_FAILED;
    }
    const int width = widest_name(&catalog);
    SCOPED(buffer) name = {0};
    for (size_t i = 0; i < catalog.count; i++) {
        const struct catalog_entry *entry = &catalog.entries[i];
        buffer_clear(&name);
        add_visible(&name, span_of(entry->name));
        if (entry->is_broken) {
            complain("%s", entry->text);
        } else {
            printf("%-*s  %s\n", width, buffer_string(&name), entry->text);
        }
    }
    if (catalog.count == 0) {
        complain("no folder on the search path holds a game");
    }
    catalog_free(&catalog);
    return STATUS_OK;
}

enum status print_game_help(const struct words *folders, const char *game)
{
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
    } else {
        complain("%s", error.message);
    }
    game_close(&loaded);
    guard_blame(NULL);
    return status;
}

/* Playing. */

static enum status refuse_no_game(const struct play_options *options)
{
    const struct command_line *line = &options->line;
    if (line->operands.count == 0) {
        complain("no game is given; choose one of --list with --game=NAME");
        fprintf(stderr, "%s\nTry 'gamehost --help'.\n", usage);
        return STATUS_USAGE;
    }
    const char *word = line->operands.items[0];
    struct error error;
    SCOPED(words) games = {0};
    search_list(&options->folders, &games);
    set_error(&error, "unknown %s '%s'", word[0] == '-' ? "option" : "command", word);
    if (words_contain(&games, word)) {
        set_error(&error, "%s; did you mean '--game=%s'?", error.message, word);
    } else if (word[0] == '-') {
        options_suggest(line, word, &error);
    } else {
        struct suggestion suggestion = {.typed = span_of(word)};
        for (const struct subcommand *command = options->commands; command->name; command++) {
            suggestion_offer(&suggestion, command->name);
        }
        suggestion_add_to(&suggestion, &error);
    }
    return options_refuse(line, "%s", error.message);
}

static bool game_knows_option(const struct gamehost_game *game, const char *word)
{
    return game->options && memmem(game->options, strlen(game->options), word, strcspn(word, "="));
}

/* The game may have refused what was meant for the host. */
static void suggest_host_option(const struct play_options *options, struct error *error)
{
    const struct command_line *line = &options->line;
    if (line->operands.count == 0 || line->had_dashes || !options->session.game) {
        return;
    }
    struct error unused;
    struct plugin *plugin = plugin_load(&options->folders, options->session.game, &unused);
    for (size_t i = 0; plugin && i < line->operands.count && !strchr(error->message, '?'); i++) {
        if (!game_knows_option(plugin_game(plugin), line->operands.items[i])) {
            options_suggest(line, line->operands.items[i], error);
        }
    }
    plugin_unload(plugin);
}

static struct tui_options tui_options_of(const struct play_options *options)
{
    return (struct tui_options){options->color, options->seed.is_given};
}

static enum status play_session(struct session *session, const struct play_options *options)
{
    struct error reason;
    if (options->wants_tui && tui_can_start(&reason)) {
        return tui_play(session, tui_options_of(options));
    }
    if (options->wants_tui) {
        complain("%s; using line mode", reason.message);
    }
    return line_mode_play(session, options->color);
}

static enum status play_game(struct play_options *options)
{
    options->session.echoes_programs = !options->wants_tui;
    struct session *session = NULL;
    struct error error;
    const enum status opened = session_open(&session, &options->session, &error);
    if (opened != STATUS_OK) {
        suggest_host_option(options, &error);
        complain("%s", error.message);
        return opened;
    }
    const enum status played = play_session(session, options);
    const enum status closed = session_close(session);
    return played > closed ? played : closed;
}

static enum status record_in_format_1(const struct play_options *options)
{
    const struct record_settings settings = {.exec = options->exec,
                                             .program = {.records_end = true},
                                             .arguments = options->session.arguments,
                                             .seed = options->session.seed,
                                             .path = options->session.record,
                                             .force = options->session.force};
    return record_run(&settings);
}

static enum status run(struct play_options *options, const char *linked_game)
{
    struct session_settings *session = &options->session;
    const char *conflict = find_conflict(options);
    if (conflict) {
        return options_refuse(&options->line, "%s", conflict);
    }
    session->folders = &options->folders;
    session->arguments = &options->line.operands;
    session->had_dashes = options->line.had_dashes;
    session->seed = seed_of(options->seed);
    if (options->wants_list) {
        return list_games(&options->folders);
    }
    if (options->exec.command) {
        return record_in_format_1(options);
    }
    session->game = session->game || session->resume ? session->game : linked_game;
    if (session->game || session->resume) {
        return play_game(options);
    }
    struct error unused;
    const bool is_alone = session->arguments->count == 0 && !session->record;
    return is_alone && tui_can_start(&unused) ? tui_menu(session, tui_options_of(options))
                                              : refuse_no_game(options);
}

enum status play_main(char **arguments, const char *linked_game, const struct subcommand *commands)
{
    struct play_options options = {.line = {.command = "", .usage = usage, .passes_unknown = true},
                                   .commands = commands};
    add_options(&options);
    enum status status = STATUS_OK;
    const bool goes_on = options_parse(&options.line, arguments, &status);
    const char *game = options.session.game ? options.session.game : linked_game;
    options.session.named_folders = options.folders.count;
    search_add_standard_folders(&options.folders);
    if (goes_on) {
        status = run(&options, linked_game);
    } else if (options.line.wants_help && game) {
        status = print_game_help(&options.folders, game);
    }
    words_free(&options.folders);
    words_free(&options.line.operands);
    return status;
}
