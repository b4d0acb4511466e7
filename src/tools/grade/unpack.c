#include "tools/grade/unpack.h"

#include "config.h"
#include "util/base.h"

#include <errno.h>

enum copy_outcome blame_for(int cause)
{
    const bool is_machine = cause == ENOSPC || cause == EDQUOT || cause == EIO || cause == ENOMEM ||
                            cause == EMFILE || cause == ENFILE || cause == EFBIG || cause == EROFS;
    return is_machine ? COPY_FAILED : COPY_REFUSED;
}

bool quota_take(struct quota *quota, uint64_t bytes, uint64_t files, struct error *error)
{
    if (bytes > SUBMISSION_SIZE_LIMIT - quota->bytes) {
        return FAIL(error, "File too large: a submission may hold %s in all",
                    format_size(SUBMISSION_SIZE_LIMIT).text);
    }
    quota->bytes += bytes;
    quota->files += files;
    return quota->files <= SUBMISSION_FILE_LIMIT ||
           FAIL(error, "a submission may hold %d files in all", SUBMISSION_FILE_LIMIT);
}

bool is_clutter(struct span name)
{
    return span_is(name, ".git") || span_is(name, "__MACOSX") || span_is(name, ".DS_Store") ||
           span_starts_with(name, span_of("._"));
}

size_t archive_stem_length(const char *name)
{
    static const char *const suffixes[] = {".zip",    ".7z",      ".rar",    ".tar",    ".tgz",
                                           ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst"};
    const struct span whole = span_of(name);
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        const size_t length = strlen(suffixes[i]);
        if (whole.length > length &&
            span_is_any_case(span_from(whole, whole.length - length), suffixes[i])) {
            return whole.length - length;
        }
    }
    return 0;
}

#ifdef HAVE_ARCHIVE

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <locale.h>
#include <unistd.h>

#define BLOCK_SIZE (64 * KIB)
#define WRITE_OPTIONS                                                                              \
    (ARCHIVE_EXTRACT_TIME | ARCHIVE_EXTRACT_SECURE_SYMLINKS | ARCHIVE_EXTRACT_SECURE_NODOTDOT |    \
     ARCHIVE_EXTRACT_SECURE_NOABSOLUTEPATHS)

static enum copy_outcome refuse_damage(struct archive *reader, struct error *error)
{
    const char *cause = archive_error_string(reader);
    struct span rest = span_of(cause ? cause : "no cause is known");
    const struct span line = span_take(&rest, '\n');
    set_error(error, "it is damaged, or of a kind that cannot be read (%.*s)", (int)line.length,
              line.bytes);
    return COPY_REFUSED;
}

/* An entry can be unfit to write, as with a name that is too long, or one below a link. */
static enum copy_outcome blame_for_write(struct archive *writer, struct error *error)
{
    const int cause = archive_errno(writer);
    const char *message = archive_error_string(writer);
    set_error(error, "%s", message ? message : strerror(cause));
    return blame_for(cause);
}

static bool has_part(const char *path, bool (*is_it)(struct span name))
{
    for (struct span rest = span_of(path); rest.length > 0;) {
        if (is_it(span_take(&rest, '/'))) {
            return true;
        }
    }
    return false;
}

static bool is_parent(struct span name)
{
    return span_is(name, "..");
}

static bool leads_upward(const char *path)
{
    return path[0] == '/' || has_part(path, is_parent);
}

static bool is_wanted(struct archive_entry *entry, const char *path)
{
    const char *link = archive_entry_symlink(entry);
    const char *twin = archive_entry_hardlink(entry);
    const mode_t type = archive_entry_filetype(entry);
    return !has_part(path, is_clutter) && (twin   ? !has_part(twin, is_clutter)
                                           : link ? !leads_upward(link)
                                                  : type == AE_IFREG || type == AE_IFDIR);
}

/* The bytes are counted as they come, since the size that an entry states may be a lie. */
static enum copy_outcome copy_data(struct archive *reader, struct archive *writer,
                                   struct quota *quota, struct error *error)
{
    char block[BLOCK_SIZE];
    for (la_ssize_t length = 0; (length = archive_read_data(reader, block, sizeof block)) != 0;) {
        if (length < 0) {
            return refuse_damage(reader, error);
        }
        if (!quota_take(quota, (uint64_t)length, 0, error)) {
            return COPY_REFUSED;
        }
        if (archive_write_data(writer, block, (size_t)length) < 0) {
            return blame_for_write(writer, error);
        }
    }
    return COPY_DONE;
}

static enum copy_outcome write_entry(struct archive *reader, struct archive *writer,
                                     struct archive_entry *entry, const struct unpacking *unpacking,
                                     struct error *error)
{
    struct quota own = {0};
    struct quota *quota = unpacking->quota ? unpacking->quota : &own;
    const char *path = archive_entry_pathname(entry);
    /* Dropbox lists the archive's own top, as "/". */
    if (strcmp(path, "/") == 0) {
        return COPY_DONE;
    }
    if (leads_upward(path)) {
        set_error(error, "it would leave the submission's folder");
        return COPY_REFUSED;
    }
    if (!is_wanted(entry, path)) {
        if (unpacking->take_fault && !has_part(path, is_clutter)) {
            unpacking->take_fault(unpacking->context, path, NULL);
        }
        return COPY_DONE;
    }
    /* Tried on a copy, so that an honest size is refused before anything is written. */
    if (!quota_take(quota, 0, 1, error) ||
        !quota_take(&(struct quota){quota->bytes, 0}, (uint64_t)archive_entry_size(entry), 0,
                    error)) {
        return COPY_REFUSED;
    }
    const mode_t least = archive_entry_filetype(entry) == AE_IFDIR ? S_IRWXU : S_IRUSR | S_IWUSR;
    archive_entry_set_perm(entry, (archive_entry_perm(entry) & S_IRWXU) | least);
    if (archive_write_header(writer, entry) < ARCHIVE_WARN) {
        return blame_for_write(writer, error);
    }
    const enum copy_outcome outcome = copy_data(reader, writer, quota, error);
    const bool is_finished = archive_write_finish_entry(writer) >= ARCHIVE_WARN;
    return outcome == COPY_DONE && !is_finished ? blame_for_write(writer, error) : outcome;
}

static enum copy_outcome write_entries(struct unpacking *unpacking, struct archive *reader,
                                       struct archive *writer, struct error *error)
{
    struct archive_entry *entry = NULL;
    for (int status = 0; (status = archive_read_next_header(reader, &entry)) != ARCHIVE_EOF;) {
        if (status < ARCHIVE_WARN || status == ARCHIVE_RETRY) {
            return refuse_damage(reader, error);
        }
        if (!archive_entry_pathname(entry)) {
            unpacking->unnamed++;
            continue;
        }
        const enum copy_outcome outcome = write_entry(reader, writer, entry, unpacking, error);
        if (outcome == COPY_REFUSED && unpacking->take_fault) {
            unpacking->take_fault(unpacking->context, archive_entry_pathname(entry),
                                  error->message);
        } else if (outcome != COPY_DONE) {
            set_error(error, "%.200s: %s", archive_entry_pathname(entry), error->message);
            return outcome;
        }
    }
    return COPY_DONE;
}

/* Libarchive guards only the current folder against entries that leave it. */
static enum copy_outcome write_in_folder(struct unpacking *unpacking, struct archive *reader,
                                         struct error *error)
{
    const int home = open(".", O_PATH | O_CLOEXEC);
    bool ok = home >= 0 && chdir(unpacking->folder) == 0;
    enum copy_outcome outcome = COPY_FAILED;
    if (ok) {
        struct archive *writer = must_have(archive_write_disk_new());
        archive_write_disk_set_options(writer, WRITE_OPTIONS);
        outcome = write_entries(unpacking, reader, writer, error);
        archive_write_free(writer);
        ok = fchdir(home) == 0;
    }
    if (!ok) {
        set_error(error, "cannot change folders: %s", strerror(errno));
    }
    if (home >= 0) {
        close(home);
    }
    return ok ? outcome : COPY_FAILED;
}

/* Only the forms that students send, and none for which libarchive would run a program. */
static struct archive *create_reader(void)
{
    struct archive *reader = must_have(archive_read_new());
    archive_read_support_format_zip_seekable(reader);
    archive_read_support_format_7zip(reader);
    archive_read_support_format_rar(reader);
    archive_read_support_format_rar5(reader);
    archive_read_support_format_tar(reader);
    archive_read_support_filter_gzip(reader);
    archive_read_support_filter_bzip2(reader);
    archive_read_support_filter_xz(reader);
    archive_read_support_filter_zstd(reader);
    return reader;
}

enum copy_outcome unpack(struct unpacking *unpacking, struct error *error)
{
    /* Libarchive spells names in the locale's characters. */
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t before = uselocale(unicode);
    struct archive *reader = create_reader();
    enum copy_outcome outcome = COPY_FAILED;
    if (archive_read_open_filename(reader, unpacking->archive, BLOCK_SIZE) == ARCHIVE_OK) {
        outcome = write_in_folder(unpacking, reader, error);
    } else if (blame_for(archive_errno(reader)) == COPY_FAILED) {
        set_error(error, "%s", strerror(archive_errno(reader)));
    } else {
        outcome = refuse_damage(reader, error);
    }
    archive_read_free(reader);
    uselocale(before);
    if (unicode) {
        freelocale(unicode);
    }
    return outcome;
}

#else

enum copy_outcome unpack(struct unpacking *unpacking, struct error *error)
{
    (void)unpacking;
    set_error(error, "this gamehost was built without libarchive");
    return COPY_FAILED;
}

#endif
