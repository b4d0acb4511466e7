#include "tools/grade/copy.h"

#include "tools/grade/sources.h"
#include "tools/grade/tidy.h"
#include "util/memory.h"
#include "util/text.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

struct upload_walk {
    const char *name;
    const struct words *skipped;
    folder_visitor *visit;
    void *context;
};

static enum walk_step visit_upload(void *context, const struct folder_entry *entry,
                                   struct error *error)
{
    const struct upload_walk *walk = context;
    const bool is_top = entry->below[0] == '\0';
    if (!is_top &&
        (is_clutter(span_of(entry->name)) || words_contain(walk->skipped, entry->path))) {
        return WALK_SKIP;
    }
    if (is_top && walk->name[0] == '\0') {
        return WALK_ON;
    }
    char *below = format_string("%s%s%s", walk->name[0] ? "/" : "", walk->name, entry->below);
    struct folder_entry renamed = *entry;
    renamed.below = below;
    const enum walk_step step = walk->visit(walk->context, &renamed, error);
    free(below);
    return step;
}

bool submission_walk(const struct submission *submission, const struct words *skipped,
                     folder_visitor *visit, void *context, struct error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < submission->paths.count; i++) {
        struct upload_walk walk = {submission->names.items[i], skipped, visit, context};
        ok = folder_walk(submission->paths.items[i], visit_upload, &walk, error);
    }
    return ok;
}

static enum walk_step copy_entry(void *context, const struct folder_entry *entry,
                                 struct error *error)
{
    struct copy *copy = context;
    const uint64_t size = S_ISREG(entry->status->st_mode) ? (uint64_t)entry->status->st_size : 0;
    if (!quota_take(&copy->quota, size, 1, error)) {
        set_error(error, "cannot copy .%.200s: %s", entry->below, error->message);
        errno = EFBIG;
        return WALK_FAILED;
    }
    /* Of two uploads with one name, the later counts. */
    char *path = format_string("%s%s", copy->folder, entry->below);
    unlink(path);
    free(path);
    return folder_copy_entry(entry, copy->folder, error) ? WALK_ON : WALK_FAILED;
}

enum copy_outcome copy_submission(struct copy *copy, struct error *error)
{
    if (!submission_walk(copy->submission, copy->skipped, copy_entry, copy, error)) {
        return errno == EFBIG || errno == ENAMETOOLONG ? COPY_REFUSED : COPY_FAILED;
    }
    if (copy->lms == LMS_CANVAS) {
        sources_drop_upload_numbers(copy);
    }
    const enum copy_outcome outcome = copy->keeps_wrappers ? COPY_DONE : tidy(copy, error);
    return outcome == COPY_DONE ? sources_find(copy, error) : outcome;
}

void copy_add_note(const struct copy *copy, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprint(&text, format, arguments);
    va_end(arguments);
    add_visible(copy->notes, buffer_span(&text));
    buffer_add_byte(copy->notes, '\n');
    buffer_free(&text);
}
