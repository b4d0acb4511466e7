#include "harness/play.h"

#include <stdlib.h>

static void pack_number(struct buffer *out, uint64_t number)
{
    buffer_add(out, (struct span){(const char *)&number, sizeof number});
}

static void pack_text(struct buffer *out, struct span text)
{
    pack_number(out, text.length);
    buffer_add(out, text);
}

void play_pack(struct buffer *out, const struct play *play)
{
    pack_number(out, play->end.kind);
    pack_number(out, (uint8_t)play->end.status);
    pack_number(out, play->end.fault);
    pack_number(out, play->is_whole);
    pack_number(out, play->is_partial);
    pack_number(out, play->moves_by_itself);
    pack_number(out, play->output_limit);
    for (enum play_text text = 0; text < PLAY_TEXT_COUNT; text++) {
        if (text != PLAY_OUTPUT) {
            pack_text(out, play_text(play, text));
        }
    }
    pack_number(out, play->turn_count);
    pack_number(out, play->part_count);
    for (size_t part = 0; part < play->part_count; part++) {
        pack_text(out, play_part(play, part));
    }
}

/* Once the bytes have proved damaged, all that is taken from them is zero or empty. */
struct play_reader {
    struct span rest;
    bool is_damaged;
};

static struct span take_bytes(struct play_reader *from, size_t length)
{
    from->is_damaged = from->is_damaged || length > from->rest.length;
    const struct span taken = span_slice(from->rest, 0, from->is_damaged ? 0 : length);
    from->rest = span_from(from->rest, taken.length);
    return taken;
}

static size_t take_number(struct play_reader *from, size_t largest)
{
    uint64_t number = 0;
    const struct span bytes = take_bytes(from, sizeof number);
    memcpy(&number, bytes.bytes, bytes.length);
    from->is_damaged = from->is_damaged || number > largest;
    return from->is_damaged ? 0 : (size_t)number;
}

static struct span take_text(struct play_reader *from)
{
    return take_bytes(from, take_number(from, from->rest.length));
}

bool play_unpack(struct span bytes, struct play *play)
{
    struct play_reader from = {bytes, false};
    play_clear(play);
    play->end.kind = (enum reply_kind)take_number(&from, REPLY_UNSURE);
    play->end.status = (int)take_number(&from, UINT8_MAX);
    play->end.fault = (enum verdict)take_number(&from, VERDICT_UNUSABLE);
    play->is_whole = take_number(&from, 1);
    play->is_partial = take_number(&from, 1);
    play->moves_by_itself = take_number(&from, 1);
    play->output_limit = take_number(&from, SIZE_MAX);
    for (enum play_text text = 0; text < PLAY_TEXT_COUNT; text++) {
        if (text != PLAY_OUTPUT) {
            buffer_add(&play->texts[text], take_text(&from));
        }
    }
    play->turn_count = take_number(&from, from.rest.length);
    for (size_t parts = take_number(&from, from.rest.length); parts > 0; parts--) {
        buffer_add(&play->texts[PLAY_OUTPUT], take_text(&from));
        play_end_part(play);
    }
    return !from.is_damaged && from.rest.length == 0 && play->turn_count > 0 &&
           play->turn_count <= play->part_count;
}

void play_make_unusable(struct play *play, const char *cause)
{
    play_clear(play);
    play_add_turn(play, span_of(""));
    play->end = (struct play_end){.kind = REPLY_FAULT, .fault = VERDICT_UNUSABLE};
    buffer_add_text(&play->texts[PLAY_CAUSE], cause);
}

void play_clear(struct play *play)
{
    for (size_t i = 0; i < PLAY_TEXT_COUNT; i++) {
        buffer_clear(&play->texts[i]);
    }
    play->turn_count = play->part_count = 0;
    play->is_whole = play->is_partial = play->moves_by_itself = false;
}

void play_free(struct play *play)
{
    for (size_t i = 0; i < PLAY_TEXT_COUNT; i++) {
        buffer_free(&play->texts[i]);
    }
    free(play->part_ends);
    *play = (struct play){0};
}
