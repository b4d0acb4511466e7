#include "tools/grade/named_entries.h"

#include "util/file.h"
#include "util/memory.h"
#include "util/number.h"

#include <stdlib.h>

#define RECEIPT_SIZE_LIMIT MIB

/* The first line of Blackboard's receipt is "Name: Ada Lovelace (ada)". Returns the length of what
 * comes before that user name in the receipt's own name, or 0. */
static size_t read_title_length(const struct download *download, const struct named_entry *receipt)
{
    char *path = format_string("%s/%s", download->folder, receipt->name);
    struct contents contents = {0};
    struct error unused;
    size_t length = 0;
    if (contents_load(&contents, path, RECEIPT_SIZE_LIMIT, &unused)) {
        struct span rest = contents.bytes;
        const struct span line = span_trim(span_take(&rest, '\n'));
        const char *open = memrchr(line.bytes, '(', line.length);
        if (open && span_ends_with(line, ")")) {
            const int user_length = (int)(line.bytes + line.length - 2 - open);
            char *end = format_string("_%.*s", user_length, open + 1);
            const struct span both = receipt->parts.id;
            length = span_ends_with(both, end) ? both.length - (size_t)user_length : 0;
            free(end);
        }
    }
    contents_free(&contents);
    free(path);
    return length;
}

/* Blackboard's "TITLE_", where both the title and the user names may hold underscores. With no
 * receipt to tell, it is all that the names have in common. */
static struct span find_title(const struct download *download, const struct named_entries *entries)
{
    struct span common = entries->items[0].parts.id;
    for (size_t i = 0; i < entries->count; i++) {
        const struct named_entry *entry = &entries->items[i];
        const size_t length = entry->parts.is_upload ? 0 : read_title_length(download, entry);
        if (length > 0) {
            return span_slice(entry->parts.id, 0, length);
        }
        while (common.length > 0 &&
               !(span_starts_with(entry->parts.id, common) && span_ends_with(common, "_"))) {
            common.length--;
        }
    }
    return common;
}

static bool remove_title(const struct download *download, struct named_entries *entries,
                         struct error *error)
{
    const struct span title = find_title(download, entries);
    for (size_t i = 0; i < entries->count; i++) {
        struct lms_name *parts = &entries->items[i].parts;
        if (title.length == 0 || !span_starts_with(parts->id, title)) {
            return FAIL(error, "it holds more than one assignment: '%s' and '%s'",
                        entries->items[0].name, entries->items[entries->count - 1].name);
        }
        parts->student = parts->id = span_from(parts->id, title.length);
    }
    entries->title = copy_span(span_slice(title, 0, title.length - 1));
    return true;
}

/* The shorter comes first, so that numbers are in order. */
static int compare_spans(struct span a, struct span b)
{
    return a.length != b.length ? (a.length > b.length) - (a.length < b.length)
                                : memcmp(a.bytes, b.bytes, a.length);
}

static int compare_entries(const void *first, const void *second)
{
    const struct named_entry *a = first;
    const struct named_entry *b = second;
    const int by_id = compare_spans(a->parts.id, b->parts.id);
    const int by_version = compare_spans(a->parts.version, b->parts.version);
    return by_id != 0 ? by_id : by_version != 0 ? by_version : strcmp(a->name, b->name);
}

static void sort_out(const struct words *names, enum lms lms, struct named_entries *entries)
{
    for (size_t i = 0; i < names->count; i++) {
        struct named_entry entry = {.name = names->items[i]};
        if (lms_read_name(lms, entry.name, &entry.parts)) {
            entries->items =
                grow(entries->items, &entries->capacity, entries->count + 1, sizeof entry);
            entries->items[entries->count++] = entry;
        } else {
            WORDS_ADD(&entries->others, entry.name);
        }
    }
}

bool named_entries_read(struct named_entries *entries, const struct download *download,
                        enum lms lms, struct error *error)
{
    sort_out(&download->folders, lms, entries);
    sort_out(&download->files, lms, entries);
    if (entries->count == 0) {
        return FAIL(error, "no name in it is one of %s's", lms_title(lms));
    }
    if (lms == LMS_BLACKBOARD && !remove_title(download, entries, error)) {
        return false;
    }
    qsort(entries->items, entries->count, sizeof *entries->items, compare_entries);
    return true;
}

void named_entries_free(struct named_entries *entries)
{
    free(entries->items);
    words_free(&entries->others);
    free(entries->title);
}
