#include "tools/validate/checks.h"

#include "host/plugin.h"
#include "tools/inputs.h"
#include "tools/validate/imports.h"
#include "util/text.h"

#include <inttypes.h>
#include <malloc.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

/* The input lines that a view offers: those of its actions and keys, and of clicks on its cells. */

enum line_offer {
    OFFER_NONE,
    OFFER_KEY, /* An action or a key types it, and perhaps a click too. */
    OFFER_CLICK
};

static size_t key_slot_count(const struct scene *scene)
{
    return scene->action_count + scene->key_count;
}

static size_t click_count(const struct scene *scene)
{
    return 2 * (size_t)scene->rows * (size_t)scene->columns;
}

/* Each action and key has a slot, and then each cell two, first on the board and then in the
 * panels. One that does nothing holds NULL. */
static size_t slot_count(const struct scene *scene)
{
    size_t count = key_slot_count(scene) + click_count(scene);
    for (size_t i = 0; i < scene->panel_count; i++) {
        count += click_count(scene->panels[i]);
    }
    return count;
}

static const char *line_in(const struct scene *scene, size_t slot)
{
    if (slot < scene->action_count) {
        return scene->actions[slot].line;
    }
    if (slot < key_slot_count(scene)) {
        return scene->keys[slot - scene->action_count].line;
    }
    size_t click = slot - key_slot_count(scene);
    const struct scene *grid = scene;
    for (size_t i = 0; click >= click_count(grid); i++) {
        click -= click_count(grid);
        grid = scene->panels[i];
    }
    const struct scene_cell *cell = &grid->cells[click / 2];
    return click % 2 == 0 ? cell->left_line : cell->right_line;
}

static enum line_offer find_offer(const struct scene *scene, struct span line)
{
    for (size_t slot = 0; slot < slot_count(scene); slot++) {
        const char *offered = line_in(scene, slot);
        if (offered && span_is(line, offered)) {
            return slot < key_slot_count(scene) ? OFFER_KEY : OFFER_CLICK;
        }
    }
    return OFFER_NONE;
}

/* One of them, owned by the scene; or NULL if there is none. */
static const char *pick_offered(const struct scene *scene, struct random *random)
{
    /* The nth line replaces the choice with a chance of 1 in n, so all are equally likely. */
    const char *choice = NULL;
    uint64_t seen = 0;
    for (size_t slot = 0; slot < slot_count(scene); slot++) {
        const char *offered = line_in(scene, slot);
        if (offered && random_below(random, ++seen) == 0) {
            choice = offered;
        }
    }
    return choice;
}

/* Random play, with legal moves and garbage. A seed always gives the same play. */

#define KEYS_COUNTED 100 /* Past this many that work, none is named: the lists are searched. */
#define KEYS_SHOWN 5

/* How far the plays got, for the line under the check of play. */
struct play_counts {
    uint64_t games;
    uint64_t results[GAMEHOST_ENDED + 1];

    /* Lines of actions and keys. They may be rejected, but one that always is may be misspelt. */
    struct words rejected_keys, taken_keys;
};

/* `key_line` is the line if an action or a key types it, and else NULL. */
static void count_line(struct play_counts *counts, enum gamehost_result result,
                       const char *key_line)
{
    struct words *keys = result == GAMEHOST_REJECTED ? &counts->rejected_keys : &counts->taken_keys;
    counts->results[result]++;
    if (key_line && keys->count < KEYS_COUNTED && !words_contain(keys, key_line)) {
        words_add(keys, span_of(key_line));
    }
}

static void describe_counts(const struct play_counts *counts, struct error *detail)
{
    const uint64_t *results = counts->results;
    SCOPED(buffer) text = {0};
    uint64_t lines = 0;
    for (size_t i = 0; i < COUNT_OF(counts->results); i++) {
        lines += results[i];
    }
    buffer_print(&text, "games: %" PRIu64 " (%" PRIu64 " won, %" PRIu64 " lost", counts->games,
                 results[GAMEHOST_WON], results[GAMEHOST_LOST]);
    if (results[GAMEHOST_DRAWN] > 0) {
        buffer_print(&text, ", %" PRIu64 " drawn", results[GAMEHOST_DRAWN]);
    }
    if (results[GAMEHOST_ENDED] > 0) {
        buffer_print(&text, ", %" PRIu64 " ended", results[GAMEHOST_ENDED]);
    }
    buffer_print(&text, "); lines: %" PRIu64 " (%" PRIu64 " rejected)", lines,
                 results[GAMEHOST_REJECTED]);
    if (lines ==
        results[GAMEHOST_REJECTED] + results[GAMEHOST_INCOMPLETE] + results[GAMEHOST_LEFT]) {
        buffer_add_text(
            &text, "\nno legal move was found, so little was tested; a view or hints supply them");
    } else if (results[GAMEHOST_WON] + results[GAMEHOST_LOST] + results[GAMEHOST_DRAWN] +
                   results[GAMEHOST_ENDED] ==
               0) {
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
    struct child *child;
    struct checked_instance *checked;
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
    notes->script.seed = seed;
    notes->script.preset = 0;
    notes->script.known = NULL;
    notes->script.has_argument = false;
    notes->script.length = 0;
    notes->has_script = true;
    notes->reached = 0;
}

/* False, with nothing changed, if there is no room. */
static bool add_to_script(struct script *script, struct span line)
{
    if (line.length >= sizeof script->text - script->length) {
        return false;
    }
    memcpy(script->text + script->length, line.bytes, line.length);
    script->length += line.length;
    script->text[script->length++] = '\n';
    return true;
}

static const char *pick_legal(struct random_player *player)
{
    if (player->scene->beat_milliseconds > 0 && random_below(&player->random, 2) == 0) {
        return player->child->game->beat_line;
    }
    const char *offered = pick_offered(player->scene, &player->random);
    const size_t count = player->accepted.count;
    /* Now and then none, or the first line that was accepted would be the only one ever tried. */
    const size_t index = (size_t)random_below(&player->random, count + count / 4 + 1);
    return offered || index >= count ? offered : player->accepted.items[index];
}

/* A game that reads a list of words takes little else. */
static struct span pick_vocabulary(struct random_player *player)
{
    const struct file_set *files = instance_files(player->checked->instance);
    const uint64_t index = files->count > 0 ? random_below(&player->random, 2 * files->count) : 0;
    return buffer_span(index < files->count ? &files->files[index].bytes : &player->vocabulary);
}

static void choose_line(struct random_player *player)
{
    const struct line_mix *mix = player->mix;
    const uint64_t roll = random_below(&player->random, 100);
    const unsigned moves = mix->hints + mix->legal;
    const unsigned plausible = moves + mix->guesses;
    const char *help = player->child->game->moves;
    buffer_set(&player->vocabulary, span_of(help ? help : ""));
    buffer_add(&player->vocabulary, checked_show(player->checked)->output);
    player->scene = checked_view(player->checked);
    const char *legal = pick_legal(player);
    if (roll < mix->hints) {
        checked_add_notes(player->checked);
    }
    struct span hinted = span_of(roll < mix->hints ? checked_hint(player->checked)->move : "");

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

static void play_line(struct random_player *player, const char *known)
{
    struct child_notes *notes = player->child->notes;
    choose_line(player);
    if (known) {
        buffer_set(&player->line, span_of(known));
    }
    const struct span line = buffer_span(&player->line);
    if (line.length >= INPUT_LINE_LIMIT || !add_to_script(&notes->script, line)) {
        return;
    }
    notes->reached = notes->script.length;
    const enum gamehost_result result = checked_feed(player->checked, line)->result;
    if (player->counts) {
        const bool is_key = find_offer(player->scene, line) == OFFER_KEY;
        count_line(player->counts, result, is_key ? buffer_string(&player->line) : NULL);
    }
    if (result == GAMEHOST_ACCEPTED) {
        words_add(&player->accepted, line);
    }
}

/* Adds a play to the child's script, which has been begun. It plays it too, to learn what is
 * legal, and calls every entry between the lines. The first `known_lines` are those of the script's
 * transcript, and `seed` chooses the rest. `counts` may be NULL. */
static void play_at_random(struct child *child, uint64_t seed, size_t known_lines,
                           struct play_counts *counts)
{
    const struct known_play *known = child->notes->script.known;
    if (counts) {
        counts->games++;
    }
    struct random_player player = {
        .child = child,
        .checked = checked_create(child),
        .random = random_for(seed),
        .mix = &mixes[seed % COUNT_OF(mixes)],
        .counts = counts,
    };
    const struct answer *answer = checked_start(player.checked, child->notes->script.seed);
    if (answer->result == GAMEHOST_REJECTED && !known) {
        struct error refusal;
        instance_describe_rejection(answer->output, "the game does not start", &refusal);
        child_end(child, OUTCOME_UNUSABLE, "%s", refusal.message);
    }
    const bool has_started = answer->result != GAMEHOST_REJECTED;
    if (known) {
        words_add_all(&player.accepted, &known->lines);
    }
    const size_t limit = known_lines + player.mix->line_limit;
    for (size_t i = 0; i < limit && !checked_is_over(player.checked); i++) {
        play_line(&player, i < known_lines ? known->lines.items[i] : NULL);
    }
    if (has_started) {
        checked_view(player.checked);
    }
    checked_destroy(player.checked);
    words_free(&player.accepted);
    buffer_free(&player.vocabulary);
    buffer_free(&player.line);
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
    begin_script(child->notes, known->seed);
    child->notes->script.known = known;
    play_at_random(child, seed, lines, counts);
}

/* Writes a script with a made-up argument, and no input. */
static void choose_argument(struct child *child, uint64_t seed)
{
    struct script *script = &child->notes->script;
    const char *help = child->game->options;
    struct random random = random_for(seed);
    SCOPED(buffer) argument = {0};
    add_random_argument(&argument, &random, span_of(help ? help : ""));
    begin_script(child->notes, seed);
    script->has_argument = true;
    snprintf(script->argument, sizeof script->argument, "%s", buffer_string(&argument));
}

/* The rules that one play of the child's script can break. */

struct promise_rule {
    /* Called before each line, and with an empty one at the end. Says whether the game has
     * promised to take the line. */
    bool (*look)(struct checked_instance *checked, struct span line);
    const char *promise;
    const char *advice;
};

static void follow(struct checked_instance *checked, struct promise_rule rule)
{
    struct span rest = script_lines(&checked->child->notes->script);
    while (rest.length > 0 && !checked_is_over(checked)) {
        struct span ahead = rest;
        const bool is_promised = rule.look(checked, span_take(&ahead, '\n'));
        const struct span line = checked_take_line(checked, &rest);
        if (checked_feed(checked, line)->result == GAMEHOST_REJECTED && is_promised) {
            CHILD_FAIL(checked->child, "%s '%.*s', but feed() rejects it%s", rule.promise,
                       SPAN_SHOWN(line), rule.advice);
        }
    }
    rule.look(checked, span_of(""));
}

static void play_by(struct child *child, struct promise_rule rule)
{
    struct checked_instance *checked = checked_create(child);
    const struct answer *opening = checked_start(checked, child->notes->script.seed);
    if (opening->result != GAMEHOST_REJECTED) {
        follow(checked, rule);
    } else if (opening->output.length == 0) {
        CHILD_FAIL(child, "start() rejects its arguments, but prints no line that says why");
    }
    checked_destroy(checked);
}

static bool look_at_everything(struct checked_instance *checked, struct span line)
{
    (void)line;
    checked_view(checked);
    checked_add_notes(checked);
    if (!checked_is_over(checked)) {
        checked_show(checked);
        checked_hint(checked);
    }
    return false;
}

/* Calls every entry between the lines. A start that is rejected must say why. */
static void rule_survives(struct child *child)
{
    play_by(child, (struct promise_rule){.look = look_at_everything});
}

static void try_opening(struct child *child, const char *line)
{
    struct checked_instance *checked = checked_create(child);
    checked_start(checked, child->notes->script.seed);
    if (checked_is_over(checked) ||
        checked_feed(checked, span_of(line))->result == GAMEHOST_REJECTED) {
        CHILD_FAIL(child, "view() gives '%s' as the opening, but a new game rejects it", line);
    }
    checked_destroy(checked);
}

static bool look_at_view(struct checked_instance *checked, struct span line)
{
    const struct scene *scene = checked_view(checked);
    if (scene->problem) {
        CHILD_FAIL(checked->child, "in view(), %s", scene->problem);
    }
    if (checked_add_notes(checked)->problem) {
        CHILD_FAIL(checked->child, "in notes(), %s", scene->problem);
    }
    if (scene->opening && line.length == 0) {
        try_opening(checked->child, scene->opening);
    }
    const bool is_beat = scene->beat_milliseconds > 0 && span_is(line, checked->game.beat_line);
    return (is_beat || find_offer(scene, line) == OFFER_CLICK) && !checked->is_mid_move;
}

static void rule_view_is_legal(struct child *child)
{
    play_by(child, (struct promise_rule){look_at_view, "view() offers",
                                         "\ngive NULL for a click that can do nothing, and accept "
                                         "each beat; only the rest of a move that "
                                         "GAMEHOST_INCOMPLETE began may be rejected"});
}

static bool look_at_hint(struct checked_instance *checked, struct span line)
{
    if (checked_is_over(checked)) {
        return false;
    }
    const struct gamehost_hint *hint = checked_hint(checked);
    if (strchr(hint->move, '\n') || strchr(hint->reason, '\n')) {
        CHILD_FAIL(checked->child, "hint() puts a newline in its move or its reason");
    }
    if (hint->cell_count != 0 && !checked_view(checked)->problem) {
        scene_add_hint(&checked->scene, hint);
        if (checked->scene.problem) {
            CHILD_FAIL(checked->child, "%s", checked->scene.problem);
        }
    }
    return line.length > 0 && span_is(line, hint->move);
}

static void rule_hints_are_legal(struct child *child)
{
    play_by(child, (struct promise_rule){look_at_hint, "hint() advises", ""});
}

/* A trace is all that a game let be seen during one play, to compare with another. */

#define SHOWN_BEFORE 40
#define SHOWN_WIDTH 70

struct trace_item {
    enum game_entry entry;
    size_t turn; /* The number of lines that had been reached. */
    size_t end;  /* Of its text. */
};

struct trace {
    struct buffer text;
    struct trace_item *items;
    size_t count, capacity;
    size_t turn; /* For the items to come. */
};

static void end_item(struct trace *trace, enum game_entry entry)
{
    trace->items = grow(trace->items, &trace->capacity, trace->count + 1, sizeof *trace->items);
    trace->items[trace->count++] = (struct trace_item){entry, trace->turn, trace->text.length};
}

static void trace_add_result(struct trace *trace, enum game_entry entry,
                             enum gamehost_result result)
{
    static const char *const names[] = {
        [GAMEHOST_ACCEPTED] = "ACCEPTED",
        [GAMEHOST_REJECTED] = "REJECTED",
        [GAMEHOST_INCOMPLETE] = "INCOMPLETE",
        [GAMEHOST_WON] = "WON",
        [GAMEHOST_LOST] = "LOST",
        [GAMEHOST_LEFT] = "LEFT",
        [GAMEHOST_DRAWN] = "DRAWN",
        [GAMEHOST_ENDED] = "ENDED",
    };
    buffer_print(&trace->text, "returns GAMEHOST_%s", names[result]);
    end_item(trace, entry);
}

static void trace_add_output(struct trace *trace, enum game_entry entry, struct span output)
{
    buffer_add(&trace->text, output);
    end_item(trace, entry);
}

static void add_field(struct buffer *out, const char *name, const char *text)
{
    if (text) {
        buffer_add_text(out, name);
        buffer_add_text(out, " '");
        buffer_add_text(out, text);
        buffer_add_byte(out, '\'');
    }
}

/* By hand, since printf for every cell and key would be most of the validator's time. */
static void add_number(struct buffer *out, const char *name, unsigned number)
{
    char digits[16] = "";
    char *first = digits + sizeof digits - 1;
    do {
        *--first = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    add_field(out, name, first);
}

static void add_row(struct buffer *out, const struct scene *scene, int row)
{
    for (int column = 0; column < scene->columns; column++) {
        const struct scene_cell *cell = scene_cell(scene, row, column);
        add_field(out, "\nrow", scene->row_labels[row]);
        add_field(out, ", column", scene->column_labels[column]);
        add_field(out, ":", cell->text);
        add_number(out, ", style", cell->style);
        add_field(out, ", note", cell->note);
        add_field(out, ", left", cell->left_line);
        add_field(out, ", right", cell->right_line);
    }
}

static void add_grid(struct buffer *out, const struct scene *scene)
{
    add_number(out, "\ncell width", (unsigned)scene->cell_width);
    for (int row = 0; row < scene->rows; row++) {
        add_row(out, scene, row);
    }
    buffer_add_byte(out, '\n');
    buffer_add(out, buffer_span(&scene->captions));
}

static void trace_add_scene(struct trace *trace, enum game_entry entry, const struct scene *scene)
{
    struct buffer *out = &trace->text;
    add_field(out, "status", scene->status);
    for (size_t i = 0; i < scene->action_count; i++) {
        buffer_print(out, "\naction %c", scene->actions[i].key);
        add_field(out, "", scene->actions[i].name);
        add_field(out, ", line", scene->actions[i].line);
    }
    for (size_t i = 0; i < scene->key_count; i++) {
        const struct scene_key *key = &scene->keys[i];
        add_number(out, "\nkey", (unsigned)key->key);
        if (key->row >= 0) {
            add_number(out, " at row", (unsigned)key->row);
            add_number(out, ", column", (unsigned)key->column);
        }
        add_field(out, "", key->name);
        add_field(out, ", line", key->line);
    }
    add_field(out, "\nprompt", scene->prompt);
    add_field(out, "\nopening", scene->opening);
    add_field(out, "\nleft verb", scene->left_verb);
    add_field(out, "\nright verb", scene->right_verb);
    add_number(out, "\nbeat", (unsigned)scene->beat_milliseconds);
    add_number(out, "\ncursor at row", (unsigned)scene->cursor_row);
    add_number(out, ", column", (unsigned)scene->cursor_column);
    add_grid(out, scene);
    for (size_t i = 0; i < scene->panel_count; i++) {
        add_field(out, "\npanel", scene->panels[i]->title);
        add_grid(out, scene->panels[i]);
    }
    end_item(trace, entry);
}

static void trace_add_hint(struct trace *trace, const struct gamehost_hint *hint)
{
    add_field(&trace->text, hint->is_guess ? "guess" : "move", hint->move);
    add_field(&trace->text, ", reason", hint->reason);
    for (int i = 0; i < hint->cell_count && (size_t)i < COUNT_OF(hint->cells); i++) {
        const struct gamehost_hint_cell *cell = &hint->cells[i];
        buffer_print(&trace->text, "\ncell %d, %d in style %d", cell->row, cell->column,
                     (int)cell->style);
    }
    end_item(trace, ENTRY_HINT);
}

static struct span text_of(const struct trace *trace, size_t index)
{
    if (index >= trace->count) {
        return span_of("");
    }
    const size_t start = index > 0 ? trace->items[index - 1].end : 0;
    return span_slice(buffer_span(&trace->text), start, trace->items[index].end);
}

static size_t common_length(struct span a, struct span b)
{
    size_t length = 0;
    while (length < a.length && length < b.length && a.bytes[length] == b.bytes[length]) {
        length++;
    }
    return length;
}

/* The line that holds the byte at `offset`, or as much of it as fits. */
static void add_excerpt(struct buffer *out, struct span text, size_t offset)
{
    const size_t before = span_last_line(span_slice(text, 0, offset)).length;
    const bool is_cut = before > SHOWN_BEFORE;
    struct span rest = span_from(text, offset - (is_cut ? SHOWN_BEFORE : before));
    const bool has_ended = rest.length == 0;
    buffer_add_text(out, is_cut ? "..." : has_ended ? "(nothing)" : "");
    add_visible_start(out, span_take(&rest, '\n'), SHOWN_WIDTH);
}

/* Adds lines that show the first difference, with each trace under its label. False if none. */
static bool trace_describe_difference(struct buffer *out, const struct trace traces[2],
                                      const char *const labels[2])
{
    /* Equal results make for equal lengths, so a difference comes before either trace ends. */
    size_t index = 0;
    while (index < traces[0].count &&
           span_equals(text_of(&traces[0], index), text_of(&traces[1], index))) {
        index++;
    }
    if (index == traces[0].count) {
        return false;
    }
    const struct trace_item *item = &traces[0].items[index];
    buffer_print(out, "%s differs", entry_name(item->entry));
    if (item->turn > 0) {
        buffer_print(out, " %s input line %zu", item->entry == ENTRY_FEED ? "on" : "after",
                     item->turn);
    }
    buffer_add_byte(out, ':');
    const size_t offset = common_length(text_of(&traces[0], index), text_of(&traces[1], index));
    for (size_t side = 0; side < 2; side++) {
        buffer_print(out, "\n  %-9s", labels[side]);
        add_excerpt(out, text_of(&traces[side], index), offset);
    }
    return true;
}

static void trace_free(struct trace *trace)
{
    buffer_free(&trace->text);
    free(trace->items);
    *trace = (struct trace){0};
}

/* The rules that say "this makes no difference". Each plays the child's script twice, once with
 * the thing and once without, and fails the check if the game can tell. */

#define BIT(entry) (1U << (entry))
#define SCREENS (BIT(ENTRY_SHOW) | BIT(ENTRY_VIEW))
#define EVERYTHING (SCREENS | BIT(ENTRY_NOTES) | BIT(ENTRY_HINT))

/* How a script is played. Whatever the method, everything is traced after the last line. */
struct play_method {
    const char *label;
    unsigned traced;      /* Entries that are called before each line, and traced. */
    unsigned untraced;    /* The same, but only called. */
    bool has_second_game; /* A second instance, on another seed, gets each line too. */
    bool is_muted;
    bool hides_output;   /* What start() and feed() print is not traced. */
    bool skips_rejected; /* Those that the first play marked as removable. */
    bool marks_rejected;
    int heap_filler; /* Decides what malloc() leaves in new memory. */
};

struct traced_play {
    const struct play_method *method;
    struct checked_instance *checked;
    struct trace *trace;
    bool *is_removable;    /* For each line: it was rejected, with no half-typed move to drop. */
    bool is_between_moves; /* No move can be half typed. */
};

static void look(struct checked_instance *checked, unsigned entries, struct trace *trace)
{
    if ((entries & BIT(ENTRY_SHOW)) && !checked_is_over(checked)) {
        trace_add_output(trace, ENTRY_SHOW, checked_show(checked)->output);
    }
    if (entries & BIT(ENTRY_VIEW)) {
        trace_add_scene(trace, ENTRY_VIEW, checked_view(checked));
        buffer_print(&trace->text, "%" PRId64, checked->score);
        end_item(trace, ENTRY_SCORE);
    }
    if (entries & BIT(ENTRY_NOTES)) {
        trace_add_scene(trace, ENTRY_NOTES, checked_add_notes(checked));
    }
    if ((entries & BIT(ENTRY_HINT)) && !checked_is_over(checked)) {
        trace_add_hint(trace, checked_hint(checked));
    }
}

static void trace_answer(const struct traced_play *play, enum game_entry entry,
                         const struct answer *answer)
{
    trace_add_result(play->trace, entry, answer->result);
    if (!play->method->hides_output) {
        trace_add_output(play->trace, entry, answer->output);
    }
}

static const struct answer *feed(const struct traced_play *play, struct span line)
{
    instance_set_muted(play->checked->instance, play->method->is_muted);
    const struct answer *answer = checked_feed(play->checked, line);
    instance_set_muted(play->checked->instance, false);
    return answer;
}

/* An accepted line may leave half a move behind, which a rejected one rightly drops. Only a line
 * that the view offered is known to leave none. */
static void feed_and_mark(struct traced_play *play, struct span line, bool *is_removable)
{
    const bool is_offered = find_offer(checked_view(play->checked), line) != OFFER_NONE;
    const struct answer *answer = feed(play, line);
    const bool is_rejected = answer->result == GAMEHOST_REJECTED;
    *is_removable = is_rejected && play->is_between_moves;
    play->is_between_moves = is_rejected || (is_offered && answer->result == GAMEHOST_ACCEPTED);
    if (!*is_removable) {
        trace_answer(play, ENTRY_FEED, answer);
    }
}

static void play_turn(struct traced_play *play, struct span line)
{
    const struct play_method *method = play->method;
    look(play->checked, method->traced, play->trace);
    struct trace unused = {0};
    look(play->checked, method->untraced, &unused);
    trace_free(&unused);
    bool *is_removable = &play->is_removable[play->trace->turn++];
    if (method->marks_rejected) {
        feed_and_mark(play, line, is_removable);
    } else if (!method->skips_rejected || !*is_removable) {
        trace_answer(play, ENTRY_FEED, feed(play, line));
    }
}

static void feed_second_game(struct checked_instance *second, uint64_t seed, struct span line)
{
    if (checked_is_over(second)) {
        checked_start(second, seed);
    }
    if (!checked_is_over(second)) {
        checked_feed(second, line);
    }
}

static void play_script(struct child *child, struct traced_play *play)
{
    const struct script *script = &child->notes->script;
    struct checked_instance *second = play->method->has_second_game ? checked_create(child) : NULL;
    play->checked = checked_create(child);
    instance_set_muted(play->checked->instance, play->method->is_muted);
    const struct answer *opening = checked_start(play->checked, script->seed);
    const bool has_started = opening->result != GAMEHOST_REJECTED;
    instance_set_muted(play->checked->instance, false);
    trace_answer(play, ENTRY_START, opening);
    for (struct span rest = script_lines(script);
         rest.length > 0 && !checked_is_over(play->checked);) {
        const struct span line = checked_take_line(play->checked, &rest);
        if (second) {
            feed_second_game(second, script->seed + 1, line);
        }
        play_turn(play, line);
    }
    look(play->checked, has_started ? EVERYTHING : 0, play->trace);
    checked_destroy(play->checked);
    checked_destroy(second);
}

/* `rule` says what a difference means, and what to do about it. */
static void compare(struct child *child, const char *rule, struct play_method first,
                    struct play_method second)
{
    const struct play_method methods[] = {first, second};
    struct trace traces[2] = {0};
    SCOPED_FREE bool *is_removable =
        allocate(span_count(script_lines(&child->notes->script), '\n'), sizeof(bool));
    for (int side = 0; side < 2; side++) {
        struct traced_play play = {.method = &methods[side],
                                   .trace = &traces[side],
                                   .is_removable = is_removable,
                                   .is_between_moves = true};
        mallopt(M_PERTURB, methods[side].heap_filler);
        play_script(child, &play);
    }
    mallopt(M_PERTURB, 0);
    struct buffer difference = {0};
    const char *const labels[] = {first.label, second.label};
    if (trace_describe_difference(&difference, traces, labels)) {
        CHILD_FAIL(child, "%s\n%s", rule, buffer_string(&difference));
    }
    trace_free(&traces[0]);
    trace_free(&traces[1]);
}

static void compare_repeated(struct child *child)
{
    compare(child,
            "the same seed and input gave two plays: look for a global, a static variable or "
            "uninitialised memory",
            (struct play_method){"first:", .traced = SCREENS, .heap_filler = 0x55},
            (struct play_method){"second:", .traced = SCREENS, .heap_filler = 0xAA});
}

static void compare_interleaved(struct child *child)
{
    compare(child,
            "a second game in the same process changed this one: move globals into the state",
            (struct play_method){"alone:", .traced = BIT(ENTRY_SHOW)},
            (struct play_method){"beside:", .traced = BIT(ENTRY_SHOW), .has_second_game = true});
}

static void compare_muted(struct child *child)
{
    compare(child, "host->muted changed the game, which breaks :undo: let it skip printing alone",
            (struct play_method){"aloud:", .traced = BIT(ENTRY_SHOW), .hides_output = true},
            (struct play_method){"muted:", .traced = BIT(ENTRY_SHOW), .hides_output = true,
                                 .is_muted = true});
}

static void compare_without_rejected(struct child *child)
{
    compare(child, "a rejected line changed the game: check a move before changing the state",
            (struct play_method){"with:", .traced = BIT(ENTRY_SHOW), .marks_rejected = true},
            (struct play_method){"without:", .traced = BIT(ENTRY_SHOW), .untraced = BIT(ENTRY_VIEW),
                                 .skips_rejected = true});
}

static void compare_with(struct child *child, unsigned entries)
{
    compare(child, "calling it between the lines changed the game: leave the state as it is",
            (struct play_method){.label = "without:"},
            (struct play_method){"with:", .untraced = entries});
}

static void compare_with_show(struct child *child)
{
    compare_with(child, BIT(ENTRY_SHOW));
}

static void compare_with_view(struct child *child)
{
    compare_with(child, BIT(ENTRY_VIEW) | BIT(ENTRY_NOTES));
}

static void compare_with_hint(struct child *child)
{
    compare_with(child, BIT(ENTRY_HINT));
}

/* The checks. */

#define SHARE_COMPARED 4
#define SHARE_FROM_TRANSCRIPTS 4

/* Loading has checked what the host cannot do without. */
static bool check_vtable(struct child *child)
{
    const struct gamehost_game *game = child->game;
    if (game->size != vtable_size(game->abi_version)) {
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
    if (game->beat_line && !game->view) {
        CHILD_FAIL(child, "it has a .beat_line, but no .view to ask for the beat");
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

static void judge_games(struct child *child, const struct plugin_check *check)
{
    const struct validator_settings *settings = child->settings;
    const uint64_t share = check->plays == PLAYS_SOME ? SHARE_COMPARED : 1;
    const uint64_t games = (settings->games + share - 1) / share;
    uint64_t total = games;
    if (settings->known_count > 0 && check->plays != PLAYS_ARGUMENTS) {
        total += settings->known_count + games / SHARE_FROM_TRANSCRIPTS;
    }
    struct play_counts counts = {0};
    struct play_counts *wanted = check->plays == PLAYS_RANDOM ? &counts : NULL;
    child->notes->progress = progress_start("games", total);
    for (uint64_t i = 0; i < total; i++) {
        const uint64_t seed = settings->first_seed + i;
        progress_show(&child->notes->progress, i);
        if (check->plays == PLAYS_ARGUMENTS) {
            choose_argument(child, seed);
        } else if (i < games) {
            begin_script(child->notes, seed);
            play_at_random(child, seed, 0, wanted);
        } else {
            play_on_from_transcript(child, i - games, wanted);
        }
        if (check->plays != PLAYS_RANDOM) {
            child->notes->reached = 0;
            check->rule(child);
        }
    }
    if (check->plays == PLAYS_RANDOM) {
        describe_counts(&counts, &child->notes->detail);
    }
    words_free(&counts.rejected_keys);
    words_free(&counts.taken_keys);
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
    const struct gamehost_preset *presets = child->game->presets;
    for (size_t i = 0; check->plays == PLAYS_ARGUMENTS && presets && presets[i].name; i++) {
        begin_script(child->notes, child->settings->first_seed);
        child->notes->script.preset = i + 1;
        play_at_random(child, child->settings->first_seed, 0, NULL);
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
