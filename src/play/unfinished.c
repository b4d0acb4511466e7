/* A progress file reads "MILLISECONDS MOVES COUNTS GAME ARGUMENT...", quoted as in a shell. The
 * numbers have a fixed width, so that one small write replaces them and no kill can tear it. */
#include "play/unfinished.h"

#include "play/state_folder.h"
#include "transcript/transcript.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#define FOLDER "games"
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
    struct contents contents = {0};
    struct words fields = {0};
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
    words_free(&fields);
    contents_free(&contents);
    return ok;
}

static void free_game(struct unfinished_game *game)
{
    free(game->transcript);
    free(game->game);
    words_free(&game->arguments);
}

/* Listing */

/* A kill can fall between a game's last move and the removal of its files. */
static bool can_go_on(const char *transcript)
{
    struct contents contents = {0};
    struct error unused;
    bool can = contents_load(&contents, transcript, TRANSCRIPT_SIZE_LIMIT, &unused) &&
               contents.bytes.length > 0;
    if (can) {
        const struct span lines = span_slice(contents.bytes, 0, contents.bytes.length - 1);
        can = !span_starts_with(span_last_line(lines), span_of("! exit"));
    }
    contents_free(&contents);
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
    char *folder = state_folder_path(FOLDER);
    struct words names = {0};
    if (folder) {
        folder_list(folder, &names);
    }
    for (size_t i = 0; i < names.count; i++) {
        if (span_ends_with(span_of(names.items[i]), PROGRESS_SUFFIX)) {
            char *path = format_string("%s/%s", folder, names.items[i]);
            add_if_idle(&games, path);
            free(path);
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
static void remove_game(const char *transcript)
{
    char *progress = with_suffix(transcript, PROGRESS_SUFFIX);
    unlink(transcript);
    unlink(progress);
    free(progress);
}

static void keep_latest(size_t count)
{
    struct unfinished_games games = list_idle();
    for (size_t i = count; i < games.count; i++) {
        remove_game(games.items[i].transcript);
    }
    unfinished_games_free(&games);
}

/* The game that is being played */

static bool write_at_start(const struct progress_file *file, struct buffer *text,
                           struct error *error)
{
    const bool ok = (lseek(file->fd, 0, SEEK_SET) == 0 && write_all(file->fd, buffer_span(text))) ||
                    FAIL(error, "%s: %s", file->path, strerror(errno));
    buffer_free(text);
    return ok;
}

/* Another window holds the lock only for the moment that it takes to list the file. */
static void wait_for_lock(const struct progress_file *file)
{
    flock(file->fd, LOCK_EX);
}

bool progress_file_create(struct progress_file *file, const char *name, const char *game,
                          const struct words *arguments, struct error *error)
{
    file->fd = state_folder_new_file(FOLDER, name, PROGRESS_SUFFIX, &file->path, error);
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
    char *folder = state_folder_path(FOLDER);
    const bool is_in = folder && span_starts_with(span_of(path), span_of(folder)) &&
                       path + strlen(folder) + 1 == file_name_of(path);
    free(folder);
    return is_in;
}

bool progress_file_reopen(struct progress_file *file, const char *transcript,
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

bool progress_file_write(const struct progress_file *file, struct game_progress progress,
                         struct error *error)
{
    struct buffer text = {0};
    add_progress(&text, progress);
    return write_at_start(file, &text, error);
}

void progress_file_close(struct progress_file *file)
{
    if (file->path && file->fd >= 0) {
        close(file->fd);
    }
    free(file->path);
    free(file->transcript);
    *file = (struct progress_file){0};
}

void progress_file_remove(struct progress_file *file)
{
    if (file->path) {
        remove_game(file->transcript);
    }
    progress_file_close(file);
}
