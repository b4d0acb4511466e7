#include "validator/checks.h"

#include "host/plugin.h"
#include "util/file.h"
#include "util/memory.h"
#include "validator/compare.h"
#include "validator/imports.h"
#include "validator/random_player.h"
#include "validator/rules.h"

#include <inttypes.h>

#define SHARE_COMPARED 4

/* Loading has checked what the host cannot do without. */
static void rule_vtable_is_sound(struct child *child)
{
    const struct gamehost_game *game = child->game;
    if (game->abi_version == GAMEHOST_ABI_VERSION && game->size != sizeof *game) {
        CHILD_FAIL(child, "its .size is %" PRIu32 "; set .size = sizeof(struct gamehost_game)",
                   game->size);
    }
    if (game->summary[0] == '\0' || strchr(game->summary, '\n')) {
        CHILD_FAIL(child, "its .summary must be one line of text, with no newline");
    }
    if (game->flags != game_flags(game)) {
        CHILD_FAIL(child, "its .flags hold a bit that is no gamehost_flag");
    }
}

static void rule_imports_are_safe(struct child *child)
{
    struct contents file = {0};
    struct words symbols = {0};
    struct buffer found = {0};
    struct error error;
    if (!contents_load(&file, child->settings->path, SIZE_MAX / 2, &error)) {
        child_end(child, OUTCOME_UNUSABLE, "%s: %s", child->settings->path, error.message);
    }
    if (!imports_read(&symbols, file.bytes)) {
        CHILD_FAIL(child, "its imports cannot be read; validate a copy that has section headers");
    }
    imports_describe(&found, &symbols);
    if (found.length > 0) {
        CHILD_FAIL(child, "%s", buffer_string(&found));
    }
    words_free(&symbols);
    contents_free(&file);
}

const struct plugin_check checks[] = {
    {"vtable", "it loads, with the right symbol, ABI version, size and entries",
     rule_vtable_is_sound, PLAYS_NONE, ENTRY_NONE, true},
    {"imports", "it imports nothing that would break replay", rule_imports_are_safe, PLAYS_NONE,
     ENTRY_NONE, false},
    {"play", "it survives random play, with legal moves and garbage", rule_survives, PLAYS_RANDOM,
     ENTRY_NONE, true},
    {"arguments", "it survives bad arguments, and says what is wrong", rule_survives,
     PLAYS_ARGUMENTS, ENTRY_NONE, false},
    {"clicks", "the view is well formed, and its moves are legal", rule_view_is_legal, PLAYS_ALL,
     ENTRY_VIEW, false},
    {"advice", "the hints are legal moves", rule_hints_are_legal, PLAYS_ALL, ENTRY_HINT, false},
    {"repeat", "the same seed and input give the same output", compare_repeated, PLAYS_SOME,
     ENTRY_NONE, true},
    {"instances", "two games at once leave each other alone", compare_interleaved, PLAYS_SOME,
     ENTRY_NONE, false},
    {"muted", "it plays the same while muted", compare_muted, PLAYS_SOME, ENTRY_NONE, false},
    {"rejected", "a rejected line changes nothing", compare_without_rejected, PLAYS_SOME,
     ENTRY_NONE, false},
    {"show", "show() changes nothing", compare_with_show, PLAYS_SOME, ENTRY_NONE, false},
    {"view", "view() changes nothing", compare_with_view, PLAYS_SOME, ENTRY_VIEW, false},
    {"hint", "hint() changes nothing", compare_with_hint, PLAYS_SOME, ENTRY_HINT, false},
};
const size_t check_count = COUNT_OF(checks);

static void describe_counts(struct error *detail, uint64_t games,
                            const struct result_counts *counts)
{
    const uint64_t *results = counts->results;
    uint64_t lines = 0;
    for (size_t i = 0; i < COUNT_OF(counts->results); i++) {
        lines += results[i];
    }
    const uint64_t moves = lines - results[GAMEHOST_REJECTED] - results[GAMEHOST_INCOMPLETE];
    set_error(detail,
              "games: %" PRIu64 " (%" PRIu64 " won, %" PRIu64 " lost); lines: %" PRIu64 " (%" PRIu64
              " rejected)%s",
              games, results[GAMEHOST_WON], results[GAMEHOST_LOST], lines,
              results[GAMEHOST_REJECTED],
              moves > results[GAMEHOST_LEFT]
                  ? ""
                  : "\nno legal move was found, so little was tested; a view or hints supply them");
}

static void judge_games(struct child *child, const struct plugin_check *check)
{
    const struct validator_settings *settings = child->settings;
    const uint64_t share = check->plays == PLAYS_SOME ? SHARE_COMPARED : 1;
    const uint64_t games = (settings->games + share - 1) / share;
    struct result_counts counts = {0};
    child->notes->progress = progress_start("games", games);
    for (uint64_t i = 0; i < games; i++) {
        progress_show(&child->notes->progress, i);
        if (check->plays == PLAYS_ARGUMENTS) {
            random_player_choose_argument(child, settings->first_seed + i);
        } else {
            random_player_play(child, settings->first_seed + i, &counts);
        }
        if (check->plays != PLAYS_RANDOM) {
            child->notes->reached = 0;
            check->rule(child);
        }
    }
    if (check->plays == PLAYS_RANDOM) {
        describe_counts(&child->notes->detail, games, &counts);
    }
}

void check_everything(struct child *child, const void *context)
{
    const struct plugin_check *check = context;
    if ((check->needs == ENTRY_VIEW && !child->game->view) ||
        (check->needs == ENTRY_HINT && !child->game->hint)) {
        child_end(child, OUTCOME_SKIPPED, "the game has no %s", entry_name(check->needs));
    }
    if (check->plays == PLAYS_NONE || child->notes->has_script) {
        check->rule(child);
    }
    if (check->plays != PLAYS_NONE) {
        judge_games(child, check);
    }
}

void check_one_script(struct child *child, const void *context)
{
    const struct plugin_check *check = context;
    check->rule(child);
}
