/* Times the hint through the game's table, on the size with the most solutions to compare.
 * Each board is a fresh deal. */
#include "host/instance.h"

#include <stdio.h>
#include <time.h>

enum {
    BOARDS = 500
};

/* CPU time, or a negative number if the game gave no hint. */
static double time_hint(struct instance *game)
{
    struct gamehost_hint hint;
    const clock_t start = clock();
    instance_hint(game, &hint);
    const double milliseconds = (double)(clock() - start) * 1000 / CLOCKS_PER_SEC;
    return hint.move[0] != '\0' ? milliseconds : -1;
}

int main(void)
{
    struct words arguments = {0};
    words_add(&arguments, span_of("--size=19"));
    struct instance *game = instance_create(&gamehost_plugin);
    double total = 0;
    double longest = 0;
    double last = 0;
    for (uint64_t seed = 0; seed < BOARDS && last >= 0; seed++) {
        instance_start(game, seed, &arguments);
        last = time_hint(game);
        total += last;
        longest = last > longest ? last : longest;
    }
    instance_destroy(game);
    words_free(&arguments);

    if (last < 0) {
        fputs("a dealt board got no hint\n", stderr);
        return 1;
    }
    printf("  %d boards: mean %.1f ms of CPU, longest %.1f ms\n", BOARDS, total / BOARDS, longest);
    return 0;
}
