#include "tools/validate/compare.h"

#include "tools/validate/checked_instance.h"
#include "tools/validate/offered_lines.h"
#include "tools/validate/trace.h"

#include <malloc.h>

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
    struct checked_instance *instance;
    struct trace *trace;
    bool *is_removable;    /* For each line: it was rejected, with no half-typed move to drop. */
    bool is_between_moves; /* No move can be half typed. */
};

static void look(struct checked_instance *instance, unsigned entries, struct trace *trace)
{
    if ((entries & BIT(ENTRY_SHOW)) && !checked_is_over(instance)) {
        trace_add_output(trace, ENTRY_SHOW, checked_show(instance)->output);
    }
    if (entries & BIT(ENTRY_VIEW)) {
        trace_add_scene(trace, ENTRY_VIEW, checked_view(instance));
    }
    if (entries & BIT(ENTRY_NOTES)) {
        trace_add_scene(trace, ENTRY_NOTES, checked_add_notes(instance));
    }
    if ((entries & BIT(ENTRY_HINT)) && !checked_is_over(instance)) {
        trace_add_hint(trace, checked_hint(instance));
    }
}

static void call_untraced(struct checked_instance *instance, unsigned entries)
{
    struct trace unused = {0};
    look(instance, entries, &unused);
    trace_free(&unused);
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
    checked_set_muted(play->instance, play->method->is_muted);
    const struct answer *answer = checked_feed(play->instance, line);
    checked_set_muted(play->instance, false);
    return answer;
}

/* An accepted line may leave half a move behind, which a rejected one rightly drops. Only a line
 * that the view offered is known to leave none. */
static void feed_and_mark(struct traced_play *play, struct span line, bool *is_removable)
{
    const bool is_offered = offered_lines_find(checked_view(play->instance), line) != OFFER_NONE;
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
    look(play->instance, method->traced, play->trace);
    call_untraced(play->instance, method->untraced);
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
    play->instance = checked_create(child);
    checked_set_muted(play->instance, play->method->is_muted);
    const struct answer *opening = checked_start(play->instance, script->seed);
    const bool has_started = opening->result != GAMEHOST_REJECTED;
    checked_set_muted(play->instance, false);
    trace_answer(play, ENTRY_START, opening);
    for (struct span rest = script_lines(script);
         rest.length > 0 && !checked_is_over(play->instance);) {
        const struct span line = checked_take_line(play->instance, &rest);
        if (second) {
            feed_second_game(second, script->seed + 1, line);
        }
        play_turn(play, line);
    }
    look(play->instance, has_started ? EVERYTHING : 0, play->trace);
    checked_destroy(play->instance);
    checked_destroy(second);
}

/* `rule` says what a difference means, and what to do about it. */
static void compare(struct child *child, const char *rule, struct play_method first,
                    struct play_method second)
{
    const struct play_method methods[] = {first, second};
    struct trace traces[2] = {0};
    bool is_removable[SCRIPT_LINE_LIMIT] = {0};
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

void compare_repeated(struct child *child)
{
    compare(child,
            "the same seed and input gave two plays: look for a global, a static variable or "
            "uninitialised memory",
            (struct play_method){"first:", .traced = SCREENS, .heap_filler = 0x55},
            (struct play_method){"second:", .traced = SCREENS, .heap_filler = 0xAA});
}

void compare_interleaved(struct child *child)
{
    compare(child,
            "a second game in the same process changed this one: move globals into the state",
            (struct play_method){"alone:", .traced = BIT(ENTRY_SHOW)},
            (struct play_method){"beside:", .traced = BIT(ENTRY_SHOW), .has_second_game = true});
}

void compare_muted(struct child *child)
{
    compare(child, "host->muted changed the game, which breaks :undo: let it skip printing alone",
            (struct play_method){"aloud:", .traced = BIT(ENTRY_SHOW), .hides_output = true},
            (struct play_method){"muted:", .traced = BIT(ENTRY_SHOW), .hides_output = true,
                                 .is_muted = true});
}

void compare_without_rejected(struct child *child)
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

void compare_with_show(struct child *child)
{
    compare_with(child, BIT(ENTRY_SHOW));
}

void compare_with_view(struct child *child)
{
    compare_with(child, BIT(ENTRY_VIEW) | BIT(ENTRY_NOTES));
}

void compare_with_hint(struct child *child)
{
    compare_with(child, BIT(ENTRY_HINT));
}
