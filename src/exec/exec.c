#include "exec/exec.h"

struct subject *exec_subject_create(const struct exec_settings *settings, struct error *error)
{
    (void)settings;
    set_error(error, "--exec is not built yet");
    return NULL;
}

enum status exec_record(const struct exec_settings *settings, const struct deal *deal,
                        const char *path, bool force)
{
    (void)settings, (void)deal, (void)path, (void)force;
    complain("--exec is not built yet");
    return STATUS_USAGE;
}
