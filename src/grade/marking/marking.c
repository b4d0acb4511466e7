#include "grade/marking/marking.h"

#include "exec/program_subject.h"
#include "grade/marking/build.h"
#include "grade/marking/work_area.h"
#include "util/folder.h"
#include "util/memory.h"
#include "util/text.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

struct marking {
    const struct assignment *assignment;
    struct work_area area;
    struct command command;
    struct buffer log;
    struct error failure;
};

static void limit_file_size(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur > FILE_SIZE_LIMIT) {
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){FILE_SIZE_LIMIT, FILE_SIZE_LIMIT});
    }
}

static enum verdict copy_submission(struct marking *marking, const char *name)
{
    char *original = format_string("%s/%s", marking->assignment->settings->submissions, name);
    rmdir(marking->area.folder);
    const bool ok = folder_copy(original, marking->area.workspace.folder, &marking->failure);
    const bool is_oversized = errno == EFBIG || errno == ENAMETOOLONG;
    free(original);
    return ok ? VERDICT_PASSED : is_oversized ? VERDICT_NOT_BUILT : VERDICT_UNUSABLE;
}

static enum verdict run_build(struct marking *marking)
{
    const struct grade_settings *settings = marking->assignment->settings;
    /* A tight limit is meant for the students' programs, not for the compiler. */
    struct workspace workspace = marking->area.workspace;
    workspace.max_memory =
        workspace.max_memory > DEFAULT_MAX_MEMORY ? workspace.max_memory : DEFAULT_MAX_MEMORY;
    struct build build = {
        .command = settings->build, .workspace = &workspace, .timeout = settings->build_timeout};
    const size_t disk =
        settings->max_disk > DEFAULT_MAX_DISK ? settings->max_disk : DEFAULT_MAX_DISK;
    if (!work_area_allow(&marking->area, disk, 0, &marking->failure)) {
        return VERDICT_UNUSABLE;
    }
    const enum verdict verdict = build_run(&build);
    marking->log = build.log;
    marking->failure = build.failure;
    return verdict;
}

static enum verdict get_ready(struct marking *marking, const char *name)
{
    const struct grade_settings *settings = marking->assignment->settings;
    enum verdict verdict = copy_submission(marking, name);
    if (verdict == VERDICT_PASSED && settings->build) {
        verdict = run_build(marking);
    }
    if (verdict == VERDICT_PASSED &&
        !command_prepare(&marking->command, settings->exec.command, &marking->area.workspace,
                         &marking->failure)) {
        verdict = VERDICT_NOT_BUILT;
    }
    if (verdict == VERDICT_PASSED &&
        !work_area_allow(&marking->area, settings->max_disk, 1, &marking->failure)) {
        verdict = VERDICT_UNUSABLE;
    }
    return verdict;
}

static void pack_build(const struct marking *marking, enum verdict verdict, struct buffer *packed)
{
    struct result result = {.verdict = verdict};
    struct buffer text = {0};
    struct error warning;
    if (verdict != VERDICT_PASSED) {
        add_visible(&text, span_of(marking->failure.message));
        result.texts[RESULT_MESSAGE] = buffer_span(&text);
        result.texts[RESULT_DETAIL] = buffer_span(&marking->log);
    } else if (!marking->assignment->settings->exec.is_unpinned &&
               command_resists_pinning(&marking->command, &warning)) {
        add_visible(&text, span_of(warning.message));
        buffer_add_byte(&text, '\n');
        result.texts[RESULT_WARNINGS] = buffer_span(&text);
    }
    result_pack(packed, &result);
    buffer_free(&text);
}

static void check_all(const struct assignment *assignment, struct subject *subject,
                      struct buffer *packed)
{
    const struct check_plan plan = {
        .settings = &assignment->settings->check,
        .files = assignment->rubric->files,
        .end = assignment->rubric->files->count,
        .subject = subject,
        .worker = assignment->worker,
        .take = pack_result,
        .context = packed,
    };
    struct check_progress own = {0};
    check_cases(&plan, plan.worker ? worker_notes(plan.worker) : &own);
}

void mark_submission(const struct assignment *assignment, const char *name, struct buffer *packed)
{
    struct marking marking = {.assignment = assignment};
    enum verdict verdict = VERDICT_UNUSABLE;
    if (!assignment->mounts) {
        limit_file_size();
    }
    if (work_area_open(&marking.area, assignment->mounts, assignment->scratch, &marking.failure)) {
        marking.area.workspace.max_memory = assignment->settings->max_memory;
        marking.area.workspace.max_processes = PROCESS_LIMIT;
        verdict = get_ready(&marking, name);
    }
    pack_build(&marking, verdict, packed);
    if (verdict == VERDICT_PASSED) {
        struct subject *subject =
            program_subject_create(marking.command, !assignment->settings->exec.is_unpinned);
        check_all(assignment, subject, packed);
        subject->destroy(subject);
    } else {
        command_free(&marking.command);
    }
    if (!work_area_has_worked(&marking.area, &marking.failure)) {
        buffer_clear(packed);
        pack_build(&marking, VERDICT_UNUSABLE, packed);
    }
    work_area_close(&marking.area);
    buffer_free(&marking.log);
}
