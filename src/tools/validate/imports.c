#include "tools/validate/imports.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

/* Reading a shared library. */

#define SYMBOL_INDEX(info) _ElfW(ELF, __ELF_NATIVE_CLASS, R_SYM)(info)

struct elf_tables {
    struct span sections, symbols, strings;
};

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

static bool find_tables(struct span file, struct elf_tables *tables)
{
    ElfW(Ehdr) header;
    ElfW(Shdr) section;
    ElfW(Shdr) linked;
    if (!span_starts_with(file, span_of(ELFMAG)) || !read_item(file, 0, &header, sizeof header) ||
        !slice(file, header.e_shoff, header.e_shnum * sizeof section, &tables->sections)) {
        return false;
    }
    for (size_t i = 0; read_item(tables->sections, i, &section, sizeof section); i++) {
        if (section.sh_type == SHT_DYNSYM &&
            slice(file, section.sh_offset, section.sh_size, &tables->symbols) &&
            read_item(tables->sections, section.sh_link, &linked, sizeof linked) &&
            slice(file, linked.sh_offset, linked.sh_size, &tables->strings)) {
            return true;
        }
    }
    return false;
}

/* Empty if the symbol is not an import. */
static struct span import_name(const struct elf_tables *tables, size_t index)
{
    ElfW(Sym) symbol;
    if (!read_item(tables->symbols, index, &symbol, sizeof symbol) ||
        symbol.st_shndx != SHN_UNDEF || symbol.st_name >= tables->strings.length) {
        return span_of("");
    }
    struct span rest = span_from(tables->strings, symbol.st_name);
    return span_take(&rest, '\0');
}

bool elf_add_imports(struct words *names, struct span file)
{
    struct elf_tables tables;
    if (!find_tables(file, &tables)) {
        return false;
    }
    for (size_t i = 0; i < tables.symbols.length / sizeof(ElfW(Sym)); i++) {
        const struct span name = import_name(&tables, i);
        if (name.length > 0) {
            words_add(names, name);
        }
    }
    return true;
}

void elf_visit_slots(struct span file,
                     void (*visit)(void *context, struct span name, size_t offset), void *context)
{
    struct elf_tables tables;
    ElfW(Shdr) section;
    if (!find_tables(file, &tables)) {
        return;
    }
    for (size_t i = 0; read_item(tables.sections, i, &section, sizeof section); i++) {
        struct span entries;
        if ((section.sh_type != SHT_RELA && section.sh_type != SHT_REL) ||
            !(section.sh_flags & SHF_ALLOC) ||
            !slice(file, section.sh_offset, section.sh_size, &entries)) {
            continue;
        }
        /* The shorter kind of entry is the start of the longer. */
        ElfW(Rela) entry;
        const size_t size = section.sh_type == SHT_RELA ? sizeof entry : sizeof(ElfW(Rel));
        for (size_t j = 0; read_item(entries, j, &entry, size); j++) {
            const struct span name = import_name(&tables, SYMBOL_INDEX(entry.r_info));
            if (name.length > 0) {
                visit(context, name, entry.r_offset);
            }
        }
    }
}

/* What is not allowed. */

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
        span_skip(&name, prefixes[i]);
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

static const struct language_runtime *find_runtime(struct span file)
{
    static const struct language_runtime none = {"", "", "", NULL};
    for (size_t i = 0; i < COUNT_OF(runtimes); i++) {
        if (memmem(file.bytes, file.length, runtimes[i].mark, strlen(runtimes[i].mark))) {
            return &runtimes[i];
        }
    }
    return &none;
}

/* Watching the imports of a language's runtime. */

#define TRAP_SIZE 64

/* Each of the runtime's imports is pointed at its own part of some memory that cannot be used. The
 * address of a fault there then tells which it was, for a function and a variable alike. */
static struct {
    struct child *child;
    struct words names;
    const char *remark;
    char *memory;
    uintptr_t plugin_address;
    struct sigaction earlier;
} traps;

static void on_fault(int signal_number, siginfo_t *info, void *unused)
{
    (void)unused;
    const size_t index = ((uintptr_t)info->si_addr - (uintptr_t)traps.memory) / TRAP_SIZE;
    if (index >= traps.names.count) {
        sigaction(signal_number, &traps.earlier, NULL); /* The fault comes again, as a crash. */
        return;
    }
    /* The game was calling the C library anyway, so doing that here is safe. */
    struct buffer advice = {0};
    imports_describe(&advice, &(struct words){.items = &traps.names.items[index], .count = 1});
    CHILD_FAIL(traps.child, "%s calls %s(%s)", entry_name(traps.child->notes->entry),
               buffer_string(&advice), traps.remark);
}

_Noreturn static void give_up(void)
{
    child_end(traps.child, OUTCOME_UNUSABLE, "cannot watch the plugin's calls: %s",
              strerror(errno));
}

static void set_trap(void *unused, struct span name, size_t offset)
{
    (void)unused;
    const uintptr_t page_size = (uintptr_t)sysconf(_SC_PAGESIZE);
    char *slot = (char *)(traps.plugin_address + offset); // NOLINT(performance-no-int-to-ptr)
    for (size_t i = 0; i < traps.names.count; i++) {
        if (span_is(name, traps.names.items[i])) {
            if (mprotect(slot - (uintptr_t)slot % page_size, 1, PROT_READ | PROT_WRITE) != 0) {
                give_up();
            }
            const char *trap = traps.memory + i * TRAP_SIZE;
            memcpy(slot, &trap, sizeof trap);
        }
    }
}

static void set_traps(struct span file)
{
    const struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
    void *library = dlopen(traps.child->settings->path, RTLD_NOW | RTLD_NOLOAD);
    struct link_map *map = NULL;
    traps.memory =
        mmap(NULL, traps.names.count * TRAP_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (traps.memory == MAP_FAILED || !library || dlinfo(library, RTLD_DI_LINKMAP, &map) != 0 ||
        sigaction(SIGSEGV, &action, &traps.earlier) != 0) {
        give_up();
    }
    traps.plugin_address = map->l_addr;
    elf_visit_slots(file, set_trap, NULL);
}

bool import_check_start(struct child *child)
{
    SCOPED(contents) file = {0};
    SCOPED(words) symbols = {0};
    SCOPED(words) own = {0};
    struct buffer found = {0};
    struct error error;
    if (!contents_load(&file, child->settings->path, SIZE_MAX / 2, &error)) {
        child_end(child, OUTCOME_UNUSABLE, "%s: %s", child->settings->path, error.message);
    }
    if (!elf_add_imports(&symbols, file.bytes)) {
        CHILD_FAIL(child, "its imports cannot be read; validate a copy that has section headers");
    }
    const struct language_runtime *runtime = find_runtime(file.bytes);
    traps.child = child;
    traps.remark = runtime->remark;
    for (size_t i = 0; i < symbols.count; i++) {
        const struct span name = source_name(symbols.items[i]);
        if (!is_listed(runtime->allowed, name)) {
            words_add(is_listed(runtime->names, name) ? &traps.names : &own,
                      span_of(symbols.items[i]));
        }
    }
    imports_describe(&found, &own);
    if (found.length > 0) {
        CHILD_FAIL(child, "%s", buffer_string(&found));
    }
    if (traps.names.count > 0) {
        set_traps(file.bytes);
    }
    return traps.names.count > 0;
}
