#include "harness/update.h"

#include "transcript/reader.h"
#include "transcript/update.h"
#include "util/file.h"
#include "util/text.h"

#include <stdlib.h>
#include <unistd.h>

#define CHANGED_MESSAGE "the file changed while it was being replayed"
#define REPORT_LINES_SHOWN 6

bool update_refuses_report(const struct comparison *comparison, struct explanation *out)
{
    const struct play *play = comparison->play;
    struct span report = find_sanitizer_report(play_printed(play));
    if (report.length == 0) {
        report = find_sanitizer_report(play_text(play, PLAY_ERRORS));
    }
    if (report.length == 0 ||
        find_sanitizer_report(buffer_span(&comparison->transcript->output)).length > 0) {
        return false;
    }
    SCOPED(buffer) start = {0};
    for (int byte, lines = 0; lines < REPORT_LINES_SHOWN &&
                              (byte = take_significant_byte(&report, IGNORE_ESCAPES)) != NO_BYTE;) {
        buffer_add_byte(&start, (char)byte);
        lines += byte == '\n';
    }
    add_file_and_line(&out->place, comparison->test_case->path, comparison->transcript->line);
    buffer_add_text(&out->cause, "not updated: ");
    add_subject(&out->cause, play);
    buffer_add_text(&out->cause, " crashed with a sanitizer's report");
    explain_with_text(out, "the report begins", buffer_span(&start));
    return true;
}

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
static void add_pair_output(struct buffer *text, const struct comparison *comparison)
{
    const struct span old = comparison->test_case->file;
    buffer_add(text, span_slice(old, 0, old.length - without_byte_order_mark(old).length));
    if (uses_crlf(old)) {
        add_with_crlf(text, comparison->whole_output);
    } else {
        buffer_add(text, comparison->whole_output);
    }
}

static void add_transcript(struct buffer *text, const struct comparison *comparison,
                           struct buffer *warnings)
{
    const struct transcript *transcript = comparison->transcript;
    const size_t count = transcript->turn_count + transcript->written.count;
    SCOPED_FREE struct span *outputs = allocate(count, sizeof *outputs);
    for (size_t part = 0; part < count; part++) {
        if (!part_matches(comparison, part)) {
            outputs[part] = comparison_passage(comparison, part).actual;
        }
    }
    struct update update = {
        transcript, comparison->test_case->path, comparison->rules, outputs, {ENDING_NONE, 0}};
    if (compare_endings(comparison).kind == MISMATCH_ENDING) {
        const struct play_end end = comparison->play->end;
        update.ending =
            (struct ending){end.kind == REPLY_WAITING ? ENDING_WAITING : ENDING_EXIT, end.status};
    }
    transcript_update(text, &update, warnings);
}

void update_add_text(struct buffer *text, const struct comparison *comparison,
                     struct buffer *warnings)
{
    if (comparison->test_case->is_pair) {
        add_pair_output(text, comparison);
    } else {
        add_transcript(text, comparison, warnings);
    }
}

/* It is not, if a recording went on after the replay had read the file. */
static bool is_between_transcripts(struct span rest)
{
    struct reader reader = reader_of(rest);
    SCOPED(transcript) next = {0};
    struct error unused;
    return !reader_has_more(&reader) || reader_next(&reader, &next, &unused);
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
    SCOPED(contents) old = {.bytes = span_of("")};
    SCOPED(buffer) fresh = {0};
    bool ok = is_new || contents_load(&old, path, TRANSCRIPT_SIZE_LIMIT, error);
    if (ok) {
        ok = apply_edits(&fresh, old.bytes, results, error);
    }
    if (ok) {
        output_file_write(file, buffer_span(&fresh));
    }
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
