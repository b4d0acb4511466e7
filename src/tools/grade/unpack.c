#include "tools/grade/unpack.h"

#include "config.h"
#include "util/text.h"

#include <errno.h>

bool is_machine_error(int number)
{
    return number == ENOSPC || number == EDQUOT || number == EIO || number == ENOMEM ||
           number == EMFILE || number == ENFILE || number == EFBIG || number == EROFS;
}

bool quota_take(struct quota *quota, uint64_t bytes, uint64_t files, struct failure *failure)
{
    if (bytes > SUBMISSION_SIZE_LIMIT - quota->bytes) {
        return REFUSE(failure, "File too large: a submission may hold %s in all",
                      format_size(SUBMISSION_SIZE_LIMIT).text);
    }
    quota->bytes += bytes;
    quota->files += files;
    return quota->files <= SUBMISSION_FILE_LIMIT ||
           REFUSE(failure, "a submission may hold %d files in all", SUBMISSION_FILE_LIMIT);
}

bool is_clutter(struct span name)
{
    return span_is(name, ".git") || span_is(name, "__MACOSX") || span_is(name, ".DS_Store") ||
           span_starts_with(name, span_of("._")) || span_is(name, "Thumbs.db") ||
           span_is_any_case(name, "desktop.ini");
}

size_t archive_stem_length(const char *name)
{
    static const char *const suffixes[] = {".zip",    ".7z",      ".rar",    ".tar",    ".tgz",
                                           ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        if (span_ends_with_any_case(span_of(name), suffixes[i])) {
            return strlen(name) - strlen(suffixes[i]);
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

static bool refuse_damage(struct archive *reader, struct failure *failure)
{
    const char *message = archive_error_string(reader);
    const char *cause = message ? message : "no cause is known";
    return REFUSE(failure, "it is damaged, or of a kind that cannot be read (%.*s)",
                  (int)strcspn(cause, "\n"), cause);
}

/* An entry can be unfit to write, as with a name that is too long, or one below a link. */
static bool blame_for_write(struct archive *writer, struct failure *failure)
{
    const char *message = archive_error_string(writer);
    failure->is_refusal = !is_machine_error(archive_errno(writer));
    return FAIL(&failure->cause, "%s", message ? message : strerror(archive_errno(writer)));
}

static bool lies_in_clutter(const char *path)
{
    for (struct span rest = span_of(path); rest.length > 0;) {
        if (is_clutter(span_take(&rest, '/'))) {
            return true;
        }
    }
    return false;
}

static bool leads_upward(const char *path)
{
    SCOPED_FREE char *parts = format_string("/%s/", path);
    return path[0] == '/' || strstr(parts, "/../");
}

static bool is_wanted(struct archive_entry *entry)
{
    const char *twin = archive_entry_hardlink(entry);
    if (twin) {
        return !lies_in_clutter(twin);
    }
    const char *link = archive_entry_symlink(entry);
    const mode_t type = archive_entry_filetype(entry);
    return link ? !leads_upward(link) : type == AE_IFREG || type == AE_IFDIR;
}

/* The bytes are counted as they come, since the size that an entry states may be a lie. */
static bool copy_data(struct archive *reader, struct archive *writer, struct quota *quota,
                      struct failure *failure)
{
    char block[BLOCK_SIZE];
    for (la_ssize_t length = 0; (length = archive_read_data(reader, block, sizeof block)) != 0;) {
        if (length < 0) {
            return refuse_damage(reader, failure);
        }
        if (!quota_take(quota, (uint64_t)length, 0, failure)) {
            return false;
        }
        if (archive_write_data(writer, block, (size_t)length) < 0) {
            return blame_for_write(writer, failure);
        }
    }
    return true;
}

static bool write_entry(struct archive *reader, struct archive *writer, struct archive_entry *entry,
                        struct quota *quota, struct failure *failure)
{
    /* Tried on a copy, so that an honest size is refused before anything is written. */
    struct quota trial = {.bytes = quota->bytes};
    if (!quota_take(quota, 0, 1, failure) ||
        !quota_take(&trial, (uint64_t)archive_entry_size(entry), 0, failure)) {
        return false;
    }
    const mode_t least = archive_entry_filetype(entry) == AE_IFDIR ? S_IRWXU : S_IRUSR | S_IWUSR;
    archive_entry_set_perm(entry, (archive_entry_perm(entry) & S_IRWXU) | least);
    if (archive_write_header(writer, entry) < ARCHIVE_WARN) {
        return blame_for_write(writer, failure);
    }
    const bool is_copied = copy_data(reader, writer, quota, failure);
    if (archive_write_finish_entry(writer) < ARCHIVE_WARN && is_copied) {
        return blame_for_write(writer, failure);
    }
    return is_copied;
}

static bool take_entry(struct archive *reader, struct archive *writer, struct archive_entry *entry,
                       struct unpacking *unpacking, struct failure *failure)
{
    const char *path = archive_entry_pathname(entry);
    /* Dropbox lists the archive's own top, as "/". */
    if (leads_upward(path) && strcmp(path, "/") != 0) {
        return REFUSE(failure, "it would leave the submission's folder");
    }
    if (strcmp(path, "/") == 0 || lies_in_clutter(path)) {
        return true;
    }
    if (is_wanted(entry)) {
        struct quota own = {0};
        return write_entry(reader, writer, entry, unpacking->quota ? unpacking->quota : &own,
                           failure);
    }
    if (!unpacking->quota) {
        WORDS_ADD(&unpacking->left_out, path);
        WORDS_ADD(&unpacking->causes, "");
    }
    return true;
}

static bool take_entries(struct archive *reader, struct archive *writer,
                         struct unpacking *unpacking, struct failure *failure)
{
    struct archive_entry *entry = NULL;
    for (int status = 0; (status = archive_read_next_header(reader, &entry)) != ARCHIVE_EOF;) {
        if (status < ARCHIVE_WARN || status == ARCHIVE_RETRY) {
            return refuse_damage(reader, failure);
        }
        if (!archive_entry_pathname(entry)) {
            unpacking->unnamed++;
        } else if (!take_entry(reader, writer, entry, unpacking, failure)) {
            const char *path = archive_entry_pathname(entry);
            if (unpacking->quota || !failure->is_refusal) {
                return FAIL(&failure->cause, "%.200s: %s", path, failure->cause.message);
            }
            WORDS_ADD(&unpacking->left_out, path);
            WORDS_ADD(&unpacking->causes, failure->cause.message);
        }
    }
    return true;
}

/* Libarchive guards only the current folder against entries that leave it. */
static bool unpack_in(const char *folder, struct archive *reader, struct unpacking *unpacking,
                      struct failure *failure)
{
    SCOPED_FD const int home = open(".", O_PATH | O_CLOEXEC);
    if (home < 0 || chdir(folder) != 0) {
        return FAIL_SYSTEM(&failure->cause, "cannot change folders");
    }
    struct archive *writer = must_have(archive_write_disk_new());
    archive_write_disk_set_options(writer, WRITE_OPTIONS);
    const bool is_unpacked = take_entries(reader, writer, unpacking, failure);
    archive_write_free(writer);
    if (fchdir(home) != 0) {
        failure->is_refusal = false;
        return FAIL_SYSTEM(&failure->cause, "cannot change folders");
    }
    return is_unpacked;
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

bool unpack(const char *archive, const char *folder, struct unpacking *unpacking,
            struct failure *failure)
{
    /* Libarchive spells names in the locale's characters. */
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t before = uselocale(unicode);
    struct archive *reader = create_reader();
    bool ok = false;
    if (archive_read_open_filename(reader, archive, BLOCK_SIZE) == ARCHIVE_OK) {
        ok = unpack_in(folder, reader, unpacking, failure);
    } else if (is_machine_error(archive_errno(reader))) {
        set_error(&failure->cause, "%s", strerror(archive_errno(reader)));
    } else {
        refuse_damage(reader, failure);
    }
    archive_read_free(reader);
    uselocale(before);
    if (unicode) {
        freelocale(unicode);
    }
    return ok;
}

#else

bool unpack(const char *archive, const char *folder, struct unpacking *unpacking,
            struct failure *failure)
{
    (void)archive;
    (void)folder;
    (void)unpacking;
    return FAIL(&failure->cause, "this gamehost was built without libarchive");
}

#endif
