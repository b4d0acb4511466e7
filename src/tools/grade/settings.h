/* What the teacher asked for. */
#ifndef TOOLS_GRADE_SETTINGS_H
#define TOOLS_GRADE_SETTINGS_H

#include "harness/check.h"
#include "harness/report.h"
#include "program/program_subject.h"
#include "tools/grade/lms.h"

#define DEFAULT_BUILD_TIMEOUT 60
#define DEFAULT_MAX_MEMORY GIB
#define DEFAULT_MAX_DISK (256 * MIB)
#define PROCESS_LIMIT 256

/* What can stand next to a path in a command, also within sh -c '...'. */
#define COMMAND_SEPARATORS " \t'\"=;&|<>():"

/* Each text but the command of `exec` is NULL if it was not given. */
struct grade_settings {
    const char *submissions, *submission; /* One of the two. */
    enum lms lms;
    const char *only;
    struct shard shard; /* Its count is 0 for the whole class. */

    struct words sources;
    const char *build;
    double build_timeout;
    bool is_for_windows;
    struct exec_settings exec;
    struct check_settings check;
    size_t max_memory, max_disk;

    bool is_unsandboxed;
    struct words exposed; /* Absolute paths, free of links. */

    const char *config_folder; /* Ends in a slash. The tests are named from there. */
    const char *cache;
    unsigned jobs;
    bool is_in_process;

    enum report_format format; /* REPORT_TEXT is the table. */
    bool is_colored;
    const char *csv, *html, *feedback;
    const char *roster, *gradebook, *column;
};

/* Whether --source or one of the commands names this file, or this folder, of a submission. */
bool settings_name_file(const struct grade_settings *settings, const char *name);
bool settings_name_folder(const struct grade_settings *settings, const char *name);

/* How many of --csv, --html and --gradebook are this path. */
size_t settings_write_to(const struct grade_settings *settings, const char *path);

#endif
