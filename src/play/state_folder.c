#include "play/state_folder.h"

#include "host/plugin.h"
#include "util/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <unistd.h>

/* The XDG Base Directory Specification has a relative path ignored, and the folders private. */
#define FOLDER_MODE 0700

/* The path of the folder `name` in the state folder, for the caller to free. NULL with no home. */
static char *folder_path(const char *name)
{
    const char *state = getenv("XDG_STATE_HOME");
    const char *home = getenv("HOME");
    if (state && state[0] == '/') {
        return format_string("%s/gamehost/%s", state, name);
    }
    return home && home[0] == '/' ? format_string("%s/.local/state/gamehost/%s", home, name) : NULL;
}

/* The same, but it makes the folders that are missing. NULL on failure. */
static char *make_folder(const char *name, struct error *error)
{
    char *path = folder_path(name);
    if (!path) {
        set_error(error, "neither XDG_STATE_HOME nor HOME names a folder");
    } else if (!folder_make(path, FOLDER_MODE)) {
        set_system_error(error, "%s", path);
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
    SCOPED_FREE char *folder = make_folder(name, error);
    if (!folder) {
        return -1;
    }
    SCOPED_FREE char *pattern = format_string("%s/%s-XXXXXX%s", folder, prefix, suffix);
    const int fd = mkostemps(pattern, (int)strlen(suffix), O_CLOEXEC);
    if (fd < 0) {
        set_system_error(error, "%s", folder);
    }
    *path = fd < 0 ? NULL : copy_string(pattern);
    return fd;
}

/* Unfinished games. Each is a transcript, and beside it a file of one line with what a transcript
 * does not hold: NAME.transcript and NAME.progress. A window holds the lock of the second while it
 * plays the game. It reads "MILLISECONDS MOVES COUNTS GAME ARGUMENT...", quoted as in a shell. The
 * numbers have a fixed width, so that one small write replaces them and no kill can tear it. */

#define GAMES_FOLDER "games"
#define PROGRESS_SUFFIX ".progress"
#define PROGRESS_SIZE_LIMIT (4 * MIB)

static char *with_suffix(const char *path, const char *suffix)
{
    return format_string("%.*s%s", (int)(strrchr(path, '.') - path), path, suffix);
}

static bool read_progress(int fd, struct unfinished_game *game)
{
    SCOPED(contents) contents = {0};
    SCOPED(words) words = {0};
    struct error unused;
    if (!contents_load_open(&contents, fd, PROGRESS_SIZE_LIMIT, &unused)) {
        return false;
    }
    struct span rest = contents.bytes;
    if (!parse_whole(span_take(&rest, ' '), &game->progress.milliseconds) ||
        !parse_whole(span_take(&rest, ' '), &game->progress.moves)) {
        return false;
    }
    game->progress.counts = span_is(span_take(&rest, ' '), "1");
    if (!words_split(&words, span_take(&rest, '\n'), &unused) || words.count == 0) {
        return false;
    }
    game->game = copy_string(words.items[0]);
    words_add_each(&game->arguments, words_argv(&words) + 1);
    return true;
}

static void unfinished_game_free(struct unfinished_game *game)
{
    free(game->transcript);
    free(game->game);
    words_free(&game->arguments);
}

/* A kill can fall between a game's last move and the removal of its files. */
static bool can_go_on(const char *transcript)
{
    SCOPED(contents) file = {0};
    struct error unused;
    if (!contents_load(&file, transcript, TRANSCRIPT_SIZE_LIMIT, &unused) || !file.bytes.length) {
        return false;
    }
    const struct span lines = span_slice(file.bytes, 0, file.bytes.length - 1);
    return !span_starts_with(span_last_line(lines), span_of("! exit"));
}

/* Adds the game of this progress file, unless a window is playing it. */
static void add_if_idle(struct unfinished_games *games, const char *path, bool wants_broken)
{
    SCOPED_FD const int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || (flock(fd, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK) ||
        fstat(fd, &status) != 0) {
        return;
    }
    struct unfinished_game game = {.transcript = with_suffix(path, TRANSCRIPT_SUFFIX),
                                   .last_played = status.st_mtim};
    if (wants_broken || (read_progress(fd, &game) && can_go_on(game.transcript))) {
        APPEND(games->items, games->count, games->capacity, game);
    } else {
        unfinished_game_free(&game);
    }
}

static int latest_first(const void *left, const void *right)
{
    const struct timespec a = ((const struct unfinished_game *)left)->last_played;
    const struct timespec b = ((const struct unfinished_game *)right)->last_played;
    return a.tv_sec != b.tv_sec ? (a.tv_sec < b.tv_sec) - (a.tv_sec > b.tv_sec)
                                : (a.tv_nsec < b.tv_nsec) - (a.tv_nsec > b.tv_nsec);
}

static struct unfinished_games list_idle(bool wants_broken)
{
    struct unfinished_games games = {0};
    SCOPED_FREE char *folder = folder_path(GAMES_FOLDER);
    SCOPED(words) names = {0};
    if (folder) {
        folder_list(folder, &names);
    }
    for (size_t i = 0; i < names.count; i++) {
        if (span_ends_with(span_of(names.items[i]), PROGRESS_SUFFIX)) {
            SCOPED_FREE char *path = format_string("%s/%s", folder, names.items[i]);
            add_if_idle(&games, path, wants_broken);
        }
    }
    if (games.count > 1) {
        qsort(games.items, games.count, sizeof *games.items, latest_first);
    }
    return games;
}

struct unfinished_games unfinished_games_list(void)
{
    return list_idle(false);
}

void unfinished_games_free(struct unfinished_games *games)
{
    for (size_t i = 0; i < games->count; i++) {
        unfinished_game_free(&games->items[i]);
    }
    free(games->items);
    *games = (struct unfinished_games){0};
}

/* The progress file goes last, since it is what pruning finds. */
static void remove_game(const char *transcript)
{
    SCOPED_FREE char *progress = with_suffix(transcript, PROGRESS_SUFFIX);
    unlink(transcript);
    unlink(progress);
}

void unfinished_game_discard(const char *transcript)
{
    SCOPED(unfinished_games) games = list_idle(false);
    for (size_t i = 0; i < games.count; i++) {
        if (strcmp(games.items[i].transcript, transcript) == 0) {
            remove_game(transcript);
        }
    }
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
#define RESULTS_SUFFIX ".results"
#define RESULTS_MODE 0600
#define RESULTS_SIZE_LIMIT (256 * MIB)

/* The index that a game would get among the best. Of two equal games, the earlier stays ahead. */
static size_t index_for(const struct scores *scores, struct best_game game)
{
    for (size_t i = 0; i < scores->best_count; i++) {
        const struct best_game *other = &scores->best[i];
        if (game.score > other->score ||
            (game.score == other->score && game.milliseconds < other->milliseconds)) {
            return i;
        }
    }
    return scores->best_count;
}

/* With `prunes`, the transcript of a game that drops out is removed. */
static void add_best(struct scores *scores, struct best_game game, bool prunes)
{
    for (size_t i = index_for(scores, game); i < scores->best_count; i++) {
        const struct best_game worse = scores->best[i];
        scores->best[i] = game;
        game = worse;
    }
    if (scores->best_count < BEST_GAMES) {
        scores->best[scores->best_count++] = game;
        return;
    }
    if (prunes) {
        unlink(game.transcript);
    }
    free(game.transcript);
}

static bool parse_score(struct span text, int64_t *score)
{
    const bool is_negative = span_skip(&text, "-");
    uint64_t size = 0;
    if (!parse_whole(text, &size) || size > (uint64_t)INT64_MAX + is_negative) {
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
    scores->longest_streak = MAX(scores->longest_streak, scores->streak);
    const bool is_ranked = scores->are_by_score ? has_score : is_won && !has_score;
    if (is_ranked && span_ends_with(name, TRANSCRIPT_SUFFIX) && span_count(name, '/') == 0) {
        game.date = (time_t)date;
        game.transcript = format_string("%s/%.*s", folder, SPAN_WHOLE(name));
        add_best(scores, game, prunes);
    }
}

static struct scores read_results(const char *game, const struct words *arguments, bool by_score,
                                  bool prunes)
{
    struct scores scores = {.are_by_score = by_score};
    SCOPED_FREE char *folder = folder_path(SCORES_FOLDER);
    SCOPED_FREE char *path = folder ? format_string("%s/%s" RESULTS_SUFFIX, folder, game) : NULL;
    SCOPED(contents) contents = {0};
    struct error unused;
    if (!path || !contents_load(&contents, path, RESULTS_SIZE_LIMIT, &unused)) {
        return scores;
    }
    SCOPED(buffer) quoted = {0};
    add_quoted_words(&quoted, arguments);
    const struct span wanted = span_trim(buffer_span(&quoted));
    for (struct span rest = contents.bytes; rest.length > 0;) {
        add_result(&scores, folder, span_take(&rest, '\n'), wanted, prunes);
    }
    return scores;
}

struct scores scores_read(const char *game, const struct words *arguments)
{
    const struct scores by_score = read_results(game, arguments, true, false);
    return by_score.best_count > 0 ? by_score : read_results(game, arguments, false, false);
}

void scores_free(struct scores *scores)
{
    while (scores->best_count > 0) {
        free(scores->best[--scores->best_count].transcript);
    }
}

/* `game` has no transcript unless it is among the best. */
static bool append_result(const struct session *session, struct best_game game, struct error *error)
{
    SCOPED(buffer) line = {0};
    buffer_add_text(&line, session_game(session)->reply->result == GAMEHOST_WON ? "won" : "lost");
    if (session_game(session)->vtable->score) {
        buffer_print(&line, ":%" PRId64, game.score);
    }
    buffer_print(&line, " %jd %" PRIu64 " %s", (intmax_t)time(NULL), game.milliseconds,
                 game.transcript ? file_name_of(game.transcript) : NO_TRANSCRIPT);
    add_quoted_words(&line, &session_game(session)->arguments);
    buffer_add_byte(&line, '\n');

    SCOPED_FREE char *folder = make_folder(SCORES_FOLDER, error);
    if (!folder) {
        return false;
    }
    SCOPED_FREE char *path =
        format_string("%s/%s" RESULTS_SUFFIX, folder, session_game(session)->name);
    const int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_NONBLOCK | O_CLOEXEC, RESULTS_MODE);
    const bool is_written = fd >= 0 && write_all(fd, buffer_span(&line));
    const bool is_closed = fd >= 0 && close(fd) == 0;
    return (is_written && is_closed) || FAIL_SYSTEM(error, "%s", path);
}

/* Adds a game that is over. Sets `place` if it is among the best: 1 for the first, and so on. */
static bool add_to_scores(struct session *session, uint64_t milliseconds, size_t *place,
                          struct error *error)
{
    const char *name = session_game(session)->name;
    const bool has_score = session_game(session)->vtable->score != NULL;
    const bool is_ranked = has_score || session_game(session)->reply->result == GAMEHOST_WON;
    struct best_game game = {.score = has_score ? instance_score(session_instance(session)) : 0,
                             .milliseconds = milliseconds};
    SCOPED(scores) before = read_results(name, &session_game(session)->arguments, has_score, false);
    const size_t index = index_for(&before, game);
    if (!is_ranked || index == BEST_GAMES) {
        return append_result(session, game, error);
    }
    /* Not named after the game, since a space would split the line. */
    SCOPED_FREE char *transcript = NULL;
    const int fd = make_file(SCORES_FOLDER, "best", TRANSCRIPT_SUFFIX, &transcript, error);
    if (fd < 0) {
        return false;
    }
    close(fd);
    game.transcript = transcript;
    if (session_save(session, transcript, true, error) != STEP_DONE ||
        !append_result(session, game, error)) {
        unlink(transcript);
        return false;
    }
    struct scores pruned = read_results(name, &session_game(session)->arguments, has_score, true);
    scores_free(&pruned);
    *place = index + 1;
    return true;
}

/* Autosave. To wait for a lock is safe: another window holds it only while it lists the file. */

void autosave_free(struct autosave *autosave)
{
    if (autosave->transcript) {
        close(autosave->progress_fd);
    }
    free(autosave->transcript);
    autosave->transcript = NULL;
}

static void note_failure(struct autosave *autosave, const char *cause)
{
    autosave->has_failed = true;
    if (!autosave->notice.message[0]) {
        set_error(&autosave->notice, "games and scores are not saved: %s", cause);
    }
}

/* A copy that the player has put elsewhere is theirs, and is never removed. */
static bool is_unfinished_game(const char *path)
{
    SCOPED_FREE char *folder = folder_path(GAMES_FOLDER);
    return folder && span_starts_with(span_of(path), span_of(folder)) &&
           path + strlen(folder) + 1 == file_name_of(path) &&
           span_ends_with(span_of(path), TRANSCRIPT_SUFFIX);
}

static void reopen_files(struct autosave *autosave, const char *transcript)
{
    SCOPED_FREE char *path = with_suffix(transcript, PROGRESS_SUFFIX);
    SCOPED(unfinished_game) game = {0};
    const int fd = open(path, O_RDWR | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd >= 0 && read_progress(fd, &game)) {
        flock(fd, LOCK_EX);
        autosave->progress_fd = fd;
        autosave->transcript = copy_string(transcript);
        autosave->progress = game.progress;
        session_adopt_autosave(autosave->session);
    } else if (fd >= 0) {
        close(fd);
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
    if (resumed && is_unfinished_game(resumed)) {
        reopen_files(autosave, resumed);
    }
    autosave->progress.moves = session_game(session)->play.history.done;
    return autosave->progress.milliseconds;
}

static void remove_files(struct autosave *autosave)
{
    struct error unused;
    session_autosave(autosave->session, NULL, &unused);
    if (autosave->transcript) {
        remove_game(autosave->transcript);
    }
    autosave_free(autosave);
}

/* Writes the numbers, and then `rest`, over the start of the progress file. */
static bool write_progress(const struct autosave *autosave, const char *rest, struct error *error)
{
    const struct game_progress now = autosave->progress;
    const int fd = autosave->progress_fd;
    SCOPED_FREE char *path = with_suffix(autosave->transcript, PROGRESS_SUFFIX);
    SCOPED_FREE char *text = format_string("%020" PRIu64 " %020" PRIu64 " %d %s", now.milliseconds,
                                           now.moves, now.counts, rest);
    if (lseek(fd, 0, SEEK_SET) != 0 || !write_all(fd, span_of(text))) {
        return FAIL_SYSTEM(error, "%s", path);
    }
    return true;
}

/* Also removes the oldest games, to keep within MAX_UNFINISHED_GAMES. */
static bool create_files(struct autosave *autosave, struct error *error)
{
    struct session *session = autosave->session;
    SCOPED_FREE char *path = NULL;
    autosave->progress_fd =
        make_file(GAMES_FOLDER, session_game(session)->name, PROGRESS_SUFFIX, &path, error);
    if (!path) {
        return false;
    }
    flock(autosave->progress_fd, LOCK_EX);
    autosave->transcript = with_suffix(path, TRANSCRIPT_SUFFIX);
    SCOPED(unfinished_games) others = list_idle(true);
    for (size_t i = MAX_UNFINISHED_GAMES - 1; i < others.count; i++) {
        remove_game(others.items[i].transcript);
    }
    SCOPED_FREE char *game = search_whole_path(session_game(session)->file);
    SCOPED(buffer) command = {0};
    add_quoted(&command, game);
    add_quoted_words(&command, &session_game(session)->arguments);
    buffer_add_byte(&command, '\n');
    if (!write_progress(autosave, buffer_string(&command), error)) {
        return false;
    }
    return session_autosave(session, autosave->transcript, error);
}

static void save(struct autosave *autosave)
{
    struct session *session = autosave->session;
    struct error error;
    if (autosave->has_failed || session_is_over(session)) {
        return;
    }
    if (autosave->transcript) {
        /* The session gives up a transcript that it cannot write, and says why in its notice. */
        const char *notice = session_is_autosaved(session) ? NULL : session_take_notice(session);
        if (notice || !write_progress(autosave, "", &error)) {
            note_failure(autosave, notice ? notice : error.message);
        }
    } else if (autosave->has_moved && !create_files(autosave, &error)) {
        remove_files(autosave);
        note_failure(autosave, error.message);
    }
}

size_t autosave_update(struct autosave *autosave, uint64_t milliseconds)
{
    struct session *session = autosave->session;
    struct game_progress *progress = &autosave->progress;
    autosave->has_moved |= session_game(session)->play.history.done != progress->moves;
    progress->milliseconds = milliseconds;
    progress->moves = session_game(session)->play.history.done;
    progress->counts &= !session_game(session)->play.has_undone;
    if (!session_is_over(session)) {
        save(autosave);
        return 0;
    }
    const enum gamehost_result result = session_game(session)->reply->result;
    progress->counts &= result >= GAMEHOST_WON && result != GAMEHOST_LEFT;
    size_t place = 0;
    struct error error;
    if (progress->counts && !autosave->was_over &&
        !add_to_scores(session, milliseconds, &place, &error)) {
        note_failure(autosave, error.message);
    }
    autosave->was_over = true;
    remove_files(autosave);
    return place;
}

void autosave_stop_counting(struct autosave *autosave)
{
    autosave->progress.counts = false;
    save(autosave);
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
        note_failure(autosave, error.message);
    }
    autosave_free(autosave);
}

const char *autosave_take_notice(struct autosave *autosave)
{
    const bool is_due = autosave->notice.message[0] && !autosave->has_given_notice;
    autosave->has_given_notice |= is_due;
    return is_due ? autosave->notice.message : NULL;
}
