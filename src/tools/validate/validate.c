#include "tools/validate/validate.h"

#include "host/colon_command.h"
#include "host/plugin.h"
#include "host/plugin_subject.h"
#include "tools/inputs.h"
#include "tools/validate/checks.h"
#include "transcript/reader.h"
#include "transcript/writer.h"
#include "util/folder.h"
#include "util/text.h"

#include <stdio.h>
#include <stdlib.h>

/* The game's own transcripts, which lead where random play never gets. */

#define KNOWN_PLAY_LIMIT 100

/* Keeps the lines up to the first host command, after which they would lead elsewhere. */
static void add_known_play(struct validator_settings *settings, const struct transcript *transcript)
{
    struct known_play play = {.seed = transcript->seed};
    struct error unused;
    for (size_t turn = 1; turn < transcript->turn_count; turn++) {
        struct span line;
        if (transcript->turns[turn].cause != TURN_INPUT ||
            colon_command_parse(transcript_input(transcript, turn), &line, &unused) !=
                COMMAND_NONE) {
            break;
        }
        words_add(&play.lines, line);
    }
    if (play.lines.count > 0) {
        words_add_all(&play.arguments, &transcript->arguments);
        settings->known = grow(settings->known, &settings->known_capacity,
                               settings->known_count + 1, sizeof play);
        settings->known[settings->known_count++] = play;
    }
}

/* What cannot be read is passed over: replay is the one to say what is wrong with it. */
static void read_known_plays(struct validator_settings *settings, const char *folder,
                             const char *game)
{
    SCOPED(words) names = {0};
    SCOPED(contents) file = {0};
    SCOPED(transcript) transcript = {0};
    struct error unused;
    folder_list(folder, &names);
    for (size_t i = 0; i < names.count && settings->known_count < KNOWN_PLAY_LIMIT; i++) {
        SCOPED_FREE char *path = format_string("%s/%s", folder, names.items[i]);
        const bool is_loaded =
            is_transcript_name(path) && contents_load(&file, path, TRANSCRIPT_SIZE_LIMIT, &unused);
        struct reader reader = reader_of(is_loaded ? file.bytes : span_of(""));
        while (settings->known_count < KNOWN_PLAY_LIMIT && reader_has_more(&reader) &&
               reader_next(&reader, &transcript, &unused)) {
            if (transcript.game.length > 0 && strcmp(transcript.game.bytes, game) == 0) {
                add_known_play(settings, &transcript);
            }
        }
    }
}

/* They lie beside the plugin or, as in gamehost's own tree, in a folder named after the game. */
static void find_known_plays(struct validator_settings *settings)
{
    const int length = (int)(file_name_of(settings->path) - settings->path);
    SCOPED_FREE char *game = search_name_of(settings->path);
    char *folders[] = {format_string("%.*s", length, settings->path),
                       format_string("%.*s%s", length, settings->path, game),
                       format_string("%.*s../transcripts/%s", length, settings->path, game)};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        read_known_plays(settings, folders[i], game);
        free(folders[i]);
    }
}

/* Shrinking the play that led to a fault. */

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
    struct script *candidate = &shrinker->candidate;
    *candidate = shrinker->best.script;
    memmove(candidate->text + start, candidate->text + end, candidate->length - end);
    candidate->length -= end - start;
    shrinker->attempts++;
    const struct child_task task = {check_one_script, shrinker->check, candidate, NULL};
    child_run(&shrinker->settings, &task, &shrinker->attempt);
    if (!is_same_fault(&shrinker->attempt, &shrinker->best)) {
        return false;
    }
    shrinker->best = shrinker->attempt;
    shrinker->best.script.length = shrinker->best.reached;
    return true;
}

static size_t offset_of_line(const struct script *script, size_t line)
{
    struct span rest = script_lines(script);
    for (size_t i = 0; i < line; i++) {
        span_take(&rest, '\n');
    }
    return script->length - rest.length;
}

static size_t try_without_lines(void *context, size_t first, size_t end)
{
    struct shrinker *shrinker = context;
    const struct script *script = &shrinker->best.script;
    if (shrinker->attempts < ATTEMPT_LIMIT) {
        try_without(shrinker, offset_of_line(script, first), offset_of_line(script, end));
    }
    return span_count(script_lines(script), '\n');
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
        for (size_t at = 0;
             at + run <= length_of_line(script, start) && shrinker->attempts < ATTEMPT_LIMIT;) {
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

/* Replaces `fault` with one of the same kind and a shorter script. False, with nothing changed,
 * if the script alone does not bring the fault back in a fresh process. */
static bool shrink_fault(const struct validator_settings *settings,
                         const struct plugin_check *check, struct child_notes *fault)
{
    SCOPED_FREE struct shrinker *shrinker = allocate(1, sizeof *shrinker);
    shrinker->settings = *settings;
    shrinker->settings.is_quiet = true;
    shrinker->check = check;
    shrinker->best = *fault;
    if (fault->outcome == OUTCOME_TIMED_OUT && settings->timeout > SHORT_TIMEOUT) {
        shrinker->settings.timeout = SHORT_TIMEOUT;
    }
    const bool recurs = try_without(shrinker, 0, 0);
    if (recurs) {
        shrink_play(span_count(script_lines(&shrinker->best.script), '\n'), try_without_lines,
                    shrinker);
        shorten_lines(shrinker);
        /* What was merely slow for the short time-out must not pass for the fault. */
        shrinker->settings.timeout = settings->timeout;
        if (try_without(shrinker, 0, 0)) {
            *fault = shrinker->best;
        }
    }
    return recurs;
}

/* Its transcript. */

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
    const char *title;
    bool can_start_twice;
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

static void record(struct child *child, const void *context)
{
    struct fault_recording recording = *(const struct fault_recording *)context;
    recording.child = child;
    const struct script *script = &child->notes->script;
    char *name = search_name_of(child->settings->path);
    struct buffer lines = {0};
    struct words arguments = {0};
    child_add_arguments(child, &arguments);
    add_as_typed(&lines, script_lines(script));

    const struct lines_to_record to_record = {.out = &recording.text,
                                              .title = recording.title,
                                              .lines = buffer_span(&lines),
                                              .before_turn = send_text,
                                              .context = &recording};
    struct subject *subject = plugin_subject_create(child->game);
    const struct launch launch = {.setup = {.game = name,
                                            .arguments = &arguments,
                                            .seed = script->seed,
                                            .given = subject->game->files},
                                  .plugin_file = child->settings->path,
                                  .output_limit = DEFAULT_OUTPUT_LIMIT};
    /* The heading holds the data files, and only a start tells which those are. */
    if (recording.can_start_twice) {
        child_enter(child, ENTRY_START);
        subject->start(subject, &launch);
    }
    struct error unused;
    record_lines(&to_record, subject, &launch, &unused);
    send_text(&recording);
    /* At once, so that a fault in finish() cannot undo the ending. */
    child_end(child, OUTCOME_PASSED, "recorded");
}

/* Plays the fault's script once more, in a child, and adds all that it printed before any fault. */
static void add_transcript_of_fault(struct buffer *out, const struct validator_settings *settings,
                                    const char *title, const struct child_notes *fault)
{
    struct validator_settings quiet = *settings;
    quiet.is_quiet = true;
    const struct fault_recording request = {.title = title,
                                            .can_start_twice = fault->entry != ENTRY_START &&
                                                               fault->entry != ENTRY_FINISH};
    struct child_notes notes;
    child_run(&quiet, &(struct child_task){record, &request, &fault->script, out}, &notes);
    if (notes.outcome != OUTCOME_PASSED) {
        write_ending(out, (struct ending){.kind = ENDING_WAITING});
    }
}

/* The report. */

#define VERDICT_WIDTH 9
#define NAME_WIDTH 10
#define INDENT "    "
#define TRANSCRIPT_LINES_SHOWN 60
#define TRANSCRIPT_WIDTH_SHOWN 200

struct validation {
    const struct validator_settings *settings;
    bool has_color;
    struct buffer *transcripts;
    const struct plugin_check *failed_prerequisite;
    size_t passed, failed, skipped;
    struct child_notes notes;
    struct script sample; /* The last of the random plays. */
};

static void print_verdict(const struct validation *validation, const struct plugin_check *check,
                          enum child_outcome outcome, const char *text)
{
    static const struct {
        const char *word;
        const char *color;
    } verdicts[] = {
        [OUTCOME_PASSED] = {"ok", "\033[32m"},
        [OUTCOME_SKIPPED] = {"skipped", "\033[2m"},
        [OUTCOME_FAILED] = {"failed", "\033[1;31m"},
        [OUTCOME_CRASHED] = {"crashed", "\033[1;31m"},
        [OUTCOME_TIMED_OUT] = {"timed out", "\033[1;31m"},
    };
    printf("%s%-*s%s %-*s %s\n", validation->has_color ? verdicts[outcome].color : "",
           VERDICT_WIDTH, verdicts[outcome].word, validation->has_color ? "\033[m" : "", NAME_WIDTH,
           check->name, text);
}

static void print_indented(struct span lines)
{
    SCOPED(buffer) shown = {0};
    for (size_t count = 0; lines.length > 0 && count < TRANSCRIPT_LINES_SHOWN; count++) {
        buffer_clear(&shown);
        add_visible_start(&shown, span_take(&lines, '\n'), TRANSCRIPT_WIDTH_SHOWN);
        printf("%s%s\n", shown.length > 0 ? INDENT : "", buffer_string(&shown));
    }
    if (lines.length > 0) {
        printf(INDENT "(and %zu more lines; --record=FILE writes them all)\n",
               span_count(lines, '\n'));
    }
}

static void explain_fault(struct validation *validation, const struct plugin_check *check)
{
    struct child_notes *notes = &validation->notes;
    const bool recurs = notes->has_script && shrink_fault(validation->settings, check, notes);
    print_indented(span_of(notes->detail.message));
    if (!notes->has_script) {
        return;
    }
    puts(recurs ? INDENT "the shortest play found that leads to it:\n"
                : INDENT "it came in this play, but not when that was played alone; it may depend "
                         "on earlier games:\n");
    struct error title;
    struct span detail = span_of(notes->detail.message);
    const struct span first_line = span_take(&detail, '\n');
    set_error(&title, "%s: %.*s", check->name, (int)first_line.length, first_line.bytes);
    const size_t start = validation->transcripts->length;
    add_transcript_of_fault(validation->transcripts, validation->settings, title.message, notes);
    print_indented(span_from(buffer_span(validation->transcripts), start));
    putchar('\n');
}

static void run_check(struct validation *validation, const struct plugin_check *check)
{
    struct child_notes *notes = &validation->notes;
    const struct script *sample = check->plays == PLAYS_SOME ? &validation->sample : NULL;
    if (validation->failed_prerequisite) {
        notes->outcome = OUTCOME_SKIPPED;
        set_error(&notes->detail, "'%s' must pass first", validation->failed_prerequisite->name);
    } else {
        child_run(validation->settings, &(struct child_task){check_everything, check, sample, NULL},
                  notes);
    }
    if (check->plays == PLAYS_RANDOM) {
        validation->sample = notes->script;
    }
}

static void report_check(struct validation *validation, const struct plugin_check *check)
{
    const struct child_notes *notes = &validation->notes;
    if (notes->outcome == OUTCOME_SKIPPED) {
        validation->skipped++;
        print_verdict(validation, check, notes->outcome, notes->detail.message);
    } else if (notes->outcome == OUTCOME_PASSED) {
        validation->passed++;
        print_verdict(validation, check, notes->outcome, check->claim);
        print_indented(span_of(notes->detail.message));
    } else if (outcome_is_fault(notes->outcome)) {
        validation->failed++;
        validation->failed_prerequisite = check->is_prerequisite ? check : NULL;
        print_verdict(validation, check, notes->outcome, check->claim);
        explain_fault(validation, check);
    }
}

static enum status run_checks(const struct validator_settings *settings, bool has_color,
                              struct buffer *transcripts)
{
    struct validation validation = {
        .settings = settings, .has_color = has_color, .transcripts = transcripts};
    for (size_t i = 0; i < check_count; i++) {
        run_check(&validation, &checks[i]);
        report_check(&validation, &checks[i]);
        if (validation.notes.outcome == OUTCOME_UNUSABLE) {
            fflush(stdout);
            complain("%s", validation.notes.detail.message);
            return STATUS_USAGE;
        }
    }
    printf("%zu passed, %zu failed", validation.passed, validation.failed);
    if (validation.skipped > 0) {
        printf(", %zu skipped", validation.skipped);
    }
    putchar('\n');
    return validation.failed > 0 ? STATUS_FAILED : STATUS_OK;
}

enum status validate_plugin(struct validator_settings settings, bool has_color,
                            struct buffer *transcripts)
{
    find_known_plays(&settings);
    const enum status status = run_checks(&settings, has_color, transcripts);
    for (size_t i = 0; i < settings.known_count; i++) {
        words_free(&settings.known[i].arguments);
        words_free(&settings.known[i].lines);
    }
    free(settings.known);
    return status;
}
