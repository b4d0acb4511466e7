#include "transcript/match.h"

#include <ctype.h>
#include <math.h>

/* Text, less what the rules ignore */

/* So that 1.1 is within 0.1 of 1.0, though none of the three is exact in binary. */
#define ROUNDING_ROOM (1 + 1e-9)

/* Each of these sets has a flag and the wider ones that cover it. */
#define ANY_SPACE (IGNORE_SPACE | IGNORE_LINE_BREAKS)
#define ANY_TRAILING_SPACE (IGNORE_TRAILING_SPACE | ANY_SPACE)
#define ANY_BLANK_LINES (IGNORE_BLANK_LINES | IGNORE_LINE_BREAKS)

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
        return ignore & (byte == '\n' ? IGNORE_LINE_BREAKS : ANY_SPACE);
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
    return !(expected.is_whole && actual.is_whole) && isfinite(gap) &&
           gap <= tolerance * MAX(fabs(wanted), 1) * ROUNDING_ROOM;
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
    struct span *marked = starts_with_optional_mark(*expected, rules.ignore) ? expected : actual;
    const bool is_optional = starts_with_optional_mark(*marked, rules.ignore);
    *marked = span_from(*marked, is_optional);
    return is_optional;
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
    ignore |= ignore & ANY_TRAILING_SPACE ? IGNORE_SPACE : 0;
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

int take_significant_byte(struct span *rest, unsigned ignore)
{
    while ((*rest = skip_escapes(*rest, ignore)).length > 0) {
        const char byte = rest->bytes[0];
        const unsigned spacing = is_blank(byte) ? ANY_TRAILING_SPACE | IGNORE_BLANK_LINES
                                 : byte == '\n' ? ANY_BLANK_LINES
                                                : 0;
        const bool may_go = (ignore & spacing) || starts_with_mark(*rest, ignore);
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

/* Takes off the text before the next pattern, and that pattern. Returns it, or NULL at the end. */
static const struct pattern *take_pattern(struct expectation *rest)
{
    rest->start += leading_text(rest).length;
    if (rest->pattern_count == 0) {
        return NULL;
    }
    rest->pattern_count--;
    return rest->patterns++;
}

struct piece take_expected(struct expectation *rest)
{
    struct span text = leading_text(rest);
    if (text.length == 0 && rest->pattern_count > 0) {
        const struct pattern *pattern = take_pattern(rest);
        return pattern->regex ? (struct piece){PIECE_REGEX, regex_source(pattern->regex), pattern}
                              : (struct piece){PIECE_ANY, text, pattern};
    }
    const struct piece piece = take_actual(&text);
    rest->start = (size_t)(text.bytes - rest->output);
    return piece;
}

static bool matches_whole_or_trimmed(struct span line, struct regex *regex, unsigned ignore)
{
    const bool in_any_case = (ignore & IGNORE_CASE) != 0;
    const struct span trimmed = ignore & ANY_SPACE            ? span_trim(line)
                                : ignore & ANY_TRAILING_SPACE ? span_trim_end(line)
                                                              : line;
    return regex_matches(regex, line, in_any_case) ||
           (trimmed.length < line.length && regex_matches(regex, trimmed, in_any_case));
}

/* Whether the line has escapes or punctuation of those in `removed`, and matches without them. */
static bool matches_without(struct span line, struct regex *regex, unsigned ignore,
                            unsigned removed)
{
    SCOPED(buffer) plain = {0};
    for (struct span rest = line; (rest = skip_escapes(rest, removed)).length > 0;
         rest = span_from(rest, 1)) {
        if (!starts_with_optional_mark(rest, removed)) {
            buffer_add_byte(&plain, rest.bytes[0]);
        }
    }
    return plain.length < line.length &&
           matches_whole_or_trimmed(buffer_span(&plain), regex, ignore);
}

/* Whether the line matches as it is, or without some of what is ignored. */
static bool line_matches_regex(struct span line, struct regex *regex, unsigned ignore)
{
    return matches_whole_or_trimmed(line, regex, ignore) ||
           ((ignore & IGNORE_ESCAPES) && matches_without(line, regex, ignore, IGNORE_ESCAPES)) ||
           ((ignore & IGNORE_PUNCTUATION) && matches_without(line, regex, ignore, ignore));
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
        return (ignore & ANY_BLANK_LINES) && is_all_ignored(piece->text, ignore | IGNORE_SPACE);
    }
    return piece->kind == PIECE_PROMPT && is_all_ignored(piece->text, ignore);
}

/* Fingerprints tell quickly where some expected text cannot stand in the output. That keeps the
 * search after a '*' linear, even where lines repeat: it is Rabin and Karp's rolling hash, over the
 * bytes that no rule in force can ignore. */

struct hash_window {
    struct span text;
    uint64_t hash;
    size_t length;   /* How many bytes of the text count. */
    uint64_t weight; /* Of the next byte to enter it. */
};

struct fingerprint {
    struct hash_window wanted, tried; /* The expected text, and the output that was tried last. */
};

/* The first byte has the weight 1, and each next one BASE times more, modulo 2^64. */
#define BASE UINT64_C(0x9E3779B97F4A7C15)
#define INVERSE_OF_BASE UINT64_C(0xF1DE83E19937733D)
_Static_assert((BASE * INVERSE_OF_BASE) == 1, "multiplying by the one undoes the other");

/* Adds bytes from `rest` until the window has `length` that count. */
static void widen(struct hash_window *window, struct span rest, size_t length, unsigned ignore)
{
    for (int byte = 0;
         window->length < length && (byte = take_significant_byte(&rest, ignore)) != NO_BYTE;) {
        window->hash += (uint64_t)byte * window->weight;
        window->weight *= BASE;
        window->length++;
    }
    window->text.length = (size_t)(rest.bytes - window->text.bytes);
}

static void move_start(struct hash_window *window, const char *start, unsigned ignore)
{
    if (window->text.length == 0 || start >= window->text.bytes + window->text.length) {
        *window = (struct hash_window){.text = {start, 0}, .weight = 1};
        return;
    }
    struct span left = span_slice(window->text, 0, (size_t)(start - window->text.bytes));
    window->text = span_from(window->text, left.length);
    for (int byte = 0; (byte = take_significant_byte(&left, ignore)) != NO_BYTE;) {
        window->hash = (window->hash - (uint64_t)byte) * INVERSE_OF_BASE;
        window->weight *= INVERSE_OF_BASE;
        window->length--;
    }
}

/* False if `rest` cannot start with the text; otherwise takes that start off. Each call must start
 * no earlier in the output than the one before. */
static bool fingerprint_take(struct fingerprint *print, struct span *rest, unsigned ignore)
{
    struct hash_window *tried = &print->tried;
    move_start(tried, rest->bytes, ignore);
    widen(tried, span_from(*rest, tried->text.length), print->wanted.length, ignore);
    *rest = span_from(*rest, tried->text.length);
    return tried->length == print->wanted.length && tried->hash == print->wanted.hash;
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
    for (;;) {
        const struct span run = leading_text(&rest->expected);
        const struct pattern *pattern = take_pattern(&rest->expected);
        const bool line_goes_on = pattern || extent == MATCH_START;
        const bool is_there = rules.ignore & IGNORE_LINE_BREAKS
                                  ? take_across_lines(&rest->actual, run, rules, line_goes_on)
                                  : take_lines(&rest->actual, run, rules, line_goes_on);
        if (!is_there) {
            return STRETCH_DIFFERS;
        }
        if (!pattern) {
            const bool is_all = extent == MATCH_START ||
                                take_counted(&rest->actual, rules.ignore).kind == PIECE_END;
            return is_all ? STRETCH_REACHES_END : STRETCH_DIFFERS;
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
        struct hash_window wanted = {.text = leading_text(&expected), .weight = 1};
        widen(&wanted, wanted.text, SIZE_MAX, ignore);
        APPEND(prints, count, capacity, (struct fingerprint){.wanted = wanted});
        pattern = take_pattern(&expected);
    } while (pattern && pattern->regex);
    return prints;
}

/* As take_stretch(), but quick, and sometimes wrong when it says yes. */
static bool stretch_may_fit(struct remainder rest, struct fingerprint *prints, unsigned ignore,
                            enum extent extent)
{
    for (;; prints++) {
        const struct span run = leading_text(&rest.expected);
        const struct pattern *pattern = take_pattern(&rest.expected);
        if (!fingerprint_take(prints, &rest.actual, ignore)) {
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
    struct rules by_line = {rules.ignore & ~(unsigned)ANY_BLANK_LINES, rules.tolerance};
    by_line.ignore |= rules.ignore & ANY_SPACE ? IGNORE_SPACE : 0;
    const bool has_patterns = all.expected.pattern_count > 0;
    return (has_patterns && (rules.ignore & ANY_BLANK_LINES) &&
            stretches_match(all, by_line, extent)) ||
           (rules.tolerance > 0 && stretches_match(all, (struct rules){rules.ignore, 0}, extent)) ||
           stretches_match(all, rules, extent);
}

static bool matches_exactly(struct remainder all, enum extent extent)
{
    if (all.expected.pattern_count > 0) {
        return stretches_match(all, (struct rules){0}, extent);
    }
    const struct span text = leading_text(&all.expected);
    return extent == MATCH_START ? span_starts_with(all.actual, text)
                                 : span_equals(all.actual, text);
}

/* The length of the first line of `text`, if that is the echo and echo is ignored; otherwise 0. */
static size_t echo_length(struct span text, struct span echo, unsigned ignore)
{
    const struct rules rules = {IGNORE_TRAILING_SPACE | (ignore & IGNORE_ESCAPES), 0};
    struct span first;
    const bool is_echo = (ignore & IGNORE_ECHO) && echo.length > 0 &&
                         span_cut(&text, '\n', &first) &&
                         texts_agree(span_take(&echo, '\n'), first, rules);
    return is_echo ? first.length + 1 : 0;
}

void drop_echo(struct expectation *expected, struct span *actual, struct rules rules)
{
    *actual = span_from(*actual, echo_length(*actual, expected->echo, rules.ignore));
    const size_t length = echo_length(leading_text(expected), expected->echo, rules.ignore);
    /* Where that line is all that a turn expects, it is the answer. */
    if (expected->pattern_count > 0 || expected->start + length < expected->end) {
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
    actual = span_from(actual, echo_length(actual, expected->echo, ignore));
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
