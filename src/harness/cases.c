#include "harness/cases.h"

#include "transcript/reader.h"
#include "util/memory.h"
#include "util/text.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#define TITLE_COLUMNS_SHOWN 200

struct cases {
    const struct file_list *files;
    const struct check_settings *settings;
    struct contents contents;
    const char *loaded_path;
    struct transcript transcript;
    struct test_case current;
    struct error problem;
};

bool case_is_open_ended(const struct test_case *test_case)
{
    const struct transcript *transcript = test_case->transcript;
    return transcript->ending.kind == ENDING_WAITING ||
           (transcript->ending.kind == ENDING_ANY &&
            transcript->turns[transcript->turn_count - 1].cause != TURN_END_OF_INPUT);
}

void add_case_name(struct buffer *out, const struct test_case *test_case, bool with_title)
{
    const struct transcript *transcript = test_case->transcript;
    add_visible(out, span_of(test_case->path));
    if (transcript && test_case->position.offset > 0) {
        buffer_print(out, ":%zu", transcript->line);
    }
    if (transcript && with_title && transcript->title.length > 0) {
        buffer_add_text(out, ": ");
        add_visible_start(out, transcript->title, TITLE_COLUMNS_SHOWN);
    }
}

struct cases *cases_create(const struct file_list *files, const struct check_settings *settings)
{
    struct cases *cases = allocate(1, sizeof *cases);
    cases->files = files;
    cases->settings = settings;
    return cases;
}

void cases_destroy(struct cases *cases)
{
    contents_free(&cases->contents);
    transcript_free(&cases->transcript);
    free(cases);
}

static bool load_file(struct cases *cases, const char *path, size_t offset)
{
    struct error *problem = &cases->problem;
    if (cases->loaded_path != path) {
        cases->loaded_path = NULL;
        if (!contents_load(&cases->contents, path, TRANSCRIPT_SIZE_LIMIT, problem)) {
            return FAIL(problem, "%s: %s", path, problem->message);
        }
        cases->loaded_path = path;
    }
    return offset <= cases->contents.bytes.length ||
           FAIL(problem, "%s: the file changed while it was being replayed", path);
}

static bool read_transcript(struct cases *cases, struct test_case *current)
{
    const struct position at = current->position;
    if (!load_file(cases, current->path, at.offset)) {
        return false;
    }
    const struct span file = cases->contents.bytes;
    const struct reader start = {span_from(file, at.offset), at.line};
    struct reader reader = start;
    bool ok = reader_next(&reader, &cases->transcript, &cases->problem);
    if (ok && at.offset == 0 && reader_has_more(&reader)) {
        /* Nothing in a file is played, let alone updated, until all of it has been parsed. */
        ok = reader_last(&reader, &cases->transcript, &cases->problem);
        if (ok) {
            reader = start;
            ok = reader_next(&reader, &cases->transcript, &cases->problem);
        }
    }
    if (ok && reader_has_more(&reader)) {
        current->next = (struct position){at.file, file.length - reader.rest.length, reader.line};
    }
    return ok ||
           FAIL(&cases->problem, "%s:%zu: %s", current->path, reader.line, cases->problem.message);
}

static bool read_pair(struct cases *cases, struct test_case *current, struct pair_files files)
{
    cases->loaded_path = NULL;
    current->expected_path = files.output;
    current->lacks_output =
        cases->settings->updates && access(files.output, F_OK) != 0 && errno == ENOENT;
    files.output = current->lacks_output ? NULL : files.output;
    return pair_read(&cases->transcript, &files,
                     cases->settings->game ? PAIR_AS_LINES : PAIR_AS_BYTES, &cases->contents,
                     &cases->problem);
}

/* The verdict for a transcript that is not worth playing, or VERDICT_PASSED. */
static enum verdict find_problem(const struct test_case *test_case,
                                 const struct check_settings *settings, struct error *problem)
{
    const struct transcript *transcript = test_case->transcript;
    if (case_is_cut_short(test_case) && !settings->updates) {
        set_error(problem,
                  "%s:%zu: the transcript was cut short: it ends with neither '! exit N' nor "
                  "'! waiting'; replay --update completes it",
                  test_case->path, transcript->ending_line);
        return VERDICT_CUT_SHORT;
    }
    if (transcript->check.length > 0 && !settings->checker) {
        set_error(problem, "%s:%zu: the header 'check: %.*s' needs a --checker", test_case->path,
                  transcript->line, SPAN_SHOWN(transcript->check));
        return VERDICT_UNUSABLE;
    }
    return VERDICT_PASSED;
}

const struct test_case *cases_load(struct cases *cases, struct position position)
{
    struct test_case *current = &cases->current;
    const char *path = file_list_path(cases->files, position.file);
    struct pair_files pair;
    *current = (struct test_case){
        .path = path,
        .position = position,
        .next = {.file = position.file + 1},
        .problem_verdict = VERDICT_UNUSABLE,
        .expected_path = path,
        .is_pair = file_list_pair(cases->files, position.file, &pair),
    };
    if (current->is_pair ? read_pair(cases, current, pair) : read_transcript(cases, current)) {
        current->transcript = &cases->transcript;
        current->file = cases->contents.bytes;
        current->problem_verdict = find_problem(current, cases->settings, &cases->problem);
    }
    current->problem = current->problem_verdict != VERDICT_PASSED ? cases->problem.message : NULL;
    return current;
}
