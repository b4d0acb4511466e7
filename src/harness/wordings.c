#include "harness/wordings.h"

#include "harness/wording_key.h"
#include "transcript/match.h"
#include "util/memory.h"

#include <search.h>
#include <stdlib.h>

/* Of one test's differences. Past this, it is not a matter of wording. */
#define MOST_BYTES_LISTED (16 * KIB)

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
        wording_key_free(&entry->key);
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
    entry->key = wording_key_of(lines, wordings->ignore);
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
    struct wording_entry wanted = {.key = wording_key_of(lines, wordings->ignore)};
    struct wording_entry *const *first = tfind(&wanted, &wordings->tree, compare_hashes);
    struct wording *found = NULL;
    for (struct wording_entry *entry = first ? *first : NULL; entry; entry = entry->same_hash) {
        if ((!found || entry->wording.decision > found->decision) &&
            wording_keys_agree(&entry->key, &wanted.key, wordings->ignore)) {
            found = &entry->wording;
        }
    }
    wording_key_free(&wanted.key);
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
