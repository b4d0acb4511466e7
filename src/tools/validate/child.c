#include "tools/validate/child.h"

#include "host/plugin.h"
#include "host/undo.h"

#include <unistd.h>

const char *entry_name(enum game_entry entry)
{
    static const char *const names[] = {
        [ENTRY_NONE] = "the host",   [ENTRY_LOAD] = "loading", [ENTRY_START] = "start()",
        [ENTRY_FEED] = "feed()",     [ENTRY_SHOW] = "show()",  [ENTRY_VIEW] = "view()",
        [ENTRY_NOTES] = "notes()",   [ENTRY_HINT] = "hint()",  [ENTRY_SCORE] = "score()",
        [ENTRY_FINISH] = "finish()",
    };
    return names[entry];
}

static void run_work(void *context, size_t task, struct worker *worker)
{
    (void)task;
    struct child *child = context;
    child->worker = worker;
    child->notes = worker_notes(worker);
    if (child->given) {
        child->notes->script = *child->given;
        child->notes->has_script = true;
    }
    if (child->is_quiet) {
        dup2(STDOUT_FILENO, STDERR_FILENO); /* A worker's standard output is /dev/null. */
    }
    struct error error;
    child_enter(child, ENTRY_LOAD);
    const struct plugin *plugin = plugin_load(&(struct words){0}, child->settings->path, &error);
    if (!plugin) {
        CHILD_FAIL(child, "%s", error.message);
    }
    child_enter(child, ENTRY_NONE);
    child->game = &plugin->game;
    child->work(child);
}

static void describe_death(struct child_notes *notes, struct worker_end end, double timeout)
{
    const char *entry = entry_name(notes->entry);
    struct error cause;
    worker_describe_end(end, &cause);
    notes->outcome = end.fate == WORKER_TIMED_OUT ? OUTCOME_TIMED_OUT : OUTCOME_CRASHED;
    if (end.fate == WORKER_TIMED_OUT) {
        set_error(&notes->detail, "%s did not end within %g s (--timeout)", entry, timeout);
    } else if (notes->entry == ENTRY_NONE) {
        set_error(&notes->detail, "the host %s between calls: did the game overwrite its memory?",
                  cause.message);
    } else {
        set_error(&notes->detail, "%s %s", entry, cause.message);
    }
}

static bool take_result(void *context, const struct pool_result *result)
{
    const struct child *child = context;
    *child->notes = *(const struct child_notes *)result->notes;
    progress_erase(&child->notes->progress);
    if (child->sent) {
        buffer_add(child->sent, buffer_span(result->sent));
    }
    if (result->end.fate != WORKER_RETURNED && !child->notes->rule) {
        describe_death(child->notes, result->end, child->timeout);
    }
    return true;
}

void child_run(struct child child, struct child_notes *notes)
{
    child.notes = notes;
    child.timeout = child.timeout > 0 ? child.timeout : child.settings->timeout;
    const struct pool_plan plan = {
        .task_count = 1,
        .jobs = 1,
        .notes_size = sizeof *notes,
        .context = &child,
        .run = run_work,
        .deliver = take_result,
    };
    struct error error;
    if (!pool_run(&plan, &error)) {
        *notes = (struct child_notes){.outcome = OUTCOME_UNUSABLE, .detail = error};
    }
}

void child_enter(struct child *child, enum game_entry entry)
{
    child->notes->entry = entry;
    worker_set_deadline(child->worker, entry == ENTRY_NONE ? 0 : child->timeout);
}

void child_end(struct child *child, enum child_outcome outcome, const char *format, ...)
{
    struct buffer message = {0};
    struct buffer shown = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprint(&message, format, arguments);
    va_end(arguments);
    add_visible_lines(&shown, buffer_span(&message));
    set_error(&child->notes->detail, "%s", buffer_string(&shown));
    child->notes->rule = format;
    child->notes->outcome = outcome;
    _exit(STATUS_OK);
}

/* That of the script, or NULL. */
static const struct gamehost_preset *child_preset(const struct child *child)
{
    const size_t number = child->notes->script.preset;
    return number > 0 ? &child->game->presets[number - 1] : NULL;
}

void child_add_arguments(struct child *child, struct words *arguments)
{
    const struct script *script = &child->notes->script;
    const struct gamehost_preset *preset = child_preset(child);
    struct error error;
    if (!preset) {
        words_add_all(arguments,
                      script->known ? &script->known->arguments : child->settings->arguments);
    } else if (!words_split(arguments, span_of(preset->arguments), &error)) {
        child->notes->has_script = false;
        CHILD_FAIL(child, "in the arguments of the preset '%s': %s", preset->name, error.message);
    }
    if (script->has_argument) {
        words_add(arguments, span_of(script->argument));
    }
}

struct span child_take_line(struct child *child, struct span *rest)
{
    const struct span line = span_take(rest, '\n');
    child->notes->reached = MAX(child->notes->reached, child->notes->script.length - rest->length);
    return line;
}

/* The checked instance. */

/* Zeroes after the state, where a game that asked for too little leaves its mark. */
#define MARGIN_SIZE (4 * KIB)

static void end_call(struct checked_instance *checked)
{
    static const char untouched[MARGIN_SIZE];
    struct child *child = checked->child;
    const char *state = instance_state(checked->instance);
    if (memcmp(state + child->game->state_size, untouched, MARGIN_SIZE) != 0) {
        CHILD_FAIL(child, "%s wrote past the end of the state, whose .state_size is %zu",
                   entry_name(child->notes->entry), child->game->state_size);
    }
    instance_set_muted(checked->instance, false);
    child_enter(child, ENTRY_NONE);
}

static const struct answer *end_answer(struct checked_instance *checked,
                                       const struct answer *answer)
{
    if (answer->fault != FAULT_NONE) {
        CHILD_FAIL(checked->child, "%s %s", entry_name(checked->child->notes->entry),
                   answer_fault_text(answer->fault));
    }
    end_call(checked);
    return answer;
}

static void finish(struct checked_instance *checked)
{
    child_enter(checked->child, ENTRY_FINISH);
    instance_finish(checked->instance);
    end_call(checked);
}

void checked_instance_free(struct checked_instance *checked)
{
    if (checked->instance) {
        finish(checked);
        instance_destroy(checked->instance);
    }
    words_free(&checked->arguments);
    scene_free(&checked->scene);
    free(checked->offers);
}

const struct answer *checked_start(struct checked_instance *checked, uint64_t seed)
{
    struct child *child = checked->child;
    if (!checked->instance) {
        checked->game = *child->game;
        checked->game.state_size += MARGIN_SIZE;
        checked->instance = instance_create(&checked->game);
        instance_allow_reading(checked->instance, child->settings->path);
        child_add_arguments(child, &checked->arguments);
    }
    finish(checked);
    checked->is_mid_move = false;
    instance_set_muted(checked->instance, checked->is_muted);
    child_enter(child, ENTRY_START);
    const struct answer *answer =
        end_answer(checked, instance_start(checked->instance, seed, &checked->arguments));
    if (answer->result == GAMEHOST_INCOMPLETE) {
        CHILD_FAIL(child, "start() returned GAMEHOST_INCOMPLETE, which is for feed() alone");
    }
    const struct gamehost_preset *preset = child_preset(child);
    if (preset && answer->result == GAMEHOST_REJECTED) {
        struct error refusal;
        instance_describe_rejection(answer->output, preset->name, &refusal);
        CHILD_FAIL(child, "start() rejects the preset %s", refusal.message);
    }
    return answer;
}

const struct answer *checked_feed(struct checked_instance *checked, struct span line)
{
    instance_set_muted(checked->instance, checked->is_muted);
    child_enter(checked->child, ENTRY_FEED);
    const struct answer *answer = end_answer(checked, instance_feed(checked->instance, line));
    checked->is_mid_move = is_mid_move_after(checked->is_mid_move, line, answer->result);
    return answer;
}

const struct answer *checked_show(struct checked_instance *checked)
{
    child_enter(checked->child, ENTRY_SHOW);
    return end_answer(checked, instance_show(checked->instance));
}

static void add_offer(struct checked_instance *checked, const char *line)
{
    if (line) {
        APPEND(checked->offers, checked->offer_count, checked->offer_capacity, line);
    }
}

static void list_offers(struct checked_instance *checked, const struct scene *scene)
{
    checked->offer_count = 0;
    for (size_t i = 0; i < scene->action_count; i++) {
        add_offer(checked, scene->actions[i].line);
    }
    for (size_t i = 0; i < scene->key_count; i++) {
        add_offer(checked, scene->keys[i].line);
    }
    checked->key_offer_count = checked->offer_count;
    for (size_t i = 0; i <= scene->panel_count; i++) {
        const struct scene *grid = i == 0 ? scene : scene->panels[i - 1];
        for (int cell = 0; cell < grid->rows * grid->columns; cell++) {
            add_offer(checked, grid->cells[cell].left_line);
            add_offer(checked, grid->cells[cell].right_line);
        }
    }
}

const struct scene *checked_view(struct checked_instance *checked)
{
    child_enter(checked->child, ENTRY_VIEW);
    scene_capture(&checked->scene, checked->instance);
    end_call(checked);
    list_offers(checked, &checked->scene);
    if (checked->game.score) {
        child_enter(checked->child, ENTRY_SCORE);
        checked->score = instance_score(checked->instance);
        end_call(checked);
    }
    return &checked->scene;
}

const struct gamehost_hint *checked_hint(struct checked_instance *checked)
{
    checked->hint = (struct gamehost_hint){0};
    if (checked->game.hint && !checked->is_mid_move) {
        child_enter(checked->child, ENTRY_HINT);
        instance_hint(checked->instance, &checked->hint);
        end_answer(checked, instance_answer(checked->instance));
    }
    return &checked->hint;
}

const struct scene *checked_add_notes(struct checked_instance *checked)
{
    if (checked->game.notes && !checked_is_over(checked)) {
        child_enter(checked->child, ENTRY_NOTES);
        scene_add_notes(&checked->scene, checked->instance);
        end_call(checked);
    }
    return &checked->scene;
}

bool checked_is_over(const struct checked_instance *checked)
{
    return !checked->instance || instance_is_over(checked->instance);
}

enum line_offer checked_find_offer(const struct checked_instance *checked, struct span line)
{
    for (size_t i = 0; i < checked->offer_count; i++) {
        if (span_is(line, checked->offers[i])) {
            return i < checked->key_offer_count ? OFFER_KEY : OFFER_CLICK;
        }
    }
    return OFFER_NONE;
}
