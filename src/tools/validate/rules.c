#include "tools/validate/rules.h"

#include "tools/validate/checked_instance.h"
#include "tools/validate/offered_lines.h"

struct promise_rule {
    /* Called before each line, and with an empty one at the end. Says whether the game has
     * promised to take the line. */
    bool (*look)(struct child *child, struct checked_instance *instance, struct span line);
    const char *promise;
    const char *advice;
};

static void follow(struct child *child, struct checked_instance *instance, struct promise_rule rule)
{
    struct span rest = script_lines(&child->notes->script);
    while (rest.length > 0 && !checked_is_over(instance)) {
        struct span ahead = rest;
        const bool is_promised = rule.look(child, instance, span_take(&ahead, '\n'));
        const struct span line = checked_take_line(instance, &rest);
        if (checked_feed(instance, line)->result == GAMEHOST_REJECTED && is_promised) {
            CHILD_FAIL(child, "%s '%.*s', but feed() rejects it%s", rule.promise, SPAN_SHOWN(line),
                       rule.advice);
        }
    }
    rule.look(child, instance, span_of(""));
}

static void play_by(struct child *child, struct promise_rule rule)
{
    struct checked_instance *instance = checked_create(child);
    const struct answer *opening = checked_start(instance, child->notes->script.seed);
    if (opening->result != GAMEHOST_REJECTED) {
        follow(child, instance, rule);
    } else if (opening->output.length == 0) {
        CHILD_FAIL(child, "start() rejects its arguments, but prints no line that says why");
    }
    checked_destroy(instance);
}

static bool look_at_everything(struct child *child, struct checked_instance *instance,
                               struct span line)
{
    (void)child, (void)line;
    checked_view(instance);
    checked_add_notes(instance);
    if (!checked_is_over(instance)) {
        checked_show(instance);
        checked_hint(instance);
    }
    return false;
}

void rule_survives(struct child *child)
{
    play_by(child, (struct promise_rule){.look = look_at_everything});
}

static void try_opening(struct child *child, const char *line)
{
    struct checked_instance *instance = checked_create(child);
    checked_start(instance, child->notes->script.seed);
    if (checked_is_over(instance) ||
        checked_feed(instance, span_of(line))->result == GAMEHOST_REJECTED) {
        CHILD_FAIL(child, "view() gives '%s' as the opening, but a new game rejects it", line);
    }
    checked_destroy(instance);
}

static bool look_at_view(struct child *child, struct checked_instance *instance, struct span line)
{
    const struct scene *scene = checked_view(instance);
    if (scene->problem) {
        CHILD_FAIL(child, "in view(), %s", scene->problem);
    }
    if (checked_add_notes(instance)->problem) {
        CHILD_FAIL(child, "in notes(), %s", scene->problem);
    }
    if (scene->opening && line.length == 0) {
        try_opening(child, scene->opening);
    }
    return offered_lines_find(scene, line) == OFFER_CLICK && !checked_is_mid_move(instance);
}

void rule_view_is_legal(struct child *child)
{
    play_by(child, (struct promise_rule){
                       look_at_view, "view() offers",
                       "\ngive NULL for a click that can do nothing; only the rest of a move that "
                       "GAMEHOST_INCOMPLETE began may be rejected"});
}

static bool look_at_hint(struct child *child, struct checked_instance *instance, struct span line)
{
    if (checked_is_over(instance)) {
        return false;
    }
    const struct gamehost_hint *hint = checked_hint(instance);
    if (strchr(hint->move, '\n') || strchr(hint->reason, '\n')) {
        CHILD_FAIL(child, "hint() puts a newline in its move or its reason");
    }
    if (hint->cell_count != 0 && !checked_view(instance)->problem) {
        const char *problem = checked_add_hint(instance)->problem;
        if (problem) {
            CHILD_FAIL(child, "%s", problem);
        }
    }
    return line.length > 0 && span_is(line, hint->move);
}

void rule_hints_are_legal(struct child *child)
{
    play_by(child, (struct promise_rule){look_at_hint, "hint() advises", ""});
}
