/* Copying and removing what a program is changing, or has changed. */
#include "support/suite.h"
#include "util/file.h"
#include "util/folder.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define NOBODY 65534

START_TEST(a_file_that_grows_is_copied_at_the_size_that_it_had)
{
    char *folder = temporary_folder_create(&(struct error){0});
    ck_assert_int_eq(chdir(must_have(folder)), 0);
    const int fd = creat("log", S_IRWXU);
    struct stat status;
    ck_assert(write_all(fd, span_of("one")) && fstat(fd, &status) == 0);
    ck_assert(write_all(fd, span_of("two")) && close(fd) == 0);
    ck_assert(file_copy("log", "copy", &status) && stat("copy", &status) == 0);
    ck_assert_int_eq(status.st_size, 3);
    ck_assert(folder_remove(folder));
    free(folder);
}
END_TEST

START_TEST(a_folder_is_removed_whatever_its_own_mode)
{
    char *folder = temporary_folder_create(&(struct error){0});
    ck_assert_int_eq(chdir(must_have(folder)), 0);
    /* No mode holds root back. */
    const uid_t user = geteuid();
    const bool is_other = user == 0 && chown(".", NOBODY, NOBODY) == 0 && seteuid(NOBODY) == 0;
    ck_assert(mkdir("top", S_IRWXU) == 0 && mkdir("top/inner", S_IRWXU) == 0);
    ck_assert_int_eq(chmod("top", 0), 0);
    ck_assert(folder_remove("top"));
    ck_assert(!is_other || seteuid(user) == 0);
    ck_assert(folder_remove(folder));
    free(folder);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_file_that_grows_is_copied_at_the_size_that_it_had);
    tcase_add_test(tests, a_folder_is_removed_whatever_its_own_mode);
}
