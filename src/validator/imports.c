#include "validator/imports.h"

#include "util/memory.h"

#include <link.h>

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
     "compile data in; the host does the saving"},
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

static bool slice(struct span whole, uint64_t offset, uint64_t size, struct span *part)
{
    if (offset > whole.length || size > whole.length - offset) {
        return false;
    }
    *part = (struct span){whole.bytes + offset, (size_t)size};
    return true;
}

/* Copies, since nothing promises that the file's tables are aligned. */
static bool read_item(struct span table, size_t index, void *item, size_t size)
{
    if (index >= table.length / size) {
        return false;
    }
    memcpy(item, table.bytes + index * size, size);
    return true;
}

/* Variables, such as stdout, are found here just as functions are. */
static void add_undefined(struct words *names, struct span symbols, struct span strings)
{
    ElfW(Sym) symbol;
    for (size_t i = 1; read_item(symbols, i, &symbol, sizeof symbol); i++) {
        if (symbol.st_shndx == SHN_UNDEF && symbol.st_name < strings.length) {
            struct span rest = span_from(strings, symbol.st_name);
            words_add(names, span_take(&rest, '\0'));
        }
    }
}

bool imports_read(struct words *names, struct span file)
{
    ElfW(Ehdr) header;
    ElfW(Shdr) table;
    struct span sections;
    if (!span_starts_with(file, span_of(ELFMAG)) || !read_item(file, 0, &header, sizeof header) ||
        !slice(file, header.e_shoff, header.e_shnum * sizeof table, &sections)) {
        return false;
    }
    for (size_t i = 0; read_item(sections, i, &table, sizeof table); i++) {
        ElfW(Shdr) linked;
        struct span symbols;
        struct span strings;
        if (table.sh_type == SHT_DYNSYM && slice(file, table.sh_offset, table.sh_size, &symbols) &&
            read_item(sections, table.sh_link, &linked, sizeof linked) &&
            slice(file, linked.sh_offset, linked.sh_size, &strings)) {
            add_undefined(names, symbols, strings);
            return true;
        }
    }
    return false;
}
