#include "harness/advice.h"

#define WHITE_SPACE (IGNORE_TRAILING_SPACE | IGNORE_SPACE | IGNORE_BLANK_LINES | IGNORE_LINE_BREAKS)
#define SMALLEST_TOLERANCE 1e-12

/* What an option is to accept: one mismatch, or with MISMATCH_NONE the whole play. */
struct goal {
    const struct comparison *comparison;
    struct mismatch mismatch;
};

static bool is_reached(const struct goal *goal, struct rules more)
{
    const struct comparison wider = comparison_with(*goal->comparison, more);
    switch (goal->mismatch.kind) {
    case MISMATCH_NONE:
        return compare(&wider).kind == MISMATCH_NONE;
    case MISMATCH_OUTPUT:
        return part_matches(&wider, goal->mismatch.part);
    default:
        return compare_endings(&wider).kind == MISMATCH_NONE;
    }
}

/* Each of these three takes rules that reach the goal, and returns smaller ones that still do. */

static struct rules with_least_tolerance(const struct goal *goal, struct rules rules)
{
    while (rules.tolerance > SMALLEST_TOLERANCE &&
           is_reached(goal, (struct rules){rules.ignore, rules.tolerance / 10})) {
        rules.tolerance /= 10;
    }
    return rules;
}

static struct rules with_fewest_flags(const struct goal *goal, struct rules rules)
{
    for (unsigned flag = 1; flag <= rules.ignore; flag <<= 1) {
        const struct rules fewer = {rules.ignore & ~flag, rules.tolerance};
        if (fewer.ignore != rules.ignore && is_reached(goal, fewer)) {
            rules = fewer;
        }
    }
    return rules;
}

static struct rules with_least_white_space(const struct goal *goal, struct rules rules)
{
    static const unsigned mildest_first[] = {
        IGNORE_TRAILING_SPACE,
        IGNORE_BLANK_LINES,
        IGNORE_SPACE,
        IGNORE_TRAILING_SPACE | IGNORE_BLANK_LINES,
        IGNORE_SPACE | IGNORE_BLANK_LINES,
    };
    for (size_t i = 0; i < COUNT_OF(mildest_first) && (rules.ignore & IGNORE_LINE_BREAKS); i++) {
        const struct rules milder = {(rules.ignore & ~(unsigned)WHITE_SPACE) | mildest_first[i],
                                     rules.tolerance};
        rules = is_reached(goal, milder) ? milder : rules;
    }
    return rules;
}

/* A tolerance is not tried beside patterns, where it would make the search after a '*' slow. */
static bool find_least(const struct goal *goal, struct rules *least)
{
    *least = (struct rules){IGNORE_LOOSE, 0};
    if (!is_reached(goal, *least)) {
        if (goal->comparison->transcript->pattern_count > 0 || !is_reached(goal, WIDEST_RULES)) {
            return false;
        }
        *least = with_least_tolerance(goal, WIDEST_RULES);
    }
    *least = with_least_white_space(goal, with_fewest_flags(goal, *least));
    return true;
}

static void add_options(struct buffer *out, struct rules rules)
{
    if (rules.ignore != IGNORE_NOTHING) {
        buffer_add_text(out, "--ignore=");
        ignore_add_names(out, rules.ignore);
    }
    if (rules.tolerance > 0) {
        buffer_print(out, "%s--tolerance=%g", rules.ignore != IGNORE_NOTHING ? " " : "",
                     rules.tolerance);
    }
}

/* Adds "; only letter case and punctuation differ". */
static void add_what_differs(struct buffer *out, struct rules rules)
{
    const struct {
        bool differs;
        const char *noun;
    } kinds[] = {
        {(rules.ignore & WHITE_SPACE) != 0, "white space"},
        {(rules.ignore & IGNORE_CASE) != 0, "letter case"},
        {(rules.ignore & IGNORE_PUNCTUATION) != 0, "punctuation"},
        {(rules.ignore & IGNORE_ESCAPES) != 0, "the use of colour or cursor codes"},
        {(rules.ignore & IGNORE_ECHO) != 0, "the echo of the input"},
        {(rules.ignore & IGNORE_EXIT_STATUS) != 0, "the status"},
        {rules.tolerance > 0, "rounding"},
    };
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        count += kinds[i].differs;
    }
    for (size_t i = 0, added = 0; i < COUNT_OF(kinds); i++) {
        if (kinds[i].differs) {
            added++;
            buffer_add_text(out, added == 1 ? "; only " : added == count ? " and " : ", ");
            buffer_add_text(out, kinds[i].noun);
        }
    }
    buffer_add_text(out, count == 1 ? " differs" : " differ");
}

static void add_advice(struct explanation *out, struct rules least)
{
    add_what_differs(&out->cause, least);
    buffer_add_text(&out->advice, ", which ");
    add_options(&out->advice, least);
    buffer_add_text(&out->advice, " accepts");
}

void advise_on_white_space(struct explanation *out, const struct comparison *comparison)
{
    const struct goal whole = {comparison, {MISMATCH_NONE, 0}};
    add_advice(out, with_least_white_space(&whole, (struct rules){IGNORE_LINE_BREAKS, 0}));
}

void advise(struct explanation *out, const struct comparison *comparison, struct mismatch mismatch)
{
    struct rules here;
    struct rules everywhere;
    if ((mismatch.kind != MISMATCH_OUTPUT && mismatch.kind != MISMATCH_ENDING) ||
        !find_least(&(struct goal){comparison, mismatch}, &here)) {
        return;
    }
    add_advice(out, here);
    buffer_add_text(&out->cause, " here");
    if (find_least(&(struct goal){comparison, {MISMATCH_NONE, 0}}, &everywhere) &&
        (everywhere.ignore != here.ignore || everywhere.tolerance != here.tolerance)) {
        buffer_add_text(&out->advice, "; the whole test needs ");
        add_options(&out->advice, everywhere);
    }
}
