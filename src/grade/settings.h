/* What the teacher asked for. */
#ifndef GRADE_SETTINGS_H
#define GRADE_SETTINGS_H

#include "exec/exec.h"
#include "harness/check.h"
#include "report/report.h"

#define DEFAULT_BUILD_TIMEOUT 60
#define DEFAULT_MAX_MEMORY GIB
#define DEFAULT_MAX_DISK (256 * MIB)
#define PROCESS_LIMIT 256

struct grade_settings {
    const char *submissions;
    struct shard shard; /* Its count is 0 for the whole class. */

    const char *build; /* May be NULL. */
    double build_timeout;
    struct exec_settings exec;
    struct check_settings check;
    size_t max_memory, max_disk;

    bool is_unsandboxed;
    struct words exposed; /* Absolute paths, free of links. */

    unsigned jobs;
    bool is_in_process;

    enum report_format format; /* REPORT_TEXT is the table. */
    bool is_colored;
    const char *csv, *html; /* May be NULL. */
};

#endif
