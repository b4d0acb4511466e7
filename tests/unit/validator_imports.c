/* The validator's reading of a library's imports. */
#include "support/suite.h"

#include "host/random.h"
#include "tools/validate/imports.h"
#include "util/file.h"

#include <stdlib.h>

static const struct {
    const char *symbol;
    const char *named; /* NULL if it is allowed. */
} spellings[] = {
    {"puts", "puts: "},
    {"__printf_chk", "printf: "},
    {"__isoc99_scanf", "scanf: "},
    {"__isoc23_scanf", "scanf: "},
    {"putchar_unlocked", "putchar: "},
    {"fopen64", "fopen: "},
    {"__open64_2", "open: "},
    {"__time64", "time: "},
    {"_exit", "_exit: "},
    {"_ZSt4cout", "std::cout: "},
    {"_ZNSt6chrono3_V212system_clock3nowEv", "std::chrono: "},
    {"snprintf", NULL},
    {"__snprintf_chk", NULL},
    {"__isoc99_sscanf", NULL},
    {"rand_r", NULL},
    {"strftime", NULL},
    {"__cxa_atexit", NULL},
    {"__assert_fail", NULL},
    {"_ZNSt8ios_base4InitC1Ev", NULL},
    {"64", NULL},
    {"", NULL},
};

START_TEST(an_import_is_named_as_its_author_wrote_it)
{
    struct words symbols = {0};
    struct buffer found = {0};
    words_add(&symbols, span_of(spellings[_i].symbol));
    imports_describe(&found, &symbols);
    if (spellings[_i].named) {
        ck_assert(span_starts_with(buffer_span(&found), span_of(spellings[_i].named)));
    } else {
        ck_assert_str_eq(buffer_string(&found), "");
    }
    buffer_free(&found);
    words_free(&symbols);
}
END_TEST

/* A copy of exactly its size, so that ASan sees a read past the end. */
static char *copy_of_fixture(size_t *length)
{
    struct contents file = {0};
    struct error error;
    ck_assert(contents_load(&file, "tests/fixtures/plugins/broken_imports.so", SIZE_MAX, &error));
    *length = file.bytes.length;
    char *copy = memcpy(allocate(*length, 1), file.bytes.bytes, *length);
    contents_free(&file);
    return copy;
}

START_TEST(imports_are_listed_and_exports_are_not)
{
    size_t length = 0;
    char *bytes = copy_of_fixture(&length);
    struct words names = {0};
    ck_assert(elf_add_imports(&names, (struct span){bytes, length}));
    ck_assert(words_contain(&names, "rand"));
    ck_assert(words_contain(&names, "stderr"));
    ck_assert(!words_contain(&names, "gamehost_plugin"));
    words_free(&names);
    free(bytes);
}
END_TEST

/* The section headers come last, so no part of a file is enough. */
START_TEST(a_file_cut_short_is_refused)
{
    size_t length = 0;
    char *bytes = copy_of_fixture(&length);
    struct words names = {0};
    size_t accepted = 0;
    for (size_t cut = 0; cut < length; cut++) {
        accepted += elf_add_imports(&names, (struct span){bytes, cut});
    }
    ck_assert_uint_eq(accepted, 0);
    free(bytes);
}
END_TEST

static void count_slot(void *count, struct span name, size_t offset)
{
    (void)offset;
    *(size_t *)count += span_is(name, "rand") || span_is(name, "stderr");
}

START_TEST(a_function_and_a_variable_each_have_a_slot)
{
    size_t length = 0;
    char *bytes = copy_of_fixture(&length);
    size_t count = 0;
    elf_visit_slots((struct span){bytes, length}, count_slot, &count);
    ck_assert_uint_eq(count, 2);
    free(bytes);
}
END_TEST

START_TEST(a_damaged_file_is_read_within_its_bounds)
{
    size_t length = 0;
    char *bytes = copy_of_fixture(&length);
    struct random random = {1};
    struct words names = {0};
    size_t refused = 0;
    for (int round = 0; round < 20000; round++) {
        char *byte = &bytes[random_below(&random, length)];
        const char before = *byte;
        *byte = (char)random_below(&random, 256);
        refused += !elf_add_imports(&names, (struct span){bytes, length});
        elf_visit_slots((struct span){bytes, length}, count_slot, &(size_t){0});
        *byte = before;
        words_clear(&names);
    }
    ck_assert_uint_gt(refused, 0);
    words_free(&names);
    free(bytes);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_import_is_named_as_its_author_wrote_it, 0, COUNT_OF(spellings));
    tcase_add_test(tests, imports_are_listed_and_exports_are_not);
    tcase_add_test(tests, a_function_and_a_variable_each_have_a_slot);
    tcase_add_test(tests, a_file_cut_short_is_refused);
    tcase_add_test(tests, a_damaged_file_is_read_within_its_bounds);
}
