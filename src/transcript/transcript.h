/* The format of a transcript, as docs/transcripts.md gives it: its lines, what its comparisons can
 * ignore, and a transcript that has been read. */
#ifndef TRANSCRIPT_TRANSCRIPT_H
#define TRANSCRIPT_TRANSCRIPT_H

#include "transcript/regex.h"
#include "util/file_set.h"
#include "util/text.h"
#include "util/words.h"

#define FORMAT_NAME "gamehost transcript"
#define NEWEST_FORMAT 2
#define TRANSCRIPT_SUFFIX ".transcript"
#define TRANSCRIPT_SIZE_LIMIT (256 * MIB)
#define DEFAULT_SEED 1
#define LARGEST_SCREEN_SIDE 500

/* A run of this many blank lines, or more, is written as a '~' line. */
#define SHORTEST_BLANK_RUN 3

/* Lines */

enum line_kind {
    LINE_UNMARKED, /* A header, or a mistake. */
    LINE_EMPTY,
    LINE_COMMENT,     /* # */
    LINE_OUTPUT,      /* | */
    LINE_PROMPT,      /* ? */
    LINE_BLANKS,      /* ~ */
    LINE_ANY,         /* * */
    LINE_REGEX,       /* / */
    LINE_BAN,         /* - */
    LINE_INPUT,       /* > */
    LINE_INPUT_END,   /* < */
    LINE_KEY,         /* ^ */
    LINE_SECTION,     /* @ */
    LINE_ENDING,      /* ! */
    LINE_LACKS_SPACE, /* A mark with text straight after it. */
    LINE_START        /* gamehost transcript N */
};

struct line {
    enum line_kind kind;
    struct span raw;  /* All of it, with its line end. */
    struct span text; /* What follows the mark and its space, less white space at the end. */
};

/* Takes the first line off `rest`. */
struct line line_take(struct span *rest);

/* Whether it is a |, ? or ~ line. */
static inline bool line_is_text(const struct line *line)
{
    return line->kind == LINE_OUTPUT || line->kind == LINE_PROMPT || line->kind == LINE_BLANKS;
}

/* Adds the bytes that a |, ?, > or ~ line stands for. */
bool line_decode(const struct line *line, struct buffer *out, struct error *error);

/* The same for each of these lines, which are well formed. Any other line adds `in_its_place`. */
void lines_decode(struct span lines, struct buffer *out, const char *in_its_place);

/* Whether `text` must be followed by a '$', or the reader would drop its last byte. */
static inline bool needs_end_mark(struct span text)
{
    return span_trim_end(text).length < text.length || span_ends_with(text, "$");
}

/* What a comparison ignores */

enum ignore {
    IGNORE_NOTHING = 0,
    IGNORE_TRAILING_SPACE = 1 << 0,
    IGNORE_SPACE = 1 << 1,
    IGNORE_BLANK_LINES = 1 << 2,
    IGNORE_LINE_BREAKS = 1 << 3,
    IGNORE_CASE = 1 << 4,
    IGNORE_PUNCTUATION = 1 << 5,
    IGNORE_ESCAPES = 1 << 6,
    IGNORE_ECHO = 1 << 7,
    IGNORE_EXIT_STATUS = 1 << 8,
    IGNORE_LOOSE = IGNORE_LINE_BREAKS | IGNORE_CASE | IGNORE_PUNCTUATION | IGNORE_ESCAPES |
                   IGNORE_ECHO | IGNORE_EXIT_STATUS
};

/* Zeroed, they ask for the very same bytes. */
struct rules {
    unsigned ignore; /* Flags of enum ignore. */
    double tolerance;
};

/* Adds the flags of a list such as "case, blank-lines". */
bool ignore_parse(struct span list, unsigned *flags, struct error *error);

/* Adds the flags' names, as ignore_parse() reads them. */
void ignore_add_names(struct buffer *out, unsigned flags);

bool tolerance_parse(struct span text, double *tolerance, struct error *error);

/* All that either ignores. */
static inline struct rules rules_join(struct rules a, struct rules b)
{
    return (struct rules){a.ignore | b.ignore, MAX(a.tolerance, b.tolerance)};
}

/* Transcripts */

/* The header `screen`. With no columns, the transcript is one of lines. */
struct screen_choice {
    unsigned columns, rows;
    bool has_styles;
};

/* How an outside program is run. Zeroed, they are those of format 1. */
struct conditions {
    unsigned format;
    bool ignores_errors; /* Standard error is left out, as it always is in format 1. */
    bool is_unpinned;
    bool has_keys; /* Some turn is a '^' line. */
    struct screen_choice screen;
};

/* What a play starts from. */
struct setup {
    const char *game; /* NULL if none is named. */
    const struct words *arguments;
    uint64_t seed;
    struct conditions conditions;
    const struct file_set *given;   /* May be NULL. */
    const struct file_set *written; /* The names of the files that it is to leave. May be NULL. */
    bool is_hidden;
};

/* Whether a program is played in a folder of its own, and not in one that other plays share. */
bool setup_needs_fresh_folder(const struct setup *setup);

/* A '*', '/' or '-' line, which stands before the byte at `offset` in the transcript's output. */
struct pattern {
    size_t offset;
    size_t line;
    struct regex *regex; /* NULL for '*'. */
};

/* The output that one turn, a written file or a whole transcript expects. */
struct expectation {
    const char *output; /* The transcript's, of which `start` to `end` are meant. */
    size_t start, end;
    const struct pattern *patterns;
    size_t pattern_count;
    const struct pattern *bans; /* The '-' lines. */
    size_t ban_count;
    bool is_screen;
    struct span echo; /* The line that starts the turn, with its newline. May be zeroed. */
};

enum turn_cause {
    TURN_START,
    TURN_INPUT,
    TURN_END_OF_INPUT,
    TURN_KEY
};

struct turn {
    enum turn_cause cause;
    size_t line; /* Of its '>', '<' or '^' line; for the first turn, the line before it. */
    const char *input_source; /* Where that line starts in the file. */
    struct span source;       /* The lines after that one, up to its last line of output. */

    /* Where its share of the transcript's input, output, patterns and bans ends. */
    size_t input_end, output_end, pattern_end, ban_end;
};

enum ending_kind {
    ENDING_NONE, /* The file was cut short. */
    ENDING_WAITING,
    ENDING_EXIT,
    ENDING_ANY,
    ENDING_CONTINUE /* The checker plays on. */
};

struct ending {
    enum ending_kind kind;
    int status;
};

/* A zeroed struct is empty, and one struct can be read into again and again. The spans point into
 * the file's bytes, which must outlive their use. */
struct transcript {
    size_t line;
    struct span source;

    struct span title;
    struct buffer game; /* Ends in a NUL. */
    struct words arguments;
    uint64_t seed;
    struct conditions conditions;
    struct rules rules;
    double points;
    struct span check; /* The name for the checker, or empty. */
    unsigned plays;
    bool is_hidden;

    struct file_set given;
    struct file_set written; /* Their names alone: see transcript_written_part(). */

    struct buffer input; /* Every line and every key's name, each with a newline. */
    struct buffer output;
    struct pattern *patterns;
    size_t pattern_count, pattern_capacity;
    struct pattern *bans;
    size_t ban_count, ban_capacity;
    struct turn *turns; /* After `turn_count` of them comes one for each written file. */
    size_t turn_count, turn_capacity;

    struct ending ending;
    size_t ending_line;        /* With no ending, the last line that has content. */
    struct span ending_source; /* With no ending, empty and where one would go. */
};

struct setup transcript_setup(const struct transcript *transcript);

/* The line that starts the turn, or the name of its key. */
struct span transcript_input(const struct transcript *transcript, size_t turn);
struct expectation transcript_expectation(const struct transcript *transcript, size_t turn);

/* All turns as one. A ban holds for one turn, so only a transcript of one turn keeps its bans. */
struct expectation transcript_whole_expectation(const struct transcript *transcript);

/* What stands for a written file, wherever the number of a turn is asked for. */
static inline size_t transcript_written_part(const struct transcript *transcript, size_t file)
{
    return transcript->turn_count + file;
}

/* The line of the file that expects the byte at `offset` of the output, or the turn's last. */
size_t transcript_line_of(const struct transcript *transcript, size_t turn, size_t offset);

/* Whether it ends in TRANSCRIPT_SUFFIX, in any letter case, and perhaps then in the ".txt" that
 * Notepad adds. */
bool is_transcript_name(const char *path);

/* Whether `name` can stand in a `game` header. */
bool check_game_name(struct span name, struct error *error);

/* Empties it, and sets the headers' defaults. */
void transcript_reset(struct transcript *transcript);
void transcript_free(struct transcript *transcript);

#endif
