/* What a screen shows for a program's output, and the bytes of keys. */
#include "program/screen.h"
#include "program/terminal.h"
#include "support/text.h"

static struct buffer answers;

static struct emulator *emulator_of(bool has_styles)
{
    return emulator_create((struct screen_choice){8, 3, has_styles}, &answers, &(struct error){0});
}

static const struct {
    const char *output, *screen;
} drawings[] = {
    {"", ""},
    {"a  \r\n\r\nb", "a\n\nb\n"},
    {"old\033[H\033[2J\033[2;3Hx", "\n  x\n"},
    {"123456789", "12345678\n9\n"},
    {"1\r\n2\r\n3\r\n4", "2\n3\n4\n"},
    {"top\033[2;3r\033[2Ha\r\nb\r\nc", "top\nb\nc\n"},
    {"shell\033[?1049h\033[Hgame", "game\n"},
    {"shell\033[?1049h\033[Hgame\033[?1049l", "shell\n"},
    {"shell\033[?25;1049h\033[Hx", "x\n"},
    {"\033(0lqk\033(Bq", "┌─┐q\n"},
    {"漢字|\r\n1234\033[5G|", "漢字|\n1234|\n"},
    {"漢字|\rx", "x 字|\n"},
    {"e\u0301\033[3G|", "e\u0301 |\n"},
    {"1234567e\u0301", "1234567e\u0301\n"},
    {"か\u3099\u3099\u3099\u3099\033[4G|", "か\u3099\u3099\u3099\u3099 |\n"},
    {"+-\033[5b+", "+------+\n"},
    {"\033[bx", "x\n"},
    {"a\033[sbc\033[uX", "aXc\n"},
    {"\033]0;title\aa\033Pquery\033\\b", "ab\n"},
    {"a\xff\xc2\x85\033[Kb\xe6\xbc!", "a\uFFFDb\uFFFD\uFFFD!\n"},
    {"\033[1;2;3;4;5;6;7;8;9;1;2;3;4;5;6;7;8;9;1;2;3Ha\033[99999999999Cb", "ab\n"},
    /* From here on, the right screens are those of tmux. */
    {"🟩🟨🟩a\033[5GX", "🟩🟨X a\n"},
    {"🪙🧱🩷\033[7G|", "🪙🧱🩷|\n"},
    {"1234567🟩", "1234567\n🟩\n"},
    {"漢字|\033[2Gx", " x字|\n"},
    {"abcd漢字\r\033[P", "bcd漢字\n"},
    {"漢a\r\033[@", " 漢a\n"},
    {"❤\uFE0F\033[3G|", "❤\uFE0F |\n"},
    {"e\033[1m\u0301|", "e\u0301|\n"},
    {"\033(0qéq", "─é─\n"},
    {"a\033)Pb", "ab\n"},
    {"\033[2;3r\033[!pa\r\nb\r\nc\r\nd", "a\nc\nd\n"},
};

START_TEST(a_screen_is_the_same_whole_or_byte_by_byte)
{
    const struct span output = span_of(drawings[_i].output);
    struct emulator *whole = emulator_of(false);
    struct emulator *in_pieces = emulator_of(false);
    emulator_take(whole, output);
    for (size_t i = 0; i < output.length; i++) {
        emulator_take(in_pieces, span_slice(output, i, i + 1));
    }
    assert_span(emulator_screen(whole), drawings[_i].screen);
    assert_span(emulator_screen(in_pieces), drawings[_i].screen);
    emulator_destroy(whole);
    emulator_destroy(in_pieces);
}
END_TEST

static const struct {
    const char *output, *screen;
} styled[] = {
    {"\033[?25l", "-- cursor: hidden\n"},
    {"\033[1;31ma b \033[m", "a b\n-- cursor: row 1, column 5\n-- row 1, columns 1-3: bold red\n"},
    {"\033[38;5;1;1ma\033[m \033[31;1mb\033[m ",
     "a b\n-- cursor: row 1, column 5\n-- row 1, columns 1-3: bold red\n"},
    {"\033[2H\033[32;104m\033[K",
     "-- cursor: row 2, column 1\n-- row 2, columns 1-8: on bright-blue\n"},
    {"\033[4ma\033[m \033[4mb", "a b\n-- cursor: row 1, column 4\n-- row 1, column 1: underline\n"
                                "-- row 1, column 3: underline\n"},
    {"\033[3;5;7;9;38;5;208;48;2;255;136;0m漢",
     "漢\n-- cursor: row 1, column 3\n"
     "-- row 1, columns 1-2: italic blink reverse strike colour-208 on #ff8800\n"},
    {"\033[?25l\033[7mab\033[K", "ab\n-- cursor: hidden\n-- row 1, columns 1-2: reverse\n"},
    {"\033[?25l\033[4m\033[2Ja", "a\n-- cursor: hidden\n-- row 1, column 1: underline\n"},
    {"\033[?25l\033[3H\033[7ma\n", "\na\n-- cursor: hidden\n-- row 2, column 1: reverse\n"},
    {"\033[?25l\033[38:2::1:2:3ma", "a\n-- cursor: hidden\n-- row 1, column 1: #010203\n"},
};

START_TEST(styles_are_those_that_can_be_seen_and_a_painted_copy_has_them_too)
{
    struct emulator *emulator = emulator_of(true);
    struct emulator *copy = emulator_of(true);
    emulator_take(emulator, span_of(styled[_i].output));
    emulator_take(copy, emulator_paint(emulator));
    assert_span(emulator_screen(emulator), styled[_i].screen);
    assert_span(emulator_screen(copy), styled[_i].screen);
    emulator_destroy(emulator);
    emulator_destroy(copy);
}
END_TEST

START_TEST(a_new_colour_is_a_change_but_drawing_the_same_again_is_none)
{
    struct emulator *emulator = emulator_of(false);
    emulator_take(emulator, span_of("a"));
    ck_assert(emulator_has_changed(emulator));
    emulator_take(emulator, span_of("\033[2J\033[Ha"));
    ck_assert(!emulator_has_changed(emulator));
    emulator_take(emulator, span_of("\033[7m "));
    ck_assert(emulator_has_changed(emulator));
    emulator_destroy(emulator);
}
END_TEST

START_TEST(a_query_is_answered_at_once)
{
    struct emulator *emulator = emulator_of(false);
    emulator_take(emulator, span_of("\r\nab\033[6n"));
    assert_span(buffer_span(&answers), "\033[2;3R");
    emulator_destroy(emulator);
}
END_TEST

static void add_random_output(struct buffer *out, struct random *random)
{
    static const char *const pieces[] = {
        "\033[",    "\033[", "\033[", "\033[?", "\033", "\033(",  "\033#", "\033]",
        ";",        ";",     ":",     "0",      "1",    "2",      "6",     "8",
        "38",       "69",    "1049",  "9999",   "漢",   "\u0301", "\r\n",  "\t",
        "\xc2\x85", "\xe6",  "\a",    " ",      "\x18", "\x0e",   "🟩"};
    for (int i = 0; i < 40; i++) {
        if (random_below(random, 3) == 0) {
            buffer_add_byte(out, (char)('@' + random_below(random, 63)));
        } else {
            buffer_add_text(out, pieces[random_below(random, COUNT_OF(pieces))]);
        }
    }
}

START_TEST(no_output_breaks_the_screen)
{
    struct random random = {1};
    struct buffer output = {0};
    for (int round = 0; round < 3000; round++) {
        struct emulator *emulator = emulator_of(false);
        buffer_clear(&output);
        add_random_output(&output, &random);
        emulator_take(emulator, buffer_span(&output));
        ck_assert_uint_le(span_count(emulator_screen(emulator), '\n'), 3);
        emulator_destroy(emulator);
    }
    buffer_free(&output);
}
END_TEST

static const struct {
    const char *name, *bytes, *with_cursor_keys_on;
} keys[] = {
    {"a", "a", "a"},
    {"é", "é", "é"},
    {"Space", " ", " "},
    {"Enter", "\r", "\r"},
    {"Tab", "\t", "\t"},
    {"Escape", "\033", "\033"},
    {"Backspace", "\x7f", "\x7f"},
    {"Ctrl-C", "\x03", "\x03"},
    {"Ctrl-H", "\b", "\b"},
    {"Ctrl-J", "\n", "\n"},
    {"Up", "\033[A", "\033OA"},
    {"Left", "\033[D", "\033OD"},
    {"Home", "\033[H", "\033OH"},
    {"PageDown", "\033[6~", "\033[6~"},
    {"Delete", "\033[3~", "\033[3~"},
    {"F1", "\033OP", "\033OP"},
    {"F12", "\033[24~", "\033[24~"},
    {"Shift-Tab", "\033[Z", "\033[Z"},
    {"Ctrl-Right", "\033[1;5C", "\033[1;5C"},
    {"Alt-Shift-F5", "\033[15;4~", "\033[15;4~"},
};

START_TEST(a_key_has_the_bytes_of_an_xterm_and_is_read_back_from_them)
{
    for (int mode = 0; mode < 2; mode++) {
        struct key key;
        struct error error;
        struct buffer bytes = {0};
        struct buffer name = {0};
        ck_assert(key_parse(span_of(keys[_i].name), &key, &error));
        key_add_bytes(&bytes, key, mode);
        assert_span(buffer_span(&bytes), mode ? keys[_i].with_cursor_keys_on : keys[_i].bytes);
        struct span rest = buffer_span(&bytes);
        ck_assert_int_eq(key_take_bytes(&rest, true, &key), KEY_BYTES_TAKEN);
        ck_assert_uint_eq(rest.length, 0);
        key_add_name(&name, key);
        assert_span(buffer_span(&name), keys[_i].name);
        buffer_free(&bytes);
        buffer_free(&name);
    }
}
END_TEST

START_TEST(a_code_is_waited_for_and_one_that_is_no_key_is_skipped)
{
    struct key key;
    static const char *const starts[] = {"\033", "\033[", "\033[1;5", "\xc3"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        struct span rest = span_of(starts[i]);
        ck_assert_int_eq(key_take_bytes(&rest, false, &key), KEY_BYTES_UNFINISHED);
    }
    struct span rest = span_of("\033[<0;3;4M\033[M !!\033[3;4Rq");
    ck_assert_int_eq(key_take_bytes(&rest, false, &key), KEY_BYTES_CLICK);
    ck_assert_int_eq(key_take_bytes(&rest, false, &key), KEY_BYTES_CLICK);
    ck_assert_int_eq(key_take_bytes(&rest, false, &key), KEY_BYTES_UNKNOWN);
    assert_span(rest, "q");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_key_has_the_bytes_of_an_xterm_and_is_read_back_from_them, 0,
                        COUNT_OF(keys));
    tcase_add_test(tests, a_code_is_waited_for_and_one_that_is_no_key_is_skipped);
    struct emulator *emulator = emulator_of(false);
    const bool is_built = emulator != NULL;
    emulator_destroy(emulator);
    if (is_built) {
        tcase_add_loop_test(tests, a_screen_is_the_same_whole_or_byte_by_byte, 0,
                            COUNT_OF(drawings));
        tcase_add_loop_test(tests,
                            styles_are_those_that_can_be_seen_and_a_painted_copy_has_them_too, 0,
                            COUNT_OF(styled));
        tcase_add_test(tests, a_new_colour_is_a_change_but_drawing_the_same_again_is_none);
        tcase_add_test(tests, a_query_is_answered_at_once);
        tcase_add_test(tests, no_output_breaks_the_screen);
    }
}
