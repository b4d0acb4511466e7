/* The options that replay and grade share. */
#ifndef CLI_CHECK_OPTIONS_H
#define CLI_CHECK_OPTIONS_H

#include "cli/values.h"
#include "harness/check.h"
#include "harness/report.h"
#include "program/program_subject.h"

struct check_options {
    struct check_settings check;
    struct exec_settings exec;
    unsigned jobs;
    enum report_format format;
    enum color_choice color;
    struct shard shard; /* Its count is 0 if none was given. */
    bool is_in_process;
};

/* Sets the defaults too. `options` must be zeroed. */
void check_options_add(struct command_line *line, struct check_options *options);

/* Finds the files that the operands name and the checker, and reads the wordings. Complains, and is
 * false, if any of that fails. check_options_free() must follow either way. */
bool check_options_load(const struct command_line *line, struct check_options *options,
                        struct file_list *files);
void check_options_free(struct check_options *options);

#endif
