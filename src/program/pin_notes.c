#include "program/pin_notes.h"

#include "config.h"
#include "util/memory.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* The file is in memory, and a program opens it through /proc. So nothing is left to clear up, and
 * the program inherits no descriptor. */
struct pin_notes {
    int fd;
    char *path;
};

struct pin_notes *pin_notes_open(void)
{
    const int fd = memfd_create("gamehost-notes", MFD_CLOEXEC);
    if (fd < 0) {
        return NULL;
    }
    struct pin_notes *notes = allocate(1, sizeof *notes);
    *notes = (struct pin_notes){fd, format_string("/proc/%ld/fd/%d", (long)getpid(), fd)};
    return notes;
}

void pin_notes_close(struct pin_notes *notes)
{
    if (notes) {
        close(notes->fd);
        free(notes->path);
        free(notes);
    }
}

const char *pin_notes_path(const struct pin_notes *notes)
{
    return notes ? notes->path : NULL;
}

bool pin_notes_has(const struct pin_notes *notes, enum pin_note note)
{
    char byte = 0;
    return notes && pread(notes->fd, &byte, 1, note) == 1 && byte != 0;
}

static const char *likely_cause(const struct pin_notes *notes)
{
    if (notes && !pin_notes_has(notes, PIN_NOTE_LOADED)) {
        return "it did not load the pinning library, as a static or setgid binary does not";
    }
    if (!HAVE_JDK && pin_notes_has(notes, PIN_NOTE_JAVA)) {
        return NO_JAVA_MESSAGE;
    }
    if (pin_notes_has(notes, PIN_NOTE_TIMER)) {
        return "it reads the clock after a timer or a timeout, and how many of those pass differs "
               "from run to run";
    }
    return NULL;
}

void pin_notes_explain(const struct pin_notes *notes, struct error *cause)
{
    const char *known = likely_cause(notes);
    if (known) {
        set_error(cause, "%s", known);
        return;
    }
    set_error(
        cause,
        "it depends on something that is not pinned, such as %s%san address, the order of its "
        "threads, a file outside its folder, or a static or setgid program that it starts",
        pin_notes_has(notes, PIN_NOTE_RUNNING_CLOCK) ? "the monotonic clock, " : "",
        pin_notes_has(notes, PIN_NOTE_PROCESS_NUMBER) ? "its process number, " : "");
}
