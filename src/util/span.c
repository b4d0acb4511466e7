#include "util/span.h"

#include <strings.h>

bool span_is_any_case(struct span span, const char *text)
{
    return span.length == strlen(text) && strncasecmp(span.bytes, text, span.length) == 0;
}

bool span_ends_with_any_case(struct span span, const char *suffix)
{
    const size_t length = strlen(suffix);
    return span.length >= length && span_is_any_case(span_from(span, span.length - length), suffix);
}

size_t span_count(struct span span, char byte)
{
    size_t count = 0;
    for (size_t i = 0; i < span.length; i++) {
        count += span.bytes[i] == byte;
    }
    return count;
}

size_t span_run_length(struct span span, char byte)
{
    size_t length = 0;
    while (length < span.length && span.bytes[length] == byte) {
        length++;
    }
    return length;
}
