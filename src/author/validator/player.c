#include "author/validator/player.h"

#include "author/validator/invent.h"
#include "author/validator/offers.h"
#include "author/validator/probe.h"
#include "util/memory.h"

#include <stdio.h>

/* Of each 100 lines, how many are of each kind. The rest are garbage. */
struct habit {
    unsigned hints, legal, guesses, near_misses;
    size_t line_limit;
};

/* Only hints reach a win, only long plays fill a buffer, and only garbage tries a parser. */
static const struct habit habits[] = {
    {20, 30, 15, 15, 30},
    {90, 0, 4, 3, 100},
    {0, 100, 0, 0, 30},
    {0, 15, 25, 30, 30},
    {30, 50, 10, 5, 30},
    {0, 40, 40, 10, 30},
    {0, 80, 10, 5, SCRIPT_LINE_LIMIT},
};

struct player {
    struct trial *trial;
    struct probe *probe;
    struct random random;
    const struct habit *habit;
    struct words accepted;    /* Stands in for the legal moves of a game that offers none. */
    struct buffer vocabulary; /* The game's help, and its screen. */
    struct buffer line;
};

/* Apart from the game's own numbers, which start from the same seed. */
static struct random random_for(uint64_t seed)
{
    return (struct random){~seed};
}

static void begin_script(struct trial_notes *notes, uint64_t seed)
{
    script_reset(&notes->script, seed);
    notes->has_script = true;
    notes->reached = 0;
}

static void read_screen(struct player *player)
{
    const char *moves = player->trial->game->moves;
    buffer_set(&player->vocabulary, span_of(moves ? moves : ""));
    buffer_add(&player->vocabulary, probe_show(player->probe)->output);
}

static const char *pick_legal(struct player *player)
{
    const char *offered = offers_pick(probe_view(player->probe), &player->random);
    const size_t count = player->accepted.count;
    /* Now and then none, or the first line that was accepted would be the only one ever tried. */
    const size_t index = (size_t)random_below(&player->random, count + count / 4 + 1);
    return offered || index >= count ? offered : player->accepted.items[index];
}

static void choose_line(struct player *player)
{
    const struct habit *habit = player->habit;
    const uint64_t roll = random_below(&player->random, 100);
    const unsigned moves = habit->hints + habit->legal;
    const unsigned plausible = moves + habit->guesses;
    read_screen(player);
    const char *legal = pick_legal(player);
    struct span hinted = span_of(roll < habit->hints ? probe_hint(player->probe)->move : "");

    buffer_clear(&player->line);
    if (hinted.length > 0) {
        buffer_add(&player->line, span_take(&hinted, '\n'));
    } else if (roll < moves && legal) {
        buffer_add_text(&player->line, legal);
    } else if (roll < plausible) {
        invent_guess(&player->line, &player->random, buffer_span(&player->vocabulary));
    } else if (roll < plausible + habit->near_misses && legal) {
        invent_near_miss(&player->line, &player->random, span_of(legal));
    } else {
        invent_garbage(&player->line, &player->random);
    }
}

static void undoable_line(struct player *player, struct score *score)
{
    struct trial_notes *notes = player->trial->notes;
    choose_line(player);
    const struct span line = buffer_span(&player->line);
    if (line.length >= INPUT_LINE_LIMIT || !script_add_line(&notes->script, line)) {
        return;
    }
    notes->reached = notes->script.length;
    const enum gamehost_result result = probe_feed(player->probe, line)->result;
    score->results[result]++;
    if (result == GAMEHOST_ACCEPTED) {
        words_add(&player->accepted, line);
    }
}

void player_play(struct trial *trial, uint64_t seed, struct score *score)
{
    begin_script(trial->notes, seed);
    struct player player = {
        .trial = trial,
        .probe = probe_create(trial),
        .random = random_for(seed),
        .habit = &habits[seed % COUNT_OF(habits)],
    };
    const struct answer *answer = probe_start(player.probe, seed);
    if (answer->result == GAMEHOST_REJECTED) {
        struct error refusal;
        instance_describe_rejection(answer, "the game does not start", &refusal);
        trial_end(trial, OUTCOME_UNUSABLE, "%s", refusal.message);
    }
    for (size_t i = 0; i < player.habit->line_limit && !probe_is_over(player.probe); i++) {
        undoable_line(&player, score);
    }
    probe_view(player.probe);
    probe_destroy(player.probe);
    words_free(&player.accepted);
    buffer_free(&player.vocabulary);
    buffer_free(&player.line);
}

void player_make_up_argument(struct trial *trial, uint64_t seed)
{
    struct script *script = &trial->notes->script;
    const char *help = trial->game->options;
    struct random random = random_for(seed);
    struct buffer argument = {0};
    invent_argument(&argument, &random, span_of(help ? help : ""));
    begin_script(trial->notes, seed);
    script->has_argument = true;
    snprintf(script->argument, sizeof script->argument, "%s", buffer_string(&argument));
    buffer_free(&argument);
}
