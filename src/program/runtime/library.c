#include "library.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static struct {
    atomic_bool are_known;
    _Atomic uint64_t seed;
    atomic_bool is_format_1;
    const char *_Atomic notes;
} settings = {.is_format_1 = true};

/* A stand-in may be called before any constructor has run, by that of another library. */
static void read_settings(void)
{
    const char *seed = settings.are_known ? NULL : getenv(SEED_VARIABLE);
    if (seed) {
        settings.seed = strtoull(seed, NULL, 10);
        settings.is_format_1 = !getenv(FORMAT_VARIABLE);
        settings.notes = getenv(NOTES_VARIABLE);
        settings.are_known = true;
    }
}

/* The program may clear its environment later. */
__attribute__((constructor)) static void start(void)
{
    leave_note(PIN_NOTE_LOADED);
}

uint64_t pinned_seed(void)
{
    read_settings();
    return settings.seed;
}

bool is_format_1(void)
{
    read_settings();
    return settings.is_format_1;
}

bool are_notes_read(void)
{
    read_settings();
    return settings.notes != NULL;
}

void leave_note(enum pin_note note)
{
    static atomic_bool is_left[PIN_NOTE_COUNT];
    if (!are_notes_read() || atomic_exchange(&is_left[note], true)) {
        return;
    }
    const int saved = errno;
    const int fd = open(settings.notes, O_WRONLY | O_CLOEXEC);
    if (fd >= 0) {
        is_left[note] = pwrite(fd, "1", 1, note) == 1;
        close(fd);
    }
    errno = saved;
}

/* The name is asked of the loader, since headers rename functions for a 64-bit time_t. */
any_function *find_real(any_function *_Atomic *found, any_function *stand_in)
{
    union {
        any_function *function;
        void *address;
    } real = {*found}, own = {stand_in};
    Dl_info symbol;
    if (!real.function && dladdr(own.address, &symbol)) {
        real.address = dlsym(RTLD_NEXT, symbol.dli_sname);
        *found = real.function;
    }
    return real.function;
}
