#include "tools/validate/checks.h"

#include "host/plugin.h"
#include "tools/validate/compare.h"
#include "tools/validate/import_check.h"
#include "tools/validate/random_player.h"
#include "tools/validate/rules.h"
#include "util/memory.h"

#include <inttypes.h>
#include <stddef.h>

#define SHARE_COMPARED 4

/* Loading has checked what the host cannot do without. */
static bool check_vtable(struct child *child)
{
    const struct gamehost_game *game = child->game;
    const size_t size =
        game->abi_version == 1 ? offsetof(struct gamehost_game, presets) : sizeof *game;
    if (game->size != size) {
        CHILD_FAIL(child, "its .size is %" PRIu32 "; set .size = sizeof(struct gamehost_game)",
                   game->size);
    }
    if (game->summary[0] == '\0' || strchr(game->summary, '\n')) {
        CHILD_FAIL(child, "its .summary must be one line of text, with no newline");
    }
    if (game->flags != game_flags(game)) {
        CHILD_FAIL(child, "its .flags hold a bit that is no gamehost_flag");
    }
    if (game->notes && !game->view) {
        CHILD_FAIL(child, "it has .notes, but no .view for them to be added to");
    }
    return false;
}

const struct plugin_check checks[] = {
    {"vtable", "it loads, with the right symbol, ABI version, size and entries",
     .prepare = check_vtable, .is_prerequisite = true},
    {"imports", "it imports nothing that would break replay", .prepare = import_check_start,
     .rule = rule_survives, .plays = PLAYS_ALL},
    {"play", "it survives random play, with legal moves and garbage", .rule = rule_survives,
     .plays = PLAYS_RANDOM, .is_prerequisite = true},
    {"arguments", "it survives bad arguments, and says what is wrong", .rule = rule_survives,
     .plays = PLAYS_ARGUMENTS},
    {"clicks", "the view is well formed, and its moves are legal", .rule = rule_view_is_legal,
     .plays = PLAYS_ALL, .needs = ENTRY_VIEW},
    {"advice", "the hints are legal moves", .rule = rule_hints_are_legal, .plays = PLAYS_ALL,
     .needs = ENTRY_HINT},
    {"repeat", "the same seed and input give the same output", .rule = compare_repeated,
     .plays = PLAYS_SOME, .is_prerequisite = true},
    {"instances", "two games at once leave each other alone", .rule = compare_interleaved,
     .plays = PLAYS_SOME},
    {"muted", "it plays the same while muted", .rule = compare_muted, .plays = PLAYS_SOME},
    {"rejected", "a rejected line changes nothing", .rule = compare_without_rejected,
     .plays = PLAYS_SOME},
    {"show", "show() changes nothing", .rule = compare_with_show, .plays = PLAYS_SOME},
    {"view", "view() changes nothing", .rule = compare_with_view, .plays = PLAYS_SOME,
     .needs = ENTRY_VIEW},
    {"hint", "hint() changes nothing", .rule = compare_with_hint, .plays = PLAYS_SOME,
     .needs = ENTRY_HINT},
};
const size_t check_count = COUNT_OF(checks);

static void judge_presets(struct child *child)
{
    const struct gamehost_preset *presets = child->game->presets;
    for (size_t i = 0; presets && presets[i].name; i++) {
        random_player_play(child, child->settings->first_seed, &presets[i], NULL);
    }
}

static void judge_games(struct child *child, const struct plugin_check *check)
{
    const struct validator_settings *settings = child->settings;
    const uint64_t share = check->plays == PLAYS_SOME ? SHARE_COMPARED : 1;
    const uint64_t games = (settings->games + share - 1) / share;
    struct play_counts counts = {0};
    child->notes->progress = progress_start("games", games);
    for (uint64_t i = 0; i < games; i++) {
        progress_show(&child->notes->progress, i);
        if (check->plays == PLAYS_ARGUMENTS) {
            random_player_choose_argument(child, settings->first_seed + i);
        } else {
            random_player_play(child, settings->first_seed + i, NULL,
                               check->plays == PLAYS_RANDOM ? &counts : NULL);
        }
        if (check->plays != PLAYS_RANDOM) {
            child->notes->reached = 0;
            check->rule(child);
        }
    }
    if (check->plays == PLAYS_RANDOM) {
        play_counts_describe(&counts, &child->notes->detail);
    }
    play_counts_free(&counts);
}

void check_everything(struct child *child, const void *context)
{
    const struct plugin_check *check = context;
    if ((check->needs == ENTRY_VIEW && !child->game->view) ||
        (check->needs == ENTRY_HINT && !child->game->hint)) {
        child_end(child, OUTCOME_SKIPPED, "the game has no %s", entry_name(check->needs));
    }
    if (check->prepare && !check->prepare(child)) {
        return;
    }
    if (child->notes->has_script) {
        check->rule(child);
    }
    if (check->plays == PLAYS_ARGUMENTS) {
        judge_presets(child);
    }
    judge_games(child, check);
}

void check_one_script(struct child *child, const void *context)
{
    const struct plugin_check *check = context;
    if (!check->prepare || check->prepare(child)) {
        check->rule(child);
    }
}
