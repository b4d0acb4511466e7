#include "author/validator/symbols.h"

#include <link.h>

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

bool symbols_add_imports(struct words *names, struct span file)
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
