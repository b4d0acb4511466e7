#include "author/validator/reproducer.h"

#include "author/validator/probe.h"
#include "host/search.h"
#include "transcript/writer.h"

#include <stdlib.h>

/* The host takes a colon off the start of a typed line, and a CR off its end. */
static void write_as_typed(struct buffer *out, struct span line)
{
    struct buffer typed = {0};
    buffer_add_text(&typed, span_starts_with(line, span_of(":")) ? ":" : "");
    buffer_add(&typed, line);
    buffer_add_text(&typed, span_ends_with(line, "\r") ? "\r" : "");
    write_input(out, buffer_span(&typed));
    buffer_free(&typed);
}

static void send_and_clear(struct trial *trial, struct buffer *text)
{
    worker_send(trial->worker, buffer_span(text));
    buffer_clear(text);
}

/* Sends each line before it is fed, since the game may not come back from it. */
static void record(struct trial *trial, const void *unused)
{
    (void)unused;
    struct buffer text = {0};
    struct probe *probe = probe_create(trial);
    const struct answer *answer = probe_start(probe, trial->notes->script.seed);
    const bool has_started = answer->result != GAMEHOST_REJECTED;
    write_output(&text, has_started ? answer->output : span_of(""));
    for (struct span rest = script_lines(&trial->notes->script);
         rest.length > 0 && !probe_is_over(probe);) {
        const struct span line = probe_take_line(probe, &rest);
        write_as_typed(&text, line);
        send_and_clear(trial, &text);
        write_output(&text, probe_feed(probe, line)->output);
    }
    write_ending(&text, (struct ending){probe_is_over(probe) ? ENDING_EXIT : ENDING_WAITING,
                                        has_started ? STATUS_OK : STATUS_USAGE});
    send_and_clear(trial, &text);
    /* The game is not finished, so that a fault in finish() cannot undo the ending. */
    buffer_free(&text);
}

void reproducer_write(struct buffer *out, const struct trial_settings *settings, const char *title,
                      const struct script *script)
{
    struct words arguments = {0};
    char *name = search_name_of(settings->path);
    script_arguments(script, settings->arguments, &arguments);
    write_heading(out, title, &(struct deal){name, &arguments, script->seed});

    struct trial_settings quiet = *settings;
    quiet.is_quiet = true;
    struct trial_notes notes;
    trial_run(&quiet, &(struct trial_task){record, NULL, script, out}, &notes);
    if (notes.outcome != OUTCOME_PASSED) {
        write_ending(out, (struct ending){.kind = ENDING_WAITING});
    }
    free(name);
    words_free(&arguments);
}
