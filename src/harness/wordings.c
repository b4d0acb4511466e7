#include "harness/wordings.h"

#include "transcript/diff.h"
#include "transcript/reader.h"
#include "util/file.h"
#include "util/hash.h"
#include "util/text.h"

#include <ctype.h>
#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <unistd.h>

/* Of one test's differences. Past this, it is not a matter of wording. */
#define MOST_BYTES_LISTED (32 * KIB)

#define MOST_NAMES_SHOWN 30
#define NAME_ENDS ",:#"
#define NO_BREAK_SPACE "\xC2\xA0"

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
    size_t last_charged;               /* The submission that paid for it last. */

    size_t line;        /* Of its decision in the file. */
    struct words names; /* After "accept for". */
    double cost;        /* After "deduct". */
};

struct wordings {
    unsigned ignore;
    void *tree; /* For tsearch(): one entry for each hash. */
    struct wording_entry **entries;
    size_t count, capacity;
    bool has_costs;
    size_t submission, test; /* The numbers of those in hand. */
    struct buffer name; /* Of that submission, as visible text. Ends in a NUL, if there is one. */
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
    wordings->submission = 1;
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
        SCOPED_FREE struct wording_entry *entry = wordings->entries[i];
        key_free(&entry->key);
        free(entry->wording.lines);
        free(entry->wording.first);
        free(entry->wording.input);
        buffer_free(&entry->wording.who);
        words_free(&entry->names);
    }
    free(wordings->entries);
    buffer_free(&wordings->name);
    free(wordings);
}

/* The lines must be well formed. */
static struct wording_entry *add_entry(struct wordings *wordings, struct span lines,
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
    return entry;
}

void wordings_begin_submission(struct wordings *wordings, const char *name)
{
    buffer_clear(&wordings->name);
    add_visible(&wordings->name, span_of(name));
    buffer_string(&wordings->name);
    wordings->submission++;
}

static bool names_submission(const struct wordings *wordings, const struct wording_entry *entry)
{
    return wordings->name.length > 0 && words_contain(&entry->names, wordings->name.bytes);
}

static unsigned rank_of(const struct wordings *wordings, const struct wording_entry *entry)
{
    return names_submission(wordings, entry) ? DECISION_REJECT + 1 : entry->wording.decision;
}

/* The entry that holds for these lines, or NULL. */
static struct wording_entry *find_entry(const struct wordings *wordings, struct span lines)
{
    struct wording_entry wanted = {.key = key_of(lines, wordings->ignore)};
    struct wording_entry *const *first = tfind(&wanted, &wordings->tree, compare_hashes);
    struct wording_entry *found = NULL;
    for (struct wording_entry *entry = first ? *first : NULL; entry; entry = entry->same_hash) {
        if ((!found || rank_of(wordings, entry) > rank_of(wordings, found)) &&
            sides_agree(&entry->key.expected, &wanted.key.expected, wordings->ignore) &&
            sides_agree(&entry->key.actual, &wanted.key.actual, wordings->ignore)) {
            found = entry;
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
    struct buffer *deductions; /* Gets the lines of each that has a cost, and a NUL. May be NULL. */
};

static bool is_accepted(void *context, struct span expected, struct span actual)
{
    struct wording_search *search = context;
    struct buffer lines = {0};
    add_signed(&lines, '-', expected);
    add_signed(&lines, '+', actual);
    const struct wording_entry *entry = find_entry(search->wordings, buffer_span(&lines));
    const enum decision decision = entry ? entry->wording.decision : DECISION_UNDECIDED;
    const bool accepts = decision == DECISION_ACCEPT || decision == DECISION_DEDUCT ||
                         (entry && names_submission(search->wordings, entry));
    if (decision == DECISION_DEDUCT && search->deductions) {
        buffer_add(search->deductions, buffer_span(&lines));
        buffer_add_byte(search->deductions, '\0');
    }
    buffer_free(&lines);
    search->accepted += accepts;
    return accepts;
}

/* Returns whether there was any. */
static bool accept_entries(const struct wordings *wordings, struct alignment *alignment,
                           struct buffer *deductions)
{
    struct wording_search search = {wordings, 0, deductions};
    /* An entry that a person has written may be larger than the smallest difference. */
    alignment_accept(alignment, DIFFERENCE_WHOLE_RUN, is_accepted, &search);
    alignment_accept(alignment, DIFFERENCE_SMALLEST, is_accepted, &search);
    alignment_accept(alignment, DIFFERENCE_WHOLE_RUN, is_accepted, &search);
    return search.accepted > 0;
}

bool wordings_align(const struct wordings *wordings, const struct expectation *expected,
                    struct span actual, struct rules rules, struct alignment *alignment)
{
    struct span line;
    if (wordings->count == 0 || find_broken_ban(expected, actual, rules.ignore, &line)) {
        return false;
    }
    *alignment = align(*expected, actual, rules);
    return accept_entries(wordings, alignment, NULL);
}

bool wordings_accept(const struct wordings *wordings, const struct expectation *expected,
                     struct span actual, struct rules rules)
{
    SCOPED(alignment) alignment = {0};
    return wordings_align(wordings, expected, actual, rules, &alignment) && !alignment.is_partial &&
           !alignment_first_difference(&alignment);
}

void wordings_list_deductions(const struct wordings *wordings, struct buffer *deductions,
                              const struct expectation *expected, struct span actual,
                              struct rules rules)
{
    if (wordings->has_costs && !output_matches(expected, actual, rules, MATCH_ALL)) {
        SCOPED(alignment) alignment = align(*expected, actual, rules);
        accept_entries(wordings, &alignment, deductions);
    }
}

static void add_deduction(struct buffer *diff, double cost, struct span lines, bool is_hidden)
{
    SCOPED(buffer) text = {0};
    buffer_print(&text, "Accepted, but %.12g is deducted for %s", cost,
                 is_hidden ? "a wording in a hidden test." : "this wording:");
    diff_add_line(diff,
                  (struct diff_line){DIFF_NOTE, DIFF_NEITHER, buffer_span(&text), span_of("")});
    buffer_clear(&text);
    add_visible_lines(&text, is_hidden ? span_of("") : lines);
    diff_add_difference(diff, buffer_span(&text));
}

void wordings_charge(struct wordings *wordings, struct result *result, struct buffer *diff)
{
    for (struct span rest = result->texts[RESULT_DEDUCTIONS]; rest.length > 0;) {
        const struct span lines = span_take(&rest, '\0');
        struct wording_entry *entry = find_entry(wordings, lines);
        if (!entry || entry->last_charged == wordings->submission) {
            continue;
        }
        entry->last_charged = wordings->submission;
        result->deducted += entry->cost;
        if (diff) {
            add_deduction(diff, entry->cost, lines, result->is_hidden);
        }
    }
}

/* Counting a class's differences */

/* Adds the output that the lines stand for, less its colour codes, whose digits are no numbers. */
static void add_plain_output(struct buffer *out, struct span lines)
{
    SCOPED(buffer) decoded = {0};
    struct error unused;
    while (lines.length > 0) {
        const struct line line = line_take(&lines);
        if (line_is_text(&line)) {
            line_decode(&line, &decoded, &unused);
        }
    }
    struct span rest = buffer_span(&decoded);
    for (int byte; (byte = take_significant_byte(&rest, IGNORE_ESCAPES)) != NO_BYTE;) {
        buffer_add_byte(out, (char)byte);
    }
}

/* A number that only one side has, as in a banner or a prompt, is a matter of wording. */
static bool differs_in_number(struct span expected, struct span actual)
{
    SCOPED(buffer) both = {0};
    add_plain_output(&both, expected);
    const size_t middle = both.length;
    add_plain_output(&both, actual);
    struct span wanted = span_slice(buffer_span(&both), 0, middle);
    struct span printed = span_from(buffer_span(&both), middle);
    const bool is_same = have_same_numbers(wanted, printed);
    const bool both_have_one = take_digits(&wanted).length > 0 && take_digits(&printed).length > 0;
    return both_have_one && !is_same;
}

static bool note_number(void *has_number, struct span expected, struct span actual)
{
    *(bool *)has_number |= differs_in_number(expected, actual);
    return false;
}

/* Other dice give another number; or a line that is right in another turn, as "Too low" is. */
static bool looks_like_chance(const struct wording_place *place, struct span expected,
                              struct span actual)
{
    SCOPED(buffer) line = {0};
    add_plain_output(&line, actual);
    const bool is_misplaced =
        expected.length > 0 && line.length > 1 &&
        memmem(place->all_expected.bytes, place->all_expected.length, line.bytes, line.length);
    return is_misplaced || differs_in_number(expected, actual);
}

struct difference_list {
    struct buffer *out;
    const struct wording_place *place;
};

/* A difference is listed only once, as four fields with a NUL before each: its lines, its place,
 * its input, and a word if it looks like chance. */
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
        return false;
    }
    buffer_add(out, list->place->name);
    buffer_add_byte(out, '\0');
    buffer_add(out, list->place->input);
    buffer_add_byte(out, '\0');
    buffer_add_text(out, looks_like_chance(list->place, expected, actual) ? "chance" : "");
    return false;
}

bool wordings_list(const struct wordings *wordings, struct buffer *differences,
                   const struct wording_place *place, const struct expectation *expected,
                   struct span actual, struct rules rules)
{
    SCOPED(alignment) alignment = align(*expected, actual, rules);
    if (!alignment.is_partial) {
        alignment_accept(&alignment, DIFFERENCE_SMALLEST, add_to_list,
                         &(struct difference_list){differences, place});
    }
    bool has_number = false;
    accept_entries(wordings, &alignment, NULL);
    alignment_accept(&alignment, DIFFERENCE_SMALLEST, note_number, &has_number);
    return !has_number;
}

/* The names are written as "accept for" takes them. */
static void count_submission(struct wording *wording, const char *name)
{
    const char *quote = strpbrk(name, NAME_ENDS) ? "\"" : "";
    if (++wording->submissions <= MOST_NAMES_SHOWN) {
        buffer_print(&wording->who, "%s%s%s%s", wording->who.length > 0 ? ", " : "", quote, name,
                     quote);
    } else if (wording->submissions == MOST_NAMES_SHOWN + 1) {
        buffer_add_text(&wording->who, ", ...");
    }
}

void wordings_count(struct wordings *wordings, const struct result *result, bool uses_random)
{
    wordings->test++;
    struct span rest = result->texts[RESULT_WORDINGS];
    for (rest = span_from(rest, rest.length > 0); rest.length > 0;) {
        const struct span lines = span_take(&rest, '\0');
        const struct span place = span_take(&rest, '\0');
        const struct span input = span_take(&rest, '\0');
        const bool is_like_chance = span_take(&rest, '\0').length > 0;
        struct wording_entry *entry = find_entry(wordings, lines);
        entry = entry ? entry : add_entry(wordings, lines, DECISION_UNDECIDED);
        struct wording *wording = &entry->wording;
        if (!wording->first) {
            wording->first = copy_span(place);
            wording->input = copy_span(input);
        }
        if (entry->last_submission != wordings->submission) {
            count_submission(wording, buffer_string(&wordings->name));
        }
        wording->tests += entry->last_test != wordings->test;
        wording->may_be_chance |= uses_random && is_like_chance;
        entry->last_submission = wordings->submission;
        entry->last_test = wordings->test;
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
    "# Or write \"accept for NAME, NAME\", or \"deduct 0.5\" to accept it at that cost.\n"
    "# Where both sides have the same numbers, the entry holds for any other numbers too.\n";

static const char *const decision_names[] = {[DECISION_UNDECIDED] = "undecided",
                                             [DECISION_ACCEPT_FOR] = "accept for",
                                             [DECISION_ACCEPT] = "accept",
                                             [DECISION_DEDUCT] = "deduct",
                                             [DECISION_REJECT] = "reject"};

struct wordings_reader {
    struct wordings *wordings;
    size_t line; /* The last that was read: after a failure, the one at fault. */

    /* The entry in hand. */
    size_t decision_line; /* 0 before the first. */
    enum decision decision;
    struct words names;
    double cost;
    struct buffer lines;
    bool has_actual;
};

const char *decision_name(enum decision decision)
{
    return decision_names[decision];
}

static bool holds_for_all(enum decision decision)
{
    return decision != DECISION_UNDECIDED && decision != DECISION_ACCEPT_FOR;
}

static bool end_entry(struct wordings_reader *reader, struct error *error)
{
    const struct span lines = buffer_span(&reader->lines);
    if (reader->decision_line == 0) {
        return true;
    }
    const struct wording_entry *same = find_entry(reader->wordings, lines);
    if (lines.length == 0) {
        set_error(error, "this entry has no '-' line and no '+' line");
    } else if (same && holds_for_all(same->wording.decision) && holds_for_all(reader->decision) &&
               (same->wording.decision != reader->decision || same->cost != reader->cost)) {
        set_error(
            error, "this entry says %s, but line %zu says %s of the same difference%s; change one",
            decision_name(reader->decision), same->line,
            same->wording.decision == reader->decision ? "another cost"
                                                       : decision_name(same->wording.decision),
            span_is(lines, same->wording.lines) ? "" : ", but for numbers or --ignore");
    } else {
        struct wording_entry *entry = add_entry(reader->wordings, lines, reader->decision);
        entry->line = reader->decision_line;
        entry->cost = reader->cost;
        words_add_all(&entry->names, &reader->names);
        reader->wordings->has_costs |= reader->decision == DECISION_DEDUCT;
        return true;
    }
    reader->line = reader->decision_line;
    return false;
}

/* Takes the text up to any of `ends`. */
static struct span take_until(struct span *rest, const char *ends)
{
    size_t length = 0;
    while (length < rest->length && !strchr(ends, rest->bytes[length])) {
        length++;
    }
    const struct span taken = span_trim(span_slice(*rest, 0, length));
    *rest = span_from(*rest, length);
    return taken;
}

static bool read_names(struct words *names, struct span rest, struct error *error)
{
    for (;; rest = span_trim(span_from(rest, 1))) {
        struct span quoted = span_of("");
        if (span_starts_with(rest, span_of("\""))) {
            rest = span_from(rest, 1);
            quoted = span_take(&rest, '"');
        }
        const struct span bare = take_until(&rest, NAME_ENDS);
        if ((quoted.length > 0) == (bare.length > 0)) {
            return FAIL(error, "expected the names of submissions, as in 'accept for ann, bob'");
        }
        words_add(names, quoted.length > 0 ? quoted : bare);
        if (!span_starts_with(rest, span_of(","))) {
            return true;
        }
    }
}

/* Gives the decision that starts the line, and leaves what follows it in `text`. After a decision
 * that stands alone must come no other word, as in "undecided accept". */
static bool take_decision(struct span *text, enum decision *decision, struct error *error)
{
    size_t length = 0;
    while (length < text->length && (isalpha((unsigned char)text->bytes[length]) ||
                                     is_blank(text->bytes[length]) || text->bytes[length] == '/')) {
        length++;
    }
    if (span_starts_with(span_from(*text, length), span_of(NO_BREAK_SPACE "for"))) {
        return FAIL(error, "a no-break space stands before 'for'; type a plain one");
    }
    struct suggestion suggestion = {.typed = span_trim(span_slice(*text, 0, length))};
    for (*decision = 0; *decision < COUNT_OF(decision_names); ++*decision) {
        const char *name = decision_names[*decision];
        const bool has_names = *decision == DECISION_ACCEPT_FOR && length > strlen(name) &&
                               is_blank(text->bytes[strlen(name)]);
        if (span_is_any_case(has_names ? span_slice(*text, 0, strlen(name)) : suggestion.typed,
                             name)) {
            *text = span_trim(span_from(*text, strlen(name)));
            return true;
        }
        suggestion_offer(&suggestion, name);
    }
    set_error(error,
              "expected accept, reject or undecided, 'accept for NAME', 'deduct POINTS', or a line "
              "that starts with -, + or #, not '%.*s'",
              SPAN_SHOWN(*text));
    suggestion_add_to(&suggestion, error);
    return false;
}

/* What follows the decision is for people. */
static bool read_decision(struct wordings_reader *reader, struct span text, struct error *error)
{
    enum decision decision;
    if (!take_decision(&text, &decision, error) || !end_entry(reader, error)) {
        return false;
    }
    reader->decision = decision;
    reader->decision_line = reader->line;
    reader->has_actual = false;
    reader->cost = 0;
    words_clear(&reader->names);
    buffer_clear(&reader->lines);
    if (decision == DECISION_DEDUCT) {
        return points_parse(take_until(&text, ":#"), &reader->cost, error);
    }
    return decision != DECISION_ACCEPT_FOR || read_names(&reader->names, text, error);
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
    if (line_is_text(&line) && utf8_prefix(line.text) < line.text.length) {
        return FAIL(
            error, "this line is not in UTF-8; save the file as that, not as ANSI or Windows-1252");
    }
    SCOPED(buffer) decoded = {0};
    return line_is_text(&line)
               ? line_decode(&line, &decoded, error)
               : (is_expected && line.kind == LINE_REGEX) ||
                     FAIL(error, "expected '%c| text' for a line, or '%c? text' for a prompt",
                          text.bytes[0], text.bytes[0]);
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
    words_free(&reader.names);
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
    SCOPED(contents) file = {.bytes = span_of("")};
    return load(wordings, path, &file, error);
}

static bool check_name(const char *name, const struct words *known, struct error *error)
{
    if (words_contain(known, name)) {
        return true;
    }
    struct suggestion suggestion = {.typed = span_of(name)};
    for (size_t i = 0; i < known->count; i++) {
        suggestion_offer(&suggestion, known->items[i]);
    }
    set_error(
        error, "no submission is called '%s'%s", name,
        suggestion.nearest
            ? ""
            : "; write each name as the table of marks does, in \"quotes\" if it holds a comma");
    suggestion_add_to(&suggestion, error);
    return false;
}

bool wordings_check_names(const struct wordings *wordings, const char *path,
                          const struct words *names, struct error *error)
{
    for (size_t i = 0; i < wordings->count; i++) {
        const struct wording_entry *entry = wordings->entries[i];
        for (size_t n = 0; n < entry->names.count; n++) {
            if (!check_name(entry->names.items[n], names, error)) {
                return FAIL(error, "%s:%zu: %s", path, entry->line, error->message);
            }
        }
    }
    return true;
}

static void write_entry(struct buffer *out, const struct wording *wording)
{
    buffer_print(out, "\nundecided: %zu submission%s, %zu test%s; first in %s\n",
                 wording->submissions, plural(wording->submissions), wording->tests,
                 plural(wording->tests), wording->first);
    buffer_print(out, "# input: %s\n# who: %.*s\n", wording->input, (int)wording->who.length,
                 wording->who.bytes);
    buffer_add_text(out, wording->may_be_chance ? "# " CHANCE_ADVICE "\n" : "");
    buffer_add_text(out, wording->lines);
}

static void add_new_entries(struct buffer *out, const struct wordings *counted,
                            const struct wordings *held, struct wordings_summary *summary)
{
    const struct wording **all = wordings_most_common(counted);
    for (const struct wording **next = all; *next; next++) {
        const struct wording_entry *same = find_entry(held, span_of((*next)->lines));
        if (!same || same->wording.decision == DECISION_UNDECIDED) {
            summary->undecided++;
            summary->by_chance += (*next)->may_be_chance;
        }
        if (!same) {
            write_entry(out, *next);
            summary->added++;
        }
    }
    free(all);
}

/* The file is read anew under its lock, since the teacher or a shard may have changed it. */
bool wordings_save(const struct wordings *wordings, const char *path,
                   struct wordings_summary *summary, struct error *error)
{
    *summary = (struct wordings_summary){0};
    struct output_file *file = output_file_update(path, error);
    if (!file) {
        return FAIL(error, "%s: %s", path, error->message);
    }
    struct wordings *held = wordings_create(wordings->ignore);
    struct contents old = {.bytes = span_of("")};
    struct buffer entries = {0};
    const bool is_loaded = load(held, path, &old, error);
    if (is_loaded) {
        buffer_add_text(&entries, old.bytes.length == 0             ? introduction
                                  : span_ends_with(old.bytes, "\n") ? ""
                                                                    : "\n");
        add_new_entries(&entries, wordings, held, summary);
    }
    const bool is_changed = is_loaded && (summary->added > 0 || old.bytes.length == 0);
    if (is_changed) {
        /* The old text stays byte for byte, and the new takes its line ends. */
        SCOPED(buffer) with_crlf = {0};
        add_with_crlf(&with_crlf, buffer_span(&entries));
        output_file_write(file, old.bytes);
        output_file_write(file, buffer_span(uses_crlf(old.bytes) ? &with_crlf : &entries));
    }
    struct error cause;
    const bool is_closed = output_file_close(file, is_changed, &cause);
    buffer_free(&entries);
    contents_free(&old);
    wordings_destroy(held);
    return is_loaded && (is_closed || FAIL(error, "%s: %s", path, cause.message));
}
