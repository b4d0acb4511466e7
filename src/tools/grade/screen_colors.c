#include "tools/grade/screen_colors.h"

#include "transcript/characters.h"
#include "util/memory.h"
#include "util/number.h"
#include "util/text.h"

#include <stdlib.h>

#define ROW_LEAD 3 /* The sign, the mark and a space. */
#define BASIC_COLORS 8
#define CUBE_START 16
#define GREYS_START 232

/* As in the CSS of the page's screens. */
#define DEFAULT_INK 0xDDDDDD
#define DEFAULT_PAPER 0x111111

/* "-- row 2, columns 5-10: bold red on blue" */
struct styled_cells {
    uint64_t row, first, last;
    struct span words;
};

static bool take_word(struct span *rest, const char *word)
{
    const bool is_there = span_starts_with(*rest, span_of(word));
    *rest = span_from(*rest, is_there ? strlen(word) : 0);
    return is_there;
}

static bool parse_styled_cells(struct span line, struct styled_cells *cells)
{
    line = span_from(line, line.length > 0);
    if (!take_word(&line, "| -- row ") || !parse_whole(span_take(&line, ','), &cells->row) ||
        !(take_word(&line, " columns ") || take_word(&line, " column "))) {
        return false;
    }
    struct span last = span_take(&line, ':');
    const struct span first = span_take(&last, '-');
    cells->words = line;
    return parse_whole(first, &cells->first) &&
           parse_whole(last.length > 0 ? last : first, &cells->last);
}

/* The colours that xterm gives these numbers. */
static uint32_t color_of_number(uint64_t number)
{
    static const uint32_t basic[CUBE_START] = {
        0x000000, 0xCD0000, 0x00CD00, 0xCDCD00, 0x0000EE, 0xCD00CD, 0x00CDCD, 0xE5E5E5,
        0x7F7F7F, 0xFF0000, 0x00FF00, 0xFFFF00, 0x5C5CFF, 0xFF00FF, 0x00FFFF, 0xFFFFFF};
    static const uint32_t levels[] = {0x00, 0x5F, 0x87, 0xAF, 0xD7, 0xFF};
    if (number < CUBE_START) {
        return basic[number];
    }
    if (number >= GREYS_START) {
        return (uint32_t)(8 + 10 * (number - GREYS_START)) * 0x010101;
    }
    number -= CUBE_START;
    return levels[number / 36] << 16 | levels[number / 6 % 6] << 8 | levels[number % 6];
}

/* Leaves `color` alone if the word names none. */
static void read_color(struct span word, uint32_t *color)
{
    static const char *const names[BASIC_COLORS] = {"black", "red",     "green", "yellow",
                                                    "blue",  "magenta", "cyan",  "white"};
    const size_t brightness = take_word(&word, "bright-") ? BASIC_COLORS : 0;
    uint64_t number = 0;
    for (size_t i = 0; i < BASIC_COLORS; i++) {
        *color = span_is(word, names[i]) ? color_of_number(brightness + i) : *color;
    }
    if (take_word(&word, "colour-") && parse_whole(word, &number) && number <= UINT8_MAX) {
        *color = color_of_number(number);
    } else if (take_word(&word, "#") && word.length == strlen("rrggbb")) {
        char *digits = copy_span(word);
        *color = (uint32_t)strtoul(digits, NULL, 16) & 0xFFFFFF;
        free(digits);
    }
}

/* Only what is known is written, since the words may be a program's own. */
static void open_element(struct buffer *out, struct span words)
{
    static const struct {
        const char *name, *css;
    } attributes[] = {{"bold", "font-weight:bold;"},
                      {"italic", "font-style:italic;"},
                      {"underline", "text-decoration:underline;"},
                      {"strike", "text-decoration:line-through;"}};
    uint32_t colors[] = {DEFAULT_INK, DEFAULT_PAPER};
    bool is_paper = false;
    bool is_reversed = false;
    buffer_add_text(out, "<span style=\"");
    while (words.length > 0) {
        const struct span word = span_take(&words, ' ');
        for (size_t i = 0; i < COUNT_OF(attributes); i++) {
            buffer_add_text(out, span_is(word, attributes[i].name) ? attributes[i].css : "");
        }
        is_reversed = is_reversed || span_is(word, "reverse");
        is_paper = is_paper || span_is(word, "on");
        read_color(word, &colors[is_paper]);
    }
    buffer_print(out, "color:#%06x;background:#%06x\">", (unsigned)colors[is_reversed],
                 (unsigned)colors[!is_reversed]);
}

struct screen_painter screen_painter_of(struct span rest)
{
    const char *next_screen = memmem(rest.bytes, rest.length, "\n@@", strlen("\n@@"));
    rest.length = next_screen ? (size_t)(next_screen - rest.bytes) : rest.length;
    return (struct screen_painter){.styles = rest};
}

/* The words for the cell that the painter is at, or none. Style lines are in the order of cells. */
static struct span find_words(struct screen_painter *painter)
{
    for (struct span ahead = painter->styles; ahead.length > 0; painter->styles = ahead) {
        struct styled_cells cells;
        if (parse_styled_cells(span_take(&ahead, '\n'), &cells) &&
            (cells.row > painter->row ||
             (cells.row == painter->row && cells.last >= painter->column))) {
            return cells.row == painter->row && cells.first <= painter->column ? cells.words
                                                                               : span_of("");
        }
    }
    return span_of("");
}

void screen_paint(struct screen_painter *painter, struct buffer *out, struct span part)
{
    struct characters characters;
    if (span_is(part, "\n")) {
        *painter = (struct screen_painter){
            .styles = painter->styles, .row = painter->row + 1, .column = 1};
    }
    if (span_is(part, "\n") || painter->styles.length == 0 ||
        !characters_split(&characters, part)) {
        add_markup_text(out, part);
        return;
    }
    struct span open = span_of("");
    for (size_t i = 0; i < characters.count; i++) {
        const bool is_cell = painter->characters++ >= ROW_LEAD;
        const struct span words = is_cell ? find_words(painter) : span_of("");
        if (!span_equals(words, open)) {
            buffer_add_text(out, open.length > 0 ? "</span>" : "");
            open = words;
            if (words.length > 0) {
                open_element(out, words);
            }
        }
        add_markup_text(out, characters.items[i].text);
        painter->column += is_cell ? characters.items[i].width : 0;
    }
    buffer_add_text(out, open.length > 0 ? "</span>" : "");
}
