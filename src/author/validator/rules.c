#include "author/validator/rules.h"

#include "author/validator/offers.h"
#include "author/validator/probe.h"

struct rule {
    /* Called before each line, and with an empty one at the end. Says whether the game has
     * promised to take the line. */
    bool (*look)(struct trial *trial, struct probe *probe, struct span line);
    const char *promise;
};

static void follow(struct trial *trial, struct probe *probe, struct rule rule)
{
    struct span rest = script_lines(&trial->notes->script);
    while (rest.length > 0 && !probe_is_over(probe)) {
        struct span ahead = rest;
        const bool is_promised = rule.look(trial, probe, span_take(&ahead, '\n'));
        const struct span line = probe_take_line(probe, &rest);
        if (probe_feed(probe, line)->result == GAMEHOST_REJECTED && is_promised) {
            TRIAL_FAIL(trial, "%s '%.*s', but feed() rejects it", rule.promise, SPAN_SHOWN(line));
        }
    }
    rule.look(trial, probe, span_of(""));
}

static void play_by(struct trial *trial, struct rule rule)
{
    struct probe *probe = probe_create(trial);
    const struct answer *opening = probe_start(probe, trial->notes->script.seed);
    if (opening->result != GAMEHOST_REJECTED) {
        follow(trial, probe, rule);
    } else if (opening->output.length == 0) {
        TRIAL_FAIL(trial, "start() rejects its arguments, but prints no line that says why");
    }
    probe_destroy(probe);
}

static bool look_at_everything(struct trial *trial, struct probe *probe, struct span line)
{
    (void)trial, (void)line;
    probe_view(probe);
    if (!probe_is_over(probe)) {
        probe_show(probe);
        probe_hint(probe);
    }
    return false;
}

void rule_survives(struct trial *trial)
{
    play_by(trial, (struct rule){.look = look_at_everything});
}

static bool look_at_view(struct trial *trial, struct probe *probe, struct span line)
{
    const struct scene *scene = probe_view(probe);
    if (scene->problem) {
        TRIAL_FAIL(trial, "in view(), %s", scene->problem);
    }
    return offers_include(scene, line);
}

void rule_view_is_legal(struct trial *trial)
{
    play_by(trial, (struct rule){look_at_view, "view() offers"});
}

static bool look_at_hint(struct trial *trial, struct probe *probe, struct span line)
{
    if (probe_is_over(probe)) {
        return false;
    }
    const struct gamehost_hint *hint = probe_hint(probe);
    if (strchr(hint->move, '\n') || strchr(hint->reason, '\n')) {
        TRIAL_FAIL(trial, "hint() puts a newline in its move or its reason");
    }
    return line.length > 0 && span_is(line, hint->move);
}

void rule_hints_are_legal(struct trial *trial)
{
    play_by(trial, (struct rule){look_at_hint, "hint() advises"});
}
