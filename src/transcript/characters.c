#include "transcript/characters.h"

#include "util/text.h"

/* Entry [i][j] is the distance between what follows `i` and `j` characters. */
struct distances {
    uint8_t after[MOST_CHARACTERS + 1][MOST_CHARACTERS + 1];
};

static struct character take_character(struct span *rest)
{
    uint32_t code = 0;
    const bool is_escape = rest->bytes[0] == '\\';
    size_t length = !is_escape                                ? utf8_decode(*rest, &code)
                    : span_starts_with(*rest, span_of("\\x")) ? ESCAPE_SIZE
                                                              : 2;
    length = length > 0 && length <= rest->length ? length : 1;
    const struct span text = span_slice(*rest, 0, length);
    *rest = span_from(*rest, length);
    return (struct character){.text = text, .width = code < 0x80 ? 1 : columns_of(text)};
}

bool characters_split(struct characters *row, struct span text)
{
    row->count = 0;
    while (text.length > 0 && row->count < MOST_CHARACTERS) {
        const struct character next = take_character(&text);
        if (next.width == 0 && row->count > 0) {
            row->items[row->count - 1].text.length += next.text.length;
        } else {
            row->items[row->count++] = next;
        }
    }
    row->items[row->count] = (struct character){.text = span_slice(text, 0, 0)};
    return text.length == 0;
}

static bool differ(const struct character *a, const struct character *b)
{
    return !span_equals(a->text, b->text);
}

static void measure(struct distances *table, const struct characters *row,
                    const struct characters *other)
{
    for (size_t i = row->count + 1; i-- > 0;) {
        for (size_t j = other->count + 1; j-- > 0;) {
            if (i == row->count || j == other->count) {
                table->after[i][j] = (uint8_t)(row->count - i + other->count - j);
                continue;
            }
            const int paired =
                table->after[i + 1][j + 1] + differ(&row->items[i], &other->items[j]);
            const int dropped = table->after[i + 1][j] + 1;
            const int added = table->after[i][j + 1] + 1;
            const int gapped = dropped < added ? dropped : added;
            table->after[i][j] = (uint8_t)(paired < gapped ? paired : gapped);
        }
    }
}

size_t characters_distance(const struct characters *row, const struct characters *other)
{
    struct distances table = {0};
    measure(&table, row, other);
    return table.after[0][0];
}

void characters_mark_edits(struct characters *row, const struct characters *other)
{
    struct distances table = {0};
    measure(&table, row, other);
    for (size_t i = 0, j = 0; i < row->count || j < other->count;) {
        const bool differs = differ(&row->items[i], &other->items[j]);
        if (i < row->count && j < other->count &&
            table.after[i][j] == table.after[i + 1][j + 1] + differs) {
            row->items[i++].differs = differs;
            j++;
        } else if (i < row->count && table.after[i][j] == table.after[i + 1][j] + 1) {
            row->items[i++].differs = true;
        } else {
            row->items[i].follows_gap = true;
            j++;
        }
    }
}

void characters_mark_cells(struct characters *row, const struct characters *other)
{
    size_t j = 0;
    size_t other_column = 0;
    for (size_t i = 0, column = 0; i < row->count; column += row->items[i++].width) {
        while (j < other->count && other_column < column) {
            other_column += other->items[j++].width;
        }
        /* A row's trailing spaces are left out. */
        row->items[i].differs =
            j == other->count ? !span_is(row->items[i].text, " ")
                              : other_column != column || differ(&row->items[i], &other->items[j]);
    }
    row->items[row->count].follows_gap = j + 1 < other->count;
}
