/* The syntax of one line of a transcript. */
#ifndef TRANSCRIPT_LINE_H
#define TRANSCRIPT_LINE_H

#include "util/buffer.h"
#include "util/error.h"

#define FORMAT_NAME "gamehost transcript"
#define NEWEST_FORMAT 2

enum line_kind {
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
    LINE_START,       /* gamehost transcript N */
    LINE_UNMARKED     /* A header, or a mistake. */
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

/* Whether `text` must be followed by a '$', or the reader would drop its last byte. */
static inline bool needs_end_mark(struct span text)
{
    return span_trim_end(text).length < text.length || span_ends_with(text, "$");
}

#endif
