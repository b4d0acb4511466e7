/* Errors travel upward as messages; a command prints them and picks the exit status. */
#ifndef UTIL_ERROR_H
#define UTIL_ERROR_H

#include <stdbool.h>

enum status {
    STATUS_OK = 0,
    STATUS_FAILED = 1, /* A check failed, a plugin faulted, or output could not be written. */
    STATUS_USAGE = 2   /* Bad usage, or a file that cannot be read or parsed. */
};

struct error {
    char message[1024];
};

void set_error(struct error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Sets the message and is false, for `return FAIL(error, ...)`. A macro, so that the compiler
 * and the analyser can see the value. */
#define FAIL(error, ...) (set_error(error, __VA_ARGS__), false)

/* Prints "gamehost: message" on standard error, with control bytes made visible. */
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
