#include "transcript/match.h"

#include "transcript/fingerprint.h"
#include "transcript/overlook.h"
#include "transcript/piece.h"
#include "util/memory.h"

#include <stdlib.h>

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
    if (is_overlooked(run, rules.ignore)) {
        return true;
    }
    if (!take_text(actual, run, rules)) {
        return false;
    }
    return (line_goes_on && !is_overlooked(span_last_line(run), rules.ignore)) ||
           is_overlooked(span_take(actual, '\n'), rules.ignore);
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
        if (!(rules.ignore & IGNORE_LINE_BREAKS ? take_across_lines : take_lines)(
                &rest->actual, run, rules, pattern || extent == MATCH_START)) {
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

/* As with a shell's '*', the first place where the stretch fits is as good as any later one.
 * Numbers that are only near each other have no fingerprint in common. */
static enum stretch_outcome find_stretch(struct remainder *rest, struct rules rules,
                                         enum extent extent)
{
    struct fingerprint *prints = fingerprint_stretch(rest->expected, rules.ignore);
    struct remainder start = *rest;
    enum stretch_outcome outcome = STRETCH_DIFFERS;
    do {
        if (rules.tolerance > 0 || stretch_may_fit(start, prints, rules.ignore, extent)) {
            *rest = start;
            outcome = take_stretch(rest, rules, extent);
        }
    } while (outcome == STRETCH_DIFFERS &&
             take_counted(&start.actual, rules.ignore).kind != PIECE_END);
    free(prints);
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
 * "1 2" for two numbers. Overlooking more must never fail a turn, so the narrower go first. */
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

static struct span text_of(const struct expectation *expected)
{
    return (struct span){expected->output + expected->start, expected->end - expected->start};
}

static bool matches_exactly(struct remainder all, enum extent extent)
{
    if (all.expected.pattern_count > 0) {
        return stretches_match(all, (struct rules){0}, extent);
    }
    return (extent == MATCH_START ? span_starts_with : span_equals)(all.actual,
                                                                    text_of(&all.expected));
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
            /* What is overlooked must not hide what is banned. */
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
