#include "author/validator/compare.h"

#include "author/validator/offers.h"
#include "author/validator/probe.h"
#include "author/validator/trace.h"

#include <malloc.h>

#define BIT(entry) (1U << (entry))
#define SCREENS (BIT(ENTRY_SHOW) | BIT(ENTRY_VIEW))
#define EVERYTHING (SCREENS | BIT(ENTRY_HINT))

/* How a script is played. Whatever the manner, everything is traced after the last line. */
struct manner {
    const char *label;
    unsigned traced; /* Entries that are called before each line, and traced. */
    unsigned poked;  /* The same, but only called. */
    bool has_rival;  /* A second instance, on another seed, gets each line too. */
    bool is_muted;
    bool hides_output;   /* What start() and feed() print is not traced. */
    bool skips_rejected; /* Those that the first play marked as idle. */
    bool marks_rejected;
    int heap_filler; /* Decides what malloc() leaves in new memory. */
};

struct performance {
    const struct manner *manner;
    struct probe *probe;
    struct trace *trace;
    bool *is_idle;   /* For each line: it was rejected, with no half-typed move to drop. */
    bool is_settled; /* No move can be half typed. */
};

static void look(struct probe *probe, unsigned entries, struct trace *trace)
{
    if ((entries & BIT(ENTRY_SHOW)) && !probe_is_over(probe)) {
        trace_add_output(trace, ENTRY_SHOW, probe_show(probe)->output);
    }
    if (entries & BIT(ENTRY_VIEW)) {
        trace_add_scene(trace, probe_view(probe));
    }
    if ((entries & BIT(ENTRY_HINT)) && !probe_is_over(probe)) {
        trace_add_hint(trace, probe_hint(probe));
    }
}

static void poke(struct probe *probe, unsigned entries)
{
    struct trace unused = {0};
    look(probe, entries, &unused);
    trace_free(&unused);
}

static void trace_answer(const struct performance *play, enum entry entry,
                         const struct answer *answer)
{
    trace_add_result(play->trace, entry, answer->result);
    if (!play->manner->hides_output) {
        trace_add_output(play->trace, entry, answer->output);
    }
}

static const struct answer *feed(const struct performance *play, struct span line)
{
    probe_set_muted(play->probe, play->manner->is_muted);
    const struct answer *answer = probe_feed(play->probe, line);
    probe_set_muted(play->probe, false);
    return answer;
}

/* An accepted line may leave half a move behind, which a rejected one rightly drops. Only a line
 * that the view offered is known to leave none. */
static void feed_and_mark(struct performance *play, struct span line, bool *is_idle)
{
    const bool is_offered = offers_include(probe_view(play->probe), line);
    const struct answer *answer = feed(play, line);
    const bool is_rejected = answer->result == GAMEHOST_REJECTED;
    *is_idle = is_rejected && play->is_settled;
    play->is_settled = is_rejected || (is_offered && answer->result == GAMEHOST_ACCEPTED);
    if (!*is_idle) {
        trace_answer(play, ENTRY_FEED, answer);
    }
}

static void play_turn(struct performance *play, struct span line)
{
    const struct manner *manner = play->manner;
    look(play->probe, manner->traced, play->trace);
    poke(play->probe, manner->poked);
    bool *is_idle = &play->is_idle[play->trace->turn++];
    if (manner->marks_rejected) {
        feed_and_mark(play, line, is_idle);
    } else if (!manner->skips_rejected || !*is_idle) {
        trace_answer(play, ENTRY_FEED, feed(play, line));
    }
}

static void move_rival(struct probe *rival, uint64_t seed, struct span line)
{
    if (probe_is_over(rival)) {
        probe_start(rival, seed);
    }
    if (!probe_is_over(rival)) {
        probe_feed(rival, line);
    }
}

static void perform(struct trial *trial, struct performance *play)
{
    const struct script *script = &trial->notes->script;
    struct probe *rival = play->manner->has_rival ? probe_create(trial) : NULL;
    play->probe = probe_create(trial);
    probe_set_muted(play->probe, play->manner->is_muted);
    const struct answer *opening = probe_start(play->probe, script->seed);
    const bool has_started = opening->result != GAMEHOST_REJECTED;
    probe_set_muted(play->probe, false);
    trace_answer(play, ENTRY_START, opening);
    for (struct span rest = script_lines(script); rest.length > 0 && !probe_is_over(play->probe);) {
        const struct span line = probe_take_line(play->probe, &rest);
        if (rival) {
            move_rival(rival, script->seed + 1, line);
        }
        play_turn(play, line);
    }
    look(play->probe, has_started ? EVERYTHING : 0, play->trace);
    probe_destroy(play->probe);
    probe_destroy(rival);
}

/* `rule` says what a difference means, and what to do about it. */
static void compare(struct trial *trial, const char *rule, struct manner first,
                    struct manner second)
{
    const struct manner manners[] = {first, second};
    struct trace traces[2] = {0};
    bool is_idle[SCRIPT_LINE_LIMIT] = {0};
    for (int side = 0; side < 2; side++) {
        struct performance play = {.manner = &manners[side],
                                   .trace = &traces[side],
                                   .is_idle = is_idle,
                                   .is_settled = true};
        mallopt(M_PERTURB, manners[side].heap_filler);
        perform(trial, &play);
    }
    mallopt(M_PERTURB, 0);
    struct buffer difference = {0};
    const char *const labels[] = {first.label, second.label};
    if (trace_describe_difference(&difference, traces, labels)) {
        TRIAL_FAIL(trial, "%s\n%s", rule, buffer_string(&difference));
    }
    trace_free(&traces[0]);
    trace_free(&traces[1]);
}

void compare_repeated(struct trial *trial)
{
    compare(trial,
            "the same seed and input gave two plays: look for a global, a static variable or "
            "uninitialised memory",
            (struct manner){"first:", .traced = SCREENS, .heap_filler = 0x55},
            (struct manner){"second:", .traced = SCREENS, .heap_filler = 0xAA});
}

void compare_interleaved(struct trial *trial)
{
    compare(trial,
            "a second game in the same process changed this one: move globals into the state",
            (struct manner){"alone:", .traced = BIT(ENTRY_SHOW)},
            (struct manner){"beside:", .traced = BIT(ENTRY_SHOW), .has_rival = true});
}

void compare_muted(struct trial *trial)
{
    compare(trial, "host->muted changed the game, which breaks :undo: let it skip printing alone",
            (struct manner){"aloud:", .traced = BIT(ENTRY_SHOW), .hides_output = true},
            (struct manner){"muted:", .traced = BIT(ENTRY_SHOW), .hides_output = true,
                            .is_muted = true});
}

void compare_without_rejected(struct trial *trial)
{
    compare(trial, "a rejected line changed the game: check a move before changing the state",
            (struct manner){"with:", .traced = BIT(ENTRY_SHOW), .marks_rejected = true},
            (struct manner){"without:", .traced = BIT(ENTRY_SHOW), .poked = BIT(ENTRY_VIEW),
                            .skips_rejected = true});
}

static void compare_with(struct trial *trial, enum entry entry)
{
    compare(trial, "calling it between the lines changed the game: leave the state as it is",
            (struct manner){.label = "without:"}, (struct manner){"with:", .poked = BIT(entry)});
}

void compare_with_show(struct trial *trial)
{
    compare_with(trial, ENTRY_SHOW);
}

void compare_with_view(struct trial *trial)
{
    compare_with(trial, ENTRY_VIEW);
}

void compare_with_hint(struct trial *trial)
{
    compare_with(trial, ENTRY_HINT);
}
