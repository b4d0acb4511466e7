#include "transcript/match.h"

#include "util/memory.h"

#include <ctype.h>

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
struct place {
    struct expectation expected;
    struct span actual;
};

static struct piece take_counted(struct span *rest, unsigned ignore)
{
    struct piece piece;
    do {
        piece = take_actual(rest);
    } while (piece_is_ignored(&piece, ignore));
    return piece;
}

static bool take_piece(struct place *place, const struct piece *expected, unsigned ignore,
                       enum extent extent)
{
    const struct span before = place->actual;
    const struct piece actual = take_counted(&place->actual, ignore);
    if (piece_matches(expected, &actual, ignore) ||
        (expected->kind == PIECE_END && extent == MATCH_START)) {
        return true;
    }
    /* Where turns are compared as one, a prompt's line goes on with the next turn's output. */
    const bool line_goes_on = extent == MATCH_START || place->expected.pattern_count > 0;
    place->actual = span_from(before, (size_t)(actual.text.bytes - before.bytes));
    return expected->kind == PIECE_PROMPT && line_goes_on &&
           take_text(&place->actual, expected->text, ignore);
}

/* As with a shell's '*', it is enough to let the latest one take a line more after a mismatch. */
static bool pieces_match(struct place place, unsigned ignore, enum extent extent)
{
    struct place after_any = {.actual = {"", 0}};
    for (;;) {
        const struct piece expected = take_expected(&place.expected);
        if (expected.kind == PIECE_ANY) {
            after_any = place;
            continue;
        }
        if (piece_is_ignored(&expected, ignore)) {
            continue;
        }
        if (!take_piece(&place, &expected, ignore, extent)) {
            if (take_counted(&after_any.actual, ignore).kind == PIECE_END) {
                return false;
            }
            place = after_any;
        } else if (expected.kind == PIECE_END) {
            return true;
        }
    }
}

static struct span text_of(const struct expectation *expected)
{
    return (struct span){expected->output + expected->start, expected->end - expected->start};
}

bool output_matches(const struct expectation *expected, struct span actual, unsigned ignore,
                    enum extent extent)
{
    const struct place place = {*expected, actual};
    /* An exact match comes first: it is quicker, and ignoring more must never fail a turn. */
    const bool is_exact = expected->pattern_count > 0 ? pieces_match(place, IGNORE_NOTHING, extent)
                          : extent == MATCH_START     ? span_starts_with(actual, text_of(expected))
                                                      : span_equals(actual, text_of(expected));
    return is_exact || (ignore != IGNORE_NOTHING && pieces_match(place, ignore, extent));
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
