#include "play/game.h"

#include "host/plugin_subject.h"
#include "program/program.h"
#include "transcript/writer.h"
#include "util/file.h"
#include "util/guard.h"

#include <errno.h>
#include <unistd.h>

/* A program as a game. A pinned program is a function of its seed and its input too, but that is
 * checked and not trusted. So it has two processes: for an undo the spare one plays the lines, and
 * takes over only if it prints what the first did. */

struct program_game {
    struct subject subject;
    struct as_game as_game;
    struct subject *playing, *spare;
    struct command command; /* For what can be told of it; borrowed from one of the two. */
    struct launch launch;
    struct file_set given;
    struct pin_notes notes;    /* Open only if a person plays. */
    const struct reply *reply; /* The last from `playing`. */
    bool is_muted;

    /* What each turn printed. Every line is a step, so turn N is the one after N steps. */
    struct buffer outputs;
    size_t *turn_ends;
    size_t turn, turn_capacity;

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
    launch.notes = self->notes.path;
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

static size_t turn_start(const struct program_game *self, size_t turn)
{
    return turn > 0 ? self->turn_ends[turn - 1] : 0;
}

/* The turns that could have been redone are forgotten. */
static const struct reply *keep_turn(struct program_game *self, size_t turn,
                                     const struct reply *reply)
{
    self->outputs.length = turn_start(self, turn);
    buffer_add(&self->outputs, reply->output);
    self->turn_ends = grow(self->turn_ends, &self->turn_capacity, turn + 1, sizeof turn);
    self->turn_ends[turn] = self->outputs.length;
    self->turn = turn;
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
    if (pin_notes_has(&self->notes, PIN_NOTE_CURSES)) {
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
    if (launch->is_live && !self->notes.path) {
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
    return keep_turn(self, self->turn + 1, self->playing->send(self->playing, line));
}

static const struct reply *end_input(struct subject *subject)
{
    struct program_game *self = (struct program_game *)subject;
    return fail_if_unsure(self, self->playing->end_input(self->playing));
}

static bool repeats(const struct program_game *self, size_t turn, const struct reply *reply)
{
    const struct span before =
        span_slice(buffer_span(&self->outputs), turn_start(self, turn), self->turn_ends[turn]);
    return reply_is_played(reply) && span_equals(reply->output, before);
}

static const struct reply *refuse(struct program_game *self, size_t turn, const struct reply *reply)
{
    struct error reason;
    if (!reply_is_played(reply)) {
        set_error(&reason, "%s", reply->cause);
    } else if (!command_resists_pinning(&self->command, &reason)) {
        pin_notes_explain(&self->notes, &reason);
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
    struct span lines = history_step_lines(history);
    size_t turn = 0;
    self->is_muted = true;
    const struct reply *reply = start_process(self, second);
    while (turn < history->done && reply->kind == REPLY_WAITING && repeats(self, turn, reply)) {
        reply = second->send(second, span_take(&lines, '\n'));
        turn++;
    }
    self->is_muted = false;
    if (turn < history->done || !repeats(self, turn, reply)) {
        return refuse(self, turn, reply);
    }
    self->playing->stop(self->playing);
    self->spare = self->playing;
    self->playing = second;
    self->turn = turn;
    self->reply = reply;
    return reply;
}

/* A program cannot be asked for its screen, so this is what it printed last. */
static const struct reply *show(struct subject *subject)
{
    return ((struct program_game *)subject)->reply;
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
    pin_notes_close(&self->notes);
    buffer_free(&self->outputs);
    free(self->turn_ends);
    file_set_free(&self->given);
}

static struct subject *create_process(struct command *command, const char *path,
                                      struct error *error)
{
    SCOPED(buffer) text = {0};
    add_quoted(&text, path);
    if (!command_prepare(command, buffer_string(&text), NULL, error)) {
        command_free(command);
        return NULL;
    }
    return program_subject_create(*command, true);
}

/* NULL if the file cannot be run. */
static struct subject *program_game_create(const char *path, struct error *error)
{
    static const struct gamehost_game vtable = {
        .abi_version = GAMEHOST_ABI_VERSION, .size = sizeof vtable, .summary = PROGRAM_SUMMARY};
    struct program_game *self = allocate(1, sizeof *self);
    self->as_game = (struct as_game){.vtable = &vtable,
                                     .files = &self->given,
                                     .instance = no_instance,
                                     .go_to = go_to,
                                     .show = show};
    self->subject = (struct subject){
        .noun = "program",
        .is_isolated = true,
        .start = start,
        .send = send_line,
        .end_input = end_input,
        .stop = stop,
        .destroy = destroy,
        .game = &self->as_game,
    };
    self->playing = create_process(&self->command, path, error);
    self->spare = create_process(&self->command, path, error);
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

static bool is_program(const char *path)
{
    return search_is_program(path) ||
           (!search_is_plugin(path) && access(path, X_OK) == 0 && !is_plugin_by_another_name(path));
}

static void open_plugin(struct game *game, const char *path, struct error *error)
{
    game->plugin = plugin_load(NULL, path, error);
    if (game->plugin) {
        game->subject = plugin_subject_create(&game->plugin->game);
    } else if (!search_is_plugin(path) && access(path, X_OK) != 0 && errno == EACCES) {
        set_error(error, "%s: neither a plugin nor an executable; a program needs 'chmod +x'",
                  path);
    }
}

/* A play runs in a folder of its own, which shows only the entries of the current one. */
static void open_program(struct game *game, const char *path, struct error *error)
{
    const bool is_here = span_starts_with(span_of(path), span_of("./")) && !strchr(path + 2, '/') &&
                         !search_is_program(path);
    SCOPED_FREE char *whole_path = is_here ? NULL : realpath(path, NULL);
    game->subject = program_game_create(whole_path ? whole_path : path, error);
}

bool game_open(struct game *game, const struct words *folders, const char *name,
               struct error *error)
{
    *game = (struct game){.file = search_find(folders, name, error)};
    if (game->file && is_program(game->file)) {
        open_program(game, game->file, error);
    } else if (game->file) {
        open_plugin(game, game->file, error);
    }
    if (!game->subject) {
        game_close(game);
        return false;
    }
    game->name = search_name_of(game->file);
    game->vtable = game->subject->game->vtable;
    game->format = game->plugin ? 1 : 2;
    game->launch = (struct launch){
        .setup = {.game = game->name,
                  .arguments = &game->arguments,
                  .given = game->subject->game->files},
        .output_limit = game->plugin ? TRANSCRIPT_SIZE_LIMIT : DEFAULT_MAX_OUTPUT,
        .timeout = DEFAULT_TIMEOUT,
        .is_live = true,
        .watch = echo_output,
        .context = &game->echo,
    };
    return true;
}

bool game_open_guarded(struct game *game, const struct words *folders, const char *name,
                       struct error *error)
{
    guard_blame(name);
    const bool is_open = game_open(game, folders, name, error);
    if (!game->plugin) {
        guard_blame(NULL); /* A process of its own cannot crash the host. */
    }
    return is_open;
}

void game_close(struct game *game)
{
    undoable_free(&game->play);
    if (game->subject) {
        game->subject->destroy(game->subject);
    }
    plugin_unload(game->plugin);
    buffer_free(&game->log);
    words_free(&game->arguments);
    free(game->title);
    free(game->name);
    free(game->file);
    *game = (struct game){0};
}

/* Playing it, and writing the play down */

/* A turn that ends in a fault may have no output, whatever was echoed. */
struct span echo_rest(const struct echo *echo, struct span output)
{
    return span_from(output, MIN(echo->length, output.length));
}

/* What cannot be written is left for the caller, who will meet the same error and report it. */
bool echo_output(void *context, struct span output)
{
    struct echo *echo = context;
    if (echo->is_on && write_all(STDOUT_FILENO, echo_rest(echo, output))) {
        echo->length = output.length;
    }
    return false;
}

const struct reply *game_start(struct game *game)
{
    game->echo.length = 0;
    game->reply = undoable_start(&game->play, game->subject, &game->launch);
    buffer_clear(&game->log);
    if (!game->plugin) {
        write_output(&game->log, game->reply->output);
    }
    return game->reply;
}

const struct reply *game_play(struct game *game, struct span line)
{
    game->echo.length = 0;
    const struct reply *reply = undoable_line(&game->play, line);
    game->reply = reply->is_refusal ? game->reply : reply;
    if (!reply_is_played(reply)) {
        return reply;
    }
    if (game->plugin) {
        buffer_add(&game->log, line);
        buffer_add_byte(&game->log, '\n');
    } else {
        write_input(&game->log, line);
        write_output(&game->log, reply->output);
    }
    return reply;
}

/* A plugin is put to this test as its transcript is written. */
bool game_check_repeats(struct game *game, struct error *error)
{
    const struct reply *reply =
        game->plugin ? game->reply : go_to(game->subject, &game->play.history);
    if (reply->is_refusal) {
        return FAIL(error, "it would not resume: %s", reply->cause);
    }
    game->reply = reply;
    return true;
}

bool game_write(struct game *game, struct buffer *out, struct error *error)
{
    if (!check_game_name(span_of(game->name), error)) {
        return false;
    }
    const enum recorded_end expected =
        game->reply->kind == REPLY_WAITING ? RECORDED_WAITING : RECORDED_EXITED;
    enum recorded_end end = expected;
    if (game->plugin) {
        /* A second instance plays the logged lines, with only the files that the first has read. */
        const struct lines_to_record request = {
            .out = out, .title = game->title, .lines = buffer_span(&game->log)};
        struct launch launch = game->launch;
        launch.plugin_file = NULL;
        struct subject *second = plugin_subject_create(game->vtable);
        end = record_lines(&request, second, &launch, error);
        second->destroy(second);
    } else {
        write_heading(out, &(struct heading){.title = game->title}, &game->launch.setup);
        buffer_add(out, buffer_span(&game->log));
        write_ending(out, reply_ending(game->reply));
    }
    if (out->length > TRANSCRIPT_SIZE_LIMIT) {
        return FAIL(error, "the transcript would pass the limit of %s",
                    format_size(TRANSCRIPT_SIZE_LIMIT).text);
    }
    if (end == RECORDED_FAULT) {
        game->has_faulted = true;
        return false;
    }
    return end == expected ||
           FAIL(error, "the game does not play the same way twice; see 'gamehost validate'");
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
    struct loaded_game *loaded = allocate(1, sizeof *loaded);
    if (!game_open(&loaded->game, self->folders, name, &self->cause)) {
        free(loaded);
        return NULL;
    }
    loaded->name = copy_string(name);
    loaded->next = self->games;
    self->games = loaded;
    return loaded->game.subject;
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
    struct game_subject *self = allocate(1, sizeof *self);
    self->subject = (struct subject){
        .noun = "game",
        .start = start_named,
        .send = send_to_named,
        .end_input = end_named_input,
        .stop = stop_named,
        .destroy = close_all,
        .choose_game = choose,
    };
    self->folders = folders;
    return &self->subject;
}
