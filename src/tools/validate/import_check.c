#include "tools/validate/import_check.h"

#include "tools/validate/elf_file.h"
#include "tools/validate/imports.h"
#include "util/file.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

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
    struct contents file = {0};
    struct words symbols = {0};
    struct words own = {0};
    struct buffer found = {0};
    struct error error;
    if (!contents_load(&file, child->settings->path, SIZE_MAX / 2, &error)) {
        child_end(child, OUTCOME_UNUSABLE, "%s: %s", child->settings->path, error.message);
    }
    if (!elf_add_imports(&symbols, file.bytes)) {
        CHILD_FAIL(child, "its imports cannot be read; validate a copy that has section headers");
    }
    traps.child = child;
    traps.remark = imports_divide(&symbols, file.bytes, &own, &traps.names);
    imports_describe(&found, &own);
    if (found.length > 0) {
        CHILD_FAIL(child, "%s", buffer_string(&found));
    }
    if (traps.names.count > 0) {
        set_traps(file.bytes);
    }
    words_free(&own);
    words_free(&symbols);
    contents_free(&file);
    return traps.names.count > 0;
}
