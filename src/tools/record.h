/* The `record` command: a person plays an outside program, and that is written down as a test. */
#ifndef TOOLS_RECORD_H
#define TOOLS_RECORD_H

#include "program/program.h"
#include "transcript/writer.h"
#include "util/terminal.h"

struct record_settings {
    struct exec_settings exec;
    struct setup setup; /* From format 2 on, its sets of files are not NULL. */
    struct heading heading;
    bool records_end; /* What the program does at the end of input is part of the test. */
    const char *path;
    bool force;
    const char *sample; /* The file to take the input from; NULL for standard input. */
    bool skips_check;
    enum color_choice color;
};

/* Complains of whatever goes wrong. */
enum status record_run(const struct record_settings *settings);

#endif
