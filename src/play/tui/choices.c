#include "play/tui/choices.h"

#include "host/search.h"
#include "play/scores.h"
#include "play/tui/times.h"
#include "play/unfinished.h"
#include "util/memory.h"
#include "util/text.h"

#include <inttypes.h>
#include <stdlib.h>

static void clear(struct choices *choices)
{
    for (int i = 0; i < list_count(&choices->list); i++) {
        free(choices->items[i].game);
        free(choices->items[i].arguments);
        free(choices->items[i].resume);
    }
    list_clear(&choices->list);
}

static void add(struct choices *choices, const char *name, const char *text, struct choice choice)
{
    const size_t count = choices->list.names.count;
    choices->items = grow(choices->items, &choices->capacity, count + 1, sizeof choice);
    choices->items[count] = choice;
    list_add(&choices->list, name, text);
}

static void describe_scores(struct buffer *out, const struct scores *scores)
{
    if (scores->played == 0) {
        return;
    }
    buffer_print(out, "won %" PRIu64 " of %" PRIu64, scores->won, scores->played);
    if (scores->won > 0) {
        buffer_print(out, ", streak %" PRIu64 " (longest %" PRIu64 ")", scores->streak,
                     scores->longest_streak);
    }
    if (scores->best_count > 0) {
        buffer_print(out, ", best %s", format_exact_time(scores->best[0].milliseconds).text);
    }
}

static void add_preset(struct choices *choices, const char *game, const char *name,
                       const char *arguments)
{
    struct words words = {0};
    struct error unused;
    struct scores scores = words_split(&words, span_of(arguments), &unused)
                               ? scores_read(game, &words)
                               : (struct scores){0};
    struct buffer text = {0};
    describe_scores(&text, &scores);
    add(choices, name, buffer_string(&text),
        (struct choice){.game = copy_string(game),
                        .arguments = copy_string(arguments),
                        .has_best_times = scores.best_count > 0});
    buffer_free(&text);
    scores_free(&scores);
    words_free(&words);
}

void choices_of_game(struct choices *choices, const struct catalog_entry *game, const char *typed)
{
    clear(choices);
    for (size_t i = 0; i < game->preset_names.count; i++) {
        add_preset(choices, game->name, game->preset_names.items[i],
                   game->preset_arguments.items[i]);
    }
    if (game->preset_names.count == 0) {
        add_preset(choices, game->name, "New game", "");
    }
    if (typed[0]) {
        add_preset(choices, game->name, typed, typed);
    }
}

static bool spells(const char *quoted, const struct words *arguments)
{
    struct words words = {0};
    struct error unused;
    bool is_same = words_split(&words, span_of(quoted), &unused) && words.count == arguments->count;
    for (size_t i = 0; is_same && i < words.count; i++) {
        is_same = strcmp(words.items[i], arguments->items[i]) == 0;
    }
    words_free(&words);
    return is_same;
}

/* "mines, expert", or else the game with its arguments. */
static void name_saved_game(struct buffer *out, const char *game, const struct words *arguments,
                            const struct catalog *catalog)
{
    char *name = search_name_of(game);
    buffer_add_text(out, name);
    free(name);
    for (size_t i = 0; i < catalog->count; i++) {
        const struct catalog_entry *entry = &catalog->entries[i];
        for (size_t j = 0; strcmp(entry->name, game) == 0 && j < entry->preset_names.count; j++) {
            if (spells(entry->preset_arguments.items[j], arguments)) {
                buffer_print(out, ", %s", entry->preset_names.items[j]);
                return;
            }
        }
    }
    add_quoted_words(out, arguments);
}

void choices_to_continue(struct choices *choices, const struct catalog *catalog)
{
    clear(choices);
    struct unfinished_games games = unfinished_games_list();
    for (size_t i = 0; i < games.count; i++) {
        const struct unfinished_game *saved = &games.items[i];
        struct buffer name = {0};
        char *game = search_find_again(catalog->folders, saved->game);
        name_saved_game(&name, game, &saved->arguments, catalog);
        char *text = format_string("%" PRIu64 " move%s in %s, on %s", saved->progress.moves,
                                   plural(saved->progress.moves),
                                   format_time(saved->progress.milliseconds).text,
                                   format_date(saved->last_played.tv_sec).text);
        add(choices, buffer_string(&name), text,
            (struct choice){.game = game,
                            .arguments = copy_string(""),
                            .resume = copy_string(saved->transcript),
                            .is_saved_program =
                                !span_ends_with(span_of(saved->game), PLUGIN_SUFFIX)});
        free(text);
        buffer_free(&name);
    }
    unfinished_games_free(&games);
}

void choices_free(struct choices *choices)
{
    clear(choices);
    list_free(&choices->list);
    free(choices->items);
}

const struct choice *choices_chosen(const struct choices *choices)
{
    const struct list *list = &choices->list;
    return list->chosen < list_count(list) ? &choices->items[list->chosen] : NULL;
}

void discard_saved_game(const char *transcript)
{
    /* Listed afresh, since another window may have taken it meanwhile. */
    struct unfinished_games games = unfinished_games_list();
    for (size_t i = 0; i < games.count; i++) {
        struct unfinished_game *saved = &games.items[i];
        struct progress_file file = {0};
        if (strcmp(saved->transcript, transcript) == 0 &&
            progress_file_reopen(&file, saved->transcript, &saved->progress)) {
            progress_file_remove(&file);
        }
    }
    unfinished_games_free(&games);
}
