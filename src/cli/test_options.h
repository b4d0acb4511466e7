/* The options of record, replay and grade. One --config file serves all three, and each skips the
 * lines that are for the others. */
#ifndef CLI_TEST_OPTIONS_H
#define CLI_TEST_OPTIONS_H

#include "cli/options.h"
#include "tools/grade/assignment.h"
#include "tools/record.h"

#define DEFAULT_SCREEN "80x24"

struct test_options {
    struct command_line line;
    struct words tests; /* Those of the --config file, which stand in for missing operands. */

    struct record_settings record;
    struct seed_choice seed;
    struct words given_paths;
    struct file_set written;

    struct grade_settings settings; /* Also those of replay, which has a part of them. */
    struct explore_settings explore;
    enum color_choice color;
    struct words plugin_folders;
    struct file_list files;
};

/* Each adds a command's options to a zeroed struct. */
void add_record_options(struct test_options *options);
void add_replay_options(struct test_options *options);
void add_grade_options(struct test_options *options);

/* As options_parse(), and then reads the file of --config. */
bool test_options_parse(struct test_options *options, char **arguments);

/* For replay and grade: finds the files that the operands name and the checker, and reads the
 * wordings. Complains, and is false, if any of that fails. */
bool test_options_load(struct test_options *options);

void test_options_free(struct test_options *options);

/* Whether the option with this target was on the command line, and not just in the file. */
bool is_typed(const struct test_options *options, const void *target);

#endif
