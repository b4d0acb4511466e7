/* Tells a student, who does not have the transcript, how to repeat a failure. */
#ifndef HARNESS_REPEAT_H
#define HARNESS_REPEAT_H

#include "harness/cases.h"

/* Adds whole lines of visible text: the arguments, the seed, the given files and the input of the
 * first `turns` turns, or with 0 of all. Each is a heading that ends in a colon, with its value
 * after it or in indented lines below. */
void add_how_to_repeat(struct buffer *out, const struct test_case *test_case, size_t turns);

#endif
