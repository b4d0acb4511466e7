#include "transcript/update.h"

#include "transcript/match.h"
#include "transcript/writer.h"

/* A place for a '*' is judged by no more lines than these, so that finding one is linear. */
#define MOST_LINES_TRIED 64

/* Which lines of a turn still stand for some of the output */

/* A line of the turn's source. */
struct item {
    struct line line;
    size_t number;
    struct piece piece; /* What it expects, `repeats` times; comments and bans have none. */
    size_t repeats;
    bool is_broken_ban;
    bool is_placed;
    struct span covered; /* The output that it still stands for, once placed. */
};

enum side {
    FRONT,
    BACK
};

/* The items and the output that have not been paired off yet. */
struct middle {
    struct item *items;
    size_t count;
    struct span actual;
    struct rules rules;
};

/* `expected` is left after the item's share. */
static struct item item_of(struct line line, size_t number, struct expectation *expected,
                           const struct middle *all)
{
    struct item item = {.line = line, .number = number};
    if (line.kind == LINE_ANY || line.kind == LINE_REGEX) {
        item.piece = take_expected(expected);
        item.repeats = 1;
    } else if (line.kind == LINE_BAN) {
        const struct expectation ban = {
            .bans = expected->bans++, .ban_count = 1, .echo = expected->echo};
        struct span breach;
        item.is_broken_ban = find_broken_ban(&ban, all->actual, all->rules.ignore, &breach) != NULL;
    } else if (line_is_text(&line)) {
        SCOPED(buffer) decoded = {0};
        struct error unused;
        line_decode(&line, &decoded, &unused);
        struct span text = {expected->output + expected->start, decoded.length};
        item.piece = take_actual(&text);
        item.repeats = line.kind == LINE_BLANKS ? decoded.length : decoded.length > 0;
        expected->start += decoded.length;
    }
    return item;
}

static struct item *item_at(const struct middle *middle, enum side side)
{
    return &middle->items[side == FRONT ? 0 : middle->count - 1];
}

static struct piece take_line(struct span *rest, enum side side)
{
    if (side == FRONT) {
        return take_actual(rest);
    }
    const size_t newline = span_ends_with(*rest, "\n");
    struct span last = span_last_line(span_slice(*rest, 0, rest->length - newline));
    last.length += newline;
    rest->length -= last.length;
    return take_actual(&last);
}

/* Places the outermost item over the output that lies outside `rest`. */
static void place(struct middle *middle, enum side side, struct span rest)
{
    struct item *item = item_at(middle, side);
    item->is_placed = true;
    item->covered = side == FRONT
                        ? span_slice(middle->actual, 0, middle->actual.length - rest.length)
                        : span_from(middle->actual, rest.length);
    middle->actual = rest;
    middle->items += side == FRONT;
    middle->count--;
}

/* Places items from one side for as long as they match, up to a '*' or `most` lines. Returns how
 * many lines. */
static size_t place_matching(struct middle *middle, enum side side, size_t most)
{
    size_t lines = 0;
    while (middle->count > 0) {
        const struct item *item = item_at(middle, side);
        struct span rest = middle->actual;
        for (size_t i = 0; i < item->repeats; i++) {
            if (lines + i == most) {
                return most;
            }
            const struct piece actual = take_line(&rest, side);
            if (!piece_matches(&item->piece, &actual, middle->rules)) {
                return lines;
            }
        }
        lines += item->repeats;
        place(middle, side, rest);
    }
    return lines;
}

static bool starts_with_any(const struct middle *middle, enum side side)
{
    return middle->count > 0 && item_at(middle, side)->piece.kind == PIECE_ANY;
}

static void unplace(const struct middle *middle)
{
    for (size_t i = 0; i < middle->count && middle->items[i].is_placed; i++) {
        middle->items[i].is_placed = false;
    }
    for (size_t i = middle->count; i > 0 && middle->items[i - 1].is_placed; i--) {
        middle->items[i - 1].is_placed = false;
    }
}

/* Places a '*' over the lines after which the most items match again, if any do. */
static bool place_any(struct middle *middle, enum side side)
{
    size_t most = 0;
    struct span best = middle->actual;
    for (struct span rest = middle->actual; rest.length > 0 && most < MOST_LINES_TRIED;
         take_line(&rest, side)) {
        struct middle tried = *middle;
        place(&tried, side, rest);
        const size_t lines = place_matching(&tried, side, MOST_LINES_TRIED);
        unplace(middle);
        if (lines > most) {
            most = lines;
            best = rest;
        }
    }
    if (most > 0) {
        place(middle, side, best);
    }
    return most > 0;
}

/* A '*' beside the change leaves as many lines to be written as were expected there. */
static void place_last_any(struct middle *middle, enum side side)
{
    const enum side other = side == FRONT ? BACK : FRONT;
    struct span covered = middle->actual;
    for (size_t i = 0; i < middle->count; i++) {
        const struct item *item = &middle->items[i];
        for (size_t n = 0; item->piece.kind != PIECE_ANY && n < item->repeats; n++) {
            take_line(&covered, other);
        }
    }
    place(middle, side,
          side == FRONT ? span_from(middle->actual, covered.length)
                        : span_slice(middle->actual, 0, middle->actual.length - covered.length));
}

static void place_items(struct middle *middle)
{
    place_matching(middle, FRONT, SIZE_MAX);
    place_matching(middle, BACK, SIZE_MAX);
    for (enum side side = FRONT; side <= BACK; side++) {
        while (starts_with_any(middle, side) && place_any(middle, side)) {
            place_matching(middle, side, SIZE_MAX);
        }
    }
    for (enum side side = FRONT; side <= BACK; side++) {
        if (starts_with_any(middle, side)) {
            place_last_any(middle, side);
        }
    }
}

/* The new text */

/* Text lines are always written afresh, so that runs of blank lines join up. */
static void write_items(struct buffer *out, const struct middle *all, const char *change,
                        const char *path, struct buffer *warnings)
{
    struct span rest = all->actual;
    for (const struct item *item = all->items; item < all->items + all->count; item++) {
        if ((item->piece.pattern && !item->is_placed) || item->is_broken_ban) {
            struct span raw = item->line.raw;
            add_visible(warnings, span_of(path));
            buffer_print(warnings, ":%zu: dropped the pattern '", item->number);
            add_visible(warnings, span_trim_end(span_take(&raw, '\n')));
            buffer_add_text(warnings, "', which is among the lines that changed\n");
        } else if (!line_is_text(&item->line)) {
            const struct span covered = item->is_placed ? item->covered : (struct span){change, 0};
            const size_t before = (size_t)(covered.bytes - rest.bytes);
            write_output(out, span_slice(rest, 0, before));
            buffer_add(out, item->line.raw);
            buffer_add_text(out, span_ends_with(item->line.raw, "\n") ? "" : "\n");
            rest = span_from(rest, before + covered.length);
        }
    }
    write_output(out, rest);
}

static void write_turn(struct buffer *out, const struct update *update, size_t turn,
                       struct buffer *warnings)
{
    const struct transcript *transcript = update->transcript;
    struct span source = transcript->turns[turn].source;
    struct expectation expected = transcript_expectation(transcript, turn);
    SCOPED_FREE struct item *items = allocate(span_count(source, '\n') + 1, sizeof *items);
    struct middle all = {items, 0, update->outputs[turn], update->rules};
    for (; source.length > 0; all.count++) {
        const size_t number = transcript->turns[turn].line + all.count + 1;
        all.items[all.count] = item_of(line_take(&source), number, &expected, &all);
    }
    struct middle middle = all;
    place_items(&middle);
    write_items(out, &all, middle.actual.bytes, update->path, warnings);
}

/* Copies `rest` up to `old`, and puts `lines` in the place of that, with the file's line ends. */
static void replace(struct buffer *out, struct span *rest, struct span old, struct buffer *lines,
                    bool is_crlf)
{
    const size_t kept = (size_t)(old.bytes - rest->bytes);
    buffer_add(out, span_slice(*rest, 0, kept));
    *rest = span_from(*rest, kept + old.length);
    if (!span_ends_with(buffer_span(out), "\n")) {
        buffer_add_text(out, is_crlf ? "\r\n" : "\n");
    }
    if (is_crlf) {
        add_with_line_ends(out, buffer_span(lines), "\r\n");
    } else {
        buffer_add(out, buffer_span(lines));
    }
    buffer_clear(lines);
}

void transcript_update(struct buffer *out, const struct update *update, struct buffer *warnings)
{
    const struct transcript *transcript = update->transcript;
    struct span rest = transcript->source;
    const bool is_crlf = uses_crlf(rest);
    SCOPED(buffer) lines = {0};
    for (size_t part = 0; part < transcript->turn_count + transcript->written.count; part++) {
        if (update->outputs[part].bytes) {
            write_turn(&lines, update, part, warnings);
            replace(out, &rest, transcript->turns[part].source, &lines, is_crlf);
        }
        if (part + 1 == transcript->turn_count && update->ending.kind != ENDING_NONE) {
            write_ending(&lines, update->ending);
            replace(out, &rest, transcript->ending_source, &lines, is_crlf);
        }
    }
    buffer_add(out, rest);
}
