#include "tools/validate/elf_file.h"

#include <link.h>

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
