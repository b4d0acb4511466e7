#include "harness/wordings.h"

#include "transcript/diff.h"
#include "transcript/reader.h"
#include "util/hash.h"

#include <ctype.h>
#include <errno.h>
#include <unistd.h>

/* Of one test's differences. Past this, it is not a matter of wording. */
#define MOST_BYTES_LISTED (32 * KIB)

#define BUCKET_COUNT 65536
#define MOST_NAMES_SHOWN 30
#define NAME_ENDS ",:#"
#define HOW_TO_NAME                                                                                \
    "; write each name as the table of marks does, in \"quotes\" if it holds a comma"
#define NO_BREAK_SPACE "\xC2\xA0"

/* When two differences are the same wording: under --ignore, and whatever their numbers */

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
            buffer_print(side, "/ %.*s\n", SPAN_WHOLE(line.text));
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

static void wording_key_free(struct wording_key *key)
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

struct wordings {
    unsigned ignore;
    struct wording **entries;
    size_t count, capacity;
    bool has_costs;
    size_t submission, test; /* The numbers of those in hand. */
    struct buffer name; /* Of that submission, as visible text. Ends in a NUL, if there is one. */
    struct wording *buckets[BUCKET_COUNT]; /* By hash, the newest first. */
};

struct wordings *wordings_create(unsigned ignore)
{
    struct wordings *wordings = allocate(1, sizeof *wordings);
    wordings->ignore = ignore;
    wordings->submission = 1;
    return wordings;
}

void wordings_destroy(struct wordings *wordings)
{
    if (!wordings) {
        return;
    }
    for (size_t i = 0; i < wordings->count; i++) {
        SCOPED_FREE struct wording *entry = wordings->entries[i];
        wording_key_free(&entry->key);
        free(entry->lines);
        free(entry->first);
        free(entry->input);
        buffer_free(&entry->who);
        words_free(&entry->names);
    }
    free(wordings->entries);
    buffer_free(&wordings->name);
    free(wordings);
}

/* It is undecided, and cannot be found until it has been given its lines. */
static struct wording *add_entry(struct wordings *wordings)
{
    struct wording *entry = allocate(1, sizeof *entry);
    entry->order = wordings->count;
    APPEND(wordings->entries, wordings->count, wordings->capacity, entry);
    return entry;
}

/* They must be well formed. */
static void give_lines(struct wordings *wordings, struct wording *entry, struct span lines)
{
    entry->lines = copy_span(lines);
    entry->key = key_of(lines, wordings->ignore);
    entry->next_in_bucket = wordings->buckets[entry->key.hash % BUCKET_COUNT];
    wordings->buckets[entry->key.hash % BUCKET_COUNT] = entry;
}

void wordings_begin_submission(struct wordings *wordings, const char *name)
{
    buffer_clear(&wordings->name);
    add_visible(&wordings->name, span_of(name));
    buffer_string(&wordings->name);
    wordings->submission++;
}

static bool names_submission(const struct wordings *wordings, const struct wording *entry)
{
    return wordings->name.length > 0 && words_contain(&entry->names, wordings->name.bytes);
}

static unsigned rank_of(const struct wordings *wordings, const struct wording *entry)
{
    return names_submission(wordings, entry) ? DECISION_REJECT + 1 : entry->decision;
}

/* The entry that holds for these lines, or NULL. */
static struct wording *find_entry(const struct wordings *wordings, struct span lines)
{
    SCOPED(wording_key) key = key_of(lines, wordings->ignore);
    struct wording *found = NULL;
    for (struct wording *entry = wordings->buckets[key.hash % BUCKET_COUNT]; entry;
         entry = entry->next_in_bucket) {
        if (entry->key.hash == key.hash &&
            (!found || rank_of(wordings, entry) >= rank_of(wordings, found)) &&
            sides_agree(&entry->key.expected, &key.expected, wordings->ignore) &&
            sides_agree(&entry->key.actual, &key.actual, wordings->ignore)) {
            found = entry;
        }
    }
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
    SCOPED(buffer) lines = {0};
    add_signed(&lines, '-', expected);
    add_signed(&lines, '+', actual);
    const struct wording *entry = find_entry(search->wordings, buffer_span(&lines));
    if (!entry) {
        return false;
    }
    if (entry->decision == DECISION_DEDUCT && search->deductions) {
        buffer_add(search->deductions, buffer_span(&lines));
        buffer_add_byte(search->deductions, '\0');
    }
    const bool accepts = entry->decision == DECISION_ACCEPT || entry->decision == DECISION_DEDUCT ||
                         names_submission(search->wordings, entry);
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

bool wordings_align(const struct wordings *wordings, const struct passage *passage,
                    struct alignment *alignment)
{
    struct span line;
    if (!wordings || wordings->count == 0 ||
        find_broken_ban(&passage->expected, passage->actual, passage->rules.ignore, &line)) {
        return false;
    }
    *alignment = align(passage->expected, passage->actual, passage->rules);
    return accept_entries(wordings, alignment, NULL);
}

void wordings_list_deductions(const struct wordings *wordings, const struct passage *passage,
                              struct buffer *deductions)
{
    if (wordings->has_costs && passage->extent == MATCH_ALL && !passage_matches(passage)) {
        SCOPED(alignment) alignment = align(passage->expected, passage->actual, passage->rules);
        accept_entries(wordings, &alignment, deductions);
    }
}

void wordings_charge(struct wordings *wordings, struct result *result, struct buffer *diff)
{
    for (struct span rest = result->texts[RESULT_DEDUCTIONS]; rest.length > 0;) {
        const struct span lines = span_take(&rest, '\0');
        struct wording *entry = find_entry(wordings, lines);
        if (!entry || entry->last_charged == wordings->submission) {
            continue;
        }
        entry->last_charged = wordings->submission;
        result->deducted += entry->cost;
        if (diff) {
            SCOPED_FREE char *note =
                format_string("Accepted, but %.12g is deducted for %s", entry->cost,
                              result->is_hidden ? "a wording in a hidden test." : "this wording:");
            SCOPED(buffer) shown = {0};
            add_visible_lines(&shown, result->is_hidden ? span_of("") : lines);
            diff_add_line(diff,
                          (struct diff_line){DIFF_NOTE, DIFF_NEITHER, span_of(note), span_of("")});
            diff_add_difference(diff, buffer_span(&shown));
        }
    }
}

/* Counting a class's differences */

/* The output that the lines stand for, less its colour codes, whose digits are no numbers. */
static struct buffer plain_output(struct span lines)
{
    SCOPED(buffer) decoded = {0};
    lines_decode(lines, &decoded, "");
    struct buffer plain = {0};
    struct span rest = buffer_span(&decoded);
    for (int byte; (byte = take_significant_byte(&rest, IGNORE_ESCAPES)) != NO_BYTE;) {
        buffer_add_byte(&plain, (char)byte);
    }
    return plain;
}

/* A number that only one side has, as in a banner or a prompt, is a matter of wording. */
static bool differs_in_number(struct span expected, struct span actual)
{
    SCOPED(buffer) expected_output = plain_output(expected);
    SCOPED(buffer) actual_output = plain_output(actual);
    struct span wanted = buffer_span(&expected_output);
    struct span printed = buffer_span(&actual_output);
    return !have_same_numbers(wanted, printed) && take_digits(&wanted).length > 0 &&
           take_digits(&printed).length > 0;
}

static bool note_number(void *has_number, struct span expected, struct span actual)
{
    *(bool *)has_number |= differs_in_number(expected, actual);
    return false;
}

/* Other dice give another number; or a line that is right in another turn, as "Too low" is. */
static bool looks_like_chance(const struct transcript *transcript, struct span expected,
                              struct span actual)
{
    SCOPED(buffer) plain = plain_output(actual);
    struct span line = buffer_span(&plain);
    const struct piece printed = take_actual(&line);
    for (size_t turn = 0; expected.length > 0 && turn < transcript->turn_count; turn++) {
        struct expectation rest = transcript_expectation(transcript, turn);
        for (struct piece piece; (piece = take_expected(&rest)).kind != PIECE_END;) {
            if (piece.kind == printed.kind && piece.text.length > 0 &&
                span_equals(piece.text, printed.text)) {
                return true;
            }
        }
    }
    return differs_in_number(expected, actual);
}

/* A difference is listed only once, as four fields with a NUL before each: its lines, its place,
 * its input, and a word if it looks like chance. */
static bool add_to_list(void *context, struct span expected, struct span actual)
{
    const struct wording_list *list = context;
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
    buffer_add(out, list->place);
    buffer_add_byte(out, '\0');
    buffer_add(out, list->input);
    buffer_add_byte(out, '\0');
    if (!list->has_same_dice && looks_like_chance(list->transcript, expected, actual)) {
        buffer_add_text(out, "chance");
    }
    return false;
}

bool wordings_list(const struct wordings *wordings, const struct passage *passage,
                   struct wording_list *list)
{
    SCOPED(alignment) alignment = align(passage->expected, passage->actual, passage->rules);
    if (!alignment.is_partial) {
        alignment_accept(&alignment, DIFFERENCE_SMALLEST, add_to_list, list);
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
        struct wording *entry = find_entry(wordings, lines);
        if (!entry) {
            entry = add_entry(wordings);
            give_lines(wordings, entry, lines);
        }
        if (!entry->first) {
            entry->first = copy_span(place);
            entry->input = copy_span(input);
        }
        if (entry->last_submission != wordings->submission) {
            count_submission(entry, buffer_string(&wordings->name));
        }
        entry->tests += entry->last_test != wordings->test;
        entry->may_be_chance |= uses_random && is_like_chance;
        entry->last_submission = wordings->submission;
        entry->last_test = wordings->test;
    }
}

static int compare_counts(const void *a, const void *b)
{
    const struct wording *left = *(const struct wording *const *)a;
    const struct wording *right = *(const struct wording *const *)b;
    if (left->submissions != right->submissions) {
        return left->submissions > right->submissions ? -1 : 1;
    }
    if (left->tests != right->tests) {
        return left->tests > right->tests ? -1 : 1;
    }
    return left->order < right->order ? -1 : 1;
}

const struct wording **wordings_most_common(const struct wordings *wordings)
{
    const struct wording **counted = allocate(wordings->count + 1, sizeof(struct wording *));
    size_t count = 0;
    for (size_t i = 0; i < wordings->count; i++) {
        if (wordings->entries[i]->tests > 0) {
            counted[count++] = wordings->entries[i];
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
    size_t line;           /* The last that was read: after a failure, the one at fault. */
    struct wording *entry; /* The one in hand; NULL before the first. */
    struct buffer lines;
    bool has_actual;
};

const char *decision_name(enum decision decision)
{
    return decision_names[decision];
}

static bool end_entry(struct wordings_reader *reader, struct error *error)
{
    struct wording *entry = reader->entry;
    if (!entry) {
        return true;
    }
    const struct span lines = buffer_span(&reader->lines);
    const struct wording *same = find_entry(reader->wordings, lines);
    if (lines.length == 0) {
        reader->line = entry->line;
        return FAIL(error, "this entry has no '-' line and no '+' line");
    }
    if (same && same->decision >= DECISION_ACCEPT && entry->decision >= DECISION_ACCEPT &&
        (same->decision != entry->decision || same->cost != entry->cost)) {
        reader->line = entry->line;
        return FAIL(
            error, "this entry says %s, but line %zu says %s of the same difference%s; change one",
            decision_name(entry->decision), same->line,
            same->decision == entry->decision ? "another cost" : decision_name(same->decision),
            span_is(lines, same->lines) ? "" : ", but for numbers or --ignore");
    }
    give_lines(reader->wordings, entry, lines);
    return true;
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
    do {
        rest = span_trim(rest);
        const struct span quoted = span_skip(&rest, "\"") ? span_take(&rest, '"') : span_of("");
        const struct span bare = take_until(&rest, NAME_ENDS);
        if ((quoted.length > 0) == (bare.length > 0)) {
            return FAIL(error, "expected the names of submissions, as in 'accept for ann, bob'");
        }
        words_add(names, quoted.length > 0 ? quoted : bare);
    } while (span_skip(&rest, ","));
    return true;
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
    struct wording *entry = reader->entry = add_entry(reader->wordings);
    entry->decision = decision;
    entry->line = reader->line;
    reader->has_actual = false;
    buffer_clear(&reader->lines);
    if (decision == DECISION_DEDUCT) {
        reader->wordings->has_costs = true;
        return points_parse(take_until(&text, ":#"), &entry->cost, error);
    }
    return decision != DECISION_ACCEPT_FOR || read_names(&entry->names, text, error);
}

static bool read_side(struct wordings_reader *reader, struct span text, struct error *error)
{
    const bool is_expected = text.bytes[0] == '-';
    if (!reader->entry || (is_expected && reader->has_actual)) {
        return FAIL(error, "a line with accept, reject or undecided must come before this one");
    }
    reader->has_actual = !is_expected;
    struct span rest = span_trim(span_from(text, 1));
    buffer_add_byte(&reader->lines, text.bytes[0]);
    buffer_add(&reader->lines, rest);
    buffer_add_byte(&reader->lines, '\n');

    const struct line line = line_take(&rest);
    if (!line_is_text(&line)) {
        return (is_expected && line.kind == LINE_REGEX) ||
               FAIL(error, "expected '%c| text' for a line, or '%c? text' for a prompt",
                    text.bytes[0], text.bytes[0]);
    }
    if (utf8_prefix(line.text) < line.text.length) {
        return FAIL(
            error, "this line is not in UTF-8; save the file as that, not as ANSI or Windows-1252");
    }
    SCOPED(buffer) decoded = {0};
    return line_decode(&line, &decoded, error);
}

static bool read_entries(struct wordings_reader *reader, struct span file, struct error *error)
{
    while (file.length > 0) {
        const struct span text = span_trim(without_byte_order_mark(span_take(&file, '\n')));
        reader->line++;
        if (memchr(text.bytes, '\r', text.length) || memchr(text.bytes, '\0', text.length)) {
            return FAIL(error, "this line holds a carriage return or a NUL; save the file as text, "
                               "with LF or CRLF");
        }
        if (text.length == 0 || text.bytes[0] == '#') {
            continue;
        }
        const bool is_side = text.bytes[0] == '-' || text.bytes[0] == '+';
        if (!(is_side ? read_side : read_decision)(reader, text, error)) {
            return false;
        }
    }
    return end_entry(reader, error);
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
    if (is_utf16(file->bytes)) {
        return FAIL(error, "%s:1: the file is in UTF-16; save it as UTF-8", path);
    }
    struct wordings_reader reader = {.wordings = wordings};
    const bool is_read = read_entries(&reader, file->bytes, error);
    buffer_free(&reader.lines);
    return is_read || FAIL(error, "%s:%zu: %s", path, reader.line, error->message);
}

bool wordings_load(struct wordings *wordings, const char *path, struct error *error)
{
    SCOPED(contents) file = {.bytes = span_of("")};
    return load(wordings, path, &file, error);
}

bool wordings_check_names(const struct wordings *wordings, const char *path,
                          const struct words *names, struct error *error)
{
    for (size_t i = 0; i < wordings->count; i++) {
        const struct wording *entry = wordings->entries[i];
        for (const char *const *name = words_argv(&entry->names); *name; name++) {
            if (words_contain(names, *name)) {
                continue;
            }
            struct suggestion suggestion = {.typed = span_of(*name)};
            for (size_t known = 0; known < names->count; known++) {
                suggestion_offer(&suggestion, names->items[known]);
            }
            set_error(error, "%s:%zu: no submission is called '%s'%s", path, entry->line, *name,
                      suggestion.nearest ? "" : HOW_TO_NAME);
            suggestion_add_to(&suggestion, error);
            return false;
        }
    }
    return true;
}

static void add_new_entries(struct buffer *out, const struct wordings *counted,
                            const struct wordings *held, struct wordings_summary *summary)
{
    SCOPED_FREE const struct wording **all = wordings_most_common(counted);
    for (size_t i = 0; all[i]; i++) {
        const struct wording *entry = all[i];
        const struct wording *same = find_entry(held, span_of(entry->lines));
        if (!same || same->decision == DECISION_UNDECIDED) {
            summary->undecided++;
            summary->by_chance += entry->may_be_chance;
        }
        if (!same) {
            summary->added++;
            buffer_print(out, "\nundecided: %zu submission%s, %zu test%s; first in %s\n",
                         entry->submissions, plural(entry->submissions), entry->tests,
                         plural(entry->tests), entry->first);
            buffer_print(out, "# input: %s\n# who: %.*s\n%s%s", entry->input,
                         SPAN_WHOLE(entry->who),
                         entry->may_be_chance ? "# " CHANCE_ADVICE "\n" : "", entry->lines);
        }
    }
}

/* The file is read anew under its lock, since the teacher or a shard may have changed it. */
bool wordings_save(const struct wordings *wordings, const char *path,
                   struct wordings_summary *summary, struct error *error)
{
    *summary = (struct wordings_summary){0};
    struct output_file *file = output_file_open(path, OUTPUT_SHARED, error);
    if (!file) {
        return FAIL(error, "%s: %s", path, error->message);
    }
    struct wordings *held = wordings_create(wordings->ignore);
    SCOPED(contents) old = {.bytes = span_of("")};
    SCOPED(buffer) entries = {0};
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
        add_with_line_ends(&with_crlf, buffer_span(&entries), "\r\n");
        output_file_write(file, old.bytes);
        output_file_write(file, buffer_span(uses_crlf(old.bytes) ? &with_crlf : &entries));
    }
    struct error cause;
    const bool is_closed = output_file_close(file, is_changed, &cause);
    wordings_destroy(held);
    return is_loaded && (is_closed || FAIL(error, "%s: %s", path, cause.message));
}
