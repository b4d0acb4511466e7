#include "harness/update.h"

#include "harness/result.h"
#include "transcript/pair.h"
#include "util/memory.h"
#include "util/output_file.h"

#include <stdlib.h>
#include <unistd.h>

static bool apply_edits(struct buffer *out, struct span old, struct span results,
                        struct error *error)
{
    size_t copied = 0;
    for (struct result result; result_unpack(&results, &result);) {
        if (result.verdict != VERDICT_UPDATED) {
            continue;
        }
        const size_t offset = result.edit_offset;
        if (offset < copied || offset > old.length ||
            !span_starts_with(span_from(old, offset), result.texts[RESULT_OLD_BYTES])) {
            return FAIL(error, "the file changed while it was being replayed");
        }
        buffer_add(out, span_slice(old, copied, offset));
        buffer_add(out, result.texts[RESULT_NEW_BYTES]);
        copied = offset + result.texts[RESULT_OLD_BYTES].length;
    }
    buffer_add(out, span_from(old, copied));
    return out->length <= TRANSCRIPT_SIZE_LIMIT || FAIL(error, "it would grow past the limit of %s",
                                                        format_size(TRANSCRIPT_SIZE_LIMIT).text);
}

bool update_file(const char *path, struct span results, struct error *error)
{
    const bool is_pair = span_ends_with(span_of(path), PAIR_INPUT_SUFFIX);
    char *target = is_pair ? pair_path(path, PAIR_OUTPUT_SUFFIX) : copy_string(path);
    struct contents old = {.bytes = span_of("")};
    struct buffer fresh = {0};
    const bool is_new = is_pair && access(target, F_OK) != 0;
    const bool ok = ((is_new || contents_load(&old, target, TRANSCRIPT_SIZE_LIMIT, error)) &&
                     apply_edits(&fresh, old.bytes, results, error) &&
                     replace_file(target, buffer_span(&fresh), error)) ||
                    FAIL(error, "%s: not updated: %s", target, error->message);
    buffer_free(&fresh);
    contents_free(&old);
    free(target);
    return ok;
}
