#include "tools/grade/cache.h"

#include "util/hash.h"
#include "util/memory.h"
#include "util/number.h"
#include "util/output_file.h"

#include <inttypes.h>
#include <stdlib.h>

#define ENTRY_SIZE_LIMIT GIB

/* The file is a checksum, and then records: each is this, and its bytes. */
struct record_head {
    uint64_t key, length;
};

static uint64_t checksum_of(const struct cache_entry *entry, struct span records)
{
    return hash_text(hash_text(HASH_START, span_of(file_name_of(entry->path))), records);
}

void cache_open(struct cache_entry *entry, const char *folder, uint64_t key)
{
    *entry = (struct cache_entry){.path = format_string("%s/%016" PRIx64, folder, key)};
    struct error unused;
    uint64_t checksum = 0;
    if (contents_load(&entry->file, entry->path, ENTRY_SIZE_LIMIT, &unused) &&
        entry->file.bytes.length >= sizeof checksum) {
        memcpy(&checksum, entry->file.bytes.bytes, sizeof checksum);
        const struct span records = span_from(entry->file.bytes, sizeof checksum);
        entry->old = checksum == checksum_of(entry, records) ? records : entry->old;
    }
}

bool cache_recall(const struct cache_entry *entry, uint64_t key, struct span *bytes)
{
    struct record_head head;
    for (struct span rest = entry->old; rest.length >= sizeof head;) {
        memcpy(&head, rest.bytes, sizeof head);
        rest = span_from(rest, sizeof head);
        if (head.length > rest.length) {
            return false;
        }
        if (head.key == key) {
            *bytes = span_slice(rest, 0, (size_t)head.length);
            return true;
        }
        rest = span_from(rest, (size_t)head.length);
    }
    return false;
}

void cache_keep(struct cache_entry *entry, uint64_t key, struct span bytes)
{
    if (entry->path) {
        const struct record_head head = {key, bytes.length};
        buffer_add(&entry->fresh, (struct span){(const char *)&head, sizeof head});
        buffer_add(&entry->fresh, bytes);
    }
}

bool cache_save(const struct cache_entry *entry, struct error *error)
{
    const struct span records = buffer_span(&entry->fresh);
    if (records.length == 0 || span_equals(records, entry->old)) {
        return true;
    }
    const uint64_t checksum = checksum_of(entry, records);
    struct output_file *file = output_file_replace(entry->path, error);
    if (file) {
        output_file_write(file, (struct span){(const char *)&checksum, sizeof checksum});
        output_file_write(file, records);
    }
    return (file && output_file_close(file, true, error)) ||
           FAIL(error, "cannot write %s: %s", entry->path, error->message);
}

void cache_free(struct cache_entry *entry)
{
    contents_free(&entry->file);
    buffer_free(&entry->fresh);
    free(entry->path);
    *entry = (struct cache_entry){0};
}
