#include "play/tui/key_row.h"

#include "util/buffer.h"
#include "util/memory.h"

#define SHORTEST_RANGE 3

static const int arrows[] = {INPUT_UP, INPUT_DOWN, INPUT_LEFT, INPUT_RIGHT};

static void add_name(struct buffer *out, int key)
{
    static const char *const names[INPUT_COUNT] = {
        [' '] = "Space",
        [INPUT_ENTER] = "Enter",
        [INPUT_ESCAPE] = "Esc",
        [INPUT_BACKSPACE] = "Backspace",
        [INPUT_DELETE] = "Del",
        [INPUT_UP] = "Up",
        [INPUT_DOWN] = "Down",
        [INPUT_LEFT] = "Left",
        [INPUT_RIGHT] = "Right",
        [INPUT_PAGE_UP] = "PgUp",
        [INPUT_PAGE_DOWN] = "PgDn",
        [INPUT_HOME] = "Home",
        [INPUT_END] = "End",
    };
    if (names[key]) {
        buffer_add_text(out, names[key]);
    } else {
        buffer_add_byte(out, (char)key);
    }
}

/* Takes out of a set of keys those that go without saying: a capital beside its small letter, and
 * the four arrows together. Returns whether it held the arrows. */
static bool shorten(bool is_listed[INPUT_COUNT])
{
    for (int key = 'a'; key <= 'z'; key++) {
        is_listed[key - 'a' + 'A'] &= !is_listed[key];
    }
    bool has_arrows = true;
    for (size_t i = 0; i < COUNT_OF(arrows); i++) {
        has_arrows = has_arrows && is_listed[arrows[i]];
    }
    for (size_t i = 0; has_arrows && i < COUNT_OF(arrows); i++) {
        is_listed[arrows[i]] = false;
    }
    return has_arrows;
}

/* Adds the key, or the range of characters that it lies in, and takes those out of the set. */
static void add_range(struct buffer *out, bool is_listed[INPUT_COUNT], int key)
{
    int first = key;
    int last = key;
    while (first > '!' && first <= '~' && is_listed[first - 1]) {
        first--;
    }
    while (last > ' ' && last < '~' && is_listed[last + 1]) {
        last++;
    }
    if (last - first + 1 < SHORTEST_RANGE) {
        first = last = key;
        add_name(out, key);
    } else {
        buffer_print(out, "%c-%c", first, last);
    }
    memset(is_listed + first, 0, (size_t)last - (size_t)first + 1);
}

static void add_names(struct buffer *out, const int *keys, size_t count)
{
    bool is_listed[INPUT_COUNT] = {0};
    for (size_t i = 0; i < count; i++) {
        is_listed[keys[i]] = true;
    }
    buffer_add_text(out, shorten(is_listed) ? "Arrows" : "");
    for (size_t i = 0; i < count; i++) {
        if (is_listed[keys[i]]) {
            buffer_add_text(out, out->length > 0 ? " " : "");
            add_range(out, is_listed, keys[i]);
        }
    }
}

void key_row_add_group(struct key_row *row, const int *keys, size_t count, const char *meaning)
{
    if (row->count == KEY_ROW_LIMIT) {
        return;
    }
    struct key_label *label = &row->labels[row->count++];
    *label = (struct key_label){.key = count == 1 ? keys[0] : INPUT_NONE, .meaning = meaning};
    struct buffer names = {0};
    add_names(&names, keys, count);
    if (names.length >= sizeof label->keys) {
        names.length = sizeof label->keys - sizeof "...";
        buffer_add_text(&names, "...");
    }
    memcpy(label->keys, buffer_string(&names), names.length);
    buffer_free(&names);
}

void key_row_add(struct key_row *row, int key, const char *meaning)
{
    key_row_add_group(row, &key, 1, meaning);
}

void key_row_add_arrows(struct key_row *row, const char *meaning)
{
    key_row_add_group(row, arrows, COUNT_OF(arrows), meaning);
}
