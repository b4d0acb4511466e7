#include "harness/wordings_file.h"

#include "transcript/line.h"
#include "util/file.h"
#include "util/memory.h"
#include "util/output_file.h"
#include "util/suggest.h"
#include "util/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static const char introduction[] =
    "# Each entry is one way in which a program's output (+) differs from a test's (-).\n"
    "# Change \"undecided\" to \"accept\" or \"reject\", and grade again.\n"
    "# Where both sides have the same numbers, the entry holds for any other numbers too.\n";

static const char *const decision_names[] = {
    [DECISION_UNDECIDED] = "undecided", [DECISION_ACCEPT] = "accept", [DECISION_REJECT] = "reject"};

struct wordings_reader {
    struct wordings *wordings;
    size_t line; /* The last that was read: after a failure, the one at fault. */

    /* The entry in hand. */
    size_t decision_line; /* 0 before the first. */
    enum decision decision;
    struct buffer lines;
    bool has_actual;
};

const char *decision_name(enum decision decision)
{
    return decision_names[decision];
}

static bool end_entry(struct wordings_reader *reader, struct error *error)
{
    const struct span lines = buffer_span(&reader->lines);
    if (reader->decision_line == 0) {
        return true;
    }
    const struct wording *same = wordings_find(reader->wordings, lines);
    if (lines.length == 0) {
        set_error(error, "this entry has no '-' line and no '+' line");
    } else if (same && same->decision != reader->decision && same->decision != DECISION_UNDECIDED &&
               reader->decision != DECISION_UNDECIDED) {
        set_error(error,
                  "this entry says %s, but line %zu says %s of the same difference%s; change one",
                  decision_name(reader->decision), same->line, decision_name(same->decision),
                  span_is(lines, same->lines) ? "" : ", but for numbers or --ignore");
    } else {
        wordings_add(reader->wordings, lines, reader->decision)->line = reader->decision_line;
        return true;
    }
    reader->line = reader->decision_line;
    return false;
}

/* What follows the word is for people. It must not be another word, as in "undecided accept". */
static bool read_decision(struct wordings_reader *reader, struct span text, struct error *error)
{
    size_t length = 0;
    while (length < text.length && (isalpha((unsigned char)text.bytes[length]) ||
                                    is_blank(text.bytes[length]) || text.bytes[length] == '/')) {
        length++;
    }
    struct suggestion suggestion = {.typed = span_trim(span_slice(text, 0, length))};
    for (size_t i = 0; i < COUNT_OF(decision_names); i++) {
        if (span_is_any_case(suggestion.typed, decision_names[i])) {
            if (!end_entry(reader, error)) {
                return false;
            }
            reader->decision = (enum decision)i;
            reader->decision_line = reader->line;
            reader->has_actual = false;
            buffer_clear(&reader->lines);
            return true;
        }
        suggestion_offer(&suggestion, decision_names[i]);
    }
    set_error(error,
              "expected accept, reject or undecided, or a line that starts with -, + or #, "
              "not '%.*s'",
              SPAN_SHOWN(text));
    suggestion_add_to(&suggestion, error);
    return false;
}

static bool read_side(struct wordings_reader *reader, struct span text, struct error *error)
{
    const bool is_expected = text.bytes[0] == '-';
    if (reader->decision_line == 0 || (is_expected && reader->has_actual)) {
        return FAIL(error, "a line with accept, reject or undecided must come before this one");
    }
    reader->has_actual = !is_expected;
    struct span rest = span_trim(span_from(text, 1));
    buffer_add_byte(&reader->lines, text.bytes[0]);
    buffer_add(&reader->lines, rest);
    buffer_add_byte(&reader->lines, '\n');

    const struct line line = line_take(&rest);
    struct buffer decoded = {0};
    const bool ok =
        line_is_text(&line)
            ? line_decode(&line, &decoded, error)
            : (is_expected && line.kind == LINE_REGEX) ||
                  FAIL(error, "expected '%c| text' for a line, or '%c? text' for a prompt",
                       text.bytes[0], text.bytes[0]);
    buffer_free(&decoded);
    return ok;
}

static bool read_entries(struct wordings *wordings, const char *path, struct span file,
                         struct error *error)
{
    struct wordings_reader reader = {.wordings = wordings};
    if (is_utf16(file)) {
        return FAIL(error, "%s:1: the file is in UTF-16; save it as UTF-8", path);
    }
    bool ok = true;
    while (ok && file.length > 0) {
        const struct span text = span_trim(without_byte_order_mark(span_take(&file, '\n')));
        reader.line++;
        if (memchr(text.bytes, '\r', text.length) || memchr(text.bytes, '\0', text.length)) {
            ok = FAIL(error, "this line holds a carriage return or a NUL; save the file as text, "
                             "with LF or CRLF");
        } else if (text.length > 0 && text.bytes[0] != '#') {
            const bool is_side = text.bytes[0] == '-' || text.bytes[0] == '+';
            ok = (is_side ? read_side : read_decision)(&reader, text, error);
        }
    }
    ok = ok && end_entry(&reader, error);
    buffer_free(&reader.lines);
    return ok || FAIL(error, "%s:%zu: %s", path, reader.line, error->message);
}

static bool load(struct wordings *wordings, const char *path, struct contents *file,
                 struct error *error)
{
    if (access(path, F_OK) != 0 && errno == ENOENT) {
        return true;
    }
    return contents_load(file, path, TRANSCRIPT_SIZE_LIMIT, error)
               ? read_entries(wordings, path, file->bytes, error)
               : FAIL(error, "%s: %s", path, error->message);
}

bool wordings_load(struct wordings *wordings, const char *path, struct error *error)
{
    struct contents file = {.bytes = span_of("")};
    const bool ok = load(wordings, path, &file, error);
    contents_free(&file);
    return ok;
}

static void add_new_entries(struct buffer *out, const struct wordings *counted,
                            const struct wordings *held, struct wordings_summary *summary)
{
    const struct wording **all = wordings_most_common(counted);
    for (const struct wording **next = all; *next; next++) {
        const struct wording *wording = *next;
        const struct wording *same = wordings_find(held, span_of(wording->lines));
        summary->undecided += !same || same->decision == DECISION_UNDECIDED;
        if (!same) {
            buffer_print(out, "\nundecided: %zu submission%s, %zu test%s; first in %s\n%s",
                         wording->submissions, plural(wording->submissions), wording->tests,
                         plural(wording->tests), wording->first, wording->lines);
            summary->added++;
        }
    }
    free(all);
}

/* The old text stays byte for byte, and the new takes its line ends. */
static bool append(struct output_file *file, struct span old, struct span entries)
{
    struct buffer more = {0};
    void (*add)(struct buffer *, struct span) = uses_crlf(old) ? add_with_crlf : buffer_add;
    add(&more, span_of(old.length == 0 ? introduction : span_ends_with(old, "\n") ? "" : "\n"));
    add(&more, entries);
    const bool ok = output_file_write(file, old) && output_file_write(file, buffer_span(&more));
    buffer_free(&more);
    return ok;
}

/* The file is read anew under its lock, since the teacher or a shard may have changed it. */
bool wordings_save(const struct wordings *wordings, const char *path,
                   struct wordings_summary *summary, struct error *error)
{
    *summary = (struct wordings_summary){0};
    struct output_file *file = output_file_replace(path, error);
    if (!file) {
        return FAIL(error, "%s: %s", path, error->message);
    }
    struct wordings *held = wordings_create(wordings_ignore(wordings));
    struct contents old = {.bytes = span_of("")};
    struct buffer entries = {0};
    const bool is_loaded = load(held, path, &old, error);
    if (is_loaded) {
        add_new_entries(&entries, wordings, held, summary);
    }
    const bool is_changed = is_loaded && (entries.length > 0 || old.bytes.length == 0) &&
                            append(file, old.bytes, buffer_span(&entries));
    struct error cause;
    const bool is_closed = output_file_close(file, is_changed, &cause);
    buffer_free(&entries);
    contents_free(&old);
    wordings_destroy(held);
    return is_loaded && (is_closed || FAIL(error, "%s: %s", path, cause.message));
}
