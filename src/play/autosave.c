#include "play/autosave.h"

#include "host/search.h"
#include "play/scores.h"
#include "play/unfinished.h"
#include "util/memory.h"

#include <stdlib.h>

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
    progress_file_remove(&autosave->file);
}

static bool create_files(struct autosave *autosave, struct error *error)
{
    struct session *session = autosave->session;
    char *game = search_whole_path(session_game_file(session));
    const bool ok = progress_file_create(&autosave->file, session_game_name(session), game,
                                         session_arguments(session), error) &&
                    session_autosave(session, autosave->file.transcript, error);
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
    return !notice || FAIL(error, "%s", notice);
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
