#include "tools/record/keyboard.h"

#include "program/keys.h"
#include "util/number.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#define READ_SIZE (4 * KIB)
#define FOR_EVER (-1)

/* A terminal sends the bytes of one key together. */
#define KEY_MILLISECONDS 25

static struct span unread(const struct keyboard *keyboard)
{
    return span_from(buffer_span(&keyboard->pending), keyboard->taken);
}

/* False if nothing more has come in that time, or ever will. */
static bool read_more(struct keyboard *keyboard, int milliseconds)
{
    struct buffer *pending = &keyboard->pending;
    if (keyboard->taken == pending->length) {
        keyboard->taken = pending->length = 0;
    }
    if (keyboard->has_ended ||
        poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, milliseconds) == 0) {
        return false;
    }
    const ssize_t count = read(STDIN_FILENO, buffer_reserve(pending, READ_SIZE), READ_SIZE);
    pending->length += count > 0 ? (size_t)count : 0;
    keyboard->has_ended = count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR);
    /* EIO is a terminal that has hung up. */
    keyboard->failure = keyboard->has_ended && count < 0 && errno != EIO ? errno : 0;
    return !keyboard->has_ended;
}

struct span keyboard_ahead(struct keyboard *keyboard)
{
    read_more(keyboard, 0);
    return unread(keyboard);
}

static enum key_bytes take(struct keyboard *keyboard, struct key *key)
{
    for (bool is_all = false;;
         is_all = !read_more(keyboard, keyboard->is_terminal ? KEY_MILLISECONDS : FOR_EVER)) {
        struct span rest = unread(keyboard);
        const enum key_bytes outcome = key_take_bytes(&rest, is_all, key);
        if (outcome != KEY_BYTES_UNFINISHED) {
            keyboard->taken = keyboard->pending.length - rest.length;
            return outcome;
        }
    }
}

/* In a pipe, a line's end is Enter, with or without a carriage return. */
static void join_line_end(struct keyboard *keyboard, struct key *key)
{
    if (key->code == 'J' && key->modifiers == WITH_CTRL) {
        *key = (struct key){NAMED_KEY_ENTER, 0};
    } else if (key->code == NAMED_KEY_ENTER) {
        while (unread(keyboard).length == 0 && read_more(keyboard, FOR_EVER)) {
        }
        keyboard->taken += span_starts_with(unread(keyboard), span_of("\n"));
    }
}

/* On a terminal, an Escape that comes together with one more byte stands for Alt. */
static void join_alt(struct keyboard *keyboard, struct key *key)
{
    const struct span rest = unread(keyboard);
    if (key->code == NAMED_KEY_ESCAPE && rest.length == 1 && rest.bytes[0] != '\033' &&
        take(keyboard, key) == KEY_BYTES_TAKEN) {
        key->modifiers |= WITH_ALT;
    }
}

bool keyboard_next(struct keyboard *keyboard, struct key *key)
{
    while (unread(keyboard).length > 0 || read_more(keyboard, FOR_EVER)) {
        if (unread(keyboard).length > 0 && take(keyboard, key) == KEY_BYTES_TAKEN) {
            (keyboard->is_terminal ? join_alt : join_line_end)(keyboard, key);
            return true;
        }
    }
    return false;
}

void keyboard_free(struct keyboard *keyboard)
{
    buffer_free(&keyboard->pending);
}
