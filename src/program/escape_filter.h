/* Makes a program's output fit for libvterm, which trusts what it is given. It crashes or hangs on
 * some bytes, such as a C1 control or a repeat of nothing; it draws a character differently if that
 * comes in two pieces; and it misreads a few codes that programs do use. */
#ifndef PROGRAM_ESCAPE_FILTER_H
#define PROGRAM_ESCAPE_FILTER_H

#include "util/buffer.h"

#include <stdint.h>

/* A zeroed struct is ready. */
struct escape_filter {
    struct buffer unfinished; /* The start of a character or a code. */
    bool is_in_string;        /* Such as a window's title, which no screen shows. */
    uint32_t last_character;  /* 0 if there has been none. */
};

/* Adds whole characters and codes to `out`. What it adds in all does not depend on how the output
 * is cut into pieces. */
void escape_filter_pass(struct escape_filter *filter, struct span output, struct buffer *out);
void escape_filter_free(struct escape_filter *filter);

#endif
