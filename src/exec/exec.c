#include "exec/exec.h"

#include "exec/program_subject.h"

static bool prepare(struct command *command, const struct exec_settings *settings,
                    struct error *error)
{
    if (!command_prepare(command, settings->command, NULL, error)) {
        return false;
    }
    struct error warning;
    if (!settings->is_unpinned && command_resists_pinning(command, &warning)) {
        complain("warning: %s", warning.message);
    }
    return !settings->is_for_recording || !command_resists_watching(command, &warning) ||
           FAIL(error, "%s; so it cannot be recorded", warning.message);
}

struct subject *exec_subject_create(const struct exec_settings *settings, struct error *error)
{
    struct command command;
    if (!prepare(&command, settings, error)) {
        command_free(&command);
        return NULL;
    }
    return program_subject_create(command, !settings->is_unpinned);
}
