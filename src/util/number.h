/* Strict number parsing: no spaces, no locale, no overflow, and a sign only in a numeral. */
#ifndef UTIL_NUMBER_H
#define UTIL_NUMBER_H

#include "util/span.h"

#include <stdint.h>

#define KIB ((size_t)1024)
#define MIB (1024 * KIB)
#define GIB (1024 * MIB)

bool parse_whole(struct span text, uint64_t *value);

/* Digits with an optional fraction: 2, 2.5, .5 */
bool parse_decimal(struct span text, double *value);

/* A count of bytes with an optional binary unit: 4096, 64K, 16MiB, 1G */
bool parse_size(struct span text, uint64_t *value);

/* A number as programs print it: 3, -3.5, .5, 1e-6. */
struct numeral {
    struct span text; /* Empty if there is none. */
    bool is_whole;    /* It has neither a point nor an exponent. */
};

/* The one that `text` starts with. */
struct numeral numeral_at(struct span text);
double numeral_value(struct numeral numeral);

struct size_text {
    char text[32];
};

/* In the largest unit that divides it: "16 MiB". */
struct size_text format_size(uint64_t bytes);

#endif
