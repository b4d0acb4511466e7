/* What every Check program defines. The shared main() runs it and speaks TAP. */
#ifndef TESTS_SUITE_H
#define TESTS_SUITE_H

#include <check.h>

/* Adds the program's tests, with tcase_add_test() and its kin. */
void add_tests(TCase *tests);

#endif
