#include "util/spool.h"

#include "util/number.h"

#include <errno.h>

#define PIECE_SIZE (64 * KIB)

static bool note(struct spool *spool, bool ok)
{
    if (!ok && spool->failure == 0) {
        spool->failure = errno;
    }
    errno = spool->failure;
    return spool->failure == 0;
}

bool spool_add(struct spool *spool, struct span text)
{
    spool->file = spool->file ? spool->file : tmpfile();
    return note(spool,
                spool->file && fwrite(text.bytes, 1, text.length, spool->file) == text.length);
}

bool spool_drain(struct spool *spool, void (*take)(void *context, struct span text), void *context)
{
    FILE *file = spool->file;
    if (file && take && note(spool, fflush(file) == 0 && fseek(file, 0, SEEK_SET) == 0)) {
        char piece[PIECE_SIZE];
        for (size_t length = 0; (length = fread(piece, 1, sizeof piece, file)) > 0;) {
            take(context, (struct span){piece, length});
        }
        note(spool, !ferror(file));
    }
    const bool ok = note(spool, !file || fclose(file) == 0);
    *spool = (struct spool){0};
    return ok;
}
