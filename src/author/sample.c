#include "author/sample.h"

#include "host/instance.h"
#include "transcript/writer.h"

/* The game is compiled in, under a name that no plugin's own symbol can bind to. */
#define gamehost_plugin sample_game
#include "author/template/game.c" // NOLINT(bugprone-suspicious-include)

#define TITLE "a bad move, then a win"
#define INPUT "4\n3\n2\n3\n1\n"

void sample_write_transcript(struct buffer *out, const char *name)
{
    const struct words no_arguments = {0};
    const struct deal deal = {name, &no_arguments, DEFAULT_SEED};
    struct instance *instance = instance_create(&sample_game);
    write_heading(out, TITLE, &deal);
    write_output(out, instance_start(instance, deal.seed, deal.arguments)->output);
    for (struct span rest = span_of(INPUT); rest.length > 0 && !instance_is_over(instance);) {
        const struct span line = span_take(&rest, '\n');
        write_input(out, line);
        write_output(out, instance_feed(instance, line)->output);
    }
    write_ending(
        out, (struct ending){.kind = instance_is_over(instance) ? ENDING_EXIT : ENDING_WAITING});
    instance_destroy(instance);
}
