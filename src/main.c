/* gamehost: runs the command that the first argument names, or else plays, resumes or lists games.
 */
#include "cli/commands.h"
#include "host/plugin.h"
#include "play/line_mode.h"
#include "play/tui/tui.h"
#include "tools/record.h"
#include "util/file.h"

#include <errno.h>
#include <unistd.h>

#define PROGRAM_NAME "gamehost"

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

/* grade is a program of its own, so that a player never loads its libraries. */
static enum status start_grade(char **arguments)
{
    SCOPED(words) line = {0};
    SCOPED_FREE char *path = find_helper_program("gamehost-grade");
    WORDS_ADD(&line, path);
    words_add_each(&line, (const char *const *)arguments);
    execv(path, line.items);
    complain("cannot run %s: %s", path, strerror(errno));
    return STATUS_FAILED;
}

static const struct {
    const char *name;
    command_main *run;
} commands[] = {
    {"record", record_main},     {"replay", replay_main}, {"grade", start_grade},
    {"autoplay", autoplay_main}, {"new", new_main},       {"validate", validate_main},
};

/* With no command. */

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

static enum status list_games(const struct words *folders)
{
    struct catalog catalog;
    struct error error;
    if (!catalog_load(&catalog, folders, &error)) {
        return end_command(STATUS_FAILED, &error);
    }
    size_t widest = 0;
    for (size_t i = 0; i < catalog.count; i++) {
        widest = MAX(widest, catalog.entries[i].is_broken ? 0 : strlen(catalog.entries[i].name));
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
        for (size_t i = 0; i < COUNT_OF(commands); i++) {
            if (strcmp(word, commands[i].name) == 0) {
                return options_refuse(line, "the command comes first: gamehost %s [OPTION]...",
                                      word);
            }
            suggestion_offer(&suggestion, commands[i].name);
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
        const char *known = plugin->game.options;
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
    return MAX(played, closed);
}

/* `linked_game` is the name that the program was called by, or NULL if that is its own. */
static enum status play_main(char **arguments, const char *linked_game)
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
        const struct record_settings in_format_1 = {
            .exec = options.exec,
            .setup = {.arguments = session->arguments, .seed = session->seed},
            .records_end = true,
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
                                              : refuse_no_game(&options);
}

static bool is_game(const char *name)
{
    SCOPED(words) folders = {0};
    SCOPED(words) games = {0};
    search_add_standard_folders(&folders);
    search_list(&folders, &games);
    return words_contain(&games, name);
}

static enum status dispatch(char **argv)
{
    const char *name = file_name_of(argv[0]);
    const char *linked_game = span_starts_with(span_of(name), span_of(PROGRAM_NAME)) ? NULL : name;
    for (size_t i = 0; argv[1] && i < COUNT_OF(commands); i++) {
        if (strcmp(argv[1], commands[i].name) == 0 && !(linked_game && is_game(linked_game))) {
            return commands[i].run(argv + 2);
        }
    }
    return play_main(argv + 1, linked_game);
}

int main(int argc, char **argv)
{
    return argc < 1 ? STATUS_FAILED : run_command(dispatch, argv);
}
