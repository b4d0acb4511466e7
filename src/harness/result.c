#include "harness/result.h"

#include <stdint.h>

struct packed_result {
    size_t file;
    double points, earned;
    uint32_t edit_offset, turn;
    uint16_t verdict, is_hidden;
    uint32_t lengths[RESULT_TEXT_COUNT];
};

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
    struct packed_result packed = {
        .file = result->file,
        .points = result->points,
        .earned = result->earned,
        .edit_offset = (uint32_t)result->edit_offset,
        .turn = (uint32_t)result->turn,
        .verdict = (uint16_t)result->verdict,
        .is_hidden = result->is_hidden,
    };
    for (size_t i = 0; i < RESULT_TEXT_COUNT; i++) {
        packed.lengths[i] = (uint32_t)result->texts[i].length;
    }
    buffer_add(out, (struct span){(const char *)&packed, sizeof packed});
    for (size_t i = 0; i < RESULT_TEXT_COUNT; i++) {
        if (result->texts[i].length > 0) {
            buffer_add(out, result->texts[i]);
        }
    }
}

bool pack_result(void *context, const struct result *result)
{
    result_pack(context, result);
    return true;
}

bool result_unpack(struct span *rest, struct result *result)
{
    struct packed_result packed;
    if (rest->length < sizeof packed) {
        return false;
    }
    memcpy(&packed, rest->bytes, sizeof packed);
    struct span texts = span_from(*rest, sizeof packed);
    for (size_t i = 0; i < RESULT_TEXT_COUNT; i++) {
        if (packed.lengths[i] > texts.length) {
            return false;
        }
        result->texts[i] = span_slice(texts, 0, packed.lengths[i]);
        texts = span_from(texts, packed.lengths[i]);
    }
    result->file = packed.file;
    result->points = packed.points;
    result->earned = packed.earned;
    result->turn = packed.turn;
    result->is_hidden = packed.is_hidden;
    result->edit_offset = packed.edit_offset;
    result->verdict = (enum verdict)packed.verdict;
    *rest = texts;
    return packed.verdict <= VERDICT_UNUSABLE;
}
