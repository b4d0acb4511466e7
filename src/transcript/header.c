#include "transcript/header.h"

#include "transcript/ignore.h"
#include "util/memory.h"
#include "util/suggest.h"

#include <ctype.h>
#include <inttypes.h>

#define POINTS_LIMIT 1000000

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
    return ignore_parse(value, &transcript->ignore, error);
}

static bool read_points(struct transcript *transcript, struct span value, struct error *error)
{
    return (parse_decimal(value, &transcript->points) && transcript->points <= POINTS_LIMIT) ||
           FAIL(error, "points are a number from 0 to %d, such as 2 or 0.5, not '%.*s'",
                POINTS_LIMIT, SPAN_SHOWN(value));
}

static const struct {
    const char *name;
    bool (*read)(struct transcript *transcript, struct span value, struct error *error);
} headers[] = {
    {"game", read_game},   {"seed", read_seed},     {"args", read_args},
    {"title", read_title}, {"ignore", read_ignore}, {"points", read_points},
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
    set_error(error, "unknown header '%.*s'%s", SPAN_SHOWN(name),
              suggestion.nearest ? "" : "; they are title, game, args, seed, ignore and points");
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
