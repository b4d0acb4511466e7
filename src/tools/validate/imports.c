#include "tools/validate/imports.h"

#include "util/memory.h"

/* Calls that take a FILE are not listed, since that may be memory: the ways to a real one are. */
static const struct import_kind {
    const char *names;
    const char *advice;
} kinds[] = {
    {"printf vprintf puts putchar wprintf putwchar perror dprintf vdprintf write stdout stderr "
     "std::cout std::cerr std::clog std::wcout",
     "print with host->print() or host->write()"},
    {"scanf vscanf wscanf getchar getwchar gets read readline stdin std::cin std::wcin",
     "take input from the line that feed() is given"},
    {"fopen freopen fdopen open openat creat tmpfile std::fstream",
     "read data with host->read_file(); the host does the saving"},
    {"rand srand random srandom drand48 lrand48 mrand48 srand48 getrandom getentropy arc4random "
     "arc4random_buf arc4random_uniform getpid std::random_device",
     "draw from host->random_below(), or seed a generator in the state from host->seed"},
    {"time clock gettimeofday clock_gettime timespec_get ftime times std::chrono",
     "count moves, not time; for chance use host->random_below()"},
    {"sleep usleep nanosleep clock_nanosleep", "return, and go on at the next line"},
    {"exit _exit _Exit quick_exit err errx", "return GAMEHOST_WON, GAMEHOST_LOST or GAMEHOST_LEFT"},
    {"getenv secure_getenv setlocale", "take settings from the arguments of start()"},
    {"system popen fork", "do the work in the plugin; host->new_page() clears the screen"},
};

/* A language's runtime that is linked into the plugin has imports of its own, mostly to report a
 * crash. It is known by a text that it always holds. */
static const struct language_runtime {
    const char *mark;
    const char *names;
    const char *allowed; /* The game may call these too. */
    const char *remark;
} runtimes[] = {
    /* Every HashMap calls getrandom. If that changes the play, the check of repeats finds it. */
    {"RUST_BACKTRACE", "write read open getenv clock_gettime", "getrandom",
     "Rust makes this call for a panic too; if so, 'play' reports that"},
    {"terminate called after throwing",
     "stderr write read open getenv secure_getenv getentropy arc4random", "",
     "C++ makes this call for an uncaught exception too; if so, 'play' reports that"},
};

/* A part of each mangled name, as libstdc++ has it. */
static const struct {
    const char *part;
    const char *name;
} cxx_names[] = {
    {"_ZSt4cout", "std::cout"},
    {"_ZSt4cerr", "std::cerr"},
    {"_ZSt4clog", "std::clog"},
    {"_ZSt5wcout", "std::wcout"},
    {"_ZSt3cin", "std::cin"},
    {"_ZSt4wcin", "std::wcin"},
    {"_clock3nowEv", "std::chrono"},
    {"St13random_device", "std::random_device"},
    {"St13basic_filebuf", "std::fstream"},
    {"St13basic_fstream", "std::fstream"},
    {"St14basic_ifstream", "std::fstream"},
    {"St14basic_ofstream", "std::fstream"},
};

/* The name as the author wrote it, before the compiler and the C library's headers changed it. */
static struct span source_name(const char *symbol)
{
    static const char *const prefixes[] = {"__isoc99_", "__isoc23_", "__"};
    static const char *const suffixes[] = {"_chk", "_2", "_unlocked", "64"};
    for (size_t i = 0; i < COUNT_OF(cxx_names); i++) {
        if (strstr(symbol, cxx_names[i].part)) {
            return span_of(cxx_names[i].name);
        }
    }
    struct span name = span_of(symbol);
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (span_starts_with(name, span_of(prefixes[i]))) {
            name = span_from(name, strlen(prefixes[i]));
        }
    }
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        name.length -= span_ends_with(name, suffixes[i]) ? strlen(suffixes[i]) : 0;
    }
    return name;
}

static bool is_imported(const struct words *symbols, struct span name)
{
    for (size_t i = 0; i < symbols->count; i++) {
        if (span_equals(source_name(symbols->items[i]), name)) {
            return true;
        }
    }
    return false;
}

void imports_describe(struct buffer *out, const struct words *symbols)
{
    for (const struct import_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        const size_t start = out->length;
        for (struct span rest = span_of(kind->names); rest.length > 0;) {
            const struct span name = span_take(&rest, ' ');
            if (is_imported(symbols, name)) {
                buffer_add_text(out, out->length > start ? ", " : "");
                buffer_add(out, name);
            }
        }
        if (out->length > start) {
            buffer_print(out, ": %s\n", kind->advice);
        }
    }
}

static bool is_listed(const char *names, struct span name)
{
    struct span rest = span_of(names);
    while (rest.length > 0) {
        if (span_equals(span_take(&rest, ' '), name)) {
            return true;
        }
    }
    return false;
}

const char *imports_divide(const struct words *symbols, struct span file, struct words *own,
                           struct words *of_runtime)
{
    static const struct language_runtime none = {"", "", "", NULL};
    const struct language_runtime *runtime = &none;
    for (size_t i = 0; i < COUNT_OF(runtimes) && runtime == &none; i++) {
        const char *mark = runtimes[i].mark;
        runtime = memmem(file.bytes, file.length, mark, strlen(mark)) ? &runtimes[i] : &none;
    }
    for (size_t i = 0; i < symbols->count; i++) {
        const struct span name = source_name(symbols->items[i]);
        if (!is_listed(runtime->allowed, name)) {
            words_add(is_listed(runtime->names, name) ? of_runtime : own,
                      span_of(symbols->items[i]));
        }
    }
    return runtime->remark;
}
