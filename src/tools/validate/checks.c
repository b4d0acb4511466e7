#include "tools/validate/checks.h"

#include "host/plugin.h"
#include "tools/validate/imports.h"

#include <inttypes.h>
#include <malloc.h>

/* The rules that one play of the child's script can break. */

struct promise {
    /* Called before each line, and with an empty one at the end. Says whether the game has
     * promised to take the line. */
    bool (*look)(struct checked_instance *checked, struct span line);
    const char *wording;
    const char *advice;
};

static void hold_to_promise(struct child *child, const struct promise *promise)
{
    SCOPED(checked_instance) checked = {.child = child};
    const struct answer *opening = checked_start(&checked, child->notes->script.seed);
    if (opening->result == GAMEHOST_REJECTED) {
        if (opening->output.length == 0) {
            CHILD_FAIL(child, "start() rejects its arguments, but prints no line that says why");
        }
        return;
    }
    struct span rest = script_lines(&child->notes->script);
    while (rest.length > 0 && !checked_is_over(&checked)) {
        struct span ahead = rest;
        const bool is_promised = promise->look(&checked, span_take(&ahead, '\n'));
        const struct span line = child_take_line(child, &rest);
        if (checked_feed(&checked, line)->result == GAMEHOST_REJECTED && is_promised) {
            CHILD_FAIL(child, "%s '%.*s', but feed() rejects it%s", promise->wording,
                       SPAN_SHOWN(line), promise->advice);
        }
    }
    promise->look(&checked, span_of(""));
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

static bool look_at_view(struct checked_instance *checked, struct span line)
{
    struct child *child = checked->child;
    const struct scene *scene = checked_view(checked);
    if (scene->problem) {
        CHILD_FAIL(child, "in view(), %s", scene->problem);
    }
    if (checked_add_notes(checked)->problem) {
        CHILD_FAIL(child, "in notes(), %s", scene->problem);
    }
    if (scene->opening && line.length == 0) {
        SCOPED(checked_instance) fresh = {.child = child};
        checked_start(&fresh, child->notes->script.seed);
        if (checked_is_over(&fresh) ||
            checked_feed(&fresh, span_of(scene->opening))->result == GAMEHOST_REJECTED) {
            CHILD_FAIL(child, "view() gives '%s' as the opening, but a new game rejects it",
                       scene->opening);
        }
    }
    const bool is_beat = scene->beat_milliseconds > 0 && game_is_beat(child->game, line);
    return (is_beat || checked_find_offer(checked, line) == OFFER_CLICK) && !checked->is_mid_move;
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

static const struct promise no_promise = {.look = look_at_everything};
static const struct promise legal_hints = {look_at_hint, "hint() advises", ""};
static const struct promise legal_clicks = {
    look_at_view, "view() offers",
    "\ngive NULL for a click that can do nothing, and accept each beat; only the rest of a move "
    "that GAMEHOST_INCOMPLETE began may be rejected"};

/* A trace is all that a game let be seen during one play, to compare with another. */

#define SHOWN_BEFORE 40
#define SHOWN_WIDTH 70

#define BIT(entry) (1U << (entry))
#define SCREENS (BIT(ENTRY_SHOW) | BIT(ENTRY_VIEW))
#define EVERYTHING (SCREENS | BIT(ENTRY_NOTES) | BIT(ENTRY_HINT))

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

static void trace_free(struct trace *trace)
{
    buffer_free(&trace->text);
    free(trace->items);
}

static void end_item(struct trace *trace, enum game_entry entry)
{
    APPEND(trace->items, trace->count, trace->capacity,
           (struct trace_item){entry, trace->turn, trace->text.length});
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

static void add_grid(struct buffer *out, const struct scene *scene)
{
    add_number(out, "\ncell width", (unsigned)scene->cell_width);
    for (int row = 0; row < scene->rows; row++) {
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

/* Calls each of these entries that can be called now. */
static void trace_entries(struct trace *trace, struct checked_instance *checked, unsigned entries)
{
    if ((entries & BIT(ENTRY_SHOW)) && !checked_is_over(checked)) {
        buffer_add(&trace->text, checked_show(checked)->output);
        end_item(trace, ENTRY_SHOW);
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

static struct span text_of(const struct trace *trace, size_t index)
{
    if (index >= trace->count) {
        return span_of("");
    }
    const size_t start = index > 0 ? trace->items[index - 1].end : 0;
    return span_slice(buffer_span(&trace->text), start, trace->items[index].end);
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

/* The rules that say "this makes no difference". Each plays the child's script twice, once with
 * the thing and once without, and fails the check if the game can tell. */

/* How a script is played. Whatever the method, everything is traced after the last line. */
struct play_method {
    const char *label;
    unsigned traced;      /* Entries that are called before each line, and traced. */
    unsigned untraced;    /* The same, but only called. */
    bool has_second_game; /* A second instance, on another seed, gets each line too. */
    bool is_muted;
    bool hides_output;   /* What start() and feed() print is not traced. */
    bool marks_rejected; /* For the next play to leave out. */
    int heap_filler;     /* Decides what malloc() leaves in new memory. */
};

struct play_pair {
    const char *meaning; /* Of a difference, and what to do about it. */
    struct play_method methods[2];
};

static void trace_answer(struct trace *trace, const struct play_method *method,
                         enum game_entry entry, const struct answer *answer)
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
    buffer_print(&trace->text, "returns GAMEHOST_%s", names[answer->result]);
    end_item(trace, entry);
    if (!method->hides_output) {
        buffer_add(&trace->text, answer->output);
        end_item(trace, entry);
    }
}

/* `is_removable` says of each line that it was rejected, with no half-typed move to drop. */
static void trace_play(struct trace *trace, struct child *child, const struct play_method *method,
                       bool *is_removable)
{
    const struct script *script = &child->notes->script;
    SCOPED(checked_instance) second = {.child = child};
    SCOPED(checked_instance) checked = {.child = child, .is_muted = method->is_muted};
    const struct answer *answer = checked_start(&checked, script->seed);
    const bool has_started = answer->result != GAMEHOST_REJECTED;
    trace_answer(trace, method, ENTRY_START, answer);

    bool is_between_moves = true; /* No move can be half typed. */
    for (struct span rest = script_lines(script); rest.length > 0 && !checked_is_over(&checked);) {
        const struct span line = child_take_line(child, &rest);
        if (method->has_second_game && checked_is_over(&second)) {
            checked_start(&second, script->seed + 1);
        }
        if (!checked_is_over(&second)) {
            checked_feed(&second, line);
        }
        SCOPED(trace) unused = {0};
        trace_entries(trace, &checked, method->traced);
        trace_entries(&unused, &checked, method->untraced);
        const size_t turn = trace->turn++;
        if (is_removable[turn]) {
            continue;
        }
        if (method->marks_rejected) {
            checked_view(&checked);
        }
        answer = checked_feed(&checked, line);
        if (method->marks_rejected) {
            /* An accepted line may leave half a move behind, which a rejected one rightly drops.
             * Only a line that the view offered is known to leave none. */
            const bool is_rejected = answer->result == GAMEHOST_REJECTED;
            is_removable[turn] = is_rejected && is_between_moves;
            is_between_moves = is_rejected || (answer->result == GAMEHOST_ACCEPTED &&
                                               checked_find_offer(&checked, line) != OFFER_NONE);
        }
        if (!is_removable[turn]) {
            trace_answer(trace, method, ENTRY_FEED, answer);
        }
    }
    trace_entries(trace, &checked, has_started ? EVERYTHING : 0);
}

_Noreturn static void fail_at_difference(struct child *child, const struct trace_item *item,
                                         const struct span texts[2])
{
    const struct play_pair *pair = child->check->pair;
    size_t offset = 0;
    while (offset < MIN(texts[0].length, texts[1].length) &&
           texts[0].bytes[offset] == texts[1].bytes[offset]) {
        offset++;
    }
    struct buffer out = {0};
    buffer_print(&out, "%s differs", entry_name(item->entry));
    if (item->turn > 0) {
        buffer_print(&out, " %s input line %zu", item->entry == ENTRY_FEED ? "on" : "after",
                     item->turn);
    }
    buffer_add_byte(&out, ':');
    for (size_t side = 0; side < 2; side++) {
        buffer_print(&out, "\n  %-9s", pair->methods[side].label);
        add_excerpt(&out, texts[side], offset);
    }
    CHILD_FAIL(child, "%s\n%s", pair->meaning, buffer_string(&out));
}

static void compare(struct child *child, const struct play_method methods[2])
{
    SCOPED(trace) first = {0};
    SCOPED(trace) second = {0};
    SCOPED_FREE bool *is_removable =
        allocate(span_count(script_lines(&child->notes->script), '\n'), sizeof(bool));
    for (size_t side = 0; side < 2; side++) {
        mallopt(M_PERTURB, methods[side].heap_filler);
        trace_play(side == 0 ? &first : &second, child, &methods[side], is_removable);
    }
    mallopt(M_PERTURB, 0);
    /* Equal results make for equal lengths, so a difference comes before either trace ends. */
    for (size_t i = 0; i < first.count; i++) {
        const struct span texts[] = {text_of(&first, i), text_of(&second, i)};
        if (!span_equals(texts[0], texts[1])) {
            fail_at_difference(child, &first.items[i], texts);
        }
    }
}

static const struct play_pair repeated = {
    "the same seed and input gave two plays: look for a global, a static variable or "
    "uninitialised memory",
    {{"first:", .traced = SCREENS, .heap_filler = 0x55},
     {"second:", .traced = SCREENS, .heap_filler = 0xAA}}};

static const struct play_pair interleaved = {
    "a second game in the same process changed this one: move globals into the state",
    {{"alone:", .traced = BIT(ENTRY_SHOW)},
     {"beside:", .traced = BIT(ENTRY_SHOW), .has_second_game = true}}};

static const struct play_pair muted = {
    "host->muted changed the game, which breaks :undo: let it skip printing alone",
    {{"aloud:", .traced = BIT(ENTRY_SHOW), .hides_output = true},
     {"muted:", .traced = BIT(ENTRY_SHOW), .hides_output = true, .is_muted = true}}};

static const struct play_pair without_rejected = {
    "a rejected line changed the game: check a move before changing the state",
    {{"with:", .traced = BIT(ENTRY_SHOW), .marks_rejected = true},
     {"without:", .traced = BIT(ENTRY_SHOW), .untraced = BIT(ENTRY_VIEW)}}};

#define CALL_CHANGES "calling it between the lines changed the game: leave the state as it is"

static const struct play_pair with_show = {
    CALL_CHANGES, {{.label = "without:"}, {"with:", .untraced = BIT(ENTRY_SHOW)}}};
static const struct play_pair with_view = {
    CALL_CHANGES,
    {{.label = "without:"}, {"with:", .untraced = BIT(ENTRY_VIEW) | BIT(ENTRY_NOTES)}}};
static const struct play_pair with_hint = {
    CALL_CHANGES, {{.label = "without:"}, {"with:", .untraced = BIT(ENTRY_HINT)}}};

/* The checks. */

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
     .prepare = check_vtable, .plays = PLAYS_ALL, .is_prerequisite = true},
    {"imports", "it imports nothing that would break replay", .prepare = import_check_start,
     .plays = PLAYS_ALL},
    {"play", "it survives random play, with legal moves and garbage", .plays = PLAYS_RANDOM,
     .is_prerequisite = true},
    {"arguments", "it survives bad arguments, and says what is wrong", .plays = PLAYS_ARGUMENTS},
    {"clicks", "the view is well formed, and its moves are legal", .promise = &legal_clicks,
     .plays = PLAYS_ALL, .needs = ENTRY_VIEW},
    {"advice", "the hints are legal moves", .promise = &legal_hints, .plays = PLAYS_ALL,
     .needs = ENTRY_HINT},
    {"repeat", "the same seed and input give the same output", .pair = &repeated,
     .plays = PLAYS_SOME, .is_prerequisite = true},
    {"instances", "two games at once leave each other alone", .pair = &interleaved,
     .plays = PLAYS_SOME},
    {"muted", "it plays the same while muted", .pair = &muted, .plays = PLAYS_SOME},
    {"rejected", "a rejected line changes nothing", .pair = &without_rejected, .plays = PLAYS_SOME},
    {"show", "show() changes nothing", .pair = &with_show, .plays = PLAYS_SOME},
    {"view", "view() changes nothing", .pair = &with_view, .plays = PLAYS_SOME,
     .needs = ENTRY_VIEW},
    {"hint", "hint() changes nothing", .pair = &with_hint, .plays = PLAYS_SOME,
     .needs = ENTRY_HINT},
};
const size_t check_count = COUNT_OF(checks);

static void apply_rule(struct child *child)
{
    const struct plugin_check *check = child->check;
    if (check->pair) {
        compare(child, check->pair->methods);
    } else {
        hold_to_promise(child, check->promise ? check->promise : &no_promise);
    }
}

void check_everything(struct child *child)
{
    const struct plugin_check *check = child->check;
    if ((check->needs == ENTRY_VIEW && !child->game->view) ||
        (check->needs == ENTRY_HINT && !child->game->hint)) {
        child_end(child, OUTCOME_SKIPPED, "the game has no %s", entry_name(check->needs));
    }
    if (check->prepare && !check->prepare(child)) {
        return;
    }
    if (child->notes->has_script) {
        apply_rule(child);
    }
    play_games(child, check->plays, apply_rule);
}

void check_one_script(struct child *child)
{
    if (!child->check->prepare || child->check->prepare(child)) {
        apply_rule(child);
    }
}
