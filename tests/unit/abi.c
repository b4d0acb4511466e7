/* What the host makes of the entries that ABI 2 and 3 added: data files, and the view's. */
#include "host/scene.h"
#include "support/suite.h"
#include "util/base.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static enum gamehost_result print_file(void *state, const struct gamehost_host *host, int argc,
                                       const char *const *argv)
{
    (void)state;
    const char *text = argc > 0 ? host->read_file(host, argv[0]) : "";
    host->print(host, "%s", text ? text : "no levels\nat all");
    return text ? GAMEHOST_ACCEPTED : GAMEHOST_REJECTED;
}

static enum gamehost_result feed(void *state, const struct gamehost_host *host, const char *line,
                                 size_t length)
{
    (void)state;
    if (length > 1) {
        host->read_file(host, line);
    }
    return length == 1 ? GAMEHOST_ENDED : GAMEHOST_DRAWN;
}

static const struct gamehost_game reader = {.abi_version = 2, .start = print_file, .feed = feed};

static const char *start_with(struct instance *instance, const char *path)
{
    static struct words arguments;
    static struct buffer output;
    instance_finish(instance);
    words_clear(&arguments);
    words_add(&arguments, span_of(path));
    buffer_set(&output, instance_start(instance, 1, &arguments)->output);
    return buffer_string(&output);
}

static void put(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

START_TEST(a_data_file_is_found_here_or_beside_the_plugin_and_read_once)
{
    char folder[] = "/tmp/gamehost-abi-XXXXXX";
    ck_assert(mkdtemp(folder) && chdir(folder) == 0 && mkdir("games", S_IRWXU) == 0);
    put("a", "\xEF\xBB\xBFhere\r\n");
    put("games/a", "hidden");
    put("games/b", "beside");
    struct instance *instance = instance_create(&reader);
    ck_assert_str_eq(start_with(instance, "a"),
                     "no levels (a: the transcript holds no copy of it)\n");
    instance_allow_reading(instance, "games/reader.so");
    ck_assert_str_eq(start_with(instance, "a"), "here\n");
    ck_assert_str_eq(start_with(instance, "b"), "beside");
    ck_assert_str_eq(start_with(instance, "c"), "no levels (c: No such file or directory)\n");
    ck_assert(rename("a", "c") == 0);
    ck_assert_str_eq(start_with(instance, "a"), "here\n");
    ck_assert_str_eq(start_with(instance, "c"), "no levels (c: it could not be read before)\n");
    instance_destroy(instance);
    ck_assert(!remove("c") && !remove("games/a") && !remove("games/b") && !remove("games") &&
              !remove(folder));
}
END_TEST

START_TEST(a_replay_finds_its_copy_by_the_last_part_of_the_path)
{
    struct instance *instance = instance_create(&reader);
    struct error error;
    ck_assert(file_set_add(instance_files(instance), span_of("words"), span_of("copy"), &error));
    ck_assert_str_eq(start_with(instance, "/usr/share/dict/words"), "copy");
    ck_assert_int_eq(instance_feed(instance, span_of("words"))->fault, FAULT_LATE_READ);
    instance_destroy(instance);
}
END_TEST

START_TEST(only_a_game_of_version_2_may_end_in_a_draw)
{
    struct gamehost_game game = reader;
    game.abi_version = (uint32_t)_i;
    struct instance *instance = instance_create(&game);
    instance_start(instance, 1, &(struct words){0});
    ck_assert_int_eq(instance_feed(instance, span_of(""))->fault,
                     _i == 1 ? FAULT_BAD_RESULT : FAULT_NONE);
    ck_assert(instance_is_over(instance));
    instance_destroy(instance);
}
END_TEST

START_TEST(only_a_game_of_version_3_may_end_undecided)
{
    struct gamehost_game game = reader;
    game.abi_version = (uint32_t)_i;
    struct instance *instance = instance_create(&game);
    instance_start(instance, 1, &(struct words){0});
    ck_assert_int_eq(instance_feed(instance, span_of("e"))->fault,
                     _i < 3 ? FAULT_BAD_RESULT : FAULT_NONE);
    instance_destroy(instance);
}
END_TEST

static const char *const problems[] = {
    "a key is neither printable ASCII nor a gamehost_key",
    "a key's line holds a newline",
    "a key's cell is outside the grid",
    "a divider is outside the grid",
    "a note is outside the grid",
    "a note's style is unknown",
    "a caption is NULL",
    "the prompt is NULL",
    "the opening is not one line",
    "a beat needs the vtable's beat_line",
    "the beat is not 10 to 60000 milliseconds",
    "a cell's width is not 1 to 16",
    "the cursor is outside the grid",
    "a cell is outside the grid",
    "a panel takes only a grid and captions",
    "a panel takes only a grid and captions",
    "there are over 4 panels",
    "a hint's cell is outside the grid",
};
static int wanted_problem;

static void describe(const void *state, const struct gamehost_view *view)
{
    (void)state;
    const int n = wanted_problem;
    view->grid(view, 2, 2, NULL, NULL);
    view->key(view, n == 0 ? '\t' : GAMEHOST_KEY_UP, NULL, n == 1 ? "a\nb" : NULL);
    view->cell_key(view, 0, n == 2 ? 2 : 1, 'a', "name", "line");
    view->divider(view, n == 3 ? -1 : 1, 0);
    view->note(view, n == 4 ? 2 : 0, 0, "50", GAMEHOST_NO_TILE + (n == 5));
    view->caption(view, n == 6 ? NULL : "text");
    view->prompt(view, n == 7 ? NULL : "> ");
    view->opening(view, n == 8 ? "\n" : "o 1 1");
    view->beat(view, n == 10 ? 9 : 10);
    view->cell_width(view, n == 11 ? 17 : 16);
    view->cursor(view, 1, n == 12 ? 2 : 1);
    for (int i = 0; i < (n == 16 ? 5 : 4); i++) {
        const struct gamehost_view *panel = view->panel(view, NULL);
        panel->grid(panel, 3, 3, NULL, NULL);
        panel->cell(panel, n == 13 ? 3 : 2, 2, "x", GAMEHOST_PLAIN, NULL, NULL);
        if (n == 14) {
            panel->prompt(panel, "> ");
        } else if (n == 15) {
            panel->panel(panel, "inner");
        }
    }
}

START_TEST(each_breach_of_the_view_is_named)
{
    struct gamehost_game game = reader;
    game.view = describe;
    game.beat_line = _i == 9 ? NULL : "tick";
    wanted_problem = _i;
    struct instance *instance = instance_create(&game);
    struct scene scene = {0};
    scene_capture(&scene, instance);
    scene_add_hint(&scene, &(struct gamehost_hint){.cell_count = 1, .cells = {{.row = 2}}});
    ck_assert_str_eq(scene.problem, problems[_i]);
    scene_free(&scene);
    instance_destroy(instance);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_data_file_is_found_here_or_beside_the_plugin_and_read_once);
    tcase_add_test(tests, a_replay_finds_its_copy_by_the_last_part_of_the_path);
    tcase_add_loop_test(tests, only_a_game_of_version_2_may_end_in_a_draw, 1, 3);
    tcase_add_loop_test(tests, only_a_game_of_version_3_may_end_undecided, 1, 4);
    tcase_add_loop_test(tests, each_breach_of_the_view_is_named, 0, COUNT_OF(problems));
}
