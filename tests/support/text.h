/* Assertions on spans, and seeded random text. */
#ifndef TESTS_TEXT_H
#define TESTS_TEXT_H

#include "host/random.h"
#include "support/suite.h"
#include "util/base.h"

#include <stdlib.h>

#define assert_span(span, text)                                                                    \
    do {                                                                                           \
        char *got = copy_span(span);                                                               \
        ck_assert_str_eq(got, text);                                                               \
        ck_assert_uint_eq((span).length, strlen(got));                                             \
        free(got);                                                                                 \
    } while (0)

#define assert_contains(text, part) ck_assert_msg(strstr(text, part), "'%s' lacks '%s'", text, part)

/* Adds up to `most` bytes of any value, rich in those that the formats treat specially. */
static inline void add_awkward_bytes(struct buffer *out, struct random *random, size_t most)
{
    static const char awkward[] = "\n\n\n\n  \t\r$$\\\\x0|?>#*'\"\xc3\xa9\xef\xbb\xbf";
    for (uint64_t count = random_below(random, most + 1); count > 0; count--) {
        const uint64_t any = random_below(random, 256);
        const int byte = random_below(random, 4) ? awkward[any % sizeof awkward] : (int)any;
        buffer_add_byte(out, (char)byte);
    }
}

#endif
