/* What each word of --ignore and a tolerance forgive, and what they never do. */
#include "support/transcripts.h"
#include "transcript/match.h"
#include "transcript/writer.h"

#include <ctype.h>

/* Compares the last turn. */
static bool passes(const char *body, struct span actual, struct rules rules)
{
    struct buffer storage = {0};
    struct transcript transcript = read_body(&storage, body);
    const struct expectation expected =
        transcript_expectation(&transcript, transcript.turn_count - 1);
    const bool matches = output_matches(&expected, actual, rules, MATCH_ALL);
    transcript_free(&transcript);
    buffer_free(&storage);
    return matches;
}

static const struct {
    const char *body, *actual;
    struct rules rules;
    bool passes;
} examples[] = {
    {"| 42\n", "42", {IGNORE_LINE_BREAKS, 0}, true},
    {"? Name: $\n", "\nName:\n", {IGNORE_LINE_BREAKS, 0}, true},
    {"*\n| a b\n*\n", "x\na\nb\ny\n", {IGNORE_LINE_BREAKS, 0}, true},
    {"*\n| total 5\n*\n", "total 55\n", {IGNORE_LOOSE, 0}, false},
    {"*\n| total 5\n*\n", "subtotal 5\n", {IGNORE_LOOSE, 0}, false},
    {"| Hello, \"you\"!\n", "Hello you\n", {IGNORE_PUNCTUATION, 0}, true},
    {"| It is 5.\n", "It is 5\n", {IGNORE_PUNCTUATION, 0}, true},
    {"| 3.5\n", "35\n", {IGNORE_LOOSE, 0}, false},
    {"| .5\n", "5\n", {IGNORE_LOOSE, 0}, false},
    {"| -3\n", "3\n", {IGNORE_LOOSE, 0}, false},
    {"| Total: 5, 6!\n", "total:5,6", {IGNORE_LOOSE, 0}, true},
    {"/ Score [0-9]+\n", "\033[1mScore: 5!\033[m\n", {IGNORE_LOOSE, 0}, true},
    {"| red\n", "\033]0;title\a\033[1;31mred\033(B\033[m\n\033[?25h", {IGNORE_ESCAPES, 0}, true},
    {"| \\x1b[1mred\n", "red\n", {IGNORE_ESCAPES, 0}, true},
    {"> 2\n| 4\n", "2\r\n4\n", {IGNORE_ECHO, 0}, true},
    {"> 2\n| 2\n| 4\n", "4\n", {IGNORE_ECHO, 0}, true},
    {"> 2\n| 2\n", "2\n2\n", {IGNORE_ECHO, 0}, true},
    {"> 2\n| 2\n", "", {IGNORE_ECHO, 0}, false},
    {"> 2\n| 4\n", "24\n", {IGNORE_ECHO, 0}, false},
    {"> 2\n| 4\n", "4\n2\n", {IGNORE_ECHO, 0}, false},
    {"| pi 3.14159\n", "pi 3.1416\n", {0, 1e-4}, true},
    {"| pi 3.14159\n", "pi 3.15\n", {0, 1e-4}, false},
    {"| 1000000.0\n", "1.0000005e6\n", {0, 1e-6}, true},
    {"| 0.0\n", "-0.0000001\n", {0, 1e-6}, true},
    {"| 3\n", "3.000\n", {0, 1e-6}, true},
    {"| 1.0\n", "1.1\n", {0, 0.1}, true},
    {"| 1000000\n", "1000001\n", {0, 0.1}, false},
    {"| 1.5\n", "-1.5\n", {0, 0.1}, false},
    {"| 1e999\n", "1.0\n", {0, 0.1}, false},
    {"*\n| 2.50\n*\n", "a\n2.5\nb\n", {0, 1e-9}, true},
    {"*\n- [Ww]in|^lost\n", "a\nyou lost\n", {0, 0}, true},
    {"*\n- [Ww]in|^lost\n", "a\nYou win!", {0, 0}, false},
    {"*\n- [Ww]in|^lost\n", "lost\n", {0, 0}, false},
    {"*\n- a(b|c)d|:)\n", "acd\n", {0, 0}, false},
    {"*\n- a(b|c)d|:)\n", "a cd\n", {0, 0}, true},
    {"*\n- win\n", "W\033[1mIN\n", {IGNORE_LOOSE, 0}, false},
    {"> win\n*\n- win\n", "win\nno\n", {IGNORE_ECHO, 0}, true},
};

START_TEST(example)
{
    ck_assert(passes(examples[_i].body, span_of(examples[_i].actual), examples[_i].rules) ==
              examples[_i].passes);
}
END_TEST

/* Searching from each byte in turn would take hours, and meet the suite's time limit. */
START_TEST(expression_on_a_long_line_is_quick)
{
    struct buffer line = {0};
    for (int i = 0; i < 100000; i++) {
        buffer_add_text(&line, "Try again: ");
    }
    ck_assert(!passes("/ [A-Za-z: ]+[0-9]+\n", buffer_span(&line), (struct rules){0}));
    ck_assert(passes("*\n- [A-Za-z: ]+[0-9]+\n", buffer_span(&line), (struct rules){0}));
    buffer_free(&line);
}
END_TEST

#define MOST_WORDS 8

/* A program's output, as words that a rule can put things between. */
struct sample {
    const char *words[MOST_WORDS];
    size_t count;
};

static const char *pick(struct random *random, const char *const *choices, size_t count)
{
    return choices[random_below(random, count)];
}

static struct sample random_sample(struct random *random)
{
    static const char *const words[] = {"Total", "is",  "win",   "3",    "-3",
                                        "42",    "3.5", "-0.25", "1,000"};
    struct sample sample = {.count = 1 + random_below(random, MOST_WORDS)};
    for (size_t i = 0; i < sample.count; i++) {
        sample.words[i] = pick(random, words, COUNT_OF(words));
    }
    return sample;
}

/* For each rule, what it lets a program print after a word, and after a line. */
static const struct {
    unsigned flag;
    const char *after_word[3], *after_line[3];
} liberties[] = {
    {IGNORE_TRAILING_SPACE, {"", "", ""}, {" \n", "\t\n", "\r\n"}},
    {IGNORE_SPACE, {" ", "\t", ""}, {"\n ", " \n", "\n"}},
    {IGNORE_BLANK_LINES, {"", "", ""}, {"\n\n", "\n \n", "\n\n\n\n"}},
    {IGNORE_LINE_BREAKS, {"\n", " \n\n", ""}, {" ", "\r\n", "\n\n"}},
    {IGNORE_PUNCTUATION, {".", "?!", "\","}, {"\n", ":\n", "...\n"}},
    {IGNORE_ESCAPES, {"\033[1m", "\033[2K\033[3;4H", ""}, {"\n\033[m", "\033[0m\n", "\n"}},
    {IGNORE_CASE, {"", "", ""}, {"\n", "\n", "\n"}},
    {IGNORE_ECHO, {"", "", ""}, {"\n", "\n", "\n"}},
};

/* Two words to a line. With no `random`, it takes no liberty. */
static void print_sample(struct buffer *out, const struct sample *sample, size_t rule,
                         struct random *random)
{
    const unsigned flag = random ? liberties[rule].flag : IGNORE_NOTHING;
    buffer_set(out, span_of(flag == IGNORE_ECHO ? "go\n" : ""));
    for (size_t i = 0; i < sample->count; i++) {
        for (const char *at = sample->words[i]; *at; at++) {
            buffer_add_byte(out, (char)(flag == IGNORE_CASE ? toupper(*at) : *at));
        }
        buffer_add_text(out, random ? pick(random, liberties[rule].after_word, 3) : "");
        const bool ends_line = i % 2 == 1 || i + 1 == sample->count;
        buffer_add_text(out, !ends_line ? " "
                             : random   ? pick(random, liberties[rule].after_line, 3)
                                        : "\n");
    }
}

static bool sample_passes(const struct sample *sample, struct span actual, struct rules rules)
{
    struct buffer expected = {0};
    struct buffer body = {0};
    print_sample(&expected, sample, 0, NULL);
    buffer_add_text(&body, "> go\n");
    write_output(&body, buffer_span(&expected));
    const bool matches = passes(buffer_string(&body), actual, rules);
    buffer_free(&expected);
    buffer_free(&body);
    return matches;
}

START_TEST(rule_forgives_its_own_kind_of_change)
{
    struct random random = {5};
    struct buffer actual = {0};
    for (int i = 0; i < 1000; i++) {
        const struct sample sample = random_sample(&random);
        print_sample(&actual, &sample, _i, &random);
        ck_assert_msg(
            sample_passes(&sample, buffer_span(&actual), (struct rules){liberties[_i].flag, 0}),
            "%s", buffer_string(&actual));
        ck_assert(sample_passes(&sample, buffer_span(&actual), (struct rules){IGNORE_LOOSE, 1e-6}));
    }
    buffer_free(&actual);
}
END_TEST

START_TEST(no_rule_forgives_a_changed_digit_sign_or_word)
{
    static const char *const changes[][2] = {
        {"3", "4"},      {"3", "-3"},     {"3", "33"},       {"3.5", "3.6"},
        {"3.5", "35"},   {"3.5", "3,5"},  {"-0.25", "0.25"}, {"1,000", "1000"},
        {"win", "lose"}, {"win", "wins"}, {"win", ""},
    };
    struct random random = {6};
    struct buffer actual = {0};
    for (int i = 0; i < 1000; i++) {
        const char *const *change = changes[random_below(&random, COUNT_OF(changes))];
        struct sample right = random_sample(&random);
        struct sample wrong = right;
        const size_t at = random_below(&random, right.count);
        right.words[at] = change[i % 2];
        wrong.words[at] = change[1 - i % 2];
        print_sample(&actual, &wrong, _i, &random);
        const struct rules rules = {
            liberties[_i].flag | (unsigned)random_below(&random, (uint64_t)2 * IGNORE_EXIT_STATUS),
            i % 3 ? 0 : 1e-6};
        ck_assert_msg(!sample_passes(&right, buffer_span(&actual), rules), "%s",
                      buffer_string(&actual));
    }
    buffer_free(&actual);
}
END_TEST

static void add_some(struct buffer *out, struct random *random, const char *const *parts,
                     size_t count)
{
    for (uint64_t n = random_below(random, 6); n > 0; n--) {
        buffer_add_text(out, pick(random, parts, count));
    }
}

/* Then a '*' before the text must find it too, whatever its quick search leaves out. */
START_TEST(what_passes_also_passes_with_more_overlooked_and_after_any)
{
    static const char *const lines[] = {"| a\n", "| A: 5\n", "| a,5 $\n", "|\n",
                                        "| !\n", "/ a.*\n",  "*\n",       "| \\x1b[ma\n"};
    static const char *const outputs[] = {"a\n", "a\n", "a", " ", ":", ",", "5\n", "\n", "\033[1m"};
    struct random random = {7};
    struct buffer body = {0};
    struct buffer actual = {0};
    size_t passed = 0;
    for (int i = 0; i < 20000; i++) {
        buffer_set(&body, span_of("*\n"));
        buffer_set(&actual, span_of("x\n"));
        add_some(&body, &random, lines, COUNT_OF(lines));
        add_some(&actual, &random, outputs, COUNT_OF(outputs));
        const struct rules rules = {(unsigned)random_below(&random, IGNORE_ECHO), 0};
        const struct span after_banner = span_from(buffer_span(&actual), 2);
        if (passes(buffer_string(&body) + 2, after_banner, rules)) {
            passed++;
            ck_assert_msg(
                passes(buffer_string(&body), buffer_span(&actual), rules) &&
                    passes(buffer_string(&body) + 2, after_banner, (struct rules){IGNORE_LOOSE, 0}),
                "%u: %s against %s", rules.ignore, buffer_string(&body), buffer_string(&actual));
        }
    }
    ck_assert_uint_gt(passed, 1000);
    buffer_free(&body);
    buffer_free(&actual);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, example, 0, COUNT_OF(examples));
    tcase_add_test(tests, expression_on_a_long_line_is_quick);
    tcase_add_loop_test(tests, rule_forgives_its_own_kind_of_change, 0, COUNT_OF(liberties));
    tcase_add_loop_test(tests, no_rule_forgives_a_changed_digit_sign_or_word, 0,
                        COUNT_OF(liberties));
    tcase_add_test(tests, what_passes_also_passes_with_more_overlooked_and_after_any);
}
