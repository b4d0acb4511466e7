/* Escape sequences, the keys of a game's actions, and editing a field. */
#include "play/tui/input.h"
#include "support/suite.h"
#include "util/base.h"

static const struct {
    const char *bytes;
    int key;
    struct point at;
} sequences[] = {
    {"[<0;1;1M", INPUT_LEFT_CLICK, {0, 0}},
    {"[<2;300;40M", INPUT_RIGHT_CLICK, {39, 299}},
    {"[<16;5;6M", INPUT_LEFT_CLICK, {5, 4}},
    {"[<65;1;1M", INPUT_DOWN, {0, 0}},
    {"[M\"\xFF!", INPUT_RIGHT_CLICK, {0, 222}},
    {"[1;5C", INPUT_RIGHT, {0, 0}},
    {"OA", INPUT_UP, {0, 0}},
    {"[<2;5;6m", INPUT_RELEASE, {5, 4}},
    {"[M#!!", INPUT_RELEASE, {0, 0}},
    {"[<1;2;3M", INPUT_MIDDLE_CLICK, {2, 1}},
    {"[<0;0;1M", INPUT_NONE, {0, 0}},
    {"[<0;1M", INPUT_NONE, {0, 0}},
    {"[<0;99999999999;1M", INPUT_NONE, {0, 0}},
    {"[200~", INPUT_NONE, {0, 0}},
    {"[[A", INPUT_NONE, {0, 0}},
    {"]11;rgb:fdfd/f6f6/e3e3\033\\", INPUT_LIGHT, {0, 0}},
    {"]11;rgb:C0/C0/C0\a", INPUT_LIGHT, {0, 0}},
    {"]11;rgb:0000/2b2b/ffff\a", INPUT_NONE, {0, 0}},
    {"]10;rgb:ffff/ffff/ffff\a", INPUT_NONE, {0, 0}},
};

START_TEST(a_sequence_is_read_to_its_end_and_decoded)
{
    const struct span sequence = span_of(sequences[_i].bytes);
    for (size_t length = 1; length < sequence.length; length++) {
        ck_assert(!escape_is_whole(span_slice(sequence, 0, length)));
        ck_assert_int_eq(escape_decode(span_slice(sequence, 0, length)).key, INPUT_NONE);
    }
    ck_assert(escape_is_whole(sequence));
    const struct event event = escape_decode(sequence);
    ck_assert_int_eq(event.key, sequences[_i].key);
    ck_assert_int_eq(event.at.y, sequences[_i].at.y);
    ck_assert_int_eq(event.at.x, sequences[_i].at.x);
}
END_TEST

START_TEST(an_action_keeps_a_free_key_and_otherwise_gets_a_likely_one)
{
    const struct scene scene = {
        .actions = {{'r', "randomize", ""},
                    {'h', "hold", ""},
                    {'u', "unveil", ""},
                    {'v', "vote", ""},
                    {' ', "pass", ""},
                    {'\n', "", ""}},
        .action_count = 6,
    };
    struct bindings bindings = {0};
    bindings_update(&bindings, &scene, true);
    ck_assert_str_eq(bindings.action_keys, "rHevp1");
}
END_TEST

START_TEST(actions_that_all_want_one_key_get_one_each)
{
    struct scene scene = {.action_count = SCENE_ACTION_LIMIT};
    for (int wish = 0; wish < 256; wish++) {
        for (size_t i = 0; i < SCENE_ACTION_LIMIT; i++) {
            scene.actions[i] = (struct scene_action){(char)wish, "quit", ""};
        }
        struct bindings bindings = {0};
        bindings_update(&bindings, &scene, true);
        const char *keys = bindings.action_keys;
        for (size_t i = 0; i < SCENE_ACTION_LIMIT; i++) {
            ck_assert(keys[i] > ' ' && keys[i] <= '~' && !strchr("hjklfuUtRns?q", keys[i]));
            ck_assert_ptr_null(memchr(keys, keys[i], i));
        }
    }
}
END_TEST

static const struct {
    int keys[12];
    const char *name;
} groups[] = {
    {{GAMEHOST_KEY_LEFT, GAMEHOST_KEY_RIGHT}, "Left Right"},
    {{'w', GAMEHOST_KEY_UP, 'a', GAMEHOST_KEY_LEFT, 's', GAMEHOST_KEY_DOWN, 'd',
      GAMEHOST_KEY_RIGHT},
     "Arrows w a s d"},
    {{'b', 'B', 'a', 'A', 'c', 'C', 'x', 'y', 'Z'}, "a-c x y Z"},
    {{'0', ' ', GAMEHOST_KEY_BACKSPACE, GAMEHOST_KEY_MIDDLE_CLICK, '0'}, "0 Space Backspace"},
    {{'a', 'c', 'e', 'g', 'i', 'k', 'm', 'o', 'q', 's', GAMEHOST_KEY_ENTER},
     "a c e g i k m o q s ..."},
};

START_TEST(keys_with_one_name_share_a_short_entry)
{
    struct scene_key keys[COUNT_OF(groups[_i].keys)];
    struct scene scene = {.keys = keys};
    for (const int *key = groups[_i].keys; *key; key++) {
        keys[scene.key_count++] = (struct scene_key){*key, -1, -1, "name", NULL};
    }
    struct key_row row = {0};
    add_owned_keys(&row, &scene);
    ck_assert_uint_eq(row.count, 1);
    ck_assert_str_eq(row.labels[0].keys, groups[_i].name);
}
END_TEST

static const struct {
    const char *before;
    int keys[5];
    const char *after;
} edits[] = {
    {"", {INPUT_BACKSPACE, INPUT_DELETE, INPUT_LEFT, INPUT_RIGHT, 'a'}, "a"},
    {"caf\u00E9", {INPUT_BACKSPACE, 'e'}, "cafe"},
    {"\u00E9\u00E9", {INPUT_LEFT, '-', INPUT_HOME, INPUT_DELETE}, "-\u00E9"},
    {"ab", {INPUT_HOME, INPUT_RIGHT, 0xC3, 0xA9}, "a\u00E9b"},
    {"one two  ", {CONTROL('w')}, "one "},
    {"one", {INPUT_LEFT, CONTROL('u'), INPUT_END, '!'}, "e!"},
    {"one", {'\t', INPUT_UP, INPUT_ENTER, INPUT_LEFT_CLICK}, "one"},
};

START_TEST(a_field_is_edited_by_whole_characters)
{
    struct field field = {0};
    field_set(&field, edits[_i].before);
    for (size_t i = 0; i < COUNT_OF(edits[_i].keys); i++) {
        field_take_key(&field, edits[_i].keys[i]);
    }
    ck_assert_str_eq(buffer_string(&field.text), edits[_i].after);
    field_free(&field);
}
END_TEST

START_TEST(sent_lines_come_back_once_each_and_then_what_was_being_typed)
{
    static const char *const lines[] = {"one", "", "two", "two"};
    static const struct {
        int key;
        const char *text;
    } steps[] = {{INPUT_DOWN, "th"}, {INPUT_UP, "two"},   {INPUT_UP, "one"},
                 {INPUT_UP, "one"},  {INPUT_DOWN, "two"}, {INPUT_DOWN, "th"}};
    struct field field = {0};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        field_set(&field, lines[i]);
        const char *sent = field_send(&field);
        ck_assert_str_eq(sent, lines[i]);
    }
    field_set(&field, "th");
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        field_take_key(&field, steps[i].key);
        ck_assert_str_eq(buffer_string(&field.text), steps[i].text);
    }
    field_free(&field);
}
END_TEST

START_TEST(late_beats_and_keys_between_them_cause_no_drift)
{
    struct beat beat = {0};
    int count = 0;
    for (int milliseconds = 0; milliseconds < 60025; milliseconds += 7) {
        beat_set(&beat, 0.05, milliseconds / 1000.0);
        count += beat_take(&beat, milliseconds / 1000.0);
    }
    ck_assert_int_eq(count, 1200);
}
END_TEST

START_TEST(a_new_rate_counts_from_the_last_beat_and_nothing_brings_a_rush)
{
    struct beat beat = {0};
    beat_set(&beat, 1, 0);
    beat_set(&beat, 2, 0.5);
    ck_assert(!beat_take(&beat, 1.9) && beat_take(&beat, 2));
    beat_set(&beat, 0.05, 2.2);
    ck_assert(beat_take(&beat, 2.2) && !beat_take(&beat, 2.2));
    ck_assert(beat_take(&beat, 9) && !beat_take(&beat, 9));
    beat_set(&beat, 0, 9);
    ck_assert(!beat_take(&beat, 20));
    beat_set(&beat, 1, 20);
    ck_assert(!beat_take(&beat, 20.9) && beat_take(&beat, 21));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, late_beats_and_keys_between_them_cause_no_drift);
    tcase_add_test(tests, a_new_rate_counts_from_the_last_beat_and_nothing_brings_a_rush);
    tcase_add_loop_test(tests, a_sequence_is_read_to_its_end_and_decoded, 0, COUNT_OF(sequences));
    tcase_add_test(tests, an_action_keeps_a_free_key_and_otherwise_gets_a_likely_one);
    tcase_add_test(tests, actions_that_all_want_one_key_get_one_each);
    tcase_add_loop_test(tests, keys_with_one_name_share_a_short_entry, 0, COUNT_OF(groups));
    tcase_add_loop_test(tests, a_field_is_edited_by_whole_characters, 0, COUNT_OF(edits));
    tcase_add_test(tests, sent_lines_come_back_once_each_and_then_what_was_being_typed);
}
