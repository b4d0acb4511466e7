#include "harness/find.h"
#include "support/text.h"
#include "util/text.h"
#include "util/words.h"

static const struct {
    const char *text, *joined;
} splits[] = {
    {"  a\tb  ", "a|b|"},
    {"'a b'c \"d 'e'\" ''", "a bc|d 'e'||"},
    {"a\\ b \"\\\"\\n\"", "a b|\"\\n|"},
    {"$HOME ~ * `x` ;", "$HOME|~|*|`x`|;|"},
    {"$'a\\x0ab'", "a\nb|"},
};

START_TEST(splits_words_as_a_shell_does_but_expands_nothing)
{
    struct words words = {0};
    struct buffer joined = {0};
    struct error error;
    ck_assert(words_split(&words, span_of(splits[_i].text), &error));
    for (size_t i = 0; i < words.count; i++) {
        buffer_print(&joined, "%s|", words.items[i]);
    }
    assert_span(buffer_span(&joined), splits[_i].joined);
    buffer_free(&joined);
    words_free(&words);
}
END_TEST

START_TEST(numbers_are_strict)
{
    static const char *const bad[] = {"", " 1", "1 ", "+1", "-1", "0x1", "1e3", "1,5", "nan", "."};
    uint64_t whole = 0;
    double decimal = 0;
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        ck_assert_msg(!parse_whole(span_of(bad[i]), &whole), "%s", bad[i]);
        ck_assert_msg(!parse_decimal(span_of(bad[i]), &decimal), "%s", bad[i]);
        ck_assert_msg(!parse_size(span_of(bad[i]), &whole), "%s", bad[i]);
    }
    ck_assert(parse_whole(span_of("010"), &whole) && whole == 10);
    ck_assert(parse_decimal(span_of(".5"), &decimal) && decimal == 0.5);
    ck_assert(parse_size(span_of("16MiB"), &whole) && whole == 16 * MIB);
    ck_assert(!parse_size(span_of("99999999999G"), &whole));
}
END_TEST

START_TEST(visible_text_is_valid_utf8_with_no_control)
{
    struct random random = {4};
    struct buffer bytes = {0};
    struct buffer shown = {0};
    for (int i = 0; i < 500; i++) {
        add_awkward_bytes(&bytes, &random, 40);
    }
    add_visible(&shown, buffer_span(&bytes));
    for (struct span rest = buffer_span(&shown); rest.length > 0;) {
        uint32_t code = 0;
        const size_t length = utf8_decode(rest, &code);
        ck_assert(length > 0 && code >= ' ' && (code < 0x7F || code > 0x9F));
        rest = span_from(rest, length);
    }
    buffer_free(&bytes);
    buffer_free(&shown);
}
END_TEST

START_TEST(shards_cover_everything_once_and_evenly)
{
    for (size_t total = 0; total < 12; total++) {
        for (size_t count = 1; count < 12; count++) {
            ck_assert_uint_eq(shard_start((struct shard){1, count}, total), 0);
            ck_assert_uint_eq(shard_start((struct shard){count + 1, count}, total), total);
            for (size_t k = 1; k <= count; k++) {
                const size_t size = shard_start((struct shard){k + 1, count}, total) -
                                    shard_start((struct shard){k, count}, total);
                ck_assert(size == total / count || size == total / count + 1);
            }
        }
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, splits_words_as_a_shell_does_but_expands_nothing, 0,
                        COUNT_OF(splits));
    tcase_add_test(tests, numbers_are_strict);
    tcase_add_test(tests, visible_text_is_valid_utf8_with_no_control);
    tcase_add_test(tests, shards_cover_everything_once_and_evenly);
}
