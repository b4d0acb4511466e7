/* :save. Only the input is kept in memory; a second instance of the game prints the rest again. */
#include "session/state.h"

#include "subject/plugin_subject.h"
#include "subject/transcribe.h"
#include "util/file.h"
#include "util/memory.h"
#include "util/output_file.h"

static bool write_transcript(struct buffer *out, struct session *session, struct error *error)
{
    const struct transcription transcription = {
        .out = out, .title = session->title, .lines = buffer_span(&session->log)};
    struct subject *second = plugin_subject_create(session_game(session));
    const enum transcription_end end =
        transcribe_play(&transcription, second, &session->launch, error);
    second->destroy(second);
    if (end == TRANSCRIBED_FAULT) {
        session->has_failed = true;
        return false;
    }
    if (end == TRANSCRIBED_TOO_LONG) {
        return FAIL(error, "the transcript would pass the limit of %s",
                    format_size(TRANSCRIPT_SIZE_LIMIT).text);
    }
    return end == (session_is_over(session) ? TRANSCRIBED_EXITED : TRANSCRIBED_WAITING) ||
           FAIL(error, "the game does not play the same way twice; see 'gamehost validate'");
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
    if (session->recorder && recorder_is_file(session->recorder, path)) {
        set_error(error, "this game is being recorded there already, move by move");
        return SAVE_FAILED;
    }
    if (may_replace || (stat(path, &file) == 0 && session->saves && is_own_save(session, &file))) {
        return SAVE_DONE;
    }
    set_error(error, "the file exists");
    return SAVE_WOULD_REPLACE;
}

enum save_outcome session_save(struct session *session, const char *path, bool may_replace,
                               struct error *error)
{
    struct buffer text = {0};
    enum save_outcome outcome = check_target(session, path, may_replace, error);
    if (outcome == SAVE_DONE && !(check_game_name(span_of(session_game_name(session)), error) &&
                                  write_transcript(&text, session, error) &&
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
