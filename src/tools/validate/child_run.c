#include "tools/validate/child_run.h"

#include "host/plugin.h"
#include "util/pool.h"
#include "util/text.h"

#include <unistd.h>

struct child_job {
    const struct validator_settings *settings;
    const struct child_task *task;
    struct child_notes *notes;
};

const char *entry_name(enum game_entry entry)
{
    static const char *const names[] = {
        [ENTRY_NONE] = "the host", [ENTRY_LOAD] = "loading", [ENTRY_START] = "start()",
        [ENTRY_FEED] = "feed()",   [ENTRY_SHOW] = "show()",  [ENTRY_VIEW] = "view()",
        [ENTRY_NOTES] = "notes()", [ENTRY_HINT] = "hint()",  [ENTRY_FINISH] = "finish()",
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
        words_add_all(arguments, child->settings->arguments);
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
    child.game = plugin_game(plugin);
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
