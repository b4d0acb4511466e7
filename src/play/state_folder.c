#include "play/state_folder.h"

#include "host/plugin.h"
#include "util/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

/* The XDG Base Directory Specification has a relative path ignored, and the folders private. */
#define FOLDER_MODE 0700

static const char *absolute_variable(const char *name)
{
    const char *value = getenv(name);
    return value && value[0] == '/' ? value : NULL;
}

/* The path of the folder `name` in the state folder, for the caller to free. NULL with no home. */
static char *folder_path(const char *name)
{
    const char *state = absolute_variable("XDG_STATE_HOME");
    const char *home = absolute_variable("HOME");
    if (state) {
        return format_string("%s/gamehost/%s", state, name);
    }
    return home ? format_string("%s/.local/state/gamehost/%s", home, name) : NULL;
}

/* The same, but it makes the folders that are missing. NULL on failure. */
static char *make_folder(const char *name, struct error *error)
{
    char *path = folder_path(name);
    if (!path) {
        set_error(error, "neither XDG_STATE_HOME nor HOME names a folder");
    } else if (!folder_make(path, FOLDER_MODE)) {
        set_error(error, "%s: %s", path, strerror(errno));
        free(path);
        path = NULL;
    }
    return path;
}

/* Makes a new, empty file in that folder, named `prefix`, six random characters and `suffix`.
 * Returns its descriptor, and its path for the caller to free; or -1. */
static int make_file(const char *name, const char *prefix, const char *suffix, char **path,
                     struct error *error)
{
    char *folder = make_folder(name, error);
    if (!folder) {
        return -1;
    }
    *path = format_string("%s/%s-XXXXXX%s", folder, prefix, suffix);
    const int fd = mkostemps(*path, (int)strlen(suffix), O_CLOEXEC);
    if (fd < 0) {
        set_error(error, "%s: %s", folder, strerror(errno));
        free(*path);
        *path = NULL;
    }
    free(folder);
    return fd;
}

/* Unfinished games. Each is a transcript, and beside it a file of one line with what a transcript
 * does not hold: NAME.transcript and NAME.progress. A window holds the lock of the second while it
 * plays the game. It reads "MILLISECONDS MOVES COUNTS GAME ARGUMENT...", quoted as in a shell. The
 * numbers have a fixed width, so that one small write replaces them and no kill can tear it. */

#define GAMES_FOLDER "games"
#define PROGRESS_SUFFIX ".progress"
#define PROGRESS_SIZE_LIMIT (4 * MIB)

enum progress_field {
    FIELD_MILLISECONDS,
    FIELD_MOVES,
    FIELD_COUNTS,
    FIELD_GAME,
    FIELD_ARGUMENTS
};

static char *with_suffix(const char *path, const char *suffix)
{
    return format_string("%.*s%s", (int)(strrchr(path, '.') - path), path, suffix);
}

static void add_progress(struct buffer *out, struct game_progress progress)
{
    buffer_print(out, "%020" PRIu64 " %020" PRIu64 " %d ", progress.milliseconds, progress.moves,
                 progress.counts);
}

static bool read_progress(int fd, struct unfinished_game *game)
{
    SCOPED(contents) contents = {0};
    SCOPED(words) fields = {0};
    struct error unused;
    struct span text = contents_load_open(&contents, fd, PROGRESS_SIZE_LIMIT, &unused)
                           ? contents.bytes
                           : span_of("");
    const bool ok =
        words_split(&fields, span_take(&text, '\n'), &unused) && fields.count >= FIELD_ARGUMENTS &&
        parse_whole(span_of(fields.items[FIELD_MILLISECONDS]), &game->progress.milliseconds) &&
        parse_whole(span_of(fields.items[FIELD_MOVES]), &game->progress.moves);
    if (ok) {
        game->progress.counts = strcmp(fields.items[FIELD_COUNTS], "1") == 0;
        game->game = copy_string(fields.items[FIELD_GAME]);
        for (size_t i = FIELD_ARGUMENTS; i < fields.count; i++) {
            words_add(&game->arguments, span_of(fields.items[i]));
        }
    }
    return ok;
}

static void free_game(struct unfinished_game *game)
{
    free(game->transcript);
    free(game->game);
    words_free(&game->arguments);
}

/* A kill can fall between a game's last move and the removal of its files. */
static bool can_go_on(const char *transcript)
{
    SCOPED(contents) contents = {0};
    struct error unused;
    bool can = contents_load(&contents, transcript, TRANSCRIPT_SIZE_LIMIT, &unused) &&
               contents.bytes.length > 0;
    if (can) {
        const struct span lines = span_slice(contents.bytes, 0, contents.bytes.length - 1);
        can = !span_starts_with(span_last_line(lines), span_of("! exit"));
    }
    return can;
}

/* A game whose progress cannot be read is added with no name. */
static void add_if_idle(struct unfinished_games *games, const char *path)
{
    const int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0) {
        return;
    }
    struct stat status;
    if ((flock(fd, LOCK_SH | LOCK_NB) == 0 || errno != EWOULDBLOCK) && fstat(fd, &status) == 0) {
        struct unfinished_game game = {.transcript = with_suffix(path, TRANSCRIPT_SUFFIX),
                                       .last_played = status.st_mtim};
        read_progress(fd, &game);
        games->items = grow(games->items, &games->capacity, games->count + 1, sizeof game);
        games->items[games->count++] = game;
    }
    close(fd);
}

static int latest_first(const void *left, const void *right)
{
    const struct timespec a = ((const struct unfinished_game *)left)->last_played;
    const struct timespec b = ((const struct unfinished_game *)right)->last_played;
    return a.tv_sec != b.tv_sec ? (a.tv_sec < b.tv_sec) - (a.tv_sec > b.tv_sec)
                                : (a.tv_nsec < b.tv_nsec) - (a.tv_nsec > b.tv_nsec);
}

static struct unfinished_games list_idle(void)
{
    struct unfinished_games games = {0};
    char *folder = folder_path(GAMES_FOLDER);
    struct words names = {0};
    if (folder) {
        folder_list(folder, &names);
    }
    for (size_t i = 0; i < names.count; i++) {
        if (span_ends_with(span_of(names.items[i]), PROGRESS_SUFFIX)) {
            SCOPED_FREE char *path = format_string("%s/%s", folder, names.items[i]);
            add_if_idle(&games, path);
        }
    }
    words_free(&names);
    free(folder);
    if (games.count > 1) {
        qsort(games.items, games.count, sizeof *games.items, latest_first);
    }
    return games;
}

struct unfinished_games unfinished_games_list(void)
{
    struct unfinished_games games = list_idle();
    size_t kept = 0;
    for (size_t i = 0; i < games.count; i++) {
        if (games.items[i].game && can_go_on(games.items[i].transcript)) {
            games.items[kept++] = games.items[i];
        } else {
            free_game(&games.items[i]);
        }
    }
    games.count = kept;
    return games;
}

void unfinished_games_free(struct unfinished_games *games)
{
    for (size_t i = 0; i < games->count; i++) {
        free_game(&games->items[i]);
    }
    free(games->items);
    *games = (struct unfinished_games){0};
}

/* The progress file goes last, since it is what pruning finds. */
void unfinished_game_remove(const char *transcript)
{
    SCOPED_FREE char *progress = with_suffix(transcript, PROGRESS_SUFFIX);
    unlink(transcript);
    unlink(progress);
}

static void keep_latest(size_t count)
{
    SCOPED(unfinished_games) games = list_idle();
    for (size_t i = count; i < games.count; i++) {
        unfinished_game_remove(games.items[i].transcript);
    }
}

/* The progress file of the game that this window plays. A zeroed struct is closed. */
struct progress_file {
    char *path;
    char *transcript;
    int fd;
};

static void progress_file_close(struct progress_file *file)
{
    if (file->path && file->fd >= 0) {
        close(file->fd);
    }
    free(file->path);
    free(file->transcript);
    *file = (struct progress_file){0};
}

static bool write_at_start(const struct progress_file *file, struct buffer *text,
                           struct error *error)
{
    const bool ok = lseek(file->fd, 0, SEEK_SET) == 0 && write_all(file->fd, buffer_span(text));
    if (!ok) {
        set_error(error, "%s: %s", file->path, strerror(errno));
    }
    buffer_free(text);
    return ok;
}

/* Another window holds the lock only for the moment that it takes to list the file. */
static void wait_for_lock(const struct progress_file *file)
{
    flock(file->fd, LOCK_EX);
}

/* Also removes the oldest games, to keep within MAX_UNFINISHED_GAMES. The transcript is the
 * caller's to make. */
static bool progress_file_create(struct progress_file *file, const char *name, const char *game,
                                 const struct words *arguments, struct error *error)
{
    file->fd = make_file(GAMES_FOLDER, name, PROGRESS_SUFFIX, &file->path, error);
    if (file->fd < 0) {
        return false;
    }
    wait_for_lock(file);
    file->transcript = with_suffix(file->path, TRANSCRIPT_SUFFIX);
    keep_latest(MAX_UNFINISHED_GAMES - 1);
    struct buffer text = {0};
    add_progress(&text, (struct game_progress){0});
    add_quoted(&text, game);
    add_quoted_words(&text, arguments);
    buffer_add_byte(&text, '\n');
    return write_at_start(file, &text, error);
}

/* A copy that the player has put elsewhere is theirs, and is never removed. */
static bool is_in_folder(const char *path)
{
    SCOPED_FREE char *folder = folder_path(GAMES_FOLDER);
    return folder && span_starts_with(span_of(path), span_of(folder)) &&
           path + strlen(folder) + 1 == file_name_of(path);
}

/* False if `transcript` is not one of the unfinished games. */
static bool progress_file_reopen(struct progress_file *file, const char *transcript,
                                 struct game_progress *progress)
{
    if (!is_in_folder(transcript) || !span_ends_with(span_of(transcript), TRANSCRIPT_SUFFIX)) {
        return false;
    }
    file->transcript = copy_string(transcript);
    file->path = with_suffix(transcript, PROGRESS_SUFFIX);
    file->fd = open(file->path, O_RDWR | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    struct unfinished_game game = {0};
    const bool ok = file->fd >= 0 && read_progress(file->fd, &game);
    if (ok) {
        wait_for_lock(file);
        *progress = game.progress;
    } else {
        progress_file_close(file);
    }
    free_game(&game);
    return ok;
}

static bool progress_file_write(const struct progress_file *file, struct game_progress progress,
                                struct error *error)
{
    struct buffer text = {0};
    add_progress(&text, progress);
    return write_at_start(file, &text, error);
}

/* Scores. A game's results are a file that only grows, by one line at a time, so that windows need
 * no lock:
 *
 *     won|lost[:SCORE] DATE MILLISECONDS TRANSCRIPT ARGUMENT...
 *
 * TRANSCRIPT is a file in the same folder, or "-" for a game that was not among the best. Any
 * ending but a win is written as lost. A line that cannot be read is skipped. Lines with a score
 * and lines without are ranked apart, so a game that gains a score loses none of its best times. */

#define SCORES_FOLDER "scores"
#define NO_TRANSCRIPT "-"
#define RESULTS_MODE 0600
#define RESULTS_SIZE_LIMIT (256 * MIB)

static char *results_path(const char *folder, const char *game)
{
    return format_string("%s/%s.results", folder, game);
}

static bool is_better(const struct best_game *a, const struct best_game *b)
{
    return a->score != b->score ? a->score > b->score : a->milliseconds < b->milliseconds;
}

/* The index that a game would get among the best. Of two that are equal, the earlier stays ahead.
 */
static size_t index_for(const struct scores *scores, const struct best_game *game)
{
    size_t index = 0;
    while (index < scores->best_count && !is_better(game, &scores->best[index])) {
        index++;
    }
    return index;
}

/* With `prunes`, the transcript of a game that drops out is removed. */
static void add_best(struct scores *scores, struct best_game game, bool prunes)
{
    for (size_t i = index_for(scores, &game); i < scores->best_count; i++) {
        const struct best_game worse = scores->best[i];
        scores->best[i] = game;
        game = worse;
    }
    if (scores->best_count < BEST_GAMES) {
        scores->best[scores->best_count++] = game;
    } else {
        if (prunes) {
            unlink(game.transcript);
        }
        free(game.transcript);
    }
}

static bool parse_score(struct span text, int64_t *score)
{
    const bool is_negative = span_starts_with(text, span_of("-"));
    uint64_t size = 0;
    if (!parse_whole(span_from(text, is_negative), &size) ||
        size > (uint64_t)INT64_MAX + is_negative) {
        return false;
    }
    *score = (int64_t)(is_negative ? 0 - size : size);
    return true;
}

static void add_result(struct scores *scores, const char *folder, struct span line,
                       struct span arguments, bool prunes)
{
    struct span score = span_take(&line, ' ');
    const struct span outcome = span_take(&score, ':');
    const bool is_won = span_is(outcome, "won");
    const bool has_score = score.length > 0;
    struct best_game game = {0};
    uint64_t date = 0;
    if ((!is_won && !span_is(outcome, "lost")) || (has_score && !parse_score(score, &game.score)) ||
        !parse_whole(span_take(&line, ' '), &date) ||
        !parse_whole(span_take(&line, ' '), &game.milliseconds)) {
        return;
    }
    const struct span name = span_take(&line, ' ');
    if (!span_equals(line, arguments)) {
        return;
    }
    scores->played++;
    scores->won += is_won;
    scores->streak = is_won ? scores->streak + 1 : 0;
    if (scores->streak > scores->longest_streak) {
        scores->longest_streak = scores->streak;
    }
    const bool is_ranked = scores->are_by_score ? has_score : is_won && !has_score;
    if (is_ranked && span_ends_with(name, TRANSCRIPT_SUFFIX) && span_count(name, '/') == 0) {
        game.date = (time_t)date;
        game.transcript = format_string("%s/%.*s", folder, (int)name.length, name.bytes);
        add_best(scores, game, prunes);
    }
}

static struct scores read_results(const char *game, const struct words *arguments, bool by_score,
                                  bool prunes)
{
    struct scores scores = {.are_by_score = by_score};
    char *folder = folder_path(SCORES_FOLDER);
    if (!folder) {
        return scores;
    }
    SCOPED_FREE char *path = results_path(folder, game);
    SCOPED(buffer) quoted = {0};
    add_quoted_words(&quoted, arguments);
    SCOPED(contents) contents = {0};
    struct error unused;
    if (contents_load(&contents, path, RESULTS_SIZE_LIMIT, &unused)) {
        for (struct span rest = contents.bytes; rest.length > 0;) {
            add_result(&scores, folder, span_take(&rest, '\n'), span_trim(buffer_span(&quoted)),
                       prunes);
        }
    }
    free(folder);
    return scores;
}

struct scores scores_read(const char *game, const struct words *arguments)
{
    struct scores scores = read_results(game, arguments, true, false);
    if (scores.best_count == 0) {
        scores = read_results(game, arguments, false, false);
    }
    return scores;
}

void scores_free(struct scores *scores)
{
    while (scores->best_count > 0) {
        free(scores->best[--scores->best_count].transcript);
    }
}

static bool append_line(const char *game, struct span line, struct error *error)
{
    char *folder = make_folder(SCORES_FOLDER, error);
    if (!folder) {
        return false;
    }
    SCOPED_FREE char *path = results_path(folder, game);
    const int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_NONBLOCK | O_CLOEXEC, RESULTS_MODE);
    bool ok = fd >= 0 && write_all(fd, line);
    if (!ok) {
        set_error(error, "%s: %s", path, strerror(errno));
    }
    if (fd >= 0 && close(fd) != 0 && ok) {
        ok = FAIL(error, "%s: %s", path, strerror(errno));
    }
    free(folder);
    return ok;
}

static bool save_transcript(struct session *session, char **path, struct error *error)
{
    /* The game's name might hold a space, which would split the line. */
    const int fd = make_file(SCORES_FOLDER, "best", TRANSCRIPT_SUFFIX, path, error);
    if (fd < 0) {
        return false;
    }
    close(fd);
    return session_save(session, *path, true, error) == SAVE_DONE;
}

/* Adds a game that is over. Sets `place` to 1 for the best game, 2 for the next and so on, or to 0
 * if it is not among them. */
static bool scores_add(struct session *session, uint64_t milliseconds, size_t *place,
                       struct error *error)
{
    const char *game = session_game_name(session);
    const bool is_won = session_reply(session)->result == GAMEHOST_WON;
    const bool has_score = session_game(session)->score != NULL;
    const struct best_game result = {.score =
                                         has_score ? instance_score(session_instance(session)) : 0,
                                     .milliseconds = milliseconds};
    struct scores scores = read_results(game, session_arguments(session), has_score, false);
    const size_t index = is_won || has_score ? index_for(&scores, &result) : BEST_GAMES;
    scores_free(&scores);

    SCOPED_FREE char *transcript = NULL;
    bool ok = index == BEST_GAMES || save_transcript(session, &transcript, error);
    SCOPED(buffer) line = {0};
    buffer_add_text(&line, is_won ? "won" : "lost");
    if (has_score) {
        buffer_print(&line, ":%" PRId64, result.score);
    }
    buffer_print(&line, " %jd %" PRIu64 " %s", (intmax_t)time(NULL), milliseconds,
                 transcript ? file_name_of(transcript) : NO_TRANSCRIPT);
    add_quoted_words(&line, session_arguments(session));
    buffer_add_byte(&line, '\n');
    if (ok) {
        ok = append_line(game, buffer_span(&line), error);
    }
    if (transcript && ok) {
        scores = read_results(game, session_arguments(session), has_score, true);
        scores_free(&scores);
    } else if (transcript) {
        unlink(transcript);
    }
    *place = transcript && ok ? index + 1 : 0;
    return ok;
}

/* Autosave */

enum notice_state {
    NOTICE_NONE,
    NOTICE_WAITING,
    NOTICE_GIVEN
};

struct autosave {
    struct session *session;
    struct progress_file file;
    struct game_progress progress;
    bool has_moved;
    bool has_failed; /* For this game. The next one tries again. */
    bool was_over;   /* A game is scored only the first time that it ends. */
    enum notice_state notice_state;
    struct error notice;
};

struct autosave *autosave_create(void)
{
    return allocate(1, sizeof(struct autosave));
}

void autosave_destroy(struct autosave *autosave)
{
    progress_file_close(&autosave->file);
    free(autosave);
}

static void note_failure(struct autosave *autosave, const struct error *error)
{
    autosave->has_failed = true;
    if (autosave->notice_state == NOTICE_NONE) {
        autosave->notice_state = NOTICE_WAITING;
        set_error(&autosave->notice, "games and scores are not saved: %s", error->message);
    }
}

uint64_t autosave_begin(struct autosave *autosave, struct session *session)
{
    autosave->session = session;
    autosave->has_moved = autosave->has_failed = false;
    autosave->was_over = session_is_over(session);
    /* Nobody knows how long a game from elsewhere took, or with what help. */
    const char *resumed = session_resumed_file(session);
    autosave->progress = (struct game_progress){.counts = !resumed && !autosave->was_over};
    if (resumed && progress_file_reopen(&autosave->file, resumed, &autosave->progress)) {
        session_adopt_autosave(session);
    }
    autosave->progress.moves = session_step_count(session);
    return autosave->progress.milliseconds;
}

static void remove_files(struct autosave *autosave)
{
    struct error unused;
    session_autosave(autosave->session, NULL, &unused);
    if (autosave->file.path) {
        unfinished_game_remove(autosave->file.transcript);
    }
    progress_file_close(&autosave->file);
}

static bool create_files(struct autosave *autosave, struct error *error)
{
    struct session *session = autosave->session;
    char *game = search_whole_path(session_game_file(session));
    bool ok = progress_file_create(&autosave->file, session_game_name(session), game,
                                   session_arguments(session), error);
    if (ok) {
        ok = session_autosave(session, autosave->file.transcript, error);
    }
    free(game);
    if (!ok) {
        remove_files(autosave);
    }
    return ok;
}

/* The session gives up a transcript that it cannot write, and says why in its notice. */
static bool check_transcript(struct session *session, struct error *error)
{
    const char *notice = session_is_autosaved(session) ? NULL : session_take_notice(session);
    if (notice) {
        return FAIL(error, "%s", notice);
    }
    return true;
}

static void save(struct autosave *autosave)
{
    if (autosave->has_failed || !(autosave->file.path || autosave->has_moved)) {
        return;
    }
    struct error error;
    const bool has_files = autosave->file.path ? check_transcript(autosave->session, &error)
                                               : create_files(autosave, &error);
    if (!has_files || !progress_file_write(&autosave->file, autosave->progress, &error)) {
        note_failure(autosave, &error);
    }
}

static size_t finish(struct autosave *autosave)
{
    const enum gamehost_result result = session_reply(autosave->session)->result;
    const bool is_decided = result >= GAMEHOST_WON && result != GAMEHOST_LEFT;
    autosave->progress.counts = autosave->progress.counts && is_decided;
    size_t place = 0;
    struct error error;
    if (autosave->progress.counts && !autosave->was_over &&
        !scores_add(autosave->session, autosave->progress.milliseconds, &place, &error)) {
        note_failure(autosave, &error);
    }
    autosave->was_over = true;
    remove_files(autosave);
    return place;
}

size_t autosave_update(struct autosave *autosave, uint64_t milliseconds)
{
    const struct session *session = autosave->session;
    autosave->progress.milliseconds = milliseconds;
    autosave->has_moved |= session_step_count(session) != autosave->progress.moves;
    autosave->progress.moves = session_step_count(session);
    autosave->progress.counts = autosave->progress.counts && !session_has_undone(session);
    if (session_is_over(session)) {
        return finish(autosave);
    }
    save(autosave);
    return 0;
}

void autosave_stop_counting(struct autosave *autosave)
{
    autosave->progress.counts = false;
    if (!session_is_over(autosave->session)) {
        save(autosave);
    }
}

bool autosave_counts(const struct autosave *autosave)
{
    return autosave->progress.counts;
}

bool autosave_is_saved(const struct autosave *autosave)
{
    return session_is_autosaved(autosave->session) && !autosave->has_failed;
}

void autosave_end(struct autosave *autosave, uint64_t milliseconds)
{
    autosave_update(autosave, milliseconds);
    struct error error;
    if (!session_autosave(autosave->session, NULL, &error)) {
        note_failure(autosave, &error);
    }
    progress_file_close(&autosave->file);
    autosave->session = NULL;
}

const char *autosave_take_notice(struct autosave *autosave)
{
    if (autosave->notice_state != NOTICE_WAITING) {
        return NULL;
    }
    autosave->notice_state = NOTICE_GIVEN;
    return autosave->notice.message;
}
