/* The pinning library is preloaded into a program, and stands in for the C library's sources of
 * chance. What a seed gives is frozen: transcripts depend on every bit. */
#ifndef PROGRAM_RUNTIME_PIN_H
#define PROGRAM_RUNTIME_PIN_H

#include "variables.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Marks a function that takes the place of another library's. It is weak since a 32-bit system
 * compiles the library twice, once for each size of time_t. */
#define STAND_IN __attribute__((visibility("default"), weak))

/* This model needs no allocation, which a stand-in must not make: allocators call them. */
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

typedef void any_function(void);

/* The function whose place `stand_in` takes. */
#define REAL(stand_in)                                                                             \
    __extension__({                                                                                \
        static any_function *_Atomic real_;                                                        \
        (__typeof__(&(stand_in)))find_real(&real_, (any_function *)(stand_in));                    \
    })

any_function *find_real(any_function *_Atomic *found, any_function *stand_in);

uint64_t pinned_seed(void);

/* Format 1 is released. It gets corrections, and nothing else that is new. */
bool is_format_1(void);

/* Whether a host is recording, and reads what is noted. */
bool are_notes_read(void);
void leave_note(enum pin_note note);

/* The numbers that a program is given, and may make a seed of. */
enum source {
    SOURCE_SECONDS,
    SOURCE_FRACTION, /* Of a second, in the unit that the program asked for. */
    SOURCE_MOMENT,   /* Both, in that unit. */
    SOURCE_PROCESSOR_TIME,
    SOURCE_FIRST_ERRATIC, /* Those from here on can have any value at all. */
    SOURCE_RUNNING_SECONDS = SOURCE_FIRST_ERRATIC,
    SOURCE_RUNNING_FRACTION,
    SOURCE_RUNNING_MOMENT,
    SOURCE_PROCESS_NUMBER,
    SOURCE_ENTROPY,
    SOURCE_RAND,
    SOURCE_COUNT
};

/* Remembers the last value of each source. */
void remember_source(enum source source, uint64_t value);

/* Takes the next bytes of the one stream that stands in for the system's random numbers. */
void fill_with_entropy(void *bytes, size_t length);

/* For a runtime that may have drawn some while it started, depending on what is installed. */
__attribute__((visibility("default"))) void gamehost_pin_restart_entropy(void);

#endif
