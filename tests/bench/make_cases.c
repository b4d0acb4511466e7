/* make_cases FOLDER COUNT TURNS [pairs]: writes Lights Out transcripts, one file each, by playing
 * random presses. With "pairs" it writes NAME.in, NAME.out and NAME.args in their place. */
#include "host/instance.h"
#include "host/plugin.h"
#include "host/random.h"
#include "transcript/writer.h"
#include "util/file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct texts {
    struct buffer transcript, input, output, arguments;
};

static bool write_file(const char *folder, uint64_t number, const char *suffix, struct buffer *text)
{
    char *path = format_string("%s/%06" PRIu64 "%s", folder, number, suffix);
    const int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    const bool ok = fd >= 0 && write_all(fd, buffer_span(text)) && close(fd) == 0;
    if (!ok) {
        perror(path);
    }
    free(path);
    return ok;
}

static void add_output(struct texts *texts, const struct answer *answer)
{
    write_output(&texts->transcript, answer->output);
    buffer_add(&texts->output, answer->output);
}

static struct texts play_case(struct instance *instance, struct random *random, uint64_t turns)
{
    struct texts texts = {0};
    struct words arguments = {0};
    buffer_print(&texts.arguments, "%" PRIu64, 1 + random_below(random, (1 << 25) - 1));
    words_add(&arguments, buffer_span(&texts.arguments));
    buffer_add_byte(&texts.arguments, '\n');
    write_heading(&texts.transcript, NULL,
                  &(struct setup){.game = "lightsout", .arguments = &arguments, .seed = 1});
    add_output(&texts, instance_start(instance, 1, &arguments));
    for (uint64_t turn = 0; turn < turns && !instance_is_over(instance); turn++) {
        const char row = (char)('1' + random_below(random, 5));
        const char press[] = {row, ' ', (char)('1' + random_below(random, 5)), '\0'};
        write_input(&texts.transcript, span_of(press));
        buffer_print(&texts.input, "%s\n", press);
        add_output(&texts, instance_feed(instance, span_of(press)));
    }
    write_ending(&texts.transcript,
                 (struct ending){instance_is_over(instance) ? ENDING_EXIT : ENDING_WAITING, 0});
    instance_finish(instance);
    words_free(&arguments);
    return texts;
}

static bool write_case(const char *folder, uint64_t number, struct texts *texts, bool is_pair)
{
    const bool ok = is_pair ? write_file(folder, number, ".in", &texts->input) &&
                                  write_file(folder, number, ".out", &texts->output) &&
                                  write_file(folder, number, ".args", &texts->arguments)
                            : write_file(folder, number, ".transcript", &texts->transcript);
    buffer_free(&texts->transcript);
    buffer_free(&texts->input);
    buffer_free(&texts->output);
    buffer_free(&texts->arguments);
    return ok;
}

int main(int argc, char **argv)
{
    uint64_t count = 0;
    uint64_t turns = 0;
    struct error error = {"usage: make_cases FOLDER COUNT TURNS [pairs]"};
    const bool is_usage =
        argc >= 4 && parse_whole(span_of(argv[2]), &count) && parse_whole(span_of(argv[3]), &turns);
    struct plugin *plugin =
        is_usage ? plugin_load(&(struct words){0}, "plugins/lightsout.so", &error) : NULL;
    if (!plugin) {
        complain("%s", error.message);
        return STATUS_USAGE;
    }
    struct instance *instance = instance_create(&plugin->game);
    struct random random = {1};
    bool ok = true;
    for (uint64_t number = 0; ok && number < count; number++) {
        struct texts texts = play_case(instance, &random, turns);
        ok = write_case(argv[1], number, &texts, argc > 4);
    }
    instance_destroy(instance);
    plugin_unload(plugin);
    return ok ? STATUS_OK : STATUS_FAILED;
}
