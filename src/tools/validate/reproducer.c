#include "tools/validate/reproducer.h"

#include "host/plugin_subject.h"
#include "host/search.h"
#include "host/transcribe.h"
#include "transcript/writer.h"
#include "util/memory.h"

#include <stdlib.h>

#define ATTEMPT_LIMIT 1000
/* Each attempt that still hangs costs a whole time-out, so they get a short one. */
#define SHORT_TIMEOUT 0.25
/* A line this short is probably a move, which reads better whole. */
#define SHORT_LINE 8
#define FINEST_SHARE_OF_LINE 32

struct shrinker {
    struct validator_settings settings;
    const struct plugin_check *check;
    size_t attempts;
    struct child_notes best;
    struct child_notes attempt;
    struct script candidate;
};

static bool is_same_fault(const struct child_notes *a, const struct child_notes *b)
{
    return a->outcome == b->outcome && a->entry == b->entry && a->rule == b->rule;
}

/* Tries the best script less these bytes, and keeps it if the fault is still there. */
static bool try_without(struct shrinker *shrinker, size_t start, size_t end)
{
    shrinker->attempts++;
    shrinker->candidate = shrinker->best.script;
    script_cut(&shrinker->candidate, start, end);
    const struct child_task task = {check_one_script, shrinker->check, &shrinker->candidate, NULL};
    child_run(&shrinker->settings, &task, &shrinker->attempt);
    if (!is_same_fault(&shrinker->attempt, &shrinker->best)) {
        return false;
    }
    shrinker->best = shrinker->attempt;
    shrinker->best.script.length = shrinker->best.reached;
    return true;
}

static bool may_go_on(const struct shrinker *shrinker)
{
    return shrinker->attempts < ATTEMPT_LIMIT;
}

/* Drops runs of lines, halving their length; then single lines, until none can go. */
static void drop_lines(struct shrinker *shrinker)
{
    const struct script *script = &shrinker->best.script;
    const size_t count = script_line_count(script);
    /* The first run is all but the last line, which is often enough alone. */
    for (size_t run = count > 1 ? count - 1 : count; run > 0;) {
        const size_t length = script->length;
        for (size_t line = 0; line < script_line_count(script) && may_go_on(shrinker);) {
            const size_t start = script_offset_of(script, line);
            line += try_without(shrinker, start, script_offset_of(script, line + run)) ? 0 : run;
        }
        run = run == 1 && script->length < length ? 1 : run / 2;
    }
}

static size_t length_of_line(const struct script *script, size_t start)
{
    struct span rest = span_from(script_lines(script), start < script->length ? start : 0);
    return start < script->length ? span_take(&rest, '\n').length : 0;
}

static void shorten_line(struct shrinker *shrinker, size_t start)
{
    const struct script *script = &shrinker->best.script;
    for (size_t run = length_of_line(script, start) / 2;
         run > length_of_line(script, start) / FINEST_SHARE_OF_LINE / 2; run /= 2) {
        for (size_t at = 0; at + run <= length_of_line(script, start) && may_go_on(shrinker);) {
            at += try_without(shrinker, start + at, start + at + run) ? 0 : run;
        }
    }
}

static void shorten_lines(struct shrinker *shrinker)
{
    const struct script *script = &shrinker->best.script;
    for (size_t start = 0; start < script->length; start += length_of_line(script, start) + 1) {
        if (length_of_line(script, start) > SHORT_LINE) {
            shorten_line(shrinker, start);
        }
    }
}

bool reproducer_shrink(const struct validator_settings *settings, const struct plugin_check *check,
                       struct child_notes *fault)
{
    struct shrinker *shrinker = allocate(1, sizeof *shrinker);
    shrinker->settings = *settings;
    shrinker->settings.is_quiet = true;
    shrinker->check = check;
    shrinker->best = *fault;
    if (fault->outcome == OUTCOME_TIMED_OUT && settings->timeout > SHORT_TIMEOUT) {
        shrinker->settings.timeout = SHORT_TIMEOUT;
    }
    const bool recurs = try_without(shrinker, 0, 0);
    if (recurs) {
        drop_lines(shrinker);
        shorten_lines(shrinker);
        /* What was merely slow for the short time-out must not pass for the fault. */
        shrinker->settings.timeout = settings->timeout;
        if (try_without(shrinker, 0, 0)) {
            *fault = shrinker->best;
        }
    }
    free(shrinker);
    return recurs;
}

/* The host takes a colon off the start of a typed line, and a CR off its end. */
static void add_as_typed(struct buffer *out, struct span lines)
{
    while (lines.length > 0) {
        const struct span line = span_take(&lines, '\n');
        buffer_add_text(out, span_starts_with(line, span_of(":")) ? ":" : "");
        buffer_add(out, line);
        buffer_add_text(out, span_ends_with(line, "\r") ? "\r\n" : "\n");
    }
}

struct fault_recording {
    struct child *child;
    struct buffer text;
};

/* Comes before each turn, since the game may not come back from it. */
static void send_text(void *context)
{
    struct fault_recording *recording = context;
    worker_send(recording->child->worker, buffer_span(&recording->text));
    buffer_clear(&recording->text);
    child_enter(recording->child, ENTRY_FEED);
}

struct recording_request {
    const char *title;
    bool can_start_twice;
};

static void record(struct child *child, const void *context)
{
    const struct recording_request *request = context;
    const struct script *script = &child->notes->script;
    char *name = search_name_of(child->settings->path);
    struct buffer lines = {0};
    struct words arguments = {0};
    child_add_arguments(child, &arguments);
    add_as_typed(&lines, script_lines(script));

    struct fault_recording recording = {.child = child};
    const struct transcription transcription = {.out = &recording.text,
                                                .title = request->title,
                                                .lines = buffer_span(&lines),
                                                .before_turn = send_text,
                                                .context = &recording};
    struct subject *subject = plugin_subject_create(child->game);
    struct data_files *files = instance_files(subject->instance(subject));
    data_files_allow_reading(files, child->settings->path);
    const struct launch launch = {.setup = {.game = name,
                                            .arguments = &arguments,
                                            .seed = script->seed,
                                            .given = &files->copies},
                                  .output_limit = DEFAULT_OUTPUT_LIMIT};
    /* The heading holds the data files, and only a start tells which those are. */
    if (request->can_start_twice) {
        child_enter(child, ENTRY_START);
        subject->start(subject, &launch);
    }
    struct error unused;
    transcribe_play(&transcription, subject, &launch, &unused);
    send_text(&recording);
    /* At once, so that a fault in finish() cannot undo the ending. */
    child_end(child, OUTCOME_PASSED, "recorded");
}

void reproducer_write(struct buffer *out, const struct validator_settings *settings,
                      const char *title, const struct child_notes *fault)
{
    struct validator_settings quiet = *settings;
    quiet.is_quiet = true;
    const struct recording_request request = {title, fault->entry != ENTRY_START &&
                                                         fault->entry != ENTRY_FINISH};
    struct child_notes notes;
    child_run(&quiet, &(struct child_task){record, &request, &fault->script, out}, &notes);
    if (notes.outcome != OUTCOME_PASSED) {
        write_ending(out, (struct ending){.kind = ENDING_WAITING});
    }
}
