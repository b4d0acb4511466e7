#include "transcript/piece.h"

#include "transcript/overlook.h"
#include "util/memory.h"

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

bool line_matches_regex(struct span line, struct regex *regex, unsigned ignore)
{
    const unsigned removals[] = {ignore & IGNORE_ESCAPES,
                                 ignore & (IGNORE_ESCAPES | IGNORE_PUNCTUATION)};
    bool matches = matches_whole_or_trimmed(line, regex, ignore);
    struct buffer plain = {0};
    size_t tried = line.length;
    for (size_t i = 0; i < COUNT_OF(removals) && !matches; i++) {
        if (removals[i] != IGNORE_NOTHING) {
            buffer_clear(&plain);
            add_without_overlooked(&plain, line, removals[i]);
            matches = plain.length < tried &&
                      matches_whole_or_trimmed(buffer_span(&plain), regex, ignore);
            tried = plain.length;
        }
    }
    buffer_free(&plain);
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
        return ignores_blank_lines(ignore) && is_overlooked(piece->text, ignore | IGNORE_SPACE);
    }
    return piece->kind == PIECE_PROMPT && is_overlooked(piece->text, ignore);
}
