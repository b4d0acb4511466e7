#include "transcript/rules.h"

#include "util/memory.h"
#include "util/number.h"
#include "util/suggest.h"

#include <math.h>

/* A name comes before those that it covers. */
static const struct {
    const char *name;
    unsigned flags;
} choices[] = {
    {"loose", IGNORE_LOOSE},
    {"trailing-space", IGNORE_TRAILING_SPACE},
    {"space", IGNORE_SPACE},
    {"blank-lines", IGNORE_BLANK_LINES},
    {"line-breaks", IGNORE_LINE_BREAKS},
    {"case", IGNORE_CASE},
    {"punctuation", IGNORE_PUNCTUATION},
    {"escapes", IGNORE_ESCAPES},
    {"echo", IGNORE_ECHO},
    {"exit-status", IGNORE_EXIT_STATUS},
};

static bool parse_name(struct span name, unsigned *flags, struct error *error)
{
    struct suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        if (span_is_any_case(name, choices[i].name)) {
            *flags |= choices[i].flags;
            return true;
        }
        suggestion_offer(&suggestion, choices[i].name);
    }
    set_error(error,
              "cannot ignore '%.*s', only trailing-space, space, blank-lines, line-breaks, case, "
              "punctuation, escapes, echo, exit-status and loose",
              SPAN_SHOWN(name));
    suggestion_add_to(&suggestion, error);
    return false;
}

bool ignore_parse(struct span list, unsigned *flags, struct error *error)
{
    while (list.length > 0) {
        for (struct span part = span_take(&list, ','); part.length > 0;) {
            const struct span name = span_trim(span_take(&part, ' '));
            if (name.length > 0 && !parse_name(name, flags, error)) {
                return false;
            }
        }
    }
    return true;
}

void ignore_add_names(struct buffer *out, unsigned flags)
{
    const char *separator = "";
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        if ((flags & choices[i].flags) == choices[i].flags) {
            buffer_print(out, "%s%s", separator, choices[i].name);
            flags &= ~choices[i].flags;
            separator = ",";
        }
    }
}

bool tolerance_parse(struct span text, double *tolerance, struct error *error)
{
    const struct numeral numeral = numeral_at(text);
    *tolerance = numeral_value(numeral);
    return (text.length > 0 && numeral.text.length == text.length && isfinite(*tolerance) &&
            *tolerance >= 0) ||
           FAIL(error, "a tolerance is a number from 0 up, such as 0.01 or 1e-6, not '%.*s'",
                SPAN_SHOWN(text));
}
