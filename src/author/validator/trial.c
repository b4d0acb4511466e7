#include "author/validator/trial.h"

#include "host/plugin.h"
#include "util/pool.h"
#include "util/text.h"

#include <unistd.h>

struct run {
    const struct trial_settings *settings;
    const struct trial_task *task;
    struct trial_notes *notes;
};

const char *entry_name(enum entry entry)
{
    static const char *const names[] = {
        [ENTRY_NONE] = "the host", [ENTRY_LOAD] = "loading",    [ENTRY_START] = "start()",
        [ENTRY_FEED] = "feed()",   [ENTRY_SHOW] = "show()",     [ENTRY_VIEW] = "view()",
        [ENTRY_HINT] = "hint()",   [ENTRY_FINISH] = "finish()",
    };
    return names[entry];
}

void trial_enter(struct trial *trial, enum entry entry)
{
    trial->notes->entry = entry;
    worker_set_deadline(trial->worker, entry == ENTRY_NONE ? 0 : trial->settings->timeout);
}

void trial_end(struct trial *trial, enum outcome outcome, const char *format, ...)
{
    struct buffer message = {0};
    struct buffer shown = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprint(&message, format, arguments);
    va_end(arguments);
    add_visible_lines(&shown, buffer_span(&message));
    set_error(&trial->notes->detail, "%s", buffer_string(&shown));
    trial->notes->rule = format;
    trial->notes->outcome = outcome;
    _exit(STATUS_OK);
}

static void run_child(void *context, size_t index, struct worker *worker)
{
    (void)index;
    const struct run *run = context;
    struct trial trial = {run->settings, NULL, worker_notes(worker), worker};
    if (run->task->script) {
        trial.notes->script = *run->task->script;
        trial.notes->has_script = true;
    }
    if (run->settings->is_quiet) {
        dup2(STDOUT_FILENO, STDERR_FILENO); /* A worker's standard output is /dev/null. */
    }
    struct error error;
    trial_enter(&trial, ENTRY_LOAD);
    const struct plugin *plugin = plugin_load(&(struct words){0}, run->settings->path, &error);
    if (!plugin) {
        TRIAL_FAIL(&trial, "%s", error.message);
    }
    trial_enter(&trial, ENTRY_NONE);
    trial.game = plugin_game(plugin);
    run->task->work(&trial, run->task->context);
}

static void describe_death(struct trial_notes *notes, struct worker_end end, double timeout)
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
    const struct run *run = context;
    *run->notes = *(const struct trial_notes *)result->notes;
    progress_erase(&run->notes->progress);
    if (run->task->sent) {
        buffer_add(run->task->sent, buffer_span(result->sent));
    }
    if (result->end.fate != WORKER_RETURNED && !run->notes->rule) {
        describe_death(run->notes, result->end, run->settings->timeout);
    }
    return true;
}

void trial_run(const struct trial_settings *settings, const struct trial_task *task,
               struct trial_notes *notes)
{
    struct run run = {settings, task, notes};
    const struct pool_plan plan = {
        .task_count = 1,
        .jobs = 1,
        .notes_size = sizeof *notes,
        .context = &run,
        .run = run_child,
        .deliver = take_result,
    };
    struct error error;
    if (!pool_run(&plan, &error)) {
        *notes = (struct trial_notes){.outcome = OUTCOME_UNUSABLE, .detail = error};
    }
}
