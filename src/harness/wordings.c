#include "harness/wordings.h"

#include "transcript/line.h"
#include "transcript/match.h"
#include "transcript/overlook.h"
#include "util/hash.h"
#include "util/memory.h"

#include <ctype.h>
#include <search.h>
#include <stdlib.h>

/* Of one test's differences. Past this, it is not a matter of wording. */
#define MOST_BYTES_LISTED (16 * KIB)

/* The output that each side of a difference stands for. */
struct wording_key {
    uint64_t hash; /* The same for any two that agree. */
    struct buffer expected, actual;
};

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

static uint64_t hash_on(uint64_t hash, struct span text, unsigned ignore)
{
    for (int byte; (byte = take_essential(&text, ignore)) != NO_BYTE;) {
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

unsigned wordings_ignore(const struct wordings *wordings)
{
    return wordings->ignore;
}

struct wording *wordings_add(struct wordings *wordings, struct span lines, enum decision decision)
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

struct wording *wordings_find(const struct wordings *wordings, struct span lines)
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

static void add_signed(struct buffer *out, char sign, struct span lines)
{
    while (lines.length > 0) {
        buffer_add_byte(out, sign);
        buffer_add(out, span_take(&lines, '\n'));
        buffer_add_byte(out, '\n');
    }
}

struct sifting {
    const struct wordings *wordings;
    size_t accepted;
};

static bool is_accepted(void *context, struct span expected, struct span actual)
{
    struct sifting *sifting = context;
    struct buffer lines = {0};
    add_signed(&lines, '-', expected);
    add_signed(&lines, '+', actual);
    const struct wording *wording = wordings_find(sifting->wordings, buffer_span(&lines));
    buffer_free(&lines);
    const bool accepts = wording && wording->decision == DECISION_ACCEPT;
    sifting->accepted += accepts;
    return accepts;
}

bool wordings_sift(const struct wordings *wordings, const struct expectation *expected,
                   struct span actual, struct rules rules, struct alignment *alignment)
{
    struct span line;
    if (wordings->count == 0 || find_broken_ban(expected, actual, rules.ignore, &line)) {
        return false;
    }
    struct sifting sifting = {wordings, 0};
    *alignment = align(*expected, actual, rules);
    /* An entry that a person has written may be larger than the smallest difference. */
    alignment_sift_runs(alignment, is_accepted, &sifting);
    alignment_sift(alignment, is_accepted, &sifting);
    alignment_sift_runs(alignment, is_accepted, &sifting);
    return sifting.accepted > 0;
}

bool wordings_accept(const struct wordings *wordings, const struct expectation *expected,
                     struct span actual, struct rules rules)
{
    struct alignment alignment = {0};
    const bool accepts = wordings_sift(wordings, expected, actual, rules, &alignment) &&
                         !alignment.is_partial && !alignment_first_difference(&alignment);
    alignment_free(&alignment);
    return accepts;
}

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
        alignment_sift(&alignment, add_to_list, &(struct difference_list){differences, place});
    }
    alignment_free(&alignment);
}

static void count_difference(struct wordings *wordings, struct span place, struct span lines)
{
    struct wording *wording = wordings_find(wordings, lines);
    wording = wording ? wording : wordings_add(wordings, lines, DECISION_UNDECIDED);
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
        struct span rest = results[i].texts[RESULT_DIFFERENCES];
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
