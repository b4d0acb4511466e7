/* deal COUNT SEED: deals no-guess expert boards through the plugin's table, opening a different
 * cell first each time, as the peer does. */
#include "host/instance.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: deal COUNT SEED\n", stderr);
        return 2;
    }
    const uint64_t count = strtoull(argv[1], NULL, 10);
    const uint64_t seed = strtoull(argv[2], NULL, 10);
    struct words arguments = {0};
    words_add(&arguments, span_of("--level=expert"));
    words_add(&arguments, span_of("--no-guess"));
    struct instance *instance = instance_create(&gamehost_plugin);
    bool is_dealt = true;
    for (uint64_t i = 0; i < count && is_dealt; i++) {
        char move[16];
        snprintf(move, sizeof move, "%d %d", (int)(i % 16 + 1), (int)(i / 16 % 30 + 1));
        instance_start(instance, seed + i, &arguments);
        is_dealt = instance_feed(instance, span_of(move))->result != GAMEHOST_REJECTED;
    }
    instance_destroy(instance);
    words_free(&arguments);
    if (!is_dealt) {
        fputs("deal: a board was not dealt\n", stderr);
    }
    return is_dealt ? EXIT_SUCCESS : EXIT_FAILURE;
}
