/* A game's results are a file that only grows, by one line at a time, so that windows need no lock:
 *
 *     won|lost DATE MILLISECONDS TRANSCRIPT ARGUMENT...
 *
 * TRANSCRIPT is a file in the same folder, or "-" for a game that was no best time. A draw is
 * written as lost. A line that cannot be read is skipped. */
#include "play/scores.h"

#include "play/state_folder.h"
#include "transcript/transcript.h"
#include "util/file.h"
#include "util/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#define FOLDER "scores"
#define NO_TRANSCRIPT "-"
#define RESULTS_MODE 0600
#define RESULTS_SIZE_LIMIT (256 * MIB)

static char *results_path(const char *folder, const char *game)
{
    return format_string("%s/%s.results", folder, game);
}

/* The index that a time would get among the best. Of equal times, the earlier stays ahead. */
static size_t index_for(const struct scores *scores, uint64_t milliseconds)
{
    size_t index = 0;
    while (index < scores->best_count && scores->best[index].milliseconds <= milliseconds) {
        index++;
    }
    return index;
}

/* Adds the transcript of the time that drops out, if one does, to `beaten`. */
static void add_time(struct scores *scores, struct best_time time, struct words *beaten)
{
    for (size_t i = index_for(scores, time.milliseconds); i < scores->best_count; i++) {
        const struct best_time slower = scores->best[i];
        scores->best[i] = time;
        time = slower;
    }
    if (scores->best_count < BEST_TIMES) {
        scores->best[scores->best_count++] = time;
    } else {
        words_add(beaten, span_of(time.transcript));
        free(time.transcript);
    }
}

static void add_result(struct scores *scores, const char *folder, struct span line,
                       struct span arguments, struct words *beaten)
{
    const struct span outcome = span_take(&line, ' ');
    const bool is_won = span_is(outcome, "won");
    uint64_t date = 0;
    uint64_t milliseconds = 0;
    if ((!is_won && !span_is(outcome, "lost")) || !parse_whole(span_take(&line, ' '), &date) ||
        !parse_whole(span_take(&line, ' '), &milliseconds)) {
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
    if (is_won && span_ends_with(name, TRANSCRIPT_SUFFIX) && span_count(name, '/') == 0) {
        char *transcript = format_string("%s/%.*s", folder, (int)name.length, name.bytes);
        add_time(scores, (struct best_time){milliseconds, (time_t)date, transcript}, beaten);
    }
}

static struct scores read_results(const char *game, const struct words *arguments,
                                  struct words *beaten)
{
    struct scores scores = {0};
    char *folder = state_folder_path(FOLDER);
    if (!folder) {
        return scores;
    }
    char *path = results_path(folder, game);
    struct buffer quoted = {0};
    add_quoted_words(&quoted, arguments);
    struct contents contents = {0};
    struct error unused;
    if (contents_load(&contents, path, RESULTS_SIZE_LIMIT, &unused)) {
        for (struct span rest = contents.bytes; rest.length > 0;) {
            add_result(&scores, folder, span_take(&rest, '\n'), span_trim(buffer_span(&quoted)),
                       beaten);
        }
    }
    contents_free(&contents);
    buffer_free(&quoted);
    free(path);
    free(folder);
    return scores;
}

struct scores scores_read(const char *game, const struct words *arguments)
{
    struct words beaten = {0};
    const struct scores scores = read_results(game, arguments, &beaten);
    words_free(&beaten);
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
    char *folder = state_folder_make(FOLDER, error);
    if (!folder) {
        return false;
    }
    char *path = results_path(folder, game);
    const int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_NONBLOCK | O_CLOEXEC, RESULTS_MODE);
    bool ok = (fd >= 0 && write_all(fd, line)) || FAIL(error, "%s: %s", path, strerror(errno));
    if (fd >= 0 && close(fd) != 0 && ok) {
        ok = FAIL(error, "%s: %s", path, strerror(errno));
    }
    free(path);
    free(folder);
    return ok;
}

static bool save_transcript(struct session *session, char **path, struct error *error)
{
    /* The game's name might hold a space, which would split the line. */
    const int fd = state_folder_new_file(FOLDER, "best", TRANSCRIPT_SUFFIX, path, error);
    if (fd < 0) {
        return false;
    }
    close(fd);
    return session_save(session, *path, true, error) == SAVE_DONE;
}

static void remove_beaten_transcripts(const struct session *session)
{
    struct words beaten = {0};
    struct scores scores =
        read_results(session_game_name(session), session_arguments(session), &beaten);
    for (size_t i = 0; i < beaten.count; i++) {
        unlink(beaten.items[i]);
    }
    scores_free(&scores);
    words_free(&beaten);
}

bool scores_add(struct session *session, uint64_t milliseconds, size_t *place, struct error *error)
{
    const char *game = session_game_name(session);
    const bool is_won = session_reply(session)->result == GAMEHOST_WON;
    struct scores scores = scores_read(game, session_arguments(session));
    const size_t index = is_won ? index_for(&scores, milliseconds) : BEST_TIMES;
    scores_free(&scores);

    char *transcript = NULL;
    bool ok = index == BEST_TIMES || save_transcript(session, &transcript, error);
    struct buffer line = {0};
    buffer_print(&line, "%s %jd %" PRIu64 " %s", is_won ? "won" : "lost", (intmax_t)time(NULL),
                 milliseconds, transcript ? file_name_of(transcript) : NO_TRANSCRIPT);
    add_quoted_words(&line, session_arguments(session));
    buffer_add_byte(&line, '\n');
    ok = ok && append_line(game, buffer_span(&line), error);
    if (transcript && ok) {
        remove_beaten_transcripts(session);
    } else if (transcript) {
        unlink(transcript);
    }
    *place = transcript && ok ? index + 1 : 0;
    buffer_free(&line);
    free(transcript);
    return ok;
}
