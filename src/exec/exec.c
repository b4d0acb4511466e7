#include "exec/exec.h"

#include "exec/program_subject.h"
#include "exec/recording.h"

static bool prepare(struct command *command, const struct exec_settings *settings,
                    struct error *error)
{
    if (!command_prepare(command, settings->command, NULL, error)) {
        command_free(command);
        return false;
    }
    struct error warning;
    if (!settings->is_unpinned && command_resists_pinning(command, &warning)) {
        complain("warning: %s", warning.message);
    }
    return true;
}

struct subject *exec_subject_create(const struct exec_settings *settings, struct error *error)
{
    struct command command;
    return prepare(&command, settings, error)
               ? program_subject_create(command, !settings->is_unpinned)
               : NULL;
}

static enum status record_into(const char *path, bool force, const struct command *command,
                               const struct deal *deal, bool is_pinned)
{
    struct error error;
    if (command_resists_watching(command, &error)) {
        complain("%s; so it cannot be recorded", error.message);
        return STATUS_USAGE;
    }
    struct recorder *recorder = NULL;
    const enum record_outcome opened =
        recorder_open(&recorder, path, force ? RECORD_REPLACE : RECORD_NEW, &error);
    if (opened != RECORD_DONE) {
        complain("%s", error.message);
        return opened == RECORD_REFUSED ? STATUS_USAGE : STATUS_FAILED;
    }
    const enum status status = record_program(command, deal, is_pinned, recorder);
    if (!recorder_close(recorder, &error) && status == STATUS_OK) {
        complain("%s", error.message);
        return STATUS_FAILED;
    }
    return status;
}

enum status exec_record(const struct exec_settings *settings, const struct deal *deal,
                        const char *path, bool force)
{
    struct command command;
    struct error error;
    if (!prepare(&command, settings, &error)) {
        complain("%s", error.message);
        return STATUS_USAGE;
    }
    const enum status status = record_into(path, force, &command, deal, !settings->is_unpinned);
    command_free(&command);
    return status;
}
