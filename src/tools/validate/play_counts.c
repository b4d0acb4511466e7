#include "tools/validate/play_counts.h"

#include "util/memory.h"
#include "util/text.h"

#include <inttypes.h>

#define KEYS_COUNTED 100 /* Past this many that work, none is named: the lists are searched. */
#define KEYS_SHOWN 5

void play_counts_add(struct play_counts *counts, enum gamehost_result result, const char *key_line)
{
    struct words *keys = result == GAMEHOST_REJECTED ? &counts->rejected_keys : &counts->taken_keys;
    counts->results[result]++;
    if (key_line && keys->count < KEYS_COUNTED && !words_contain(keys, key_line)) {
        words_add(keys, span_of(key_line));
    }
}

static void add_unused_keys(struct buffer *out, const struct play_counts *counts)
{
    size_t shown = 0;
    for (size_t i = 0; i < counts->rejected_keys.count && shown < KEYS_SHOWN; i++) {
        const char *line = counts->rejected_keys.items[i];
        if (counts->taken_keys.count < KEYS_COUNTED && !words_contain(&counts->taken_keys, line)) {
            buffer_print(out, "%s'%s'",
                         shown++ == 0 ? "\nkeys whose line was always rejected: " : ", ", line);
        }
    }
}

void play_counts_describe(const struct play_counts *counts, struct error *detail)
{
    const uint64_t *results = counts->results;
    struct buffer text = {0};
    uint64_t lines = 0;
    for (size_t i = 0; i < COUNT_OF(counts->results); i++) {
        lines += results[i];
    }
    buffer_print(&text, "games: %" PRIu64 " (%" PRIu64 " won, %" PRIu64 " lost", counts->games,
                 results[GAMEHOST_WON], results[GAMEHOST_LOST]);
    if (results[GAMEHOST_DRAWN] > 0) {
        buffer_print(&text, ", %" PRIu64 " drawn", results[GAMEHOST_DRAWN]);
    }
    buffer_print(&text, "); lines: %" PRIu64 " (%" PRIu64 " rejected)", lines,
                 results[GAMEHOST_REJECTED]);
    if (lines ==
        results[GAMEHOST_REJECTED] + results[GAMEHOST_INCOMPLETE] + results[GAMEHOST_LEFT]) {
        buffer_add_text(
            &text, "\nno legal move was found, so little was tested; a view or hints supply them");
    }
    add_unused_keys(&text, counts);
    struct buffer shown = {0};
    add_visible_lines(&shown, buffer_span(&text));
    set_error(detail, "%s", buffer_string(&shown));
    buffer_free(&shown);
    buffer_free(&text);
}

void play_counts_free(struct play_counts *counts)
{
    words_free(&counts->rejected_keys);
    words_free(&counts->taken_keys);
}
