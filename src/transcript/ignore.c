#include "transcript/ignore.h"

#include "util/memory.h"
#include "util/suggest.h"

#include <ctype.h>

/* In the order of the flags' bits. */
static const char *const names[] = {"trailing-space", "space", "blank-lines", "case"};

static bool parse_name(struct span name, unsigned *flags, struct error *error)
{
    struct suggestion suggestion = {.typed = name};
    for (unsigned bit = 0; bit < COUNT_OF(names); bit++) {
        if (span_is_any_case(name, names[bit])) {
            *flags |= 1U << bit;
            return true;
        }
        suggestion_offer(&suggestion, names[bit]);
    }
    set_error(error, "cannot ignore '%.*s', only trailing-space, space, blank-lines and case",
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
    for (unsigned bit = 0; bit < COUNT_OF(names); bit++) {
        if (flags & 1U << bit) {
            buffer_print(out, "%s%s", separator, names[bit]);
            separator = ",";
        }
    }
}

int take_essential(struct span *rest, unsigned flags)
{
    while (rest->length > 0) {
        const char byte = rest->bytes[0];
        *rest = span_from(*rest, 1);
        const unsigned overlooking = byte == '\n'     ? IGNORE_BLANK_LINES
                                     : is_blank(byte) ? ~(unsigned)IGNORE_CASE
                                                      : IGNORE_NOTHING;
        if (!(flags & overlooking)) {
            return flags & IGNORE_CASE ? tolower((unsigned char)byte) : (unsigned char)byte;
        }
    }
    return NO_BYTE;
}
