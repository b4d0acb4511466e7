#include "transcript/match.h"

#include "transcript/fingerprint.h"
#include "util/memory.h"

#include <ctype.h>
#include <stdlib.h>

#define ANY_SPACE (IGNORE_TRAILING_SPACE | IGNORE_SPACE)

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

static struct span skip_ignored(struct span text, unsigned ignore)
{
    while ((ignore & IGNORE_SPACE) && text.length > 0 && is_blank(text.bytes[0])) {
        text = span_from(text, 1);
    }
    return text;
}

static bool same_byte(char a, char b, unsigned ignore)
{
    return a == b ||
           ((ignore & IGNORE_CASE) && tolower((unsigned char)a) == tolower((unsigned char)b));
}

/* Takes `text` off the front of `rest`, if it stands there. */
static bool take_text(struct span *rest, struct span text, unsigned ignore)
{
    for (text = skip_ignored(text, ignore); text.length > 0;) {
        *rest = skip_ignored(*rest, ignore);
        if (rest->length == 0 || !same_byte(text.bytes[0], rest->bytes[0], ignore)) {
            return false;
        }
        *rest = span_from(*rest, 1);
        text = skip_ignored(span_from(text, 1), ignore);
    }
    return true;
}

static struct span trim_ignored(struct span line, unsigned ignore)
{
    return ignore & ANY_SPACE ? span_trim_end(line) : line;
}

bool piece_matches(const struct piece *expected, const struct piece *actual, unsigned ignore)
{
    struct span rest = trim_ignored(actual->text, ignore);
    if (expected->kind != PIECE_REGEX) {
        return expected->kind == actual->kind &&
               take_text(&rest, trim_ignored(expected->text, ignore), ignore) && rest.length == 0;
    }
    struct regex *regex = expected->pattern->regex;
    const bool in_any_case = (ignore & IGNORE_CASE) != 0;
    rest = skip_ignored(rest, ignore);
    return actual->kind != PIECE_END &&
           (regex_matches(regex, actual->text, in_any_case) ||
            (rest.length < actual->text.length && regex_matches(regex, rest, in_any_case)));
}

bool piece_is_ignored(const struct piece *piece, unsigned ignore)
{
    const unsigned needed = piece->kind == PIECE_LINE     ? IGNORE_BLANK_LINES
                            : piece->kind == PIECE_PROMPT ? ANY_SPACE
                                                          : IGNORE_NOTHING;
    return (ignore & needed) && span_trim_end(piece->text).length == 0;
}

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
static bool take_lines(struct span *actual, struct span run, unsigned ignore, bool line_goes_on)
{
    for (struct piece expected; (expected = take_counted(&run, ignore)).kind != PIECE_END;) {
        const struct span before = *actual;
        const struct piece printed = take_counted(actual, ignore);
        if (!piece_matches(&expected, &printed, ignore)) {
            *actual = span_from(before, (size_t)(printed.text.bytes - before.bytes));
            return expected.kind == PIECE_PROMPT && line_goes_on &&
                   take_text(actual, expected.text, ignore);
        }
    }
    return true;
}

static bool take_regex(struct span *actual, const struct pattern *pattern, unsigned ignore)
{
    const struct piece expected = {PIECE_REGEX, span_of(""), pattern};
    const struct piece printed = take_counted(actual, ignore);
    return piece_matches(&expected, &printed, ignore);
}

static enum stretch_outcome take_stretch(struct remainder *rest, unsigned ignore,
                                         enum extent extent)
{
    for (const struct pattern *pattern = NULL;;) {
        const struct span run = take_run(&rest->expected, &pattern);
        if (!take_lines(&rest->actual, run, ignore, pattern || extent == MATCH_START)) {
            return STRETCH_DIFFERS;
        }
        if (!pattern) {
            return extent == MATCH_START || take_counted(&rest->actual, ignore).kind == PIECE_END
                       ? STRETCH_REACHES_END
                       : STRETCH_DIFFERS;
        }
        if (!pattern->regex) {
            return STRETCH_REACHES_ANY;
        }
        if (!take_regex(&rest->actual, pattern, ignore)) {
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
            return extent == MATCH_START || take_essential(&rest.actual, ignore) == NO_BYTE;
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

/* As with a shell's '*', the first place where the stretch fits is as good as any later one. */
static enum stretch_outcome find_stretch(struct remainder *rest, unsigned ignore,
                                         enum extent extent)
{
    struct fingerprint *prints = fingerprint_stretch(rest->expected, ignore);
    struct remainder start = *rest;
    enum stretch_outcome outcome = STRETCH_DIFFERS;
    do {
        if (stretch_may_fit(start, prints, ignore, extent)) {
            *rest = start;
            outcome = take_stretch(rest, ignore, extent);
        }
    } while (outcome == STRETCH_DIFFERS && take_counted(&start.actual, ignore).kind != PIECE_END);
    free(prints);
    return outcome;
}

static bool pieces_match(struct remainder rest, unsigned ignore, enum extent extent)
{
    enum stretch_outcome outcome = take_stretch(&rest, ignore, extent);
    while (outcome == STRETCH_REACHES_ANY) {
        outcome = find_stretch(&rest, ignore, extent);
    }
    return outcome == STRETCH_REACHES_END;
}

static struct span text_of(const struct expectation *expected)
{
    return (struct span){expected->output + expected->start, expected->end - expected->start};
}

bool output_matches(const struct expectation *expected, struct span actual, unsigned ignore,
                    enum extent extent)
{
    const struct remainder all = {*expected, actual};
    /* An exact match comes first: it is quicker, and ignoring more must never fail a turn. */
    const bool is_exact = expected->pattern_count > 0 ? pieces_match(all, IGNORE_NOTHING, extent)
                          : extent == MATCH_START     ? span_starts_with(actual, text_of(expected))
                                                      : span_equals(actual, text_of(expected));
    return is_exact || (ignore != IGNORE_NOTHING && pieces_match(all, ignore, extent));
}

static bool same_but_for_line_breaks(struct span expected, struct span actual, unsigned ignore)
{
    size_t at = 0;
    for (size_t i = 0; i <= expected.length; i++) {
        if (i < expected.length && isspace((unsigned char)expected.bytes[i])) {
            continue;
        }
        while (at < actual.length && isspace((unsigned char)actual.bytes[at])) {
            at++;
        }
        if (i == expected.length || at == actual.length) {
            return i == expected.length && at == actual.length;
        }
        if (!same_byte(expected.bytes[i], actual.bytes[at++], ignore)) {
            break;
        }
    }
    return false;
}

enum likeness output_likeness(const struct expectation *expected, struct span actual,
                              unsigned ignore, enum extent extent, unsigned *more)
{
    static const unsigned mildest_first[] = {
        IGNORE_TRAILING_SPACE,
        IGNORE_BLANK_LINES,
        IGNORE_SPACE,
        IGNORE_TRAILING_SPACE | IGNORE_BLANK_LINES,
        IGNORE_SPACE | IGNORE_BLANK_LINES,
        IGNORE_CASE,
    };
    for (size_t i = 0; i < COUNT_OF(mildest_first); i++) {
        if (output_matches(expected, actual, ignore | mildest_first[i], extent)) {
            *more = mildest_first[i];
            return LIKE_IF_IGNORING;
        }
    }
    return expected->pattern_count == 0 &&
                   same_but_for_line_breaks(text_of(expected), actual, ignore)
               ? LIKE_BUT_LINE_BREAKS
               : LIKE_NOT;
}
