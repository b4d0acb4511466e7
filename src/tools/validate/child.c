#include "tools/validate/child.h"

#include "host/instance.h"
#include "host/plugin.h"
#include "host/undo.h"
#include "util/pool.h"
#include "util/text.h"

#include <stdlib.h>
#include <unistd.h>

struct child_job {
    const struct validator_settings *settings;
    const struct child_task *task;
    struct child_notes *notes;
};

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

void child_enter(struct child *child, enum game_entry entry)
{
    child->notes->entry = entry;
    worker_set_deadline(child->worker, entry == ENTRY_NONE ? 0 : child->settings->timeout);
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

const struct gamehost_preset *child_preset(const struct child *child)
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

static void run_child(void *context, size_t index, struct worker *worker)
{
    (void)index;
    const struct child_job *job = context;
    struct child child = {job->settings, NULL, worker_notes(worker), worker};
    if (job->task->script) {
        child.notes->script = *job->task->script;
        child.notes->has_script = true;
    }
    if (job->settings->is_quiet) {
        dup2(STDOUT_FILENO, STDERR_FILENO); /* A worker's standard output is /dev/null. */
    }
    struct error error;
    child_enter(&child, ENTRY_LOAD);
    const struct plugin *plugin = plugin_load(&(struct words){0}, job->settings->path, &error);
    if (!plugin) {
        CHILD_FAIL(&child, "%s", error.message);
    }
    child_enter(&child, ENTRY_NONE);
    child.game = &plugin->game;
    job->task->work(&child, job->task->context);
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
    const struct child_job *job = context;
    *job->notes = *(const struct child_notes *)result->notes;
    progress_erase(&job->notes->progress);
    if (job->task->sent) {
        buffer_add(job->task->sent, buffer_span(result->sent));
    }
    if (result->end.fate != WORKER_RETURNED && !job->notes->rule) {
        describe_death(job->notes, result->end, job->settings->timeout);
    }
    return true;
}

void child_run(const struct validator_settings *settings, const struct child_task *task,
               struct child_notes *notes)
{
    struct child_job job = {settings, task, notes};
    const struct pool_plan plan = {
        .task_count = 1,
        .jobs = 1,
        .notes_size = sizeof *notes,
        .context = &job,
        .run = run_child,
        .deliver = take_result,
    };
    struct error error;
    if (!pool_run(&plan, &error)) {
        *notes = (struct child_notes){.outcome = OUTCOME_UNUSABLE, .detail = error};
    }
}

/* The checked instance. */

/* Zeroes after the state, where a game that asked for too little leaves its mark. */
#define MARGIN_SIZE (4 * KIB)

struct checked_instance *checked_create(struct child *child)
{
    struct checked_instance *checked = allocate(1, sizeof *checked);
    checked->child = child;
    checked->game = *child->game;
    checked->game.state_size += MARGIN_SIZE;
    checked->instance = instance_create(&checked->game);
    instance_allow_reading(checked->instance, child->settings->path);
    child_add_arguments(child, &checked->arguments);
    return checked;
}

static void end_call(struct checked_instance *checked)
{
    static const char untouched[MARGIN_SIZE];
    struct child *child = checked->child;
    const char *state = instance_state(checked->instance);
    if (memcmp(state + child->game->state_size, untouched, MARGIN_SIZE) != 0) {
        CHILD_FAIL(child, "%s wrote past the end of the state, whose .state_size is %zu",
                   entry_name(child->notes->entry), child->game->state_size);
    }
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

void checked_destroy(struct checked_instance *checked)
{
    if (checked) {
        finish(checked);
        instance_destroy(checked->instance);
        words_free(&checked->arguments);
        scene_free(&checked->scene);
        free(checked);
    }
}

const struct answer *checked_start(struct checked_instance *checked, uint64_t seed)
{
    finish(checked);
    checked->is_mid_move = false;
    child_enter(checked->child, ENTRY_START);
    const struct answer *answer =
        end_answer(checked, instance_start(checked->instance, seed, &checked->arguments));
    if (answer->result == GAMEHOST_INCOMPLETE) {
        CHILD_FAIL(checked->child,
                   "start() returned GAMEHOST_INCOMPLETE, which is for feed() alone");
    }
    const struct gamehost_preset *preset = child_preset(checked->child);
    if (preset && answer->result == GAMEHOST_REJECTED) {
        struct error refusal;
        instance_describe_rejection(answer->output, preset->name, &refusal);
        CHILD_FAIL(checked->child, "start() rejects the preset %s", refusal.message);
    }
    return answer;
}

const struct answer *checked_feed(struct checked_instance *checked, struct span line)
{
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

const struct scene *checked_view(struct checked_instance *checked)
{
    child_enter(checked->child, ENTRY_VIEW);
    scene_capture(&checked->scene, checked->instance);
    end_call(checked);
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
    return instance_is_over(checked->instance);
}

struct span checked_take_line(struct checked_instance *checked, struct span *rest)
{
    struct child_notes *notes = checked->child->notes;
    const struct span line = span_take(rest, '\n');
    const size_t reached = notes->script.length - rest->length;
    notes->reached = reached > notes->reached ? reached : notes->reached;
    return line;
}
