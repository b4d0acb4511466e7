/* Command-line options, from a table that also gives --help. Names are never abbreviated, so a
 * new option cannot change what an old command line means. The same table reads --config. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "util/words.h"

#define OPTION_LIMIT 64

/* Stores `value`, which is NULL for an option that was given none, in `target`. */
typedef bool option_reader(const char *value, void *target, struct error *error);

struct option {
    const char *name;  /* "--seed" */
    const char *value; /* "N"; "[=N]" if it may be left out; NULL if it takes none. */
    const char *help;
    option_reader *read;
    void *target;
    char letter; /* For "-j", or 0. */
};

/* What a command takes from the file that --config names. */
enum config_use {
    CONFIG_UNUSED,
    CONFIG_OPTIONS,
    CONFIG_OPTIONS_AND_TESTS /* Its `tests` lines stand in for missing operands. */
};

/* Fill in the first four, and zero the rest. */
struct command_line {
    const char *command; /* "replay", or "" for playing. */
    const char *usage;   /* The lines of --help that come before the options. */
    bool passes_unknown; /* An unknown option is an operand: it is for the game. */
    enum config_use config_use;

    struct option options[OPTION_LIMIT];
    size_t option_count;

    struct words operands; /* The caller frees them. */
    bool had_dashes;       /* A "--" ended the options. */
    bool wants_help, wants_version;

    const char *config;          /* The file, or NULL. */
    const char *config_folder;   /* Ends in a slash. NULL for the current one. */
    bool is_typed[OPTION_LIMIT]; /* What is on the command line wins over the file. */
    size_t typed_operand_count;
};

void options_add(struct command_line *line, const struct option *options, size_t count);

/* `arguments` ends in NULL. False if the command is over, with `status`: after a complaint, or
 * after --help or --version has been answered. */
bool options_parse(struct command_line *line, char **arguments, enum status *status);

/* The folder that the value of the option with this name ("--checker") starts at: that of the
 * --config file, or NULL for the current one. A value that is called FILE, DIR, PATH or SAMPLE
 * needs none, since the folder is put before it. */
const char *options_folder_of(const struct command_line *line, const char *name);

/* Adds "; did you mean '--seed'?" to the message, if `word` is close to one of the options. */
void options_suggest(const struct command_line *line, const char *word, struct error *error);

/* Complains, points to the command's --help, and returns STATUS_USAGE. */
enum status options_refuse(const struct command_line *line, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
