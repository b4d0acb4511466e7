/* All that a submission is marked with. It is the same for the whole class. */
#ifndef TOOLS_GRADE_ASSIGNMENT_H
#define TOOLS_GRADE_ASSIGNMENT_H

#include "harness/find.h"
#include "harness/harness.h"
#include "harness/report.h"
#include "program/program.h"
#include "tools/explore.h"
#include "tools/grade/submissions.h"

#define DEFAULT_BUILD_TIMEOUT 60
#define DEFAULT_MAX_MEMORY GIB
#define DEFAULT_MAX_DISK (256 * MIB)
#define PROCESS_LIMIT 256
#define CSV_HEADING "submission,passed,total"

/* What can stand next to a path in a command, also within sh -c '...'. */
#define COMMAND_SEPARATORS " \t'\"=;&|<>():"

/* What the teacher asked for. Each text but the command of `exec` is NULL if it was not given. */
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
    const struct explore_settings *explore;
    size_t max_memory, max_disk;

    bool is_unsandboxed;
    struct words exposed; /* Absolute paths, free of links. */

    const char *config;
    const char *config_folder; /* Ends in a slash. The tests are named from there. */
    const char *cache;
    unsigned jobs;
    bool is_in_process;

    enum report_format format; /* REPORT_TEXT is the table. */
    bool is_colored;
    const char *csv, *html, *feedback;
    const char *roster, *gradebook, *column;
};

/* One test, and what it is worth. The strings are visible text, as util/text.h makes it. */
struct criterion {
    double points;
    char *label; /* "FILE", with ":LINE" for all but a file's first transcript. */
    char *name;  /* The label and the title. */
    char *title; /* For a student: the title alone, or else the label without its folder. */
    bool is_hidden;
};

struct rubric {
    const struct file_list *files;
    struct criterion *items;
    size_t count, capacity;
    double total;
    bool has_hidden;
    bool uses_shared_folder, uses_fresh_folders;
};

struct assignment {
    const struct grade_settings *settings;
    struct rubric rubric;
    struct submissions class;

    char *scratch;
    struct words own_folders; /* Those that gamehost writes in, free of links. */
    struct words secrets;     /* The folders that no submission may read, those among them. */
    struct words mounts;      /* Of the sandbox. Empty for none. */
    size_t max_threads;       /* In one submission's sandbox. */
    uint64_t cache_key;
    struct explore *explore; /* NULL without --explore. */
};

/* How many of --csv, --html and --gradebook are this path. */
size_t settings_write_to(const struct grade_settings *settings, const char *path);

/* Whether the case is played in the submission's one folder, and not in a fresh copy. */
bool case_shares_folder(const struct test_case *test_case);

/* Complains of each test that nobody could pass, and is then false. `files` must outlive it. */
bool assignment_load_tests(struct assignment *assignment, const struct file_list *files);

/* Makes gamehost's own folders, finds the class, and settles what the sandbox hides from it.
 * Fails if anything that the run writes would take the place of something that it reads. */
bool assignment_load_class(struct assignment *assignment, struct error *error);

void assignment_free(struct assignment *assignment);

#endif
