#include "support/text.h"
#include "util/file.h"
#include "util/folder.h"

#include <errno.h>
#include <sys/sendfile.h>
#include <unistd.h>

/* :save, validate --record and new all write through replace_file(). */
START_TEST(replaces_a_file_only_once_its_lock_is_free)
{
    char path[] = "/tmp/gamehost-test-XXXXXX";
    struct error error;
    struct contents contents = {0};
    const int recorder = mkstemp(path);
    ck_assert(lock_file(recorder, path, &error));
    ck_assert(!replace_file(path, span_of("new"), &error));
    ck_assert_ptr_nonnull(strstr(error.message, "another gamehost is recording"));
    ck_assert(contents_load(&contents, path, BUFSIZ, &error));
    assert_span(contents.bytes, "");
    close(recorder);
    ck_assert(replace_file(path, span_of("new"), &error));
    ck_assert(contents_load(&contents, path, BUFSIZ, &error));
    assert_span(contents.bytes, "new");
    contents_free(&contents);
    unlink(path);
}

START_TEST(a_file_that_was_replaced_after_its_opening_cannot_be_locked)
{
    char path[] = "/tmp/gamehost-test-XXXXXX";
    struct error error;
    const int recorder = mkstemp(path);
    ck_assert(replace_file(path, span_of("new"), &error));
    ck_assert(!lock_file(recorder, path, &error));
    close(recorder);
    unlink(path);
}

START_TEST(a_link_to_a_file_that_is_not_there_yet_stays)
{
    char folder[] = "/tmp/gamehost-test-XXXXXX";
    struct error error;
    struct stat status;
    ck_assert_ptr_nonnull(mkdtemp(folder));
    SCOPED_FREE char *first = format_string("%s/first", folder);
    SCOPED_FREE char *second = format_string("%s/second", folder);
    SCOPED_FREE char *file = format_string("%s/file", folder);
    ck_assert(symlink(second, first) == 0 && symlink("file", second) == 0);
    ck_assert(replace_file(first, span_of("new"), &error));
    ck_assert(lstat(first, &status) == 0 && S_ISLNK(status.st_mode));
    ck_assert(file_contains(file, span_of("new")));
    ck_assert(folder_remove(folder));
}

/* Stands in for the C library's, as a disk that fails in the middle of a copy. */
ssize_t sendfile(int out_fd, int in_fd, off_t *offset, size_t count)
{
    (void)in_fd, (void)count;
    *offset += (off_t)strlen("torn");
    write_all(out_fd, span_of("torn"));
    errno = EIO;
    return -1;
}

START_TEST(a_failed_copy_into_a_file_with_hard_links_leaves_the_draft_and_names_it)
{
    static const char cause[] = "Input/output error; the new text is in ";
    char folder[] = "/tmp/gamehost-test-XXXXXX";
    struct error error;
    ck_assert_ptr_nonnull(mkdtemp(folder));
    SCOPED_FREE char *file = format_string("%s/file", folder);
    SCOPED_FREE char *other = format_string("%s/other", folder);
    ck_assert(replace_file(file, span_of("the old text"), &error));
    ck_assert_int_eq(link(file, other), 0);
    ck_assert(!replace_file(file, span_of("the new text"), &error));
    ck_assert_mem_eq(error.message, cause, strlen(cause));
    ck_assert(file_contains(error.message + strlen(cause), span_of("the new text")));
    ck_assert(is_same_path(file, other));
    ck_assert(folder_remove(folder));
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, replaces_a_file_only_once_its_lock_is_free);
    tcase_add_test(tests, a_file_that_was_replaced_after_its_opening_cannot_be_locked);
    tcase_add_test(tests, a_link_to_a_file_that_is_not_there_yet_stays);
    tcase_add_test(tests, a_failed_copy_into_a_file_with_hard_links_leaves_the_draft_and_names_it);
}
