/* The options of record, replay and grade. One --config file serves all three, and each skips the
 * lines that are for the others. */
#ifndef CLI_TEST_OPTIONS_H
#define CLI_TEST_OPTIONS_H

#include "cli/options.h"
#include "harness/harness.h"
#include "harness/report.h"
#include "program/program_subject.h"
#include "tools/grade/assignment.h"
#include "tools/record.h"

struct record_options {
    struct command_line line;
    struct record_settings settings;
    struct seed_choice seed;
    struct words given_paths;
    struct file_set given, written;
};

/* Those that replay and grade share. */
struct check_options {
    struct check_settings check;
    struct exec_settings exec;
    struct explore_settings explore;
    unsigned jobs;
    enum report_format format;
    enum color_choice color;
    struct shard shard; /* Its count is 0 if none was given. */
    bool is_in_process;
};

struct replay_options {
    struct command_line line;
    struct check_options shared;
    struct words folders;
};

struct grade_options {
    struct command_line line;
    struct check_options shared;
    struct grade_settings settings;
};

/* As options_parse(), and then each reads the file of --config. `options` must be zeroed. */
bool record_options_parse(struct record_options *options, char **arguments, enum status *status);
bool replay_options_parse(struct replay_options *options, char **arguments, enum status *status);
bool grade_options_parse(struct grade_options *options, char **arguments, enum status *status);

/* The folder that the value of the option with this name ("--checker") starts at: that of the
 * --config file, or NULL for the current one. A value that is called FILE, DIR, PATH or SAMPLE
 * needs none, since the folder is put before it. */
const char *options_folder_of(const struct command_line *line, const char *name);

/* Sets the option whose target is `value` back to NULL if it came from the file. */
void forget_unless_typed(const struct command_line *line, const char **value);

/* Finds the files that the operands name and the checker, and reads the wordings. Complains, and is
 * false, if any of that fails. check_options_free() must follow either way. */
bool check_options_load(const struct command_line *line, struct check_options *options,
                        struct file_list *files);
void check_options_free(struct check_options *options);

#endif
