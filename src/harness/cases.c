#include "harness/cases.h"

#include "transcript/pair.h"
#include "transcript/reader.h"
#include "util/memory.h"
#include "util/text.h"

#include <stdlib.h>
#include <unistd.h>

#define TITLE_COLUMNS_SHOWN 200

struct cases {
    const struct file_list *files;
    bool allows_no_output;
    struct contents contents;
    const char *loaded_path;
    struct transcript transcript;
    struct test_case current;
    struct error problem;
};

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

struct cases *cases_create(const struct file_list *files, bool allows_no_output)
{
    struct cases *cases = allocate(1, sizeof *cases);
    cases->files = files;
    cases->allows_no_output = allows_no_output;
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

static bool read_pair(struct cases *cases, const char *path)
{
    cases->loaded_path = NULL;
    char *output_path = pair_path(path, PAIR_OUTPUT_SUFFIX);
    cases->current.lacks_output = access(output_path, F_OK) != 0;
    free(output_path);
    return pair_read(&cases->transcript, path, cases->allows_no_output, &cases->contents,
                     &cases->problem);
}

const struct test_case *cases_load(struct cases *cases, struct position position)
{
    struct test_case *current = &cases->current;
    const char *path = file_list_path(cases->files, position.file);
    *current = (struct test_case){
        .path = path,
        .position = position,
        .next = {.file = position.file + 1},
        .is_pair = span_ends_with(span_of(path), PAIR_INPUT_SUFFIX),
    };
    if (current->is_pair ? read_pair(cases, path) : read_transcript(cases, current)) {
        current->transcript = &cases->transcript;
        current->file = cases->contents.bytes;
    } else {
        current->problem = cases->problem.message;
    }
    return current;
}
