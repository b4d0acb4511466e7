/* The pinning library is preloaded into a program, and stands in for the C library's sources of
 * chance. What a seed gives is frozen: transcripts depend on every bit. */
#ifndef PROGRAM_RUNTIME_LIBRARY_H
#define PROGRAM_RUNTIME_LIBRARY_H

#include "variables.h"

#include <stdbool.h>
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

#endif
