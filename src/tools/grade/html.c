#include "tools/grade/html.h"

#include "transcript/diff.h"

static const char head[] =
    "<!DOCTYPE html>\n"
    "<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n";

static const char shared_style[] =
    ":root { color-scheme: light dark; --rule: #8884; --soft: #8881; --dim: #5c646d;\n"
    "  --green: #116329; --red: #b3202c; --amber: #7d5700; --cyan: #0b6a7a; }\n"
    "@media (prefers-color-scheme: dark) { :root { --dim: #9ba3ad;\n"
    "  --green: #63d17b; --red: #ff8d85; --amber: #e3b341; --cyan: #5cc8d8; } }\n"
    "body { font: 15px/1.45 system-ui, sans-serif; margin: 1.5rem auto; padding: 0 1rem;\n"
    "  background: Canvas; overflow-wrap: anywhere; text-size-adjust: none; }\n"
    "h1 { font-size: 1.6rem; margin: 0; }\n"
    "h2 { font-size: 1.2rem; margin: 2rem 0 .5rem; }\n"
    "h3 { font-size: 1em; margin: 1.2rem 0 0; }\n"
    "p { margin: .4rem 0; }\n"
    "small { color: var(--dim); font-weight: normal; font-size: .87rem; }\n"
    "a { color: inherit; }\n"
    "section { border-top: 1px solid var(--rule); margin-top: 1.5rem; }\n"
    "section h2 { margin-top: 1rem; }\n"
    "table { border-collapse: collapse; font-variant-numeric: tabular-nums; }\n"
    "th, td { border-bottom: 1px solid var(--rule); padding: .3rem .6rem; text-align: left; }\n"
    ".number { text-align: right; white-space: nowrap; }\n"
    "pre { background: var(--soft); border-radius: 6px; margin: .4rem 0; padding: .7rem;\n"
    "  overflow-x: auto; font-size: 13px; overflow-wrap: normal; }\n"
    ".good { color: var(--green); } .bad, .actual { color: var(--red); }\n"
    ".near { color: var(--amber); } .hunk { color: var(--cyan); }\n"
    ".expected { color: CanvasText; font-weight: 600; }\n"
    "summary { cursor: pointer; } details pre { max-height: 24rem; }\n"
    "mark { color: Canvas; border-radius: 2px; }\n"
    ".expected mark { background: var(--dim); } .actual mark { background: var(--red); }\n"
    "mark:empty { padding-left: 3px; margin: 0 -1.5px; }\n"
    "pre.screens { background: #111; color: #ddd; line-height: 1.2;\n"
    "  --dim: #9ba3ad; --green: #63d17b; --red: #ff8d85; --cyan: #5cc8d8; }\n"
    ".screens .expected { color: #fff; font-weight: inherit; }\n"
    ".screens mark { color: #111; } .screens mark span { outline: 2px solid #fff; }\n";

void html_open(struct buffer *out, const char *title, const char *style)
{
    buffer_print(out, "%s<style>\n%s%s</style>\n", head, shared_style, style);
    print_markup(out, "<title>%s</title>\n</head>\n<body>\n<h1>%s</h1>\n", title, title);
}

void html_add_warnings(struct buffer *out, const char *before, struct span lines, const char *after)
{
    while (lines.length > 0) {
        const struct span line = span_take(&lines, '\n');
        print_markup(out, "<p class=\"near\">%s%.*s%s</p>\n", before, SPAN_WHOLE(line), after);
    }
}

void html_add_listing(struct buffer *out, struct span lines)
{
    if (lines.length > 0) {
        print_markup(out, "<pre>%.*s</pre>\n", SPAN_WHOLE(lines));
    }
}

static bool is_near(enum verdict verdict)
{
    return verdict == VERDICT_WHITE_SPACE || verdict == VERDICT_NEARLY;
}

const char *html_class_of(enum verdict verdict)
{
    return verdict == VERDICT_PASSED ? "good" : is_near(verdict) ? "near" : "bad";
}

const char *html_sign_of(enum verdict verdict)
{
    return verdict == VERDICT_PASSED ? "✓" : is_near(verdict) ? "≈" : "✗";
}

/* A screen is painted in its own colours, which the "-- row" lines after its rows give */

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

static bool parse_styled_cells(struct span line, struct styled_cells *cells)
{
    line = span_from(line, line.length > 0);
    if (!span_skip(&line, "| -- row ") || !parse_whole(span_take(&line, ','), &cells->row) ||
        !(span_skip(&line, " columns ") || span_skip(&line, " column "))) {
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
    const size_t brightness = span_skip(&word, "bright-") ? BASIC_COLORS : 0;
    uint64_t number = 0;
    for (size_t i = 0; i < BASIC_COLORS; i++) {
        *color = span_is(word, names[i]) ? color_of_number(brightness + i) : *color;
    }
    if (span_skip(&word, "colour-") && parse_whole(word, &number) && number <= UINT8_MAX) {
        *color = color_of_number(number);
    } else if (span_skip(&word, "#") && word.length == strlen("rrggbb")) {
        SCOPED_FREE char *digits = copy_span(word);
        *color = (uint32_t)strtoul(digits, NULL, 16) & 0xFFFFFF;
    }
}

/* Only what is known is written, since the words may be a program's own. */
static void open_colors(struct buffer *out, struct span words)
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

/* Zeroed, it paints nothing. */
struct painter {
    struct span ahead; /* The diff, from the first style line that is not used up. */
    size_t row;        /* From 1. */
};

/* The words for a cell of the painter's row, or none. Style lines are in the order of cells. */
static struct span find_words(struct painter *painter, size_t column)
{
    struct span rest = painter->ahead;
    for (struct diff_line line; diff_take_line(&rest, &line) && line.kind == DIFF_SCREEN_ROW;
         painter->ahead = rest) {
        struct styled_cells cells;
        if (parse_styled_cells(line.text, &cells) &&
            (cells.row > painter->row || (cells.row == painter->row && cells.last >= column))) {
            return cells.row == painter->row && cells.first <= column ? cells.words : span_of("");
        }
    }
    return span_of("");
}

/* Diffs */

/* How some characters of a line are shown. */
struct cell_look {
    bool is_marked;
    struct span words; /* Of a style line. */
};

static void change_look(struct buffer *out, struct cell_look *look, struct cell_look next)
{
    if (look->is_marked == next.is_marked && span_equals(look->words, next.words)) {
        return;
    }
    buffer_add_text(out, look->words.length > 0 ? "</span>" : "");
    if (look->is_marked != next.is_marked) {
        buffer_add_text(out, next.is_marked ? "<mark>" : "</mark>");
    }
    if (next.words.length > 0) {
        open_colors(out, next.words);
    }
    *look = next;
}

static void add_characters(struct buffer *out, const struct diff_line *line,
                           struct painter *painter)
{
    const struct cell_look plain = {false, span_of("")};
    struct cell_look look = plain;
    struct characters row;
    diff_characters(&row, line);
    for (size_t i = 0, column = 1; i <= row.count; i++) {
        const struct character *at = &row.items[i];
        const bool is_cell = line->kind == DIFF_SCREEN_ROW && i >= ROW_LEAD && i < row.count;
        if (at->follows_gap) {
            change_look(out, &look, (struct cell_look){true, plain.words});
        }
        change_look(
            out, &look,
            (struct cell_look){at->differs, is_cell ? find_words(painter, column) : plain.words});
        add_markup_text(out, at->text);
        column += is_cell ? at->width : 0;
    }
}

void html_add_diff(struct buffer *out, struct span diff, struct span detail)
{
    static const char *const classes[] = {[DIFF_EXPECTED] = "expected", [DIFF_ACTUAL] = "actual"};
    if (diff.length + detail.length == 0) {
        return;
    }
    struct diff_line line;
    struct span first = diff;
    const bool has_screens = diff_take_line(&first, &line) && line.kind == DIFF_SCREEN;
    buffer_print(out, "<pre class=\"diff%s\">", has_screens ? " screens" : "");
    for (struct painter painter = {0}; diff_take_line(&diff, &line); painter.row++) {
        if (line.kind == DIFF_SCREEN) {
            painter = (struct painter){.ahead = diff};
        }
        const char *class =
            line.kind == DIFF_HUNK || line.kind == DIFF_SCREEN ? "hunk" : classes[line.side];
        if (class) {
            buffer_print(out, "<span class=\"%s\">", class);
        }
        add_characters(out, &line, &painter);
        buffer_add_text(out, class ? "</span>\n" : "\n");
    }
    print_markup(out, "%.*s</pre>\n", SPAN_WHOLE(detail));
}
