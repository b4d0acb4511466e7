#include "harness/update.h"

#include "transcript/reader.h"
#include "util/output_file.h"
#include "util/text.h"

#include <unistd.h>

#define CHANGED_MESSAGE "the file changed while it was being replayed"

/* A transcript that expects no output either, such as a test of bad arguments, loses nothing. Where
 * standard error is part of the output, only the status tells an error from an answer. */
bool update_refuses(const struct comparison *comparison, struct explanation *out)
{
    const struct transcript *transcript = comparison->transcript;
    const struct play *play = comparison->play;
    const int status = play->end.status;
    const bool has_something_to_lose =
        comparison->test_case->is_pair || transcript->output.length + transcript->pattern_count > 0;
    const bool is_silent = play_printed(play).length == 0;
    const bool may_be_error =
        transcript->conditions.format > 1 && !transcript->conditions.ignores_errors &&
        play->turn_count == 1 &&
        (transcript->ending.kind != ENDING_EXIT || transcript->ending.status != status);
    if (play->end.kind != REPLY_EXITED || status == 0 || !has_something_to_lose ||
        !(is_silent || may_be_error)) {
        return false;
    }
    add_file_and_line(&out->place, comparison->test_case->path, transcript->line);
    buffer_add_text(&out->cause, "not updated: ");
    add_subject(&out->cause, play);
    if (is_silent) {
        buffer_print(&out->cause, " printed nothing, and exited with status %d", status);
    } else {
        buffer_print(&out->cause, " exited at once with status %d", status);
        buffer_print(&out->advice, "; if it should, write '! exit %d' and update again", status);
    }
    explain_with_text(out, "its output", play_printed(play));
    explain_with_text(out, "standard error", play_text(play, PLAY_ERRORS));
    return true;
}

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

static void revise_part(struct revision *revision, const struct comparison *comparison, size_t part,
                        struct buffer *drops)
{
    if (!part_matches(comparison, part)) {
        revision_replace_turn(revision, part, comparison_passage(comparison, part).actual,
                              comparison->rules, drops);
    }
}

static void revise(struct revision *revision, const struct comparison *comparison,
                   struct buffer *drops)
{
    const struct transcript *transcript = comparison->transcript;
    const struct play_end end = comparison->play->end;
    revision_begin(revision, transcript);
    for (size_t turn = 0; turn < transcript->turn_count; turn++) {
        revise_part(revision, comparison, turn, drops);
    }
    if (compare_endings(comparison).kind == MISMATCH_ENDING) {
        const enum ending_kind kind = end.kind == REPLY_WAITING ? ENDING_WAITING : ENDING_EXIT;
        revision_replace_ending(revision, (struct ending){kind, end.status});
    }
    for (size_t file = 0; file < transcript->written.count; file++) {
        revise_part(revision, comparison, transcript_written_part(transcript, file), drops);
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

bool update_file(const struct file_list *files, size_t file, struct span results,
                 struct error *error)
{
    struct pair_files pair;
    const bool is_pair = file_list_pair(files, file, &pair);
    const char *path = is_pair ? pair.output : file_list_path(files, file);
    return edit_file(path, is_pair && access(path, F_OK) != 0, results, error) ||
           FAIL(error, "%s: not updated: %s", path, error->message);
}
