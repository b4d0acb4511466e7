/* Transcripts from text, for the tests of src/transcript. */
#ifndef TESTS_TRANSCRIPTS_H
#define TESTS_TRANSCRIPTS_H

#include "support/text.h"
#include "transcript/reader.h"

#define FIRST_LINE "gamehost transcript 1\n"

/* The one transcript in `text`, which must outlive it. */
static inline struct transcript read_one(struct span text)
{
    struct transcript transcript = {0};
    struct reader reader = reader_of(text);
    struct error error = {""};
    const bool ok = reader_next(&reader, &transcript, &error);
    ck_assert_msg(ok, "line %zu: %s", reader.line, error.message);
    ck_assert(!reader_has_more(&reader));
    return transcript;
}

/* A transcript with these lines after its first. They are copied into `storage`. */
static inline struct transcript read_body(struct buffer *storage, const char *body)
{
    buffer_set(storage, span_of(FIRST_LINE));
    buffer_add_text(storage, body);
    return read_one(buffer_span(storage));
}

static inline struct span expected_text(const struct transcript *transcript, size_t turn)
{
    const struct expectation expected = transcript_expectation(transcript, turn);
    return (struct span){expected.output + expected.start, expected.end - expected.start};
}

#endif
