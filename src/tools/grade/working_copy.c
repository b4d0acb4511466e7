#include "tools/grade/working_copy.h"

#include "program/program_subject.h"
#include "tools/grade/build.h"
#include "tools/grade/program_file.h"
#include "tools/grade/tidy.h"
#include "tools/grade/work_area.h"
#include "util/text.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/resource.h>

struct working_copy {
    const struct assignment *assignment;
    const struct grade_settings *settings;
    struct work_area area;
    char *built; /* The folder as it was built, if plays may change that; or NULL. */
    struct subject *subject;
    bool is_still_wrapped; /* In a lone folder or an archive. */

    struct buffer notes, log;
    struct error failure;
};

static size_t at_least(size_t value, size_t least)
{
    return value > least ? value : least;
}

/* With no sandbox, this is all that the kernel can do for the disk. */
static void limit_file_size(size_t bytes)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur > bytes) {
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, bytes});
    }
}

/* Each step is VERDICT_PASSED, or sets the failure. */

static enum verdict fill(struct working_copy *self, const struct submission *submission,
                         bool keeps_wrappers)
{
    const struct assignment *assignment = self->assignment;
    if (submission->fault) {
        set_error(&self->failure, "%s", submission->fault);
        return VERDICT_NOT_BUILT;
    }
    if (!work_area_open(&self->area, &assignment->mounts, assignment->scratch, &self->failure)) {
        return VERDICT_UNUSABLE;
    }
    struct copy copy = {
        .settings = self->settings,
        .submission = submission,
        .skipped = &assignment->own_folders,
        .lms = assignment->class.lms,
        .folder = self->area.folder,
        .keeps_wrappers = keeps_wrappers,
        .notes = &self->notes,
    };
    const enum copy_outcome outcome = copy_submission(&copy, &self->failure);
    self->is_still_wrapped = outcome == COPY_DONE && keeps_wrappers && is_wrapped(&copy);
    if (outcome == COPY_DONE && assignment->class.is_download) {
        program_file_make_runnable(self->settings->exec.command, copy.folder);
    }
    return outcome == COPY_DONE      ? VERDICT_PASSED
           : outcome == COPY_REFUSED ? VERDICT_NOT_BUILT
                                     : VERDICT_UNUSABLE;
}

/* A tight limit is meant for the students' programs, not for the compiler. */
static enum verdict run_build(struct working_copy *self)
{
    const struct grade_settings *settings = self->settings;
    struct work_area *area = &self->area;
    area->workspace.max_memory = at_least(settings->max_memory, DEFAULT_MAX_MEMORY);
    area->workspace.max_processes = PROCESS_LIMIT;
    area->workspace.has_windows_headers = settings->is_for_windows;
    const size_t disk = at_least(settings->max_disk, DEFAULT_MAX_DISK);
    if (!area->sandbox) {
        limit_file_size(disk);
    }
    if (!work_area_allow(area, disk, 1, &self->failure)) {
        return VERDICT_UNUSABLE;
    }
    if (!settings->build) {
        return VERDICT_PASSED;
    }
    if (!backdate_compiled_files(area->folder, &self->failure)) {
        return VERDICT_NOT_BUILT;
    }
    struct build build = {.command = settings->build,
                          .workspace = &area->workspace,
                          .timeout = settings->build_timeout};
    const enum verdict verdict = build_run(&build);
    if (build.lacks_windows) {
        buffer_add_text(&self->notes, "it needs windows.h or conio.h, which only Windows has; "
                                      "grade's --windows gives stand-ins for them\n");
    }
    self->log = build.log;
    self->failure = build.failure;
    return work_area_has_worked(area, &self->failure) ? verdict : VERDICT_UNUSABLE;
}

/* Plays in format 1 share the folder, and must not change what those in format 2 start from. */
static enum verdict make_room_for_plays(struct working_copy *self)
{
    const struct rubric *rubric = &self->assignment->rubric;
    struct work_area *area = &self->area;
    if (rubric->uses_shared_folder && rubric->uses_fresh_folders) {
        area->workspace.built = self->built = format_string("%s/built", area->top);
        if (!folder_copy(area->folder, self->built, &self->failure)) {
            return errno == ENOSPC && !area->sandbox ? VERDICT_UNUSABLE : VERDICT_NOT_BUILT;
        }
    }
    area->workspace.max_memory = self->settings->max_memory;
    return work_area_allow(area, self->settings->max_disk, rubric->uses_fresh_folders,
                           &self->failure)
               ? VERDICT_PASSED
               : VERDICT_UNUSABLE;
}

static enum verdict find_program(struct working_copy *self)
{
    const struct exec_settings *exec = &self->settings->exec;
    struct command command = {0};
    if (!program_file_check(exec->command, self->area.folder, &self->failure) ||
        !command_prepare(&command, exec->command, &self->area.workspace, &self->failure)) {
        command_free(&command);
        return VERDICT_NOT_BUILT;
    }
    struct error warning;
    if (!exec->is_unpinned && command_resists_pinning(&command, &warning)) {
        add_visible(&self->notes, span_of(warning.message));
        buffer_add_byte(&self->notes, '\n');
    }
    self->subject = program_subject_create(command, !exec->is_unpinned);
    return VERDICT_PASSED;
}

static void pack_build(const struct working_copy *self, enum verdict verdict, struct buffer *packed)
{
    struct result result = {.verdict = verdict};
    struct buffer message = {0};
    if (verdict != VERDICT_PASSED) {
        add_visible(&message, span_of(self->failure.message));
        result.texts[RESULT_MESSAGE] = result.texts[RESULT_CAUSE] = buffer_span(&message);
        result.texts[RESULT_DETAIL] = buffer_span(&self->log);
    }
    result.texts[RESULT_WARNINGS] = buffer_span(&self->notes);
    result_pack(packed, &result);
    buffer_free(&message);
}

static struct working_copy *create(const struct assignment *assignment)
{
    struct working_copy *self = allocate(1, sizeof *self);
    self->assignment = assignment;
    self->settings = assignment->settings;
    return self;
}

static enum verdict prepare(struct working_copy *self, const struct submission *submission,
                            bool keeps_wrappers)
{
    enum verdict verdict = fill(self, submission, keeps_wrappers);
    verdict = verdict == VERDICT_PASSED ? run_build(self) : verdict;
    verdict = verdict == VERDICT_PASSED ? make_room_for_plays(self) : verdict;
    return verdict == VERDICT_PASSED ? find_program(self) : verdict;
}

/* A class of plain folders is first tried as it is: the teacher's script or makefile may count on a
 * lone src/, though no command names it. */
struct working_copy *working_copy_build(const struct assignment *assignment,
                                        const struct submission *submission, struct buffer *result)
{
    const bool is_plain =
        !assignment->class.is_download && assignment->settings->sources.count == 0;
    struct working_copy *self = create(assignment);
    enum verdict verdict = prepare(self, submission, is_plain);
    if (verdict == VERDICT_NOT_BUILT && self->is_still_wrapped) {
        working_copy_destroy(self);
        self = create(assignment);
        verdict = prepare(self, submission, false);
    }
    pack_build(self, verdict, result);
    if (verdict != VERDICT_PASSED) {
        working_copy_destroy(self);
    }
    return verdict == VERDICT_PASSED ? self : NULL;
}

void working_copy_destroy(struct working_copy *copy)
{
    if (!copy) {
        return;
    }
    if (copy->subject) {
        copy->subject->destroy(copy->subject);
    }
    work_area_close(&copy->area);
    buffer_free(&copy->notes);
    buffer_free(&copy->log);
    free(copy->built);
    free(copy);
}

void working_copy_play(struct working_copy *copy, const struct test_case *test_case,
                       struct play *play)
{
    play_run(play, copy->subject, test_case, &copy->settings->check, NULL);
    if (!work_area_has_worked(&copy->area, &copy->failure)) {
        play_make_unusable(play, copy->failure.message);
    }
}
