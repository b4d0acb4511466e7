#include "play/game.h"

#include "host/plugin_subject.h"
#include "host/undo.h"
#include "program/command.h"
#include "program/environment.h"
#include "program/program_subject.h"
#include "util/file.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* A program as a game. It has two processes: one plays, and the spare is for undo. */

struct program_game {
    struct subject subject;
    struct command command; /* For what can be told of it. Each process has a copy. */
    struct subject *playing, *spare;
    struct launch launch;
    struct pin_notes *notes;   /* NULL unless a person plays. */
    const struct reply *reply; /* The last from `playing`. */
    bool is_muted;
    struct rerun rerun;
    struct file_set given;

    struct reply failure;
    struct error cause;
};

static bool watch_unless_muted(void *context, struct span output)
{
    const struct program_game *self = context;
    return !self->is_muted && self->launch.watch(self->launch.context, output);
}

static const struct reply *start_process(struct program_game *self, struct subject *process)
{
    struct launch launch = self->launch;
    launch.watch = launch.watch ? watch_unless_muted : NULL;
    launch.context = self;
    launch.notes = pin_notes_path(self->notes);
    return process->start(process, &launch);
}

/* A game goes by turns, so there is no weaker way to play it. */
static const struct reply *fail_if_unsure(struct program_game *self, const struct reply *reply)
{
    if (reply->kind != REPLY_UNSURE) {
        return reply;
    }
    self->failure = *reply;
    self->failure.kind = REPLY_FAULT;
    self->failure.fault = VERDICT_UNUSABLE;
    return &self->failure;
}

static const struct reply *keep_turn(struct program_game *self, size_t turn,
                                     const struct reply *reply)
{
    rerun_keep_turn(&self->rerun, turn, reply->output);
    self->reply = fail_if_unsure(self, reply);
    return self->reply;
}

/* More than a line of text is, and less than a screen of 80x24. */
#define PAINTED_SCREEN_LENGTH 1000

/* The pinning library notes curses, but a setgid program does not load it. Some of those are linked
 * with curses and still go by lines. Here, curses paints its whole screen as one line. */
static bool draws_with_curses(const struct program_game *self, struct span first_output)
{
    const char *path = self->command.words.items[0];
    if (pin_notes_has(self->notes, PIN_NOTE_CURSES)) {
        return true;
    }
    return self->launch.is_live && self->command.kind != EXECUTABLE_ORDINARY &&
           span_last_line(first_output).length > PAINTED_SCREEN_LENGTH &&
           (file_contains(path, span_of("initscr")) || file_contains(path, span_of("newterm")));
}

static const struct reply *start(struct subject *subject, const struct launch *launch)
{
    struct program_game *self = (struct program_game *)subject;
    self->launch = *launch;
    if (launch->is_live && !self->notes) {
        self->notes = pin_notes_open();
    }
    const struct reply *reply = keep_turn(self, 0, start_process(self, self->playing));
    if (!draws_with_curses(self, reply->output)) {
        return reply;
    }
    set_error(&self->cause,
              "%s draws with curses, and only a program that reads and prints lines "
              "can be played as a game",
              launch->setup.game);
    self->failure = reply_of_fault(VERDICT_UNUSABLE, &self->cause);
    return &self->failure;
}

static const struct reply *send_line(struct subject *subject, struct span line)
{
    struct program_game *self = (struct program_game *)subject;
    return keep_turn(self, self->rerun.turn + 1, self->playing->send(self->playing, line));
}

static const struct reply *end_input(struct subject *subject)
{
    struct program_game *self = (struct program_game *)subject;
    return fail_if_unsure(self, self->playing->end_input(self->playing));
}

static const struct reply *refuse(struct program_game *self, size_t turn, const struct reply *reply)
{
    struct error reason;
    if (!reply_is_played(reply)) {
        set_error(&reason, "%s", reply->cause);
    } else if (!command_resists_pinning(&self->command, &reason)) {
        pin_notes_explain(self->notes, &reason);
    }
    set_error(&self->cause, "played again, the program gives other output in turn %zu: %s",
              turn + 1, reason.message);
    self->spare->stop(self->spare);
    self->failure = reply_of_refusal(VERDICT_WRONG_OUTPUT, &self->cause);
    return &self->failure;
}

static const struct reply *go_to(struct subject *subject, const struct history *history)
{
    struct program_game *self = (struct program_game *)subject;
    struct subject *second = self->spare;
    size_t turn = 0;
    self->is_muted = true;
    const struct reply *reply = start_process(self, second);
    const bool repeats = rerun_go_to(&self->rerun, history, second, &reply, &turn);
    self->is_muted = false;
    if (!repeats) {
        return refuse(self, turn, reply);
    }
    self->playing->stop(self->playing);
    self->spare = self->playing;
    self->playing = second;
    self->reply = reply;
    return reply;
}

/* A program cannot be asked for its screen, so this is what it printed last. */
static const struct reply *show(struct subject *subject)
{
    return ((struct program_game *)subject)->reply;
}

static const struct gamehost_game *empty_vtable(const struct subject *subject)
{
    static const struct gamehost_game vtable = {
        .abi_version = GAMEHOST_ABI_VERSION, .size = sizeof vtable, .summary = PROGRAM_SUMMARY};
    (void)subject;
    return &vtable;
}

static struct file_set *given_files(struct subject *subject)
{
    return &((struct program_game *)subject)->given;
}

static struct instance *no_instance(struct subject *subject)
{
    (void)subject;
    return NULL;
}

static void stop(struct subject *subject)
{
    struct subject *playing = ((struct program_game *)subject)->playing;
    playing->stop(playing);
}

static void destroy(struct subject *subject)
{
    SCOPED_FREE struct program_game *self = (struct program_game *)subject;
    if (self->playing) {
        self->playing->destroy(self->playing);
    }
    if (self->spare) {
        self->spare->destroy(self->spare);
    }
    command_free(&self->command);
    pin_notes_close(self->notes);
    rerun_free(&self->rerun);
    file_set_free(&self->given);
}

static struct subject *create_process(const char *text, struct error *error)
{
    struct command command;
    if (!command_prepare(&command, text, NULL, error)) {
        command_free(&command);
        return NULL;
    }
    return program_subject_create(command, true);
}

/* NULL if the file cannot be run. */
static struct subject *program_game_create(const char *path, struct error *error)
{
    static const struct as_game as_game = {.vtable = empty_vtable,
                                           .instance = no_instance,
                                           .files = given_files,
                                           .go_to = go_to,
                                           .show = show};
    struct program_game *self = allocate(1, sizeof *self);
    self->subject = (struct subject){
        .noun = "program",
        .is_isolated = true,
        .start = start,
        .send = send_line,
        .end_input = end_input,
        .stop = stop,
        .destroy = destroy,
        .game = &as_game,
    };
    struct buffer text = {0};
    add_quoted(&text, path);
    if (command_prepare(&self->command, buffer_string(&text), NULL, error)) {
        self->playing = create_process(buffer_string(&text), error);
        self->spare = create_process(buffer_string(&text), error);
    }
    buffer_free(&text);
    if (!self->playing || !self->spare) {
        destroy(&self->subject);
        return NULL;
    }
    return &self->subject;
}

/* Opening a game of either kind */

/* Like a static program, a library names no loader, and is most often marked as executable. */
static bool is_plugin_by_another_name(const char *path)
{
    struct executable executable;
    struct error unused;
    return executable_read(&executable, path, &unused) && executable.kind == EXECUTABLE_STATIC &&
           file_contains(path, (struct span){PLUGIN_SYMBOL, sizeof PLUGIN_SYMBOL});
}

static bool open_plugin(struct game *game, const char *path, struct error *error)
{
    game->plugin = plugin_load(NULL, path, error);
    if (game->plugin) {
        game->subject = plugin_subject_create(plugin_game(game->plugin));
        game->turn_limit = TRANSCRIPT_SIZE_LIMIT;
        game->format = 1;
    } else if (!span_ends_with(span_of(path), PLUGIN_SUFFIX) && access(path, X_OK) != 0 &&
               errno == EACCES) {
        set_error(error, "%s: neither a plugin nor an executable; a program needs 'chmod +x'",
                  path);
    }
    return game->plugin != NULL;
}

/* A play runs in a folder of its own, which shows only the entries of the current one. */
static bool open_program(struct game *game, const char *path, struct error *error)
{
    const bool is_here = span_starts_with(span_of(path), span_of("./")) && !strchr(path + 2, '/') &&
                         !search_is_program(path);
    SCOPED_FREE char *whole_path = is_here ? NULL : realpath(path, NULL);
    game->subject = program_game_create(whole_path ? whole_path : path, error);
    game->turn_limit = DEFAULT_MAX_OUTPUT;
    game->format = 2;
    return game->subject != NULL;
}

static bool is_program(const char *path)
{
    return search_is_program(path) || (!span_ends_with(span_of(path), PLUGIN_SUFFIX) &&
                                       access(path, X_OK) == 0 && !is_plugin_by_another_name(path));
}

bool game_open(struct game *game, const struct words *folders, const char *name,
               struct error *error)
{
    *game = (struct game){0};
    char *path = search_find(folders, name, error);
    if (!path) {
        return false;
    }
    const bool ok =
        is_program(path) ? open_program(game, path, error) : open_plugin(game, path, error);
    if (!ok) {
        free(path);
        return false;
    }
    game->name = search_name_of(path);
    game->file = path;
    game->vtable = game->subject->game->vtable(game->subject);
    return true;
}

void game_close(struct game *game)
{
    if (game->subject) {
        game->subject->destroy(game->subject);
    }
    plugin_unload(game->plugin);
    free(game->name);
    free(game->file);
    *game = (struct game){0};
}

/* Whichever game a transcript names */

struct loaded_game {
    struct loaded_game *next;
    char *name;
    struct game game;
};

struct game_subject {
    struct subject subject;
    const struct words *folders;
    struct loaded_game *games;
    struct undoable play;
    struct reply failure;
    struct error cause;
};

static struct subject *subject_of(struct game_subject *self, const char *name)
{
    if (!name) {
        set_error(&self->cause, "no game is named for this input; give --game or --exec");
        return NULL;
    }
    for (const struct loaded_game *loaded = self->games; loaded; loaded = loaded->next) {
        if (strcmp(loaded->name, name) == 0) {
            return loaded->game.subject;
        }
    }
    struct game game;
    if (!game_open(&game, self->folders, name, &self->cause)) {
        return NULL;
    }
    struct loaded_game *loaded = allocate(1, sizeof *loaded);
    *loaded = (struct loaded_game){self->games, copy_string(name), game};
    self->games = loaded;
    return game.subject;
}

static void choose(struct subject *subject, const char *name)
{
    const struct subject *game = subject_of((struct game_subject *)subject, name);
    subject->noun = game ? game->noun : "game";
    subject->is_isolated = game && game->is_isolated;
}

static const struct reply *start_named(struct subject *subject, const struct launch *launch)
{
    struct game_subject *self = (struct game_subject *)subject;
    struct subject *game = subject_of(self, launch->setup.game);
    if (!game) {
        self->failure = reply_of_fault(VERDICT_UNUSABLE, &self->cause);
        return &self->failure;
    }
    return undoable_start(&self->play, game, launch);
}

static const struct reply *send_to_named(struct subject *subject, struct span line)
{
    return undoable_line(&((struct game_subject *)subject)->play, line);
}

static const struct reply *end_named_input(struct subject *subject)
{
    struct subject *game = ((struct game_subject *)subject)->play.subject;
    return game->end_input(game);
}

static void stop_named(struct subject *subject)
{
    undoable_stop(&((struct game_subject *)subject)->play);
}

static void close_all(struct subject *subject)
{
    SCOPED_FREE struct game_subject *self = (struct game_subject *)subject;
    undoable_free(&self->play);
    while (self->games) {
        SCOPED_FREE struct loaded_game *loaded = self->games;
        self->games = loaded->next;
        game_close(&loaded->game);
        free(loaded->name);
    }
}

struct subject *game_subject_create(const struct words *folders)
{
    static const struct as_many_games as_many_games = {.choose = choose};
    struct game_subject *self = allocate(1, sizeof *self);
    self->subject = (struct subject){
        .noun = "game",
        .start = start_named,
        .send = send_to_named,
        .end_input = end_named_input,
        .stop = stop_named,
        .destroy = close_all,
        .many_games = &as_many_games,
    };
    self->folders = folders;
    return &self->subject;
}
