#include "harness/result.h"

/* Both are packed for the same program to read: the bytes of their plain members, the length of
 * each text, and then the texts. */
static void pack(struct buffer *out, const void *members, size_t size, const struct span *texts,
                 size_t count)
{
    buffer_add(out, (struct span){members, size});
    char *lengths = buffer_reserve(out, count * sizeof(size_t));
    out->length += count * sizeof(size_t);
    for (size_t i = 0; i < count; i++) {
        memcpy(lengths + i * sizeof(size_t), &texts[i].length, sizeof(size_t));
    }
    for (size_t i = 0; i < count; i++) {
        if (texts[i].length > 0) {
            buffer_add(out, texts[i]);
        }
    }
}

/* Takes them off `rest`, into which the texts then point. False if it is cut short. */
static bool unpack(struct span *rest, void *members, size_t size, struct span *texts, size_t count)
{
    const size_t head_size = size + count * sizeof(size_t);
    if (rest->length < head_size) {
        return false;
    }
    memcpy(members, rest->bytes, size);
    struct span body = span_from(*rest, head_size);
    for (size_t i = 0; i < count; i++) {
        size_t length = 0;
        memcpy(&length, rest->bytes + size + i * sizeof length, sizeof length);
        if (length > body.length) {
            return false;
        }
        texts[i] = span_slice(body, 0, length);
        body = span_from(body, length);
    }
    *rest = body;
    return true;
}

/* The ends of its parts go as one more text. */
void play_pack(struct buffer *out, const struct play *play)
{
    struct span texts[PLAY_TEXT_COUNT + 1];
    for (enum play_text text = 0; text < PLAY_TEXT_COUNT; text++) {
        texts[text] = play_text(play, text);
    }
    texts[PLAY_TEXT_COUNT] =
        (struct span){(const char *)play->part_ends, play->part_count * sizeof(size_t)};
    pack(out, play, offsetof(struct play, texts), texts, COUNT_OF(texts));
}

bool play_unpack(struct span bytes, struct play *play)
{
    struct span texts[PLAY_TEXT_COUNT + 1];
    play_clear(play);
    if (!unpack(&bytes, play, offsetof(struct play, texts), texts, COUNT_OF(texts))) {
        return false;
    }
    for (enum play_text text = 0; text < PLAY_TEXT_COUNT; text++) {
        buffer_add(&play->texts[text], texts[text]);
    }
    const struct span ends = texts[PLAY_TEXT_COUNT];
    play->part_count = ends.length / sizeof(size_t);
    play->part_ends =
        grow(play->part_ends, &play->part_capacity, play->part_count + 1, sizeof(size_t));
    memcpy(play->part_ends, ends.bytes, ends.length);
    return bytes.length == 0 && play->turn_count > 0 && play->turn_count <= play->part_count;
}

void play_add_move(struct play *play, struct move move)
{
    buffer_add_byte(&play->texts[PLAY_MOVES], (char)move.cause);
    buffer_add(&play->texts[PLAY_MOVES], move.text);
    buffer_add_byte(&play->texts[PLAY_MOVES], '\n');
}

struct move take_move(const struct transcript *transcript, size_t turn, struct span *moves)
{
    if (turn < transcript->turn_count) {
        return (struct move){transcript->turns[turn].cause, transcript_input(transcript, turn)};
    }
    const struct span line = span_take(moves, '\n');
    return (struct move){(enum turn_cause)line.bytes[0], span_from(line, 1)};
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
    play->checked = VERDICT_UNUSABLE;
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

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {
        [VERDICT_PASSED] = "passed",
        [VERDICT_UPDATED] = "updated",
        [VERDICT_NEARLY] = "nearly",
        [VERDICT_WRONG_OUTPUT] = "wrong-output",
        [VERDICT_WHITE_SPACE] = "white-space",
        [VERDICT_WRONG_EXIT] = "wrong-exit",
        [VERDICT_CRASHED] = "crashed",
        [VERDICT_TIMED_OUT] = "timed-out",
        [VERDICT_TOO_MUCH_OUTPUT] = "too-much-output",
        [VERDICT_CUT_SHORT] = "cut-short",
        [VERDICT_NOT_BUILT] = "not-built",
        [VERDICT_UNUSABLE] = "unusable",
    };
    return names[verdict];
}

void result_pack(struct buffer *out, const struct result *result)
{
    pack(out, result, offsetof(struct result, texts), result->texts, RESULT_TEXT_COUNT);
}

bool result_unpack(struct span *rest, struct result *result)
{
    return unpack(rest, result, offsetof(struct result, texts), result->texts, RESULT_TEXT_COUNT) &&
           result->verdict <= VERDICT_UNUSABLE;
}
