#include "tools/validate/player.h"

#include "tools/inputs.h"

#include <inttypes.h>

#define SHARE_COMPARED 4
#define SHARE_FROM_TRANSCRIPTS 4
#define KEYS_COUNTED 100 /* Past this many that work, none is named: the lists are searched. */
#define KEYS_SHOWN 5

/* How far the plays got, for the line under the check of play. */
struct play_counts {
    uint64_t games, lines;
    uint64_t results[GAMEHOST_ENDED + 1];

    /* Lines of actions and keys. They may be rejected, but one that always is may be misspelt. */
    struct words rejected_keys, taken_keys;
};

static void describe_counts(const struct play_counts *counts, struct error *detail)
{
    const uint64_t *results = counts->results;
    const uint64_t endings = results[GAMEHOST_WON] + results[GAMEHOST_LOST] +
                             results[GAMEHOST_DRAWN] + results[GAMEHOST_ENDED];
    const uint64_t moves = endings + results[GAMEHOST_ACCEPTED];
    SCOPED(buffer) text = {0};
    buffer_print(&text, "games: %" PRIu64 " (%" PRIu64 " won, %" PRIu64 " lost", counts->games,
                 results[GAMEHOST_WON], results[GAMEHOST_LOST]);
    if (results[GAMEHOST_DRAWN] > 0) {
        buffer_print(&text, ", %" PRIu64 " drawn", results[GAMEHOST_DRAWN]);
    }
    if (results[GAMEHOST_ENDED] > 0) {
        buffer_print(&text, ", %" PRIu64 " ended", results[GAMEHOST_ENDED]);
    }
    buffer_print(&text, "); lines: %" PRIu64 " (%" PRIu64 " rejected)", counts->lines,
                 results[GAMEHOST_REJECTED]);
    if (moves == 0) {
        buffer_add_text(
            &text, "\nno legal move was found, so little was tested; a view or hints supply them");
    } else if (endings == 0) {
        buffer_add_text(&text, "\nno game reached an ending, so none was tested; put the "
                               "transcript of a whole game beside the plugin");
    }
    for (size_t i = 0, named = 0; i < counts->rejected_keys.count && named < KEYS_SHOWN; i++) {
        const char *line = counts->rejected_keys.items[i];
        if (counts->taken_keys.count < KEYS_COUNTED && !words_contain(&counts->taken_keys, line)) {
            buffer_print(&text, "%s'%s'",
                         named++ == 0 ? "\nkeys whose line was always rejected: " : ", ", line);
        }
    }
    SCOPED(buffer) shown = {0};
    add_visible_lines(&shown, buffer_span(&text));
    set_error(detail, "%s", buffer_string(&shown));
}

/* Of each 100 lines, how many are of each kind. The rest are garbage. */
struct line_mix {
    unsigned hints, legal, guesses, near_misses;
    size_t line_limit;
};

/* Only hints reach a win, only long plays fill a buffer, and only garbage tries a parser. */
static const struct line_mix mixes[] = {
    {20, 30, 15, 15, 30}, {90, 0, 4, 3, 100},  {0, 100, 0, 0, 30},  {0, 15, 25, 30, 30},
    {30, 50, 10, 5, 30},  {0, 40, 40, 10, 30}, {0, 80, 10, 5, 400},
};

struct random_player {
    struct checked_instance checked;
    struct random random;
    const struct line_mix *mix;
    struct words accepted;    /* Stands in for the legal moves of a game that offers none. */
    struct buffer vocabulary; /* The game's help, and its screen. */
    struct buffer line;
};

static void random_player_free(struct random_player *player)
{
    checked_instance_free(&player->checked);
    words_free(&player->accepted);
    buffer_free(&player->vocabulary);
    buffer_free(&player->line);
}

/* Apart from the game's own numbers, which start from the same seed. */
static struct random random_for(uint64_t seed)
{
    return (struct random){~seed};
}

static const char *pick_legal(struct random_player *player)
{
    const struct checked_instance *checked = &player->checked;
    if (checked->scene.beat_milliseconds > 0 && random_below(&player->random, 2) == 0) {
        return checked->game.beat_line;
    }
    /* The nth line replaces the choice with a chance of 1 in n, so all are equally likely. */
    const char *offered = NULL;
    for (size_t i = 0; i < checked->offer_count; i++) {
        offered = random_below(&player->random, i + 1) == 0 ? checked->offers[i] : offered;
    }
    const size_t count = player->accepted.count;
    /* Now and then none, or the first line that was accepted would be the only one ever tried. */
    const size_t index = (size_t)random_below(&player->random, count + count / 4 + 1);
    return offered || index >= count ? offered : player->accepted.items[index];
}

/* A game that reads a list of words takes little else. */
static struct span pick_vocabulary(struct random_player *player)
{
    const struct file_set *files = instance_files(player->checked.instance);
    const uint64_t index = files->count > 0 ? random_below(&player->random, 2 * files->count) : 0;
    return buffer_span(index < files->count ? &files->files[index].bytes : &player->vocabulary);
}

static void choose_line(struct random_player *player)
{
    struct checked_instance *checked = &player->checked;
    const struct line_mix *mix = player->mix;
    const uint64_t roll = random_below(&player->random, 100);
    const unsigned moves = mix->hints + mix->legal;
    const unsigned plausible = moves + mix->guesses;
    buffer_set(&player->vocabulary, span_of(checked->game.moves ? checked->game.moves : ""));
    buffer_add(&player->vocabulary, checked_show(checked)->output);
    checked_view(checked);
    const char *legal = pick_legal(player);
    struct span hinted = span_of("");
    if (roll < mix->hints) {
        checked_add_notes(checked);
        hinted = span_of(checked_hint(checked)->move);
    }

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

/* Adds the player's line to the script, if there is room, and plays it. `counts` may be NULL. */
static void play_line(struct random_player *player, struct play_counts *counts)
{
    struct child_notes *notes = player->checked.child->notes;
    struct script *script = &notes->script;
    const struct span line = buffer_span(&player->line);
    if (line.length >= MIN(INPUT_LINE_LIMIT, sizeof script->text - script->length)) {
        return;
    }
    memcpy(script->text + script->length, line.bytes, line.length);
    script->length += line.length;
    script->text[script->length++] = '\n';
    notes->reached = script->length;
    const enum gamehost_result result = checked_feed(&player->checked, line)->result;
    if (result == GAMEHOST_ACCEPTED) {
        words_add(&player->accepted, line);
    }
    if (counts) {
        struct words *keys =
            result == GAMEHOST_REJECTED ? &counts->rejected_keys : &counts->taken_keys;
        counts->lines++;
        counts->results[result]++;
        if (checked_find_offer(&player->checked, line) == OFFER_KEY && keys->count < KEYS_COUNTED &&
            !words_contain(keys, buffer_string(&player->line))) {
            words_add(keys, line);
        }
    }
}

/* Adds a play to the child's script, which has been begun. It plays it too, to learn what is
 * legal, and calls every entry between the lines. The first `known_lines` are those of the script's
 * transcript, and `seed` chooses the rest. */
static void play_at_random(struct child *child, uint64_t seed, size_t known_lines,
                           struct play_counts *counts)
{
    const struct known_play *known = child->notes->script.known;
    SCOPED(random_player) player = {
        .checked.child = child, .random = random_for(seed), .mix = &mixes[seed % COUNT_OF(mixes)]};
    const struct answer *opening = checked_start(&player.checked, child->notes->script.seed);
    if (opening->result == GAMEHOST_REJECTED) {
        if (known) {
            return;
        }
        struct error refusal;
        instance_describe_rejection(opening->output, "the game does not start", &refusal);
        child_end(child, OUTCOME_UNUSABLE, "%s", refusal.message);
    }
    if (known) {
        words_add_all(&player.accepted, &known->lines);
    }
    const size_t limit = known_lines + player.mix->line_limit;
    for (size_t i = 0; i < limit && !checked_is_over(&player.checked); i++) {
        choose_line(&player);
        if (known && i < known_lines) {
            buffer_set(&player.line, span_of(known->lines.items[i]));
        }
        play_line(&player, counts);
    }
    checked_view(&player.checked);
}

static struct script *begin_script(struct child_notes *notes, uint64_t seed)
{
    notes->script.seed = seed;
    notes->script.preset = 0;
    notes->script.known = NULL;
    notes->script.has_argument = false;
    notes->script.length = 0;
    notes->has_script = true;
    notes->reached = 0;
    return &notes->script;
}

/* The first round follows each transcript to its end, and later ones leave it at a random line. */
static void play_on_from_transcript(struct child *child, uint64_t index, struct play_counts *counts)
{
    const struct validator_settings *settings = child->settings;
    const struct known_play *known = &settings->known[index % settings->known_count];
    const uint64_t seed = settings->first_seed + index;
    size_t lines = known->lines.count;
    if (index >= settings->known_count) {
        lines = (size_t)random_below(&(struct random){seed}, lines + 1);
    }
    begin_script(child->notes, known->seed)->known = known;
    play_at_random(child, seed, lines, counts);
}

/* Writes a script with a made-up argument, and no input. */
static void choose_argument(struct child *child, uint64_t seed)
{
    struct script *script = begin_script(child->notes, seed);
    const char *help = child->game->options;
    struct random random = random_for(seed);
    SCOPED(buffer) argument = {0};
    add_random_argument(&argument, &random, span_of(help ? help : ""));
    script->has_argument = true;
    snprintf(script->argument, sizeof script->argument, "%s", buffer_string(&argument));
}

void play_games(struct child *child, enum check_plays plays, void (*rule)(struct child *child))
{
    const struct validator_settings *settings = child->settings;
    const struct gamehost_preset *presets = child->game->presets;
    for (size_t i = 0; plays == PLAYS_ARGUMENTS && presets && presets[i].name; i++) {
        begin_script(child->notes, settings->first_seed)->preset = i + 1;
        play_at_random(child, settings->first_seed, 0, NULL);
    }
    const uint64_t share = plays == PLAYS_SOME ? SHARE_COMPARED : 1;
    const uint64_t games = (settings->games + share - 1) / share;
    uint64_t total = games;
    if (settings->known_count > 0 && plays != PLAYS_ARGUMENTS) {
        total += settings->known_count + games / SHARE_FROM_TRANSCRIPTS;
    }
    struct play_counts counts = {.games = total};
    struct play_counts *wanted = plays == PLAYS_RANDOM ? &counts : NULL;
    child->notes->progress = progress_start("games", total);
    for (uint64_t i = 0; i < total; i++) {
        const uint64_t seed = settings->first_seed + i;
        progress_show(&child->notes->progress, i);
        if (plays == PLAYS_ARGUMENTS) {
            choose_argument(child, seed);
        } else if (i < games) {
            begin_script(child->notes, seed);
            play_at_random(child, seed, 0, wanted);
        } else {
            play_on_from_transcript(child, i - games, wanted);
        }
        if (plays != PLAYS_RANDOM) {
            child->notes->reached = 0;
            rule(child);
        }
    }
    if (plays == PLAYS_RANDOM) {
        describe_counts(&counts, &child->notes->detail);
    }
    words_free(&counts.rejected_keys);
    words_free(&counts.taken_keys);
}
