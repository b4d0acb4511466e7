/* Where cells go, and whether their colours can be read. */
#include "host/random.h"
#include "play/tui/layout.h"
#include "play/tui/theme.h"
#include "support/suite.h"
#include "util/base.h"

#include <math.h>

static int pick(struct random *random, int low, int high)
{
    return low + (int)random_below(random, (uint64_t)high - (uint64_t)low + 1);
}

static struct board_shape labelled(struct board_shape shape, int lines)
{
    for (size_t pitch = 0; pitch < COUNT_OF(shape.label_lines); pitch++) {
        shape.label_lines[pitch] = lines;
    }
    return shape;
}

static bool axis_is_sound(struct axis axis, int cursor, int total)
{
    return axis.first >= 0 && axis.first <= cursor && cursor < axis.first + axis.count &&
           axis.first + axis.count <= total;
}

static bool is_sound(struct board_shape shape, struct rect area, struct viewpoint viewpoint)
{
    const struct layout layout = layout_board(&shape, area, CELLS_HUGE, viewpoint);
    const struct axis rows = layout.rows;
    const struct axis columns = layout.columns;
    if (rows.count == 0) {
        return area.height < 2 || area.width < shape.label_width + shape.text_width + 4;
    }
    const struct cell_index cursor = viewpoint.cursor;
    const struct point point = {axis_position(rows, cursor.row),
                                axis_position(columns, cursor.column) + columns.pitch - 1};
    const int last_text_line = axis_end(rows) - 1 - rows.pitch / 2;
    struct cell_index found = {-1, -1};
    return axis_is_sound(rows, cursor.row, shape.rows) &&
           axis_is_sound(columns, cursor.column, shape.columns) && rows.start > area.top &&
           last_text_line < area.top + area.height && columns.start > shape.label_width &&
           axis_end(columns) + LAYOUT_MARGIN <= area.width && columns.pitch > shape.text_width &&
           (shape.text_width > 1 || columns.pitch == 2 * rows.pitch ||
            layout.size == CELLS_NARROW) &&
           layout_find(&layout, point, &found) && found.row == cursor.row &&
           found.column == cursor.column &&
           !layout_find(&layout, (struct point){point.y, axis_end(columns)}, &found);
}

START_TEST(any_board_lies_in_any_window_with_square_cells_and_the_cursor_in_sight)
{
    struct random random = {1};
    uint8_t every_third[256];
    for (size_t i = 0; i < sizeof every_third; i++) {
        every_third[i] = (uint8_t)(i / 3);
    }
    for (int trial = 0; trial < 100000; trial++) {
        const int side = trial % 2 ? 12 : 256;
        struct board_shape shape =
            labelled((struct board_shape){.can_halve_lines = trial % 3 > 0}, 1);
        struct viewpoint viewpoint = {.context = trial % 5};
        struct rect area = {.top = 1};
        shape.row_dividers = shape.column_dividers = trial % 7 == 0 ? every_third : NULL;
        shape.rows = pick(&random, 1, side);
        shape.columns = pick(&random, 1, side);
        shape.text_width = pick(&random, 1, 4);
        shape.label_width = pick(&random, 0, 3);
        viewpoint.cursor.row = pick(&random, 0, shape.rows - 1);
        viewpoint.cursor.column = pick(&random, 0, shape.columns - 1);
        viewpoint.first.row = viewpoint.first.column = pick(&random, 0, side);
        area.height = pick(&random, -3, 60);
        area.width = pick(&random, 1, 200);
        if (!is_sound(shape, area, viewpoint)) {
            ck_abort_msg("trial %d", trial);
        }
    }
}
END_TEST

START_TEST(the_board_scrolls_only_when_the_cursor_nears_an_edge)
{
    const struct board_shape shape = labelled(
        (struct board_shape){.rows = 99, .columns = 99, .text_width = 1, .label_width = 2}, 1);
    const struct rect area = {0, 0, 11, 80};
    const int firsts[][2] = {{21, 19}, {22, 20}, {27, 20}, {28, 21}, {0, 0}, {98, 89}};
    for (size_t i = 0; i < sizeof firsts / sizeof *firsts; i++) {
        const struct viewpoint viewpoint = {{firsts[i][0], 0}, {20, 0}, 2};
        ck_assert_int_eq(layout_board(&shape, area, CELLS_HUGE, viewpoint).rows.first,
                         firsts[i][1]);
    }
}
END_TEST

static const struct {
    struct board_shape shape;
    int label_lines;
    struct point window, pitch, count;
} boards[] = {
    /* Expert mines; its chances, which must not touch; a long note, which may be cut. */
    {{16, 30, 1, .label_width = 2}, 1, {36, 120}, {2, 3}, {16, 30}},
    {{16, 30, 1, 2, .label_width = 2}, 1, {20, 80}, {1, 3}, {16, 25}},
    {{16, 20, 1, 9, .label_width = 2}, 1, {20, 80}, {1, 3}, {16, 20}},
    /* Labels have all the room that the board leaves, and at least half. */
    {{5, 5, 1, .label_width = 65}, 14, {20, 80}, {1, 2}, {5, 5}},
    {{30, 30, 1, .label_width = 65}, 14, {20, 80}, {1, 2}, {10, 19}},
    /* A map needs no margin and never grows, and squares do grow. */
    {{20, 80, 1, .is_solid = true}, 0, {20, 80}, {1, 1}, {20, 80}},
    {{3, 3, 1, .is_solid = true}, 0, {20, 80}, {1, 1}, {3, 3}},
    {{20, 10, 2, .is_solid = true}, 0, {39, 80}, {1, 2}, {20, 10}},
    {{20, 10, 2, .is_solid = true}, 0, {40, 80}, {2, 4}, {20, 10}},
};

START_TEST(a_board_gets_the_cells_that_suit_it)
{
    const struct board_shape shape = labelled(boards[_i].shape, boards[_i].label_lines);
    const struct rect area = {0, 0, boards[_i].window.y, boards[_i].window.x};
    const struct layout layout = layout_board(&shape, area, CELLS_HUGE, (struct viewpoint){0});
    ck_assert_int_eq(layout.rows.pitch, boards[_i].pitch.y);
    ck_assert_int_eq(layout.columns.pitch, boards[_i].pitch.x);
    ck_assert_int_eq(layout.rows.count, boards[_i].count.y);
    ck_assert_int_eq(layout.columns.count, boards[_i].count.x);
}
END_TEST

static double linear(int level)
{
    const double value = level / 255.0;
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

/* Of xterm's colours from 16 up, as WCAG 2 defines it. */
static double luminance(int color)
{
    static const int levels[] = {0, 95, 135, 175, 215, 255};
    ck_assert_int_ge(color, 16);
    if (color >= 232) {
        return linear(8 + 10 * (color - 232));
    }
    const int cube = color - 16;
    return 0.2126 * linear(levels[cube / 36]) + 0.7152 * linear(levels[cube / 6 % 6]) +
           0.0722 * linear(levels[cube % 6]);
}

static double contrast(struct look look)
{
    const double ratio = (luminance(look.ink) + 0.05) / (luminance(look.paper) + 0.05);
    return ratio > 1 ? ratio : 1 / ratio;
}

START_TEST(every_coloured_text_brings_a_paper_that_it_stands_out_from)
{
    for (enum gamehost_style style = GAMEHOST_PLAIN; style < GAMEHOST_NO_TILE; style++) {
        for (enum tile_state state = TILE_USUAL; state <= TILE_UNDER_CURSOR; state++) {
            const double ratio = contrast(theme_tile(_i, style, state).face);
            ck_assert_msg(ratio >= (style == GAMEHOST_FAINT ? 3 : 4), "style %d, state %d: %.2f",
                          style, state, ratio);
        }
    }
    for (enum role role = ROLE_BAR; role <= ROLE_ACCENT; role++) {
        ck_assert_double_ge(contrast(theme_look(_i, role)), 4);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, any_board_lies_in_any_window_with_square_cells_and_the_cursor_in_sight);
    tcase_add_test(tests, the_board_scrolls_only_when_the_cursor_nears_an_edge);
    tcase_add_loop_test(tests, a_board_gets_the_cells_that_suit_it, 0, COUNT_OF(boards));
    tcase_add_loop_test(tests, every_coloured_text_brings_a_paper_that_it_stands_out_from,
                        PALETTE_256, PALETTE_256_LIGHT + 1);
}
