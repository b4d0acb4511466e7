/* --resume: plays a saved game's input again, and touches the file only if all of it matched. */
#include "session/state.h"

#include "transcript/match.h"
#include "transcript/reader.h"
#include "transcript/writer.h"
#include "util/file.h"
#include "util/memory.h"

struct saved_game {
    const char *path;
    struct contents contents;
    struct span bytes; /* The file, less a torn last line. */
    struct transcript transcript;
    size_t whole_turns; /* All but a torn last one. */
};

static bool parse(struct saved_game *saved, struct error *error)
{
    struct reader reader = reader_of(saved->bytes);
    return reader_last(&reader, &saved->transcript, error) ||
           FAIL(error, "%s:%zu: %s", saved->path, reader.line, error->message);
}

static bool load(struct saved_game *saved, int fd, struct error *error)
{
    if (!contents_load_open(&saved->contents, fd, TRANSCRIPT_SIZE_LIMIT, error)) {
        return FAIL(error, "%s: %s", saved->path, error->message);
    }
    saved->bytes = saved->contents.bytes;
    const bool is_parsed = parse(saved, error);
    const size_t torn = span_last_line(saved->bytes).length;
    if (torn == 0 || torn == saved->bytes.length ||
        (is_parsed && saved->transcript.ending.kind != ENDING_NONE)) {
        return is_parsed;
    }
    saved->bytes.length -= torn;
    return parse(saved, error);
}

static bool refuse_finished(const struct saved_game *saved, struct error *error)
{
    return FAIL(error, "%s:%zu: this game is finished, so there is nothing to resume", saved->path,
                saved->transcript.ending_line);
}

static bool check_resumable(const struct saved_game *saved, const char *game, struct error *error)
{
    const struct transcript *transcript = &saved->transcript;
    if (transcript->ending.kind == ENDING_EXIT ||
        transcript->turns[transcript->turn_count - 1].cause == TURN_END_OF_INPUT) {
        return refuse_finished(saved, error);
    }
    /* Its headers may then be incomplete too. */
    if (transcript->ending.kind == ENDING_NONE && transcript->turn_count == 1 &&
        transcript->turns[0].source.length == 0) {
        return FAIL(error, "%s:%zu: the transcript was cut short before its first screen",
                    saved->path, transcript->ending_line);
    }
    return game || FAIL(error, "%s:%zu: the transcript names no game; give --game", saved->path,
                        transcript->line);
}

static bool play_turn(struct session *session, const struct saved_game *saved, size_t turn,
                      struct error *error)
{
    const struct transcript *transcript = &saved->transcript;
    if (turn == 0) {
        buffer_clear(&session->log);
        session->answer = undoable_start(session->play, session->seed, &session->arguments);
    } else {
        session->answer = undoable_line(session->play, transcript_input(transcript, turn), error);
        buffer_add(&session->log, transcript_input(transcript, turn));
        buffer_add_byte(&session->log, '\n');
    }
    if (session->answer && session->answer->fault != FAULT_NONE) {
        set_error(error, "the game %s", answer_fault_text(session->answer->fault));
    } else if (session->answer) {
        return true;
    }
    return FAIL(error, "%s:%zu: %s", saved->path, transcript->turns[turn].line, error->message);
}

/* Whether the game still prints what the file says. Notes a last turn whose output stops short. */
static bool check_turn(const struct session *session, struct saved_game *saved, size_t turn,
                       struct error *error)
{
    const struct transcript *transcript = &saved->transcript;
    const struct expectation expected = transcript_expectation(transcript, turn);
    const struct span actual = session->answer->output;
    const bool may_be_torn =
        turn + 1 == transcript->turn_count && transcript->ending.kind == ENDING_NONE;
    const bool matches = output_matches(&expected, actual, transcript->ignore, MATCH_ALL);
    if (!matches && may_be_torn &&
        output_matches(&expected, actual, transcript->ignore, MATCH_START)) {
        saved->whole_turns = turn;
        return true;
    }
    if (matches && may_be_torn && session_is_over(session)) {
        return refuse_finished(saved, error);
    }
    return (matches && !session_is_over(session)) ||
           FAIL(error,
                "%s:%zu: the game no longer plays turn %zu as the file says; 'gamehost replay' "
                "shows the difference",
                saved->path, transcript->turns[turn].line, turn + 1);
}

static bool catch_up(struct session *session, struct saved_game *saved, struct error *error)
{
    const size_t count = saved->transcript.turn_count;
    saved->whole_turns = count;
    for (size_t turn = 0; turn < count; turn++) {
        if (!play_turn(session, saved, turn, error) || !check_turn(session, saved, turn, error)) {
            return false;
        }
    }
    /* The only way back from the torn turn is from the start. */
    for (size_t turn = 0; saved->whole_turns < count && turn < saved->whole_turns; turn++) {
        if (!play_turn(session, saved, turn, error)) {
            return false;
        }
    }
    return !session_is_over(session) || refuse_finished(saved, error);
}

static enum record_outcome cut_file(struct session *session, const struct saved_game *saved,
                                    struct error *error)
{
    const struct transcript *transcript = &saved->transcript;
    const char *end = saved->bytes.bytes + saved->bytes.length;
    const char *cut = end;
    struct buffer *tail = &session->turn;
    if (saved->whole_turns == 0) {
        cut = transcript->turns[0].source.bytes;
        write_output(tail, session->answer->output);
    } else if (saved->whole_turns < transcript->turn_count) {
        cut = transcript->turns[saved->whole_turns].input_source;
    } else if (transcript->ending.kind == ENDING_WAITING) {
        /* Comments below the ending are kept. */
        cut = transcript->ending_source.bytes;
        buffer_set(tail, span_from((struct span){cut, (size_t)(end - cut)},
                                   transcript->ending_source.length));
        buffer_add_text(tail, span_last_line(buffer_span(tail)).length > 0 ? "\n" : "");
    }
    return recorder_cut(session->recorder, (size_t)(cut - saved->bytes.bytes), buffer_span(tail),
                        error);
}

static void take_headers(struct session *session, const struct transcript *transcript)
{
    session->title = copy_span(transcript->title);
    session->seed = transcript->seed;
    words_add_all(&session->arguments, &transcript->arguments);
    session->needs_dashes = session->arguments.count > 0;
}

static enum status resume(struct session *session, const struct session_settings *settings,
                          struct saved_game *saved, struct error *error)
{
    if (recorder_open(&session->recorder, saved->path, RECORD_RESUME, error) != RECORD_DONE ||
        !load(saved, recorder_descriptor(session->recorder), error)) {
        return STATUS_USAGE;
    }
    const char *game = settings->game ? settings->game : transcript_deal(&saved->transcript).game;
    if (!check_resumable(saved, game, error) || !session_load(session, game, error)) {
        return STATUS_USAGE;
    }
    take_headers(session, &saved->transcript);
    if (!catch_up(session, saved, error)) {
        const bool has_faulted = session->answer && session->answer->fault != FAULT_NONE;
        return has_faulted ? STATUS_FAILED : STATUS_USAGE;
    }
    if (cut_file(session, saved, error) != RECORD_DONE) {
        return STATUS_FAILED;
    }
    session->answer = instance_show(undoable_instance(session->play));
    return STATUS_OK;
}

enum status session_resume(struct session *session, const struct session_settings *settings,
                           struct error *error)
{
    struct saved_game saved = {.path = settings->resume};
    const enum status status = resume(session, settings, &saved, error);
    transcript_free(&saved.transcript);
    contents_free(&saved.contents);
    return status;
}
