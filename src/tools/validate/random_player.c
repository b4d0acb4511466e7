#include "tools/validate/random_player.h"

#include "tools/validate/checked_instance.h"
#include "tools/validate/offered_lines.h"
#include "tools/validate/random_input.h"
#include "util/memory.h"

#include <stdio.h>

/* Of each 100 lines, how many are of each kind. The rest are garbage. */
struct line_mix {
    unsigned hints, legal, guesses, near_misses;
    size_t line_limit;
};

/* Only hints reach a win, only long plays fill a buffer, and only garbage tries a parser. */
static const struct line_mix mixes[] = {
    {20, 30, 15, 15, 30},
    {90, 0, 4, 3, 100},
    {0, 100, 0, 0, 30},
    {0, 15, 25, 30, 30},
    {30, 50, 10, 5, 30},
    {0, 40, 40, 10, 30},
    {0, 80, 10, 5, SCRIPT_LINE_LIMIT},
};

struct random_player {
    struct child *child;
    struct checked_instance *instance;
    struct random random;
    const struct line_mix *mix;
    struct words accepted;    /* Stands in for the legal moves of a game that offers none. */
    struct buffer vocabulary; /* The game's help, and its screen. */
    struct buffer line;
    const struct scene *scene;
    struct play_counts *counts; /* May be NULL. */
};

/* Apart from the game's own numbers, which start from the same seed. */
static struct random random_for(uint64_t seed)
{
    return (struct random){~seed};
}

static void begin_script(struct child_notes *notes, uint64_t seed)
{
    script_reset(&notes->script, seed);
    notes->has_script = true;
    notes->reached = 0;
}

static void read_screen(struct random_player *player)
{
    const char *moves = player->child->game->moves;
    buffer_set(&player->vocabulary, span_of(moves ? moves : ""));
    buffer_add(&player->vocabulary, checked_show(player->instance)->output);
}

static const char *pick_legal(struct random_player *player)
{
    const char *offered = offered_lines_pick(player->scene, &player->random);
    const size_t count = player->accepted.count;
    /* Now and then none, or the first line that was accepted would be the only one ever tried. */
    const size_t index = (size_t)random_below(&player->random, count + count / 4 + 1);
    return offered || index >= count ? offered : player->accepted.items[index];
}

/* A game that reads a list of words takes little else. */
static struct span pick_vocabulary(struct random_player *player)
{
    const struct file_set *files = checked_files(player->instance);
    const uint64_t index = files->count > 0 ? random_below(&player->random, 2 * files->count) : 0;
    return buffer_span(index < files->count ? &files->files[index].bytes : &player->vocabulary);
}

static void choose_line(struct random_player *player)
{
    const struct line_mix *mix = player->mix;
    const uint64_t roll = random_below(&player->random, 100);
    const unsigned moves = mix->hints + mix->legal;
    const unsigned plausible = moves + mix->guesses;
    read_screen(player);
    player->scene = checked_view(player->instance);
    const char *legal = pick_legal(player);
    if (roll < mix->hints) {
        checked_add_notes(player->instance);
    }
    struct span hinted = span_of(roll < mix->hints ? checked_hint(player->instance)->move : "");

    buffer_clear(&player->line);
    if (hinted.length > 0) {
        buffer_add(&player->line, span_take(&hinted, '\n'));
    } else if (roll < moves && legal) {
        buffer_add_text(&player->line, legal);
    } else if (roll < plausible) {
        add_random_guess(&player->line, &player->random, pick_vocabulary(player));
    } else if (roll < plausible + mix->near_misses && legal) {
        add_random_near_miss(&player->line, &player->random, span_of(legal));
    } else {
        add_random_garbage(&player->line, &player->random);
    }
}

static void play_line(struct random_player *player)
{
    struct child_notes *notes = player->child->notes;
    choose_line(player);
    const struct span line = buffer_span(&player->line);
    if (line.length >= INPUT_LINE_LIMIT || !script_add_line(&notes->script, line)) {
        return;
    }
    notes->reached = notes->script.length;
    const enum gamehost_result result = checked_feed(player->instance, line)->result;
    if (player->counts) {
        const bool is_key = offered_lines_find(player->scene, line) == OFFER_KEY;
        play_counts_add(player->counts, result, is_key ? buffer_string(&player->line) : NULL);
    }
    if (result == GAMEHOST_ACCEPTED) {
        words_add(&player->accepted, line);
    }
}

void random_player_play(struct child *child, uint64_t seed, const struct gamehost_preset *preset,
                        struct play_counts *counts)
{
    begin_script(child->notes, seed);
    child->notes->script.preset = preset ? (size_t)(preset - child->game->presets) + 1 : 0;
    if (counts) {
        counts->games++;
    }
    struct random_player player = {
        .child = child,
        .instance = checked_create(child),
        .random = random_for(seed),
        .mix = &mixes[seed % COUNT_OF(mixes)],
        .counts = counts,
    };
    const struct answer *answer = checked_start(player.instance, seed);
    if (answer->result == GAMEHOST_REJECTED) {
        struct error refusal;
        instance_describe_rejection(answer->output, "the game does not start", &refusal);
        child_end(child, OUTCOME_UNUSABLE, "%s", refusal.message);
    }
    for (size_t i = 0; i < player.mix->line_limit && !checked_is_over(player.instance); i++) {
        play_line(&player);
    }
    checked_view(player.instance);
    checked_destroy(player.instance);
    words_free(&player.accepted);
    buffer_free(&player.vocabulary);
    buffer_free(&player.line);
}

void random_player_choose_argument(struct child *child, uint64_t seed)
{
    struct script *script = &child->notes->script;
    const char *help = child->game->options;
    struct random random = random_for(seed);
    struct buffer argument = {0};
    add_random_argument(&argument, &random, span_of(help ? help : ""));
    begin_script(child->notes, seed);
    script->has_argument = true;
    snprintf(script->argument, sizeof script->argument, "%s", buffer_string(&argument));
    buffer_free(&argument);
}
