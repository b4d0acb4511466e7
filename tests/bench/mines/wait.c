/* wait GAMES SEED ARGUMENT...: follows hints, and prints the longest that a player waited for one
 * and for a move, in CPU time. */
#include "host/instance.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct longest {
    double hint, move; /* In milliseconds. */
    long estimates;
};

static void note_wait(double *longest, clock_t start)
{
    const double wait = (double)(clock() - start) * 1000 / CLOCKS_PER_SEC;
    *longest = wait > *longest ? wait : *longest;
}

static void play(struct instance *instance, struct longest *longest)
{
    enum gamehost_result result = GAMEHOST_ACCEPTED;
    while (result == GAMEHOST_ACCEPTED && !instance_is_over(instance)) {
        struct gamehost_hint hint;
        clock_t start = clock();
        instance_hint(instance, &hint);
        note_wait(&longest->hint, start);
        longest->estimates += strstr(hint.reason, "estimate") != NULL;
        start = clock();
        result = instance_feed(instance, span_of(hint.move))->result;
        note_wait(&longest->move, start);
    }
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: wait GAMES SEED ARGUMENT...\n", stderr);
        return 2;
    }
    const uint64_t games = strtoull(argv[1], NULL, 10);
    const uint64_t seed = strtoull(argv[2], NULL, 10);
    struct words arguments = {0};
    for (int i = 3; i < argc; i++) {
        words_add(&arguments, span_of(argv[i]));
    }
    struct instance *instance = instance_create(&gamehost_plugin);
    instance_set_muted(instance, true);
    struct longest longest = {0};
    for (uint64_t i = 0; i < games; i++) {
        instance_start(instance, seed + i, &arguments);
        play(instance, &longest);
    }
    printf("hint %.1f ms, move %.1f ms, %ld estimates\n", longest.hint, longest.move,
           longest.estimates);
    instance_destroy(instance);
    words_free(&arguments);
    return EXIT_SUCCESS;
}
