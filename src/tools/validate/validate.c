#include "tools/validate/validate.h"

#include "host/colon_command.h"
#include "host/plugin.h"
#include "host/plugin_subject.h"
#include "tools/inputs.h"
#include "tools/validate/checks.h"
#include "transcript/reader.h"
#include "transcript/writer.h"
#include "util/folder.h"

/* The game's own transcripts, which lead where random play never gets. */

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
        settings->known[settings->known_count++] = play;
    }
}

/* What cannot be read is passed over: replay is the one to say what is wrong with it. */
static void read_known_plays(struct validator_settings *settings, const char *below,
                             const char *game)
{
    const int length = (int)(file_name_of(settings->path) - settings->path);
    SCOPED_FREE char *folder = format_string("%.*s%s", length, settings->path, below);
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
    SCOPED_FREE char *game = search_name_of(settings->path);
    SCOPED_FREE char *in_tree = format_string("../transcripts/%s", game);
    read_known_plays(settings, "", game);
    read_known_plays(settings, game, game);
    read_known_plays(settings, in_tree, game);
}

/* Shrinking the play that led to a fault. */

#define ATTEMPT_LIMIT 1000
/* Each attempt that still hangs costs a whole time-out, so they get a short one. */
#define SHORT_TIMEOUT 0.25
/* A line this short is probably a move, which reads better whole. */
#define SHORT_LINE 8
#define FINEST_SHARE_OF_LINE 32

struct shrinker {
    struct child child;
    size_t attempts;
    struct child_notes best;
};

/* Tries the best script less these bytes, and keeps it if the same fault is still there. */
static bool try_without(struct shrinker *shrinker, size_t start, size_t end)
{
    struct child_notes *best = &shrinker->best;
    struct script candidate = best->script;
    memmove(candidate.text + start, candidate.text + end, candidate.length - end);
    candidate.length -= end - start;
    struct child child = shrinker->child;
    child.given = &candidate;
    struct child_notes found;
    child_run(child, &found);
    shrinker->attempts++;
    if (found.outcome != best->outcome || found.entry != best->entry || found.rule != best->rule) {
        return false;
    }
    *best = found;
    best->script.length = best->reached;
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
    struct span rest = span_from(script_lines(script), MIN(start, script->length));
    return span_take(&rest, '\n').length;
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

/* Replaces `fault` with one of the same kind and a shorter script. False, with nothing changed,
 * if the script alone does not bring the fault back in a fresh process. */
static bool shrink_fault(const struct validator_settings *settings,
                         const struct plugin_check *check, struct child_notes *fault)
{
    struct shrinker shrinker = {.child = {settings, check_one_script, check, .is_quiet = true},
                                .best = *fault};
    const struct script *script = &shrinker.best.script;
    if (fault->outcome == OUTCOME_TIMED_OUT) {
        shrinker.child.timeout = MIN(settings->timeout, SHORT_TIMEOUT);
    }
    if (!try_without(&shrinker, 0, 0)) {
        return false;
    }
    shrink_play(span_count(script_lines(script), '\n'), try_without_lines, &shrinker);
    for (size_t start = 0; start < script->length; start += length_of_line(script, start) + 1) {
        if (length_of_line(script, start) > SHORT_LINE) {
            shorten_line(&shrinker, start);
        }
    }
    /* What was merely slow for the short time-out must not pass for the fault. */
    shrinker.child.timeout = settings->timeout;
    if (try_without(&shrinker, 0, 0)) {
        *fault = shrinker.best;
    }
    return true;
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

/* Comes before each turn, since the game may not come back from it. The text waits in the child's
 * own copy of `sent`. */
static void send_text(void *context)
{
    struct child *child = context;
    worker_send(child->worker, buffer_span(child->sent));
    buffer_clear(child->sent);
    child_enter(child, ENTRY_FEED);
}

/* Plays the script of a fault, whose notes are the context, and sends all that comes before it. */
static void record(struct child *child)
{
    const struct child_notes *fault = child->context;
    const char *detail = fault->detail.message;
    struct error title;
    set_error(&title, "%s: %.*s", child->check->name, (int)strcspn(detail, "\n"), detail);
    struct buffer lines = {0};
    struct words arguments = {0};
    child_add_arguments(child, &arguments);
    add_as_typed(&lines, script_lines(&fault->script));

    const struct lines_to_record request = {child->sent, title.message, buffer_span(&lines),
                                            send_text, child};
    struct subject *subject = plugin_subject_create(child->game);
    const struct launch launch = {.setup = {.game = search_name_of(child->settings->path),
                                            .arguments = &arguments,
                                            .seed = fault->script.seed,
                                            .given = subject->game->files},
                                  .plugin_file = child->settings->path,
                                  .output_limit = DEFAULT_OUTPUT_LIMIT};
    /* The heading holds the data files, and only a start tells which those are. */
    if (fault->entry != ENTRY_START && fault->entry != ENTRY_FINISH) {
        child_enter(child, ENTRY_START);
        subject->start(subject, &launch);
    }
    struct error unused;
    record_lines(&request, subject, &launch, &unused);
    send_text(child);
    /* At once, so that a fault in finish() cannot undo the ending. */
    child_end(child, OUTCOME_PASSED, "recorded");
}

/* The report. */

#define VERDICT_WIDTH 9
#define NAME_WIDTH 10
#define INDENT "    "
#define TRANSCRIPT_LINES_SHOWN 60
#define TRANSCRIPT_WIDTH_SHOWN 200

static void print_verdict(const struct plugin_check *check, const struct child_notes *notes,
                          bool has_color)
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
    printf("%s%-*s%s %-*s %s\n", has_color ? verdicts[notes->outcome].color : "", VERDICT_WIDTH,
           verdicts[notes->outcome].word, has_color ? "\033[m" : "", NAME_WIDTH, check->name,
           notes->outcome == OUTCOME_SKIPPED ? notes->detail.message : check->claim);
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

static void explain_fault(const struct validator_settings *settings,
                          const struct plugin_check *check, struct child_notes *fault,
                          struct buffer *transcripts)
{
    const bool recurs = fault->has_script && shrink_fault(settings, check, fault);
    print_indented(span_of(fault->detail.message));
    if (!fault->has_script) {
        return;
    }
    puts(recurs ? INDENT "the shortest play found that leads to it:\n"
                : INDENT "it came in this play, but not when that was played alone; it may depend "
                         "on earlier games:\n");
    SCOPED(buffer) text = {0};
    struct child_notes recorded;
    child_run((struct child){settings, record, check, .context = fault, .given = &fault->script,
                             .is_quiet = true, .sent = &text},
              &recorded);
    if (recorded.outcome != OUTCOME_PASSED) {
        write_ending(&text, (struct ending){.kind = ENDING_WAITING});
    }
    print_indented(buffer_span(&text));
    putchar('\n');
    buffer_add(transcripts, buffer_span(&text));
}

static enum status run_checks(const struct validator_settings *settings, bool has_color,
                              struct buffer *transcripts)
{
    const char *failed_prerequisite = NULL;
    size_t failed = 0;
    size_t skipped = 0;
    struct script sample = {0}; /* The last of the random plays. */
    for (const struct plugin_check *check = checks; check < checks + check_count; check++) {
        struct child_notes notes = {.outcome = OUTCOME_SKIPPED};
        if (failed_prerequisite) {
            set_error(&notes.detail, "'%s' must pass first", failed_prerequisite);
        } else {
            const struct script *given = check->plays == PLAYS_SOME ? &sample : NULL;
            child_run((struct child){settings, check_everything, check, .given = given}, &notes);
        }
        if (notes.outcome == OUTCOME_UNUSABLE) {
            fflush(stdout);
            complain("%s", notes.detail.message);
            return STATUS_USAGE;
        }
        if (check->plays == PLAYS_RANDOM) {
            sample = notes.script;
        }
        print_verdict(check, &notes, has_color);
        if (notes.outcome == OUTCOME_SKIPPED) {
            skipped++;
        } else if (notes.outcome == OUTCOME_PASSED) {
            print_indented(span_of(notes.detail.message));
        } else {
            failed++;
            failed_prerequisite = check->is_prerequisite ? check->name : NULL;
            explain_fault(settings, check, &notes, transcripts);
        }
    }
    printf("%zu passed, %zu failed", check_count - failed - skipped, failed);
    if (skipped > 0) {
        printf(", %zu skipped", skipped);
    }
    putchar('\n');
    return failed > 0 ? STATUS_FAILED : STATUS_OK;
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
    return status;
}
