/* The `record` command: a person plays an outside program, and that is written down as a test. */
#ifndef TOOLS_RECORD_H
#define TOOLS_RECORD_H

#include "program/program_subject.h"
#include "transcript/writer.h"
#include "util/terminal.h"

struct program_settings {
    struct heading heading;
    struct conditions conditions;
    const struct file_set *written;
    bool records_end; /* What it does at the end of input is part of the test. */
};

struct record_settings {
    struct exec_settings exec;
    struct program_settings program;
    const struct words *arguments;
    const struct file_set *given; /* May be NULL. */
    uint64_t seed;
    const char *path;
    bool force;
    const char *sample; /* The file to take the input from; NULL for standard input. */
    bool skips_check;
    enum color_choice color;
};

/* Complains of whatever goes wrong. */
enum status record_run(const struct record_settings *settings);

#endif
