#include "support/text.h"
#include "util/file.h"

#include <stdio.h>
#include <stdlib.h>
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

void add_tests(TCase *tests)
{
    tcase_add_test(tests, replaces_a_file_only_once_its_lock_is_free);
    tcase_add_test(tests, a_file_that_was_replaced_after_its_opening_cannot_be_locked);
}
