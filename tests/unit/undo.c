/* Undo and redo against a game that shows every line that it was fed, and counts the calls. */
#include "host/undo.h"
#include "host/plugin_subject.h"
#include "host/random.h"
#include "support/text.h"
#include "util/base.h"

struct tape {
    uint64_t hash;
};

static size_t feeds;

static uint64_t hash_lines(uint64_t hash, struct span lines)
{
    for (size_t i = 0; i < lines.length; i++) {
        hash = hash * 1000003 + (unsigned char)lines.bytes[i];
    }
    return hash;
}

static void show(const void *state, const struct gamehost_host *host)
{
    host->style(host, GAMEHOST_GOOD);
    host->write(host, state, sizeof(struct tape));
}

static enum gamehost_result start(void *state, const struct gamehost_host *host, int argc,
                                  const char *const *argv)
{
    (void)argc, (void)argv;
    show(state, host);
    return GAMEHOST_ACCEPTED;
}

static enum gamehost_result feed(void *state, const struct gamehost_host *host, const char *line,
                                 size_t length)
{
    struct tape *tape = state;
    feeds++;
    tape->hash = hash_lines(hash_lines(tape->hash, (struct span){line, length}), span_of("\n"));
    show(state, host);
    return line[0] == 'b'   ? GAMEHOST_REJECTED
           : line[0] == 'h' ? GAMEHOST_INCOMPLETE
                            : GAMEHOST_ACCEPTED;
}

static const struct gamehost_game game = {
    .state_size = sizeof(struct tape), .start = start, .feed = feed, .show = show};

static void begin(struct undoable *play)
{
    static const struct words no_arguments;
    const struct launch launch = {
        .setup = {.arguments = &no_arguments}, .output_limit = KIB, .is_live = true};
    undoable_start(play, plugin_subject_create(&game), &launch);
}

static void end(struct undoable *play)
{
    struct subject *subject = play->subject;
    undoable_free(play);
    subject->destroy(subject);
}

static bool is_at_position(const struct undoable *play, const void *state)
{
    const uint64_t hash = hash_lines(hash_lines(0, history_step_lines(&play->history)),
                                     buffer_span(&play->history.loose));
    return memcmp(state, &hash, sizeof hash) == 0;
}

START_TEST(every_screen_is_that_of_the_lines_in_the_history)
{
    static const char *const lines[] = {"1", "2", "3", "bad", "half", ":undo", ":undo", ":redo"};
    struct random random = {1};
    struct undoable play = {0};
    begin(&play);
    for (int run = 0; run < 2000; run++) {
        const struct span line = span_of(lines[random_below(&random, COUNT_OF(lines))]);
        for (uint64_t left = 1 + random_below(&random, run % 8 == 0 ? 40 : 2); left > 0; left--) {
            const struct reply *reply = undoable_line(&play, line);
            ck_assert(reply->is_refusal ||
                      (is_at_position(&play, reply->output.bytes) && reply->style_count == 1 &&
                       reply->styles[0].style == GAMEHOST_GOOD));
        }
        if (run % 7 == 0) {
            ck_assert(
                is_at_position(&play, instance_state(play.subject->game->instance(play.subject))));
        }
    }
    end(&play);
}
END_TEST

static void repeat(struct undoable *play, const char *line, size_t times)
{
    size_t carried_out = 0;
    for (size_t i = 0; i < times; i++) {
        carried_out += undoable_line(play, span_of(line))->kind == REPLY_WAITING;
    }
    ck_assert_uint_eq(carried_out, times);
}

START_TEST(a_run_of_undos_and_redos_plays_each_move_only_a_few_times)
{
    const size_t moves = 30000;
    struct undoable play = {0};
    begin(&play);
    repeat(&play, "1", moves);
    feeds = 0;
    for (int i = 0; i < 100; i++) {
        repeat(&play, ":undo", 1);
        repeat(&play, ":redo", 1);
    }
    repeat(&play, ":undo", moves);
    repeat(&play, ":redo", moves);
    ck_assert_uint_le(feeds, 6 * moves);
    end(&play);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_screen_is_that_of_the_lines_in_the_history);
    tcase_add_test(tests, a_run_of_undos_and_redos_plays_each_move_only_a_few_times);
}
