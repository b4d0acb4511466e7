/* gamehost with no command: play, resume, record or list. */
#include "cli/commands.h"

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
    struct words folders;
    struct session_settings session;
    struct seed_choice seed;
    struct tui_options tui;
    bool wants_list, wants_tui;
    struct exec_settings exec;
};

static void play_options_free(struct play_options *options)
{
    command_line_free(&options->line);
    words_free(&options->folders);
}

static void add_options(struct play_options *options)
{
    struct session_settings *session = &options->session;
    const struct option table[] = {
        {"--game", "NAME", "the game to play; with a slash, a plugin or any program", read_text,
         &session->game},
        seed_option(&options->seed, "start the game that this seed gives"),
        {"--tui", NULL, "play on the full screen, with keys or mouse", read_flag,
         &options->wants_tui},
        {"--record", "FILE", "write a transcript, turn by turn", read_text, &session->record},
        {"--force", NULL, "let --record replace a file", read_flag, &session->force},
        {"--resume", "FILE", "go on with a saved game, and go on recording it", read_text,
         &session->resume},
        {"--list", NULL, "list the games", read_flag, &options->wants_list},
        plugin_dir_option(&options->folders),
        color_option(&options->tui.color),
        /* With --record, the older form of gamehost record. */
        {"--exec", "COMMAND", NULL, read_text, &options->exec.command},
        {"--no-pin", NULL, NULL, read_flag, &options->exec.is_unpinned},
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

static enum status list_games(const struct words *folders)
{
    struct catalog catalog;
    struct error error;
    if (!catalog_load(&catalog, folders, &error)) {
        return end_command(STATUS_FAILED, &error);
    }
    size_t widest = 0;
    for (size_t i = 0; i < catalog.count; i++) {
        const size_t width = catalog.entries[i].is_broken ? 0 : strlen(catalog.entries[i].name);
        widest = width > widest ? width : widest;
    }
    for (size_t i = 0; i < catalog.count; i++) {
        const struct catalog_entry *entry = &catalog.entries[i];
        SCOPED(buffer) name = {0};
        add_visible(&name, span_of(entry->name));
        if (entry->is_broken) {
            complain("%s", entry->text);
        } else {
            printf("%-*s  %s\n", (int)widest, buffer_string(&name), entry->text);
        }
    }
    if (catalog.count == 0) {
        complain("no folder on the search path holds a game");
    }
    catalog_free(&catalog);
    return STATUS_OK;
}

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
    } else {
        complain("%s", error.message);
    }
    game_close(&loaded);
    guard_blame(NULL);
    return status;
}

/* Playing. */

static enum status refuse_no_game(const struct play_options *options,
                                  const struct subcommand *commands)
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
        for (const struct subcommand *command = commands; command->name; command++) {
            suggestion_offer(&suggestion, command->name);
        }
        suggestion_add_to(&suggestion, &error);
    }
    return options_refuse(line, "%s", error.message);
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
        const char *known = plugin_game(plugin)->options;
        const char *word = line->operands.items[i];
        if (!known || !memmem(known, strlen(known), word, strcspn(word, "="))) {
            options_suggest(line, word, error);
        }
    }
    plugin_unload(plugin);
}

static enum status play_game(const struct play_options *options)
{
    struct session *session = NULL;
    struct error error;
    const enum status opened = session_open(&session, &options->session, &error);
    if (opened != STATUS_OK) {
        suggest_host_option(options, &error);
        return end_command(opened, &error);
    }
    const bool has_tui = options->wants_tui && tui_can_start(&error);
    if (options->wants_tui && !has_tui) {
        complain("%s; using line mode", error.message);
    }
    const enum status played =
        has_tui ? tui_play(session, options->tui) : line_mode_play(session, options->tui.color);
    const enum status closed = session_close(session);
    return played > closed ? played : closed;
}

enum status play_main(char **arguments, const char *linked_game, const struct subcommand *commands)
{
    SCOPED(play_options) options = {
        .line = {.command = "", .usage = usage, .passes_unknown = true}};
    struct session_settings *session = &options.session;
    add_options(&options);
    if (!options_parse(&options.line, arguments)) {
        return end_with_game_help(&options.line, &options.folders,
                                  session->game ? session->game : linked_game);
    }
    const char *conflict = find_conflict(&options);
    if (conflict) {
        return options_refuse(&options.line, "%s", conflict);
    }

    session->named_folders = options.folders.count;
    search_add_standard_folders(&options.folders);
    session->folders = &options.folders;
    session->arguments = &options.line.operands;
    session->had_dashes = options.line.had_dashes;
    session->seed = seed_of(options.seed);
    session->game = session->game || session->resume ? session->game : linked_game;
    options.tui.is_seed_given = options.seed.is_given;

    if (options.wants_list) {
        return list_games(&options.folders);
    }
    if (options.exec.command) {
        const struct record_settings in_format_1 = {.exec = options.exec,
                                                    .program = {.records_end = true},
                                                    .arguments = session->arguments,
                                                    .seed = session->seed,
                                                    .path = session->record,
                                                    .force = session->force};
        return record_run(&in_format_1);
    }
    if (session->game || session->resume) {
        session->echoes_programs = !options.wants_tui;
        return play_game(&options);
    }
    struct error unused;
    const bool is_alone = session->arguments->count == 0 && !session->record;
    return is_alone && tui_can_start(&unused) ? tui_menu(session, options.tui)
                                              : refuse_no_game(&options, commands);
}
