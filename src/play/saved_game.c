#include "play/saved_game.h"

#include "transcript/match.h"
#include "transcript/reader.h"
#include "transcript/writer.h"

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
    if (transcript->written.count > 0 || transcript->conditions.has_keys ||
        transcript->conditions.screen.columns > 0) {
        return FAIL(error, "%s:%zu: a test of keys, screens or written files cannot be resumed",
                    saved->path, transcript->line);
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

bool saved_game_load(struct saved_game *saved, int fd, const char *game, struct error *error)
{
    return load(saved, fd, error) &&
           check_resumable(saved, game ? game : transcript_setup(&saved->transcript).game, error);
}

static bool play_turn(struct saved_game *saved, size_t turn, struct undoable *play,
                      struct error *error)
{
    const struct transcript *transcript = &saved->transcript;
    if (turn > 0) {
        saved->reply = undoable_line(play, transcript_input(transcript, turn));
    }
    if (saved->turns) {
        if (turn == 0) {
            buffer_clear(saved->turns);
        } else {
            write_input(saved->turns, transcript_input(transcript, turn));
        }
        write_output(saved->turns, saved->reply->output);
    }
    return reply_is_played(saved->reply) || FAIL(error, "%s:%zu: %s", saved->path,
                                                 transcript->turns[turn].line, saved->reply->cause);
}

/* Whether the game still prints what the file says. Notes a last turn whose output stops short. */
static bool check_turn(struct saved_game *saved, size_t turn, struct error *error)
{
    const struct transcript *transcript = &saved->transcript;
    const struct expectation expected = transcript_expectation(transcript, turn);
    const struct span actual = saved->reply->output;
    const bool is_over = saved->reply->kind == REPLY_EXITED;
    const bool may_be_torn =
        turn + 1 == transcript->turn_count && transcript->ending.kind == ENDING_NONE;
    const bool matches = output_matches(&expected, actual, transcript->rules, MATCH_ALL);
    if (!matches && may_be_torn &&
        output_matches(&expected, actual, transcript->rules, MATCH_START)) {
        saved->whole_turns = turn;
        return true;
    }
    if (matches && may_be_torn && is_over) {
        return refuse_finished(saved, error);
    }
    const bool goes_on = turn + 1 < transcript->turn_count
                             ? undoable_takes(transcript->conditions.format, saved->reply,
                                              transcript_input(transcript, turn + 1))
                             : !is_over;
    return (matches && goes_on) ||
           FAIL(error,
                "%s:%zu: the game no longer plays turn %zu as the file says; 'gamehost replay' "
                "shows the difference",
                saved->path, transcript->turns[turn].line, turn + 1);
}

static bool catch_up(struct saved_game *saved, struct undoable *play, struct subject *subject,
                     const struct launch *launch, struct error *error)
{
    const size_t count = saved->transcript.turn_count;
    saved->whole_turns = count;
    saved->reply = undoable_start(play, subject, launch);
    for (size_t turn = 0; turn < count; turn++) {
        if (!play_turn(saved, turn, play, error) || !check_turn(saved, turn, error)) {
            return false;
        }
    }
    /* The only way back from the torn turn is from the start. */
    if (saved->whole_turns > 0 && saved->whole_turns < count) {
        saved->reply = undoable_start(play, subject, launch);
        for (size_t turn = 0; turn < saved->whole_turns; turn++) {
            if (!play_turn(saved, turn, play, error)) {
                return false;
            }
        }
    }
    return saved->reply->kind == REPLY_WAITING || refuse_finished(saved, error);
}

enum status saved_game_catch_up(struct saved_game *saved, struct undoable *play,
                                struct subject *subject, const struct launch *launch,
                                struct error *error)
{
    if (catch_up(saved, play, subject, launch, error)) {
        return STATUS_OK;
    }
    const bool has_faulted = saved->reply->kind == REPLY_FAULT && !saved->reply->is_refusal;
    return has_faulted ? STATUS_FAILED : STATUS_USAGE;
}

struct span saved_game_lines(const struct saved_game *saved)
{
    const struct transcript *transcript = &saved->transcript;
    const size_t turns = saved->whole_turns;
    return span_slice(buffer_span(&transcript->input), 0,
                      turns > 0 ? transcript->turns[turns - 1].input_end : 0);
}

bool saved_game_reopen(const struct saved_game *saved, struct recorder *recorder,
                       struct error *error)
{
    const struct transcript *transcript = &saved->transcript;
    const char *end = saved->bytes.bytes + saved->bytes.length;
    const char *cut = end;
    struct buffer tail = {0};
    if (saved->whole_turns == 0) {
        cut = transcript->turns[0].source.bytes;
        write_output(&tail, saved->reply->output);
    } else if (saved->whole_turns < transcript->turn_count) {
        cut = transcript->turns[saved->whole_turns].input_source;
    } else if (transcript->ending.kind != ENDING_NONE) {
        /* Comments below the ending are kept. */
        cut = transcript->ending_source.bytes;
        buffer_set(&tail, span_from((struct span){cut, (size_t)(end - cut)},
                                    transcript->ending_source.length));
        buffer_add_text(&tail, span_last_line(buffer_span(&tail)).length > 0 ? "\n" : "");
    }
    const struct span kept = span_slice(saved->bytes, 0, (size_t)(cut - saved->bytes.bytes));
    const size_t start = (size_t)(transcript->source.bytes - kept.bytes);
    const enum record_outcome outcome =
        recorder_cut(recorder, kept, start, buffer_span(&tail), error);
    buffer_free(&tail);
    return outcome == RECORD_DONE;
}

void saved_game_free(struct saved_game *saved)
{
    transcript_free(&saved->transcript);
    contents_free(&saved->contents);
}
