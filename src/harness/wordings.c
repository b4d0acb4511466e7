#include "harness/wordings.h"

#include "util/file.h"
#include "util/hash.h"
#include "util/text.h"

#include <ctype.h>
#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <unistd.h>

/* Of one test's differences. Past this, it is not a matter of wording. */
#define MOST_BYTES_LISTED (16 * KIB)

/* When two differences are the same wording: under --ignore, and whatever their numbers */

/* The output that each side of a difference stands for. */
struct wording_key {
    uint64_t hash; /* The same for any two that agree. */
    struct buffer expected, actual;
};

static uint64_t hash_on(uint64_t hash, struct span text, unsigned ignore)
{
    for (int byte; (byte = take_significant_byte(&text, ignore)) != NO_BYTE;) {
        hash = hash_byte(hash, (unsigned char)byte);
    }
    return hash_number(hash, 0);
}

/* Takes the text up to the end of its first run of digits. Returns that run, or nothing. */
static struct span take_digits(struct span *text)
{
    size_t start = 0;
    while (start < text->length && !isdigit((unsigned char)text->bytes[start])) {
        start++;
    }
    size_t end = start;
    while (end < text->length && isdigit((unsigned char)text->bytes[end])) {
        end++;
    }
    const struct span digits = span_slice(*text, start, end);
    *text = span_from(*text, end);
    return digits;
}

static bool have_same_numbers(struct span a, struct span b)
{
    while (a.length > 0 || b.length > 0) {
        if (!span_equals(take_digits(&a), take_digits(&b))) {
            return false;
        }
    }
    return true;
}

static void zero_numbers(struct buffer *text)
{
    struct buffer zeroed = {0};
    for (struct span rest = buffer_span(text); rest.length > 0;) {
        const char *start = rest.bytes;
        const struct span digits = take_digits(&rest);
        buffer_add(&zeroed, (struct span){start, (size_t)(digits.bytes - start)});
        buffer_repeat(&zeroed, '0', digits.length > 0);
    }
    buffer_free(text);
    *text = zeroed;
}

/* Each of `lines` is '-' or '+' and a transcript's line. */
static struct wording_key key_of(struct span lines, unsigned ignore)
{
    struct wording_key key = {0};
    struct error unused;
    while (lines.length > 0) {
        struct buffer *side = lines.bytes[0] == '-' ? &key.expected : &key.actual;
        lines = span_from(lines, 1);
        const struct line line = line_take(&lines);
        if (line.kind == LINE_REGEX) {
            buffer_print(side, "/ %.*s\n", (int)line.text.length, line.text.bytes);
        } else {
            line_decode(&line, side, &unused);
        }
    }
    /* "Sum: 5" for "Total: 5" is the same wording as "Sum: 12" for "Total: 12". */
    if (have_same_numbers(buffer_span(&key.expected), buffer_span(&key.actual))) {
        zero_numbers(&key.expected);
        zero_numbers(&key.actual);
    }
    key.hash = hash_on(hash_on(HASH_START, buffer_span(&key.expected), ignore),
                       buffer_span(&key.actual), ignore);
    return key;
}

static void key_free(struct wording_key *key)
{
    buffer_free(&key->expected);
    buffer_free(&key->actual);
}

static bool sides_agree(const struct buffer *a, const struct buffer *b, unsigned ignore)
{
    const struct expectation expected = {.output = buffer_span(a).bytes, .end = a->length};
    return output_matches(&expected, buffer_span(b), (struct rules){ignore, 0}, MATCH_ALL);
}

/* The entries */

struct wording_entry {
    struct wording wording;
    struct wording_key key;
    struct wording_entry *same_hash;
    size_t order;
    size_t last_submission, last_test; /* In which it was counted. */
};

struct wordings {
    unsigned ignore;
    void *tree; /* For tsearch(): one entry for each hash. */
    struct wording_entry **entries;
    size_t count, capacity;
    size_t submissions, tests; /* Counted so far. */
};

static int compare_hashes(const void *a, const void *b)
{
    const uint64_t left = ((const struct wording_entry *)a)->key.hash;
    const uint64_t right = ((const struct wording_entry *)b)->key.hash;
    return (left > right) - (left < right);
}

struct wordings *wordings_create(unsigned ignore)
{
    struct wordings *wordings = allocate(1, sizeof *wordings);
    wordings->ignore = ignore;
    return wordings;
}

static void keep_entry(void *entry)
{
    (void)entry;
}

void wordings_destroy(struct wordings *wordings)
{
    if (!wordings) {
        return;
    }
    tdestroy(wordings->tree, keep_entry);
    for (size_t i = 0; i < wordings->count; i++) {
        struct wording_entry *entry = wordings->entries[i];
        key_free(&entry->key);
        free(entry->wording.lines);
        free(entry->wording.first);
        free(entry);
    }
    free(wordings->entries);
    free(wordings);
}

/* The lines must be well formed. */
static struct wording *add_entry(struct wordings *wordings, struct span lines,
                                 enum decision decision)
{
    struct wording_entry *entry = allocate(1, sizeof *entry);
    entry->wording = (struct wording){.decision = decision, .lines = copy_span(lines)};
    entry->key = key_of(lines, wordings->ignore);
    entry->order = wordings->count;
    wordings->entries = grow(wordings->entries, &wordings->capacity, wordings->count + 1,
                             sizeof(struct wording_entry *));
    wordings->entries[wordings->count++] = entry;
    struct wording_entry *const *first = must_have(tsearch(entry, &wordings->tree, compare_hashes));
    if (*first != entry) {
        entry->same_hash = (*first)->same_hash;
        (*first)->same_hash = entry;
    }
    return &entry->wording;
}

/* The entry that holds for these lines, or NULL. */
static struct wording *find_entry(const struct wordings *wordings, struct span lines)
{
    struct wording_entry wanted = {.key = key_of(lines, wordings->ignore)};
    struct wording_entry *const *first = tfind(&wanted, &wordings->tree, compare_hashes);
    struct wording *found = NULL;
    for (struct wording_entry *entry = first ? *first : NULL; entry; entry = entry->same_hash) {
        if ((!found || entry->wording.decision > found->decision) &&
            sides_agree(&entry->key.expected, &wanted.key.expected, wordings->ignore) &&
            sides_agree(&entry->key.actual, &wanted.key.actual, wordings->ignore)) {
            found = &entry->wording;
        }
    }
    key_free(&wanted.key);
    return found;
}

/* Judging with them */

static void add_signed(struct buffer *out, char sign, struct span lines)
{
    while (lines.length > 0) {
        buffer_add_byte(out, sign);
        buffer_add(out, span_take(&lines, '\n'));
        buffer_add_byte(out, '\n');
    }
}

struct wording_search {
    const struct wordings *wordings;
    size_t accepted;
};

static bool is_accepted(void *context, struct span expected, struct span actual)
{
    struct wording_search *search = context;
    struct buffer lines = {0};
    add_signed(&lines, '-', expected);
    add_signed(&lines, '+', actual);
    const struct wording *wording = find_entry(search->wordings, buffer_span(&lines));
    buffer_free(&lines);
    const bool accepts = wording && wording->decision == DECISION_ACCEPT;
    search->accepted += accepts;
    return accepts;
}

bool wordings_align(const struct wordings *wordings, const struct expectation *expected,
                    struct span actual, struct rules rules, struct alignment *alignment)
{
    struct span line;
    if (wordings->count == 0 || find_broken_ban(expected, actual, rules.ignore, &line)) {
        return false;
    }
    struct wording_search search = {wordings, 0};
    *alignment = align(*expected, actual, rules);
    /* An entry that a person has written may be larger than the smallest difference. */
    alignment_accept(alignment, DIFFERENCE_WHOLE_RUN, is_accepted, &search);
    alignment_accept(alignment, DIFFERENCE_SMALLEST, is_accepted, &search);
    alignment_accept(alignment, DIFFERENCE_WHOLE_RUN, is_accepted, &search);
    return search.accepted > 0;
}

bool wordings_accept(const struct wordings *wordings, const struct expectation *expected,
                     struct span actual, struct rules rules)
{
    struct alignment alignment = {0};
    const bool accepts = wordings_align(wordings, expected, actual, rules, &alignment) &&
                         !alignment.is_partial && !alignment_first_difference(&alignment);
    alignment_free(&alignment);
    return accepts;
}

/* Counting a class's differences */

struct difference_list {
    struct buffer *out;
    struct span place;
};

/* A difference is listed as a NUL, its lines, a NUL and its place; and only once. */
static bool add_to_list(void *context, struct span expected, struct span actual)
{
    const struct difference_list *list = context;
    struct buffer *out = list->out;
    const size_t start = out->length;
    if (start + expected.length + actual.length > MOST_BYTES_LISTED) {
        return false;
    }
    buffer_add_byte(out, '\0');
    add_signed(out, '-', expected);
    add_signed(out, '+', actual);
    buffer_add_byte(out, '\0');
    if (memmem(out->bytes, start, out->bytes + start, out->length - start)) {
        out->length = start;
    } else {
        buffer_add(out, list->place);
    }
    return false;
}

void wordings_list(struct buffer *differences, struct span place,
                   const struct expectation *expected, struct span actual, struct rules rules)
{
    struct alignment alignment = align(*expected, actual, rules);
    if (!alignment.is_partial) {
        alignment_accept(&alignment, DIFFERENCE_SMALLEST, add_to_list,
                         &(struct difference_list){differences, place});
    }
    alignment_free(&alignment);
}

static void count_difference(struct wordings *wordings, struct span place, struct span lines)
{
    struct wording *wording = find_entry(wordings, lines);
    wording = wording ? wording : add_entry(wordings, lines, DECISION_UNDECIDED);
    struct wording_entry *entry = (struct wording_entry *)wording;
    wording->first = wording->first ? wording->first : copy_span(place);
    wording->submissions += entry->last_submission != wordings->submissions;
    wording->tests += entry->last_test != wordings->tests;
    entry->last_submission = wordings->submissions;
    entry->last_test = wordings->tests;
}

void wordings_count(struct wordings *wordings, const struct result *results, size_t count)
{
    wordings->submissions++;
    for (size_t i = 0; i < count; i++) {
        wordings->tests++;
        struct span rest = results[i].texts[RESULT_WORDINGS];
        for (rest = span_from(rest, rest.length > 0); rest.length > 0;) {
            const struct span lines = span_take(&rest, '\0');
            count_difference(wordings, span_take(&rest, '\0'), lines);
        }
    }
}

static int compare_counts(const void *a, const void *b)
{
    const struct wording_entry *left = *(const struct wording_entry *const *)a;
    const struct wording_entry *right = *(const struct wording_entry *const *)b;
    if (left->wording.submissions != right->wording.submissions) {
        return left->wording.submissions > right->wording.submissions ? -1 : 1;
    }
    if (left->wording.tests != right->wording.tests) {
        return left->wording.tests > right->wording.tests ? -1 : 1;
    }
    return left->order < right->order ? -1 : 1;
}

const struct wording **wordings_most_common(const struct wordings *wordings)
{
    const struct wording **counted = allocate(wordings->count + 1, sizeof(struct wording *));
    size_t count = 0;
    for (size_t i = 0; i < wordings->count; i++) {
        if (wordings->entries[i]->wording.tests > 0) {
            counted[count++] = &wordings->entries[i]->wording;
        }
    }
    qsort(counted, count, sizeof(struct wording *), compare_counts);
    return counted;
}

/* The file */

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
    const struct wording *same = find_entry(reader->wordings, lines);
    if (lines.length == 0) {
        set_error(error, "this entry has no '-' line and no '+' line");
    } else if (same && same->decision != reader->decision && same->decision != DECISION_UNDECIDED &&
               reader->decision != DECISION_UNDECIDED) {
        set_error(error,
                  "this entry says %s, but line %zu says %s of the same difference%s; change one",
                  decision_name(reader->decision), same->line, decision_name(same->decision),
                  span_is(lines, same->lines) ? "" : ", but for numbers or --ignore");
    } else {
        add_entry(reader->wordings, lines, reader->decision)->line = reader->decision_line;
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
            ok = is_side ? read_side(&reader, text, error) : read_decision(&reader, text, error);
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
    if (!contents_load(file, path, TRANSCRIPT_SIZE_LIMIT, error)) {
        return FAIL(error, "%s: %s", path, error->message);
    }
    return read_entries(wordings, path, file->bytes, error);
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
        const struct wording *same = find_entry(held, span_of(wording->lines));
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
static void append(struct output_file *file, struct span old, struct span entries)
{
    struct buffer more = {0};
    void (*add)(struct buffer *, struct span) = uses_crlf(old) ? add_with_crlf : buffer_add;
    add(&more, span_of(old.length == 0 ? introduction : span_ends_with(old, "\n") ? "" : "\n"));
    add(&more, entries);
    output_file_write(file, old);
    output_file_write(file, buffer_span(&more));
    buffer_free(&more);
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
    struct wordings *held = wordings_create(wordings->ignore);
    struct contents old = {.bytes = span_of("")};
    struct buffer entries = {0};
    const bool is_loaded = load(held, path, &old, error);
    if (is_loaded) {
        add_new_entries(&entries, wordings, held, summary);
    }
    const bool is_changed = is_loaded && (entries.length > 0 || old.bytes.length == 0);
    if (is_changed) {
        append(file, old.bytes, buffer_span(&entries));
    }
    struct error cause;
    const bool is_closed = output_file_close(file, is_changed, &cause);
    buffer_free(&entries);
    contents_free(&old);
    wordings_destroy(held);
    return is_loaded && (is_closed || FAIL(error, "%s: %s", path, cause.message));
}
