#include "transcript/header.h"

#include "util/memory.h"
#include "util/suggest.h"

#include <ctype.h>
#include <inttypes.h>

#define POINTS_LIMIT 1000000
#define SMALLEST_SCREEN_SIDE 2

static bool read_title(struct transcript *transcript, struct span value, struct error *error)
{
    (void)error;
    transcript->title = value;
    return true;
}

static bool read_game(struct transcript *transcript, struct span value, struct error *error)
{
    buffer_set(&transcript->game, value);
    buffer_string(&transcript->game);
    return check_game_name(value, error);
}

static bool read_args(struct transcript *transcript, struct span value, struct error *error)
{
    return words_split(&transcript->arguments, value, error) ||
           FAIL(error, "args: %s", error->message);
}

static bool read_seed(struct transcript *transcript, struct span value, struct error *error)
{
    return parse_whole(value, &transcript->seed) ||
           FAIL(error, "the seed is a whole number from 0 to %" PRIu64 ", not '%.*s'", UINT64_MAX,
                SPAN_SHOWN(value));
}

static bool read_ignore(struct transcript *transcript, struct span value, struct error *error)
{
    return ignore_parse(value, &transcript->rules.ignore, error);
}

static bool read_tolerance(struct transcript *transcript, struct span value, struct error *error)
{
    return tolerance_parse(value, &transcript->rules.tolerance, error);
}

bool points_parse(struct span value, double *points, struct error *error)
{
    return (parse_decimal(value, points) && *points <= POINTS_LIMIT) ||
           FAIL(error, "points are a number from 0 to %d, such as 2 or 0.5, not '%.*s'",
                POINTS_LIMIT, SPAN_SHOWN(value));
}

static bool read_points(struct transcript *transcript, struct span value, struct error *error)
{
    return points_parse(value, &transcript->points, error);
}

static bool read_check(struct transcript *transcript, struct span value, struct error *error)
{
    transcript->check = value;
    return value.length > 0 || FAIL(error, "check: needs a name, which goes to the checker");
}

/* For a header that has one value, since its absence says the opposite. */
static bool read_only_word(const char *header, const char *word, struct span value, bool *is_given,
                           struct error *error)
{
    *is_given = true;
    return span_is_any_case(value, word) ||
           FAIL(error, "write '%s: %s' or leave the header out; it cannot be '%.*s'", header, word,
                SPAN_SHOWN(value));
}

static bool read_stderr(struct transcript *transcript, struct span value, struct error *error)
{
    return read_only_word("stderr", "ignored", value, &transcript->conditions.ignores_errors,
                          error);
}

static bool read_pin(struct transcript *transcript, struct span value, struct error *error)
{
    return read_only_word("pin", "none", value, &transcript->conditions.is_unpinned, error);
}

static bool read_visibility(struct transcript *transcript, struct span value, struct error *error)
{
    return read_only_word("visibility", "hidden", value, &transcript->is_hidden, error);
}

static bool parse_side(struct span text, unsigned *side)
{
    uint64_t number = 0;
    const bool ok = parse_whole(text, &number) && number >= SMALLEST_SCREEN_SIDE &&
                    number <= LARGEST_SCREEN_SIDE;
    *side = (unsigned)number;
    return ok;
}

bool screen_size_parse(struct span text, struct screen_choice *screen, struct error *error)
{
    struct span rows = text;
    const struct span columns = span_take(&rows, memchr(text.bytes, 'X', text.length) ? 'X' : 'x');
    return (parse_side(columns, &screen->columns) && parse_side(rows, &screen->rows)) ||
           FAIL(error, "a screen is COLUMNSxROWS, each from %d to %d, such as 80x24; not '%.*s'",
                SMALLEST_SCREEN_SIDE, LARGEST_SCREEN_SIDE, SPAN_SHOWN(text));
}

static bool read_screen(struct transcript *transcript, struct span value, struct error *error)
{
    struct screen_choice *screen = &transcript->conditions.screen;
    const struct span size = span_take(&value, ' ');
    screen->has_styles = span_is_any_case(span_trim(value), "styles");
    return screen_size_parse(size, screen, error) &&
           (screen->has_styles || value.length == 0 ||
            FAIL(error, "only 'styles' can follow a screen's size, not '%.*s'", SPAN_SHOWN(value)));
}

static const struct {
    const char *name;
    bool (*read)(struct transcript *transcript, struct span value, struct error *error);
} headers[] = {
    {"game", read_game},           {"seed", read_seed},     {"args", read_args},
    {"title", read_title},         {"ignore", read_ignore}, {"points", read_points},
    {"tolerance", read_tolerance}, {"check", read_check},   {"visibility", read_visibility},
    {"stderr", read_stderr},       {"pin", read_pin},       {"screen", read_screen},
};

bool looks_like_header(struct span line)
{
    const struct span name = span_trim_end(span_take(&(struct span){line.bytes, line.length}, ':'));
    bool is_word = name.length > 0 && name.length < line.length;
    for (size_t i = 0; is_word && i < name.length; i++) {
        is_word = isalpha((unsigned char)name.bytes[i]) || (i > 0 && name.bytes[i] == '-');
    }
    return is_word;
}

static bool refuse_unknown(struct span name, struct error *error)
{
    struct suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        suggestion_offer(&suggestion, headers[i].name);
    }
    set_error(error, "unknown header '%.*s'", SPAN_SHOWN(name));
    for (size_t i = 0; !suggestion.nearest && i < COUNT_OF(headers); i++) {
        set_error(error, "%s%s %s", error->message,
                  i == 0                      ? "; they are"
                  : i + 1 < COUNT_OF(headers) ? ","
                                              : " and",
                  headers[i].name);
    }
    suggestion_add_to(&suggestion, error);
    return false;
}

bool header_read(struct transcript *transcript, struct span line, unsigned *seen,
                 struct error *error)
{
    const struct span name = span_trim_end(span_take(&line, ':'));
    for (unsigned i = 0; i < COUNT_OF(headers); i++) {
        if (!span_is_any_case(name, headers[i].name)) {
            continue;
        }
        if (*seen & 1U << i) {
            return FAIL(error, "the header '%s' is given twice", headers[i].name);
        }
        *seen |= 1U << i;
        return headers[i].read(transcript, span_trim(line), error);
    }
    return refuse_unknown(name, error);
}
