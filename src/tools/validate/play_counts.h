/* How far the random plays got, for the line under the check of play. Zeroed, it is empty. */
#ifndef TOOLS_VALIDATE_PLAY_COUNTS_H
#define TOOLS_VALIDATE_PLAY_COUNTS_H

#include "gamehost.h"
#include "util/words.h"

struct play_counts {
    uint64_t games;
    uint64_t results[GAMEHOST_DRAWN + 1];

    /* Lines of actions and keys. They may be rejected, but one that always is may be misspelt. */
    struct words rejected_keys, taken_keys;
};

/* `key_line` is the line if an action or a key types it, and else NULL. */
void play_counts_add(struct play_counts *counts, enum gamehost_result result, const char *key_line);

void play_counts_describe(const struct play_counts *counts, struct error *detail);
void play_counts_free(struct play_counts *counts);

#endif
