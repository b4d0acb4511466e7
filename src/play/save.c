/* :save, and which files it may replace. */
#include "play/state.h"

#include "util/file.h"
#include "util/memory.h"
#include "util/output_file.h"

static bool is_recorded_in(const struct session *session, const char *path)
{
    const struct recorder *recorder = session->recorders[RECORDING_NAMED];
    return recorder && recorder_is_file(recorder, path);
}

static bool is_own_save(const struct session *session, const struct stat *file)
{
    for (const struct stat *own = session->saves; own < session->saves + session->save_count;
         own++) {
        if (is_same_file(own, file) && own->st_size == file->st_size &&
            own->st_mtim.tv_sec == file->st_mtim.tv_sec &&
            own->st_mtim.tv_nsec == file->st_mtim.tv_nsec) {
            return true;
        }
    }
    return false;
}

static void remember_save(struct session *session, const char *path)
{
    session->saves = grow(session->saves, &session->save_capacity, session->save_count + 1,
                          sizeof *session->saves);
    session->save_count += stat(path, &session->saves[session->save_count]) == 0;
}

static enum save_outcome check_target(const struct session *session, const char *path,
                                      bool may_replace, struct error *error)
{
    struct stat file;
    if (lstat(path, &file) != 0) {
        return SAVE_DONE;
    }
    if (is_recorded_in(session, path)) {
        set_error(error, "this game is being recorded there already, move by move");
        return SAVE_FAILED;
    }
    if (may_replace || (stat(path, &file) == 0 && session->saves && is_own_save(session, &file))) {
        return SAVE_DONE;
    }
    set_error(error, "the file exists");
    return SAVE_WOULD_REPLACE;
}

/* A file that will not resume is no save. A plugin is put to that test as its file is written. */
static bool check_repeats(struct session *session, struct error *error)
{
    if (session->game.plugin) {
        return true;
    }
    const struct reply *reply = session->subject->go_to(session->subject, &session->play.history);
    if (reply->is_refusal) {
        return FAIL(error, "it would not resume: %s", reply->cause);
    }
    session->reply = reply;
    return true;
}

enum save_outcome session_save(struct session *session, const char *path, bool may_replace,
                               struct error *error)
{
    /* The file that was resumed has every move already. */
    if (session->resumed && is_recorded_in(session, path)) {
        return SAVE_DONE;
    }
    struct buffer text = {0};
    enum save_outcome outcome = check_target(session, path, may_replace, error);
    if (outcome == SAVE_DONE &&
        !(check_game_name(span_of(session_game_name(session)), error) &&
          check_repeats(session, error) && recording_write_all(session, &text, true, error) &&
          replace_file(path, buffer_span(&text), error))) {
        outcome = SAVE_FAILED;
    }
    if (outcome == SAVE_DONE) {
        remember_save(session, path);
    } else {
        set_error(error, "%s: %s", path, error->message);
    }
    buffer_free(&text);
    return outcome;
}
