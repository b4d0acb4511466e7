/* What all commands share: options, from a table that also gives --help. Names are never
 * abbreviated, so a new option cannot change what an old command line means. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "util/terminal.h"
#include "util/words.h"

#define OPTION_LIMIT 64

/* Stores `value`, which is NULL for an option that was given none, in `target`. */
typedef bool option_reader(const char *value, void *target, struct error *error);

struct option {
    const char *name;  /* "--seed" */
    const char *value; /* "N"; "[=N]" if it may be left out; NULL if it takes none. */
    const char *help;  /* NULL leaves an older option out of --help. */
    option_reader *read;
    void *target;
};

static inline bool needs_value(const struct option *option)
{
    return option->value && option->value[0] != '[';
}

/* Reads a value. A leading ~ or ~USER, which a shell leaves alone in --name=~/path, is expanded in
 * a command, a game and a path: a value called FILE, DIR, PATH or SAMPLE. A relative path starts at
 * `folder`, unless that is NULL. */
bool option_read(const struct option *option, const char *value, const char *folder,
                 struct error *error);

/* A text that lasts until the program ends, as those in argv do. */
const char *options_keep(struct span text);

/* Fill in the first three, and zero the rest. */
struct command_line {
    const char *command; /* "replay", or "" for playing. */
    const char *usage;   /* The lines of --help that come before the options. */
    bool passes_unknown; /* An unknown option is an operand: it is for the game. */

    struct option options[OPTION_LIMIT];
    size_t option_count;

    struct words operands;
    bool had_dashes;      /* A "--" ended the options. */
    size_t before_dashes; /* How many operands came before it. */
    bool wants_help, wants_version;
    bool is_typed[OPTION_LIMIT];
    enum status status; /* Of a command that is over. */
};

void options_add(struct command_line *line, const struct option *options, size_t count);

/* `arguments` ends in NULL. False if the command is over: after a complaint, or after --help or
 * --version has been answered. */
bool options_parse(struct command_line *line, char **arguments);
void command_line_free(struct command_line *line);

/* Adds "; did you mean '--seed'?" to the message, if `word` is close to one of the options. */
void options_suggest(const struct command_line *line, const char *word, struct error *error);

/* Complains, points to the command's --help, and returns STATUS_USAGE. */
enum status options_refuse(const struct command_line *line, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Complains of the error, unless `status` is STATUS_OK. Returns that. */
enum status end_command(enum status status, const struct error *error);

struct seed_choice {
    bool is_given;
    uint64_t value;
};

/* Each comment gives the type of the target. */
option_reader read_flag;    /* bool */
option_reader read_text;    /* const char *, never empty */
option_reader read_count;   /* uint64_t, from 1 */
option_reader read_seconds; /* double, above 0 */
option_reader read_size;    /* size_t */

bool read_whole(const char *value, uint64_t least, uint64_t most, uint64_t *number,
                struct error *error);

struct option seed_option(struct seed_choice *seed, const char *help);
struct option jobs_option(unsigned *jobs); /* Also sets the default. */
struct option color_option(enum color_choice *color);
struct option plugin_dir_option(struct words *folders);

/* The seed that was given, or one from the system. */
uint64_t seed_of(struct seed_choice seed);

/* Prepares the process, runs the command, and checks that standard output was written. Returns
 * main()'s status. */
int run_command(enum status (*command)(char **arguments), char **arguments);

#endif
