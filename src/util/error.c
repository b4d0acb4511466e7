#include "util/error.h"

#include "util/text.h"

#include <stdarg.h>
#include <stdio.h>

void set_error(struct error *error, const char *format, ...)
{
    /* Formatted aside, so that the old message may be one of the arguments. */
    struct error fresh;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *error = fresh;
}

void complain(const char *format, ...)
{
    /* Nothing here allocates, because running out of memory is reported through it. */
    char message[2 * sizeof(struct error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    char shown[sizeof message * ESCAPE_SIZE];
    size_t length = 0;
    for (struct span rest = span_of(message); rest.length > 0;) {
        length += take_visible(&rest, shown + length);
    }
    fprintf(stderr, "gamehost: %.*s\n", (int)length, shown);
}
