#include "transcript/revision.h"

#include "transcript/rewrite.h"
#include "transcript/writer.h"
#include "util/text.h"

void revision_begin(struct revision *revision, const struct transcript *transcript)
{
    revision->transcript = transcript;
    revision->uncopied = transcript->source;
    buffer_clear(&revision->text);
}

/* Puts the pending lines in the place of `old`, with the file's own line ends. */
static void replace(struct revision *revision, struct span old)
{
    struct buffer *text = &revision->text;
    const bool is_crlf = uses_crlf(revision->transcript->source);
    const size_t kept = (size_t)(old.bytes - revision->uncopied.bytes);
    buffer_add(text, span_slice(revision->uncopied, 0, kept));
    revision->uncopied = span_from(revision->uncopied, kept + old.length);
    if (!span_ends_with(buffer_span(text), "\n")) {
        buffer_add_text(text, is_crlf ? "\r\n" : "\n");
    }
    (is_crlf ? add_with_crlf : buffer_add)(text, buffer_span(&revision->lines));
    buffer_clear(&revision->lines);
}

void revision_replace_turn(struct revision *revision, size_t turn, struct span actual,
                           struct rules rules, struct buffer *warnings)
{
    rewrite_turn(&revision->lines, revision->transcript, turn, actual, rules, warnings);
    replace(revision, revision->transcript->turns[turn].source);
}

void revision_replace_ending(struct revision *revision, struct ending ending)
{
    write_ending(&revision->lines, ending);
    replace(revision, revision->transcript->ending_source);
}

struct span revision_finish(struct revision *revision)
{
    buffer_add(&revision->text, revision->uncopied);
    revision->uncopied = span_from(revision->uncopied, revision->uncopied.length);
    return buffer_span(&revision->text);
}

void revision_free(struct revision *revision)
{
    buffer_free(&revision->text);
    buffer_free(&revision->lines);
}
