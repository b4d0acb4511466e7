#include "play/tui/terminfo.h"

#include "util/memory.h"

#include <curses.h>
#include <stdlib.h>
#include <term.h>
#include <unistd.h>

bool terminfo_check(struct error *reason)
{
    int problem = 0;
    if (setupterm(NULL, STDOUT_FILENO, &problem) != OK) {
        return FAIL(reason, "the full screen does not know the terminal TERM=%s", getenv("TERM"));
    }
    const bool can_address = cursor_address != NULL;
    del_curterm(cur_term);
    return can_address || FAIL(reason, "the terminal TERM=%s has no full screen", getenv("TERM"));
}

bool terminfo_has_mouse(void)
{
    return key_mouse != NULL;
}

/* Leaves out the delays, written "$<5>", which only tputs() would carry out. */
static void add_capability(struct buffer *out, const char *capability)
{
    for (struct span rest = span_of(capability ? capability : ""); rest.length > 0;) {
        if (span_starts_with(rest, span_of("$<"))) {
            span_take(&rest, '>');
        } else {
            buffer_add_byte(out, rest.bytes[0]);
            rest = span_from(rest, 1);
        }
    }
}

void terminfo_add_restore_codes(struct buffer *out)
{
    const char *const steps[] = {exit_attribute_mode, orig_pair,     clear_screen,
                                 exit_ca_mode,        cursor_normal, keypad_local};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        add_capability(out, steps[i]);
    }
}
