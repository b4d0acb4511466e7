/* Notes that a program draws with curses, which a transcript of lines cannot show. */
#include "library.h"

#include <dlfcn.h>
#include <stdio.h>

STAND_IN void *initscr(void);
STAND_IN void *newterm(const char *type, FILE *out, FILE *in);

union curses_function {
    void *address;
    void *(*initscr)(void);
    void *(*newterm)(const char *, FILE *, FILE *);
};

/* REAL() would not do: an interpreter loads curses for the eyes of one module alone. */
static union curses_function start_curses(const char *name, const void *caller)
{
    leave_note(PIN_NOTE_CURSES);
    union curses_function real = {dlsym(RTLD_NEXT, name)};
    Dl_info module;
    if (!real.address && dladdr(caller, &module)) {
        real.address = dlsym(dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD), name);
    }
    return real;
}

void *initscr(void)
{
    return start_curses("initscr", __builtin_return_address(0)).initscr();
}

void *newterm(const char *type, FILE *out, FILE *in)
{
    return start_curses("newterm", __builtin_return_address(0)).newterm(type, out, in);
}
