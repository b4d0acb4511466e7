#include "tools/grade/html.h"

#include "tools/grade/screen_colors.h"
#include "transcript/diff.h"
#include "transcript/highlight.h"
#include "util/text.h"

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
    ".good, .actual { color: var(--green); } .bad, .expected { color: var(--red); }\n"
    ".near { color: var(--amber); } .hunk { color: var(--cyan); }\n"
    "mark { color: Canvas; border-radius: 2px; }\n"
    ".expected mark { background: var(--red); } .actual mark { background: var(--green); }\n"
    "mark:empty { padding-left: 3px; margin: 0 -1.5px; }\n"
    "pre.screens { background: #111; color: #ddd; line-height: 1.2;\n"
    "  --dim: #9ba3ad; --green: #63d17b; --red: #ff8d85; --cyan: #5cc8d8; }\n"
    ".screens mark { color: #111; } .screens mark span { outline: 2px solid #fff; }\n";

void html_open(struct buffer *out, struct span title, const char *style)
{
    buffer_add_text(out, head);
    html_add(out, "<title>", title, "</title>\n");
    buffer_print(out, "<style>\n%s%s</style>\n</head>\n<body>\n", shared_style, style);
    html_add(out, "<h1>", title, "</h1>\n");
}

void html_add(struct buffer *out, const char *opening, struct span text, const char *closing)
{
    buffer_add_text(out, opening);
    add_markup_text(out, text);
    buffer_add_text(out, closing);
}

void html_add_listing(struct buffer *out, struct span lines)
{
    if (lines.length > 0) {
        html_add(out, "<pre>", lines, "</pre>\n");
    }
}

struct diff_markup {
    struct buffer *out;
    enum diff_style style; /* Of the <span> that is open. */
    struct span lines;
    struct screen_painter painter;
};

/* A line has one style, and the newline after it is plain. So each line is one <span>. */
static void add_part(void *context, struct diff_part part)
{
    static const char *const classes[] = {
        [DIFF_HUNK] = "hunk", [DIFF_EXPECTED] = "expected", [DIFF_ACTUAL] = "actual"};
    struct diff_markup *markup = context;
    if (part.style != markup->style && markup->style != DIFF_PLAIN) {
        buffer_add_text(markup->out, "</span>");
    }
    if (part.style != markup->style && part.style != DIFF_PLAIN) {
        buffer_print(markup->out, "<span class=\"%s\">", classes[part.style]);
    }
    markup->style = part.style;
    buffer_add_text(markup->out, part.is_marked ? "<mark>" : "");
    screen_paint(&markup->painter, markup->out, part.text);
    buffer_add_text(markup->out, part.is_marked ? "</mark>" : "");
    if (span_is(part.text, EXPECTED_SCREEN_LINE) || span_is(part.text, ACTUAL_SCREEN_LINE)) {
        const size_t end = (size_t)(part.text.bytes - markup->lines.bytes) + part.text.length;
        markup->painter = screen_painter_of(span_from(markup->lines, end));
    }
}

void html_add_diff(struct buffer *out, struct span lines)
{
    if (lines.length > 0) {
        const bool has_screens = span_starts_with(lines, span_of(EXPECTED_SCREEN_LINE));
        buffer_print(out, "<pre class=\"diff%s\">", has_screens ? " screens" : "");
        highlight_diff(lines, add_part, &(struct diff_markup){.out = out, .lines = lines});
        buffer_add_text(out, "</pre>\n");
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
