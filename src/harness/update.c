#include "harness/update.h"

#include "harness/result.h"
#include "transcript/pair.h"
#include "transcript/reader.h"
#include "util/output_file.h"
#include "util/text.h"

#include <stdlib.h>
#include <unistd.h>

#define CHANGED_MESSAGE "the file changed while it was being replayed"

/* The new NAME.out keeps the old one's byte-order mark and line ends. */
static void edit_pair(struct edit *edit, const struct comparison *comparison)
{
    const struct span old = comparison->test_case->file;
    struct buffer *text = &edit->pair_output;
    buffer_set(text, span_slice(old, 0, old.length - without_byte_order_mark(old).length));
    (uses_crlf(old) ? add_with_crlf : buffer_add)(text, comparison->whole_output);
    edit->offset = 0;
    edit->old_bytes = old;
    edit->new_bytes = buffer_span(text);
}

static void revise(struct revision *revision, const struct comparison *comparison,
                   struct buffer *drops)
{
    const struct play *play = comparison->play;
    revision_begin(revision, comparison->transcript);
    struct mismatch next = compare_from(comparison, 0);
    for (; next.kind == MISMATCH_OUTPUT; next = compare_from(comparison, next.turn + 1)) {
        revision_replace_turn(revision, next.turn, play_output(play, next.turn), comparison->rules,
                              drops);
    }
    if (next.kind == MISMATCH_ENDING) {
        const enum ending_kind kind =
            play->end.kind == REPLY_WAITING ? ENDING_WAITING : ENDING_EXIT;
        revision_replace_ending(revision, (struct ending){kind, play->end.status});
    }
}

static void edit_transcript(struct edit *edit, const struct comparison *comparison,
                            struct buffer *warnings)
{
    struct buffer drops = {0};
    revise(&edit->revision, comparison, &drops);
    edit->old_bytes = comparison->transcript->source;
    edit->new_bytes = revision_finish(&edit->revision);
    edit->offset = (size_t)(edit->old_bytes.bytes - comparison->test_case->file.bytes);
    for (struct span rest = buffer_span(&drops); rest.length > 0;) {
        add_visible(warnings, span_of(comparison->test_case->path));
        buffer_add_byte(warnings, ':');
        buffer_add(warnings, span_take(&rest, '\n'));
        buffer_add_byte(warnings, '\n');
    }
    buffer_free(&drops);
}

void edit_make(struct edit *edit, const struct comparison *comparison, struct buffer *warnings)
{
    if (comparison->test_case->is_pair) {
        edit_pair(edit, comparison);
    } else {
        edit_transcript(edit, comparison, warnings);
    }
}

void edit_free(struct edit *edit)
{
    revision_free(&edit->revision);
    buffer_free(&edit->pair_output);
}

/* It is not, if a recording went on after the replay had read the file. */
static bool is_between_transcripts(struct span rest)
{
    struct reader reader = reader_of(rest);
    struct transcript next = {0};
    struct error unused;
    const bool ok = !reader_has_more(&reader) || reader_next(&reader, &next, &unused);
    transcript_free(&next);
    return ok;
}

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
            return FAIL(error, CHANGED_MESSAGE);
        }
        buffer_add(out, span_slice(old, copied, offset));
        buffer_add(out, result.texts[RESULT_NEW_BYTES]);
        copied = offset + result.texts[RESULT_OLD_BYTES].length;
    }
    if (!is_between_transcripts(span_from(old, copied))) {
        return FAIL(error, CHANGED_MESSAGE);
    }
    buffer_add(out, span_from(old, copied));
    return out->length <= TRANSCRIPT_SIZE_LIMIT || FAIL(error, "it would grow past the limit of %s",
                                                        format_size(TRANSCRIPT_SIZE_LIMIT).text);
}

/* The file is locked before it is read, so that no turn can be recorded in between. */
static bool edit_file(const char *path, bool is_new, struct span results, struct error *error)
{
    struct output_file *file = output_file_replace(path, error);
    if (!file) {
        return false;
    }
    struct contents old = {.bytes = span_of("")};
    struct buffer fresh = {0};
    const bool ok = (is_new || contents_load(&old, path, TRANSCRIPT_SIZE_LIMIT, error)) &&
                    apply_edits(&fresh, old.bytes, results, error) &&
                    output_file_write(file, buffer_span(&fresh));
    buffer_free(&fresh);
    contents_free(&old);
    return output_file_close(file, ok, error) && ok;
}

bool update_file(const char *path, struct span results, struct error *error)
{
    const bool is_pair = span_ends_with(span_of(path), PAIR_INPUT_SUFFIX);
    char *target = is_pair ? pair_path(path, PAIR_OUTPUT_SUFFIX) : copy_string(path);
    const bool is_new = is_pair && access(target, F_OK) != 0;
    const bool ok = edit_file(target, is_new, results, error) ||
                    FAIL(error, "%s: not updated: %s", target, error->message);
    free(target);
    return ok;
}
