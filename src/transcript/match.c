#include "transcript/match.h"

#include "util/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

/* Text, less what the rules ignore */

/* So that 1.1 is within 0.1 of 1.0, though none of the three is exact in binary. */
#define ROUNDING_ROOM (1 + 1e-9)

static struct span skip_escapes(struct span text, unsigned ignore)
{
    for (size_t length = 0; (ignore & IGNORE_ESCAPES) && (length = escape_code_length(text)) > 0;) {
        text = span_from(text, length);
    }
    return text;
}

static bool starts_with_mark(struct span text, unsigned ignore)
{
    static const char marks[] = {'.', ',', ':', ';', '!', '?', '\'', '"'};
    return (ignore & IGNORE_PUNCTUATION) && text.length > 0 &&
           memchr(marks, text.bytes[0], sizeof marks);
}

/* A mark before a digit may be part of a number. */
static bool starts_with_optional_mark(struct span text, unsigned ignore)
{
    if (!starts_with_mark(text, ignore)) {
        return false;
    }
    text = skip_escapes(span_from(text, 1), ignore);
    return text.length == 0 || !isdigit((unsigned char)text.bytes[0]);
}

/* The last mark of a run stays, since the other text may need it: "Total:5" needs its colon, and
 * finds it in "Total: 5". */
static bool starts_with_nothing(struct span text, unsigned ignore)
{
    const char byte = text.bytes[0];
    if (byte == '\n' || is_blank(byte)) {
        return byte == '\n' ? (ignore & IGNORE_LINE_BREAKS) != 0 : ignores_space(ignore);
    }
    return starts_with_mark(text, ignore) &&
           starts_with_mark(skip_escapes(span_from(text, 1), ignore), ignore);
}

static struct span skip_ignored(struct span text, unsigned ignore)
{
    text = skip_escapes(text, ignore);
    while (text.length > 0 && starts_with_nothing(text, ignore)) {
        text = skip_escapes(span_from(text, 1), ignore);
    }
    return text;
}

static int folded(char byte, unsigned ignore)
{
    return ignore & IGNORE_CASE ? tolower((unsigned char)byte) : (unsigned char)byte;
}

static bool numbers_agree(struct numeral expected, struct numeral actual, double tolerance)
{
    if (span_equals(expected.text, actual.text)) {
        return true;
    }
    const double wanted = numeral_value(expected);
    const double gap = fabs(wanted - numeral_value(actual));
    const double scale = fabs(wanted) > 1 ? fabs(wanted) : 1;
    return !(expected.is_whole && actual.is_whole) && isfinite(gap) &&
           gap <= tolerance * scale * ROUNDING_ROOM;
}

/* Takes something off one text or both, which are not empty. False if they differ here. */
static bool take_next(struct span *expected, struct span *actual, struct rules rules)
{
    if (rules.tolerance > 0) {
        const struct numeral wanted = numeral_at(*expected);
        const struct numeral printed = wanted.text.length > 0 ? numeral_at(*actual) : wanted;
        if (printed.text.length > 0) {
            if (!numbers_agree(wanted, printed, rules.tolerance)) {
                return false;
            }
            *expected = span_from(*expected, wanted.text.length);
            *actual = span_from(*actual, printed.text.length);
            return true;
        }
    }
    if (folded(expected->bytes[0], rules.ignore) == folded(actual->bytes[0], rules.ignore)) {
        *expected = span_from(*expected, 1);
        *actual = span_from(*actual, 1);
        return true;
    }
    struct span *marked = starts_with_optional_mark(*expected, rules.ignore) ? expected
                          : starts_with_optional_mark(*actual, rules.ignore) ? actual
                                                                             : NULL;
    if (marked) {
        *marked = span_from(*marked, 1);
    }
    return marked != NULL;
}

/* Takes off as much of both as agrees. Marks that end `expected` take none from a later line. */
static void take_agreeing(struct span *expected, struct span *actual, struct rules rules)
{
    bool is_on_later_line = false;
    for (struct span ahead = *actual;;) {
        const char *before = ahead.bytes;
        ahead = skip_ignored(ahead, rules.ignore);
        *expected = skip_ignored(*expected, rules.ignore);
        is_on_later_line =
            starts_with_optional_mark(*expected, rules.ignore) &&
            (is_on_later_line || memchr(before, '\n', (size_t)(ahead.bytes - before)));
        if (expected->length == 0 || ahead.length == 0 || !take_next(expected, &ahead, rules)) {
            return;
        }
        *actual = is_on_later_line ? *actual : ahead;
    }
}

/* Whether all of the text is ignored, if it stands at the end of a line. */
static bool is_all_ignored(struct span text, unsigned ignore)
{
    ignore |= ignores_trailing_space(ignore) ? IGNORE_SPACE : 0;
    text = skip_ignored(text, ignore);
    while (starts_with_optional_mark(text, ignore)) {
        text = skip_ignored(span_from(text, 1), ignore);
    }
    return text.length == 0;
}

bool texts_agree(struct span expected, struct span actual, struct rules rules)
{
    if (rules.ignore == IGNORE_NOTHING && rules.tolerance == 0) {
        return span_equals(expected, actual);
    }
    take_agreeing(&expected, &actual, rules);
    return is_all_ignored(expected, rules.ignore) && is_all_ignored(actual, rules.ignore);
}

/* Takes `text` off the front of `rest`, if it stands there. */
static bool take_text(struct span *rest, struct span text, struct rules rules)
{
    take_agreeing(&text, rest, rules);
    return is_all_ignored(text, rules.ignore & ~(unsigned)IGNORE_TRAILING_SPACE);
}

/* Adds the line without the escapes and the punctuation that are ignored. */
static void add_without_ignored(struct buffer *out, struct span line, unsigned ignore)
{
    for (; (line = skip_escapes(line, ignore)).length > 0; line = span_from(line, 1)) {
        if (!starts_with_optional_mark(line, ignore)) {
            buffer_add_byte(out, line.bytes[0]);
        }
    }
}

int take_significant_byte(struct span *rest, unsigned ignore)
{
    while ((*rest = skip_escapes(*rest, ignore)).length > 0) {
        const char byte = rest->bytes[0];
        const bool may_go = byte == '\n' ? ignores_blank_lines(ignore)
                            : is_blank(byte)
                                ? ignores_blank_lines(ignore) || ignores_trailing_space(ignore)
                                : starts_with_mark(*rest, ignore);
        *rest = span_from(*rest, 1);
        if (!may_go) {
            return folded(byte, ignore);
        }
    }
    return NO_BYTE;
}

/* Single lines and patterns */

struct piece take_actual(struct span *rest)
{
    const size_t length = rest->length;
    const struct span text = span_take(rest, '\n');
    const enum piece_kind kind = text.length < length ? PIECE_LINE : PIECE_PROMPT;
    return (struct piece){length > 0 ? kind : PIECE_END, text, NULL};
}

struct piece take_expected(struct expectation *rest)
{
    const struct pattern *pattern = rest->pattern_count > 0 ? rest->patterns : NULL;
    if (pattern && pattern->offset == rest->start) {
        rest->patterns++;
        rest->pattern_count--;
        return (struct piece){pattern->regex ? PIECE_REGEX : PIECE_ANY, span_of(""), pattern};
    }
    const size_t end = pattern ? pattern->offset : rest->end;
    struct span text = {rest->output + rest->start, end - rest->start};
    const struct piece piece = take_actual(&text);
    rest->start = end - text.length;
    return piece;
}

static bool matches_whole_or_trimmed(struct span line, struct regex *regex, unsigned ignore)
{
    const bool in_any_case = (ignore & IGNORE_CASE) != 0;
    const struct span trimmed = ignores_space(ignore)            ? span_trim(line)
                                : ignores_trailing_space(ignore) ? span_trim_end(line)
                                                                 : line;
    return regex_matches(regex, line, in_any_case) ||
           (trimmed.length < line.length && regex_matches(regex, trimmed, in_any_case));
}

/* Whether the line matches as it is, or without some of what is ignored. */
static bool line_matches_regex(struct span line, struct regex *regex, unsigned ignore)
{
    const unsigned removals[] = {ignore & IGNORE_ESCAPES,
                                 ignore & (IGNORE_ESCAPES | IGNORE_PUNCTUATION)};
    bool matches = matches_whole_or_trimmed(line, regex, ignore);
    SCOPED(buffer) plain = {0};
    size_t tried = line.length;
    for (size_t i = 0; i < COUNT_OF(removals) && !matches; i++) {
        if (removals[i] != IGNORE_NOTHING) {
            buffer_clear(&plain);
            add_without_ignored(&plain, line, removals[i]);
            matches = plain.length < tried &&
                      matches_whole_or_trimmed(buffer_span(&plain), regex, ignore);
            tried = plain.length;
        }
    }
    return matches;
}

bool piece_matches(const struct piece *expected, const struct piece *actual, struct rules rules)
{
    if (expected->kind == PIECE_ANY || actual->kind == PIECE_END) {
        return expected->kind == actual->kind;
    }
    if (expected->kind == PIECE_REGEX) {
        return line_matches_regex(actual->text, expected->pattern->regex, rules.ignore);
    }
    const bool ends_alike = expected->kind == actual->kind ||
                            (expected->kind != PIECE_END && (rules.ignore & IGNORE_LINE_BREAKS));
    return ends_alike && texts_agree(expected->text, actual->text, rules);
}

bool piece_is_ignored(const struct piece *piece, unsigned ignore)
{
    if (piece->kind == PIECE_LINE) {
        return ignores_blank_lines(ignore) && is_all_ignored(piece->text, ignore | IGNORE_SPACE);
    }
    return piece->kind == PIECE_PROMPT && is_all_ignored(piece->text, ignore);
}

/* Fingerprints tell quickly where some expected text cannot stand in the output. That keeps the
 * search after a '*' linear, even where lines repeat: it is Rabin and Karp's rolling hash, over the
 * bytes that no rule in force can ignore. */

struct fingerprint {
    unsigned ignore;
    uint64_t hash;
    size_t length; /* How many bytes of the text count. */

    /* The stretch of output that was tried last. */
    struct span window;
    uint64_t window_hash;
    size_t window_length;
    uint64_t weight; /* Of the next byte to enter it. */
};

/* The first byte has the weight 1, and each next one BASE times more, modulo 2^64. */
#define BASE UINT64_C(0x9E3779B97F4A7C15)
#define INVERSE_OF_BASE UINT64_C(0xF1DE83E19937733D)
_Static_assert((BASE * INVERSE_OF_BASE) == 1, "multiplying by the one undoes the other");

/* Adds bytes from `rest` until the window has `length` that count. */
static void widen(struct fingerprint *print, struct span rest, size_t length)
{
    for (int byte = 0; print->window_length < length &&
                       (byte = take_significant_byte(&rest, print->ignore)) != NO_BYTE;) {
        print->window_hash += (uint64_t)byte * print->weight;
        print->weight *= BASE;
        print->window_length++;
    }
    print->window.length = (size_t)(rest.bytes - print->window.bytes);
}

static void empty_window(struct fingerprint *print, const char *start)
{
    print->window = (struct span){start, 0};
    print->window_hash = print->window_length = 0;
    print->weight = 1;
}

static void move_start(struct fingerprint *print, const char *start)
{
    if (print->window.length == 0 || start >= print->window.bytes + print->window.length) {
        empty_window(print, start);
        return;
    }
    struct span left = span_slice(print->window, 0, (size_t)(start - print->window.bytes));
    print->window = span_from(print->window, left.length);
    for (int byte = 0; (byte = take_significant_byte(&left, print->ignore)) != NO_BYTE;) {
        print->window_hash = (print->window_hash - (uint64_t)byte) * INVERSE_OF_BASE;
        print->weight *= INVERSE_OF_BASE;
        print->window_length--;
    }
}

static struct fingerprint fingerprint_of(struct span text, unsigned ignore)
{
    struct fingerprint whole = {.ignore = ignore};
    empty_window(&whole, text.bytes);
    widen(&whole, text, SIZE_MAX);
    return (struct fingerprint){
        .ignore = ignore, .hash = whole.window_hash, .length = whole.window_length};
}

/* False if `rest` cannot start with the text; otherwise takes that start off. Each call must start
 * no earlier in the output than the one before. */
static bool fingerprint_take(struct fingerprint *print, struct span *rest)
{
    move_start(print, rest->bytes);
    widen(print, span_from(*rest, print->window.length), print->length);
    *rest = span_from(*rest, print->window.length);
    return print->window_length == print->length && print->window_hash == print->hash;
}

/* A whole turn */

/* What is left to compare. */
struct remainder {
    struct expectation expected;
    struct span actual;
};

/* A stretch is what is expected up to the next '*'. */
enum stretch_outcome {
    STRETCH_DIFFERS,
    STRETCH_REACHES_ANY,
    STRETCH_REACHES_END
};

static struct piece take_counted(struct span *rest, unsigned ignore)
{
    struct piece piece;
    do {
        piece = take_actual(rest);
    } while (piece_is_ignored(&piece, ignore));
    return piece;
}

/* Takes off the text before the next pattern, and that pattern, which is NULL at the end. */
static struct span take_run(struct expectation *rest, const struct pattern **pattern)
{
    *pattern = rest->pattern_count > 0 ? rest->patterns : NULL;
    const size_t start = rest->start;
    rest->start = *pattern ? (*pattern)->offset : rest->end;
    if (*pattern) {
        rest->patterns++;
        rest->pattern_count--;
    }
    return (struct span){rest->output + start, rest->start - start};
}

/* Where turns are compared as one, a prompt's line goes on with the next turn's output. */
static bool take_lines(struct span *actual, struct span run, struct rules rules, bool line_goes_on)
{
    for (struct piece expected; (expected = take_counted(&run, rules.ignore)).kind != PIECE_END;) {
        const struct span before = *actual;
        const struct piece printed = take_counted(actual, rules.ignore);
        if (!piece_matches(&expected, &printed, rules)) {
            *actual = span_from(before, (size_t)(printed.text.bytes - before.bytes));
            return expected.kind == PIECE_PROMPT && line_goes_on &&
                   take_text(actual, expected.text, rules);
        }
    }
    return true;
}

/* Patterns still stand for whole lines, or "| 5" before a '*' would accept 55. */
static bool take_across_lines(struct span *actual, struct span run, struct rules rules,
                              bool line_goes_on)
{
    if (is_all_ignored(run, rules.ignore)) {
        return true;
    }
    if (!take_text(actual, run, rules)) {
        return false;
    }
    return (line_goes_on && !is_all_ignored(span_last_line(run), rules.ignore)) ||
           is_all_ignored(span_take(actual, '\n'), rules.ignore);
}

static bool take_regex(struct span *actual, const struct pattern *pattern, unsigned ignore)
{
    const struct piece printed = take_counted(actual, ignore);
    return printed.kind != PIECE_END && line_matches_regex(printed.text, pattern->regex, ignore);
}

static enum stretch_outcome take_stretch(struct remainder *rest, struct rules rules,
                                         enum extent extent)
{
    for (const struct pattern *pattern = NULL;;) {
        const struct span run = take_run(&rest->expected, &pattern);
        const bool line_goes_on = pattern || extent == MATCH_START;
        const bool is_there = rules.ignore & IGNORE_LINE_BREAKS
                                  ? take_across_lines(&rest->actual, run, rules, line_goes_on)
                                  : take_lines(&rest->actual, run, rules, line_goes_on);
        if (!is_there) {
            return STRETCH_DIFFERS;
        }
        if (!pattern) {
            return extent == MATCH_START ||
                           take_counted(&rest->actual, rules.ignore).kind == PIECE_END
                       ? STRETCH_REACHES_END
                       : STRETCH_DIFFERS;
        }
        if (!pattern->regex) {
            return STRETCH_REACHES_ANY;
        }
        if (!take_regex(&rest->actual, pattern, rules.ignore)) {
            return STRETCH_DIFFERS;
        }
    }
}

/* One for each run of text in the stretch. Free them. */
static struct fingerprint *fingerprint_stretch(struct expectation expected, unsigned ignore)
{
    struct fingerprint *prints = NULL;
    size_t count = 0;
    size_t capacity = 0;
    const struct pattern *pattern = NULL;
    do {
        prints = grow(prints, &capacity, count + 1, sizeof *prints);
        prints[count++] = fingerprint_of(take_run(&expected, &pattern), ignore);
    } while (pattern && pattern->regex);
    return prints;
}

/* As take_stretch(), but quick, and sometimes wrong when it says yes. */
static bool stretch_may_fit(struct remainder rest, struct fingerprint *prints, unsigned ignore,
                            enum extent extent)
{
    for (const struct pattern *pattern = NULL;; prints++) {
        const struct span run = take_run(&rest.expected, &pattern);
        if (!fingerprint_take(prints, &rest.actual)) {
            return false;
        }
        if (!pattern) {
            return extent == MATCH_START || take_significant_byte(&rest.actual, ignore) == NO_BYTE;
        }
        /* A fingerprint cannot tell just where in a line a prompt ends. */
        if (!pattern->regex || span_last_line(run).length > 0) {
            return true;
        }
        if (!take_regex(&rest.actual, pattern, ignore)) {
            return false;
        }
    }
}

/* As with a shell's '*', the first place where the stretch fits is as good as any later one.
 * Numbers that are only near each other have no fingerprint in common. */
static enum stretch_outcome find_stretch(struct remainder *rest, struct rules rules,
                                         enum extent extent)
{
    SCOPED_FREE struct fingerprint *prints = fingerprint_stretch(rest->expected, rules.ignore);
    struct remainder start = *rest;
    enum stretch_outcome outcome = STRETCH_DIFFERS;
    do {
        if (rules.tolerance > 0 || stretch_may_fit(start, prints, rules.ignore, extent)) {
            *rest = start;
            outcome = take_stretch(rest, rules, extent);
        }
    } while (outcome == STRETCH_DIFFERS &&
             take_counted(&start.actual, rules.ignore).kind != PIECE_END);
    return outcome;
}

static bool stretches_match(struct remainder rest, struct rules rules, enum extent extent)
{
    enum stretch_outcome outcome = take_stretch(&rest, rules, extent);
    while (outcome == STRETCH_REACHES_ANY) {
        outcome = find_stretch(&rest, rules, extent);
    }
    return outcome == STRETCH_REACHES_END;
}

/* A wider rule reads text in another way: it skips a blank line that a '/' would match, or takes
 * "1 2" for two numbers. Ignoring more must never fail a turn, so the narrower go first. */
static bool matches_under(struct remainder all, struct rules rules, enum extent extent)
{
    struct rules by_line = {rules.ignore & ~(unsigned)(IGNORE_BLANK_LINES | IGNORE_LINE_BREAKS),
                            rules.tolerance};
    by_line.ignore |= ignores_space(rules.ignore) ? IGNORE_SPACE : 0;
    const bool has_patterns = all.expected.pattern_count > 0;
    return (has_patterns && ignores_blank_lines(rules.ignore) &&
            stretches_match(all, by_line, extent)) ||
           (rules.tolerance > 0 && stretches_match(all, (struct rules){rules.ignore, 0}, extent)) ||
           stretches_match(all, rules, extent);
}

static bool matches_exactly(struct remainder all, enum extent extent)
{
    if (all.expected.pattern_count > 0) {
        return stretches_match(all, (struct rules){0}, extent);
    }
    const struct span text = {all.expected.output + all.expected.start,
                              all.expected.end - all.expected.start};
    return extent == MATCH_START ? span_starts_with(all.actual, text)
                                 : span_equals(all.actual, text);
}

/* The length of the first line of `text`, if that is the echo; otherwise 0. */
static size_t echo_length(struct span text, struct span echo, unsigned ignore)
{
    const struct rules rules = {IGNORE_TRAILING_SPACE | (ignore & IGNORE_ESCAPES), 0};
    const struct piece first = take_actual(&text);
    const bool is_echo =
        first.kind == PIECE_LINE && texts_agree(span_take(&echo, '\n'), first.text, rules);
    return is_echo ? first.text.length + 1 : 0;
}

void drop_echo(struct expectation *expected, struct span *actual, struct rules rules)
{
    if (!(rules.ignore & IGNORE_ECHO) || expected->echo.length == 0) {
        return;
    }
    *actual = span_from(*actual, echo_length(*actual, expected->echo, rules.ignore));
    const struct pattern *pattern = NULL;
    struct expectation rest = *expected;
    const size_t length = echo_length(take_run(&rest, &pattern), expected->echo, rules.ignore);
    /* Where that line is all that a turn expects, it is the answer. */
    if (pattern || expected->start + length < expected->end) {
        expected->start += length;
    }
}

/* What looks like an echo may be the answer, on either side. */
static bool matches_but_for_echo(struct remainder all, struct rules rules, enum extent extent)
{
    struct remainder less = all;
    drop_echo(&less.expected, &less.actual, rules);
    const bool is_printed = less.actual.length < all.actual.length;
    const bool is_expected = less.expected.start > all.expected.start;
    return (is_printed &&
            matches_under((struct remainder){all.expected, less.actual}, rules, extent)) ||
           (is_expected &&
            matches_under((struct remainder){less.expected, all.actual}, rules, extent)) ||
           (is_printed && is_expected && matches_under(less, rules, extent));
}

const struct pattern *find_broken_ban(const struct expectation *expected, struct span actual,
                                      unsigned ignore, struct span *line)
{
    if (expected->ban_count == 0) {
        return NULL;
    }
    drop_echo(&(struct expectation){.output = "", .echo = expected->echo}, &actual,
              (struct rules){ignore, 0});
    while (actual.length > 0) {
        *line = span_take(&actual, '\n');
        for (size_t i = 0; i < expected->ban_count; i++) {
            /* What is ignored must not hide what is banned. */
            if (line_matches_regex(*line, expected->bans[i].regex,
                                   ignore & (IGNORE_CASE | IGNORE_ESCAPES))) {
                return &expected->bans[i];
            }
        }
    }
    return NULL;
}

bool output_matches(const struct expectation *expected, struct span actual, struct rules rules,
                    enum extent extent)
{
    const struct remainder all = {*expected, actual};
    const bool is_lenient = rules.ignore != IGNORE_NOTHING || rules.tolerance > 0;
    struct span line;
    return (matches_exactly(all, extent) ||
            (is_lenient &&
             (matches_under(all, rules, extent) || matches_but_for_echo(all, rules, extent)))) &&
           !find_broken_ban(expected, actual, rules.ignore, &line);
}
