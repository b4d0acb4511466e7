#include "host/transcribe.h"

#include "host/undoable.h"
#include "transcript/writer.h"

void transcribe_reply(struct buffer *out, const struct reply *reply)
{
    write_output(out, reply->output);
    if (reply->kind == REPLY_EXITED) {
        write_ending(out, (struct ending){ENDING_EXIT, reply->status});
    }
}

static void announce_turn(const struct transcription *transcription)
{
    if (transcription->before_turn) {
        transcription->before_turn(transcription->context);
    }
}

static enum transcription_end end_after(const struct reply *last, struct span unplayed,
                                        struct error *error)
{
    if (last->kind == REPLY_FAULT && !last->is_refusal) {
        set_error(error, "%s", last->cause);
        return TRANSCRIBED_FAULT;
    }
    return unplayed.length > 0 || last->is_refusal ? TRANSCRIBED_PART
           : last->kind == REPLY_EXITED            ? TRANSCRIBED_EXITED
                                                   : TRANSCRIBED_WAITING;
}

enum transcription_end transcribe_play(const struct transcription *transcription,
                                       struct subject *subject, const struct launch *launch,
                                       struct error *error)
{
    struct buffer *out = transcription->out;
    struct span rest = transcription->lines;
    struct undoable play = {0};
    write_heading(out, &(struct heading){.title = transcription->title}, &launch->setup);
    announce_turn(transcription);
    const struct reply *reply = undoable_start(&play, subject, launch);
    write_output(out, reply->output);
    while (rest.length > 0 && out->length <= TRANSCRIPT_SIZE_LIMIT) {
        struct span after = rest;
        const struct span line = span_take(&after, '\n');
        if (!undoable_takes(launch->setup.conditions.format, reply, line)) {
            break;
        }
        rest = after;
        write_input(out, line);
        announce_turn(transcription);
        reply = undoable_line(&play, line);
        write_output(out, reply->output);
    }
    write_ending(out, reply_ending(reply));
    history_free(&play.history);
    return out->length > TRANSCRIPT_SIZE_LIMIT ? TRANSCRIBED_TOO_LONG
                                               : end_after(reply, rest, error);
}
