#include "tools/grade/roster_column.h"

#include "util/number.h"

#define BLACKBOARD_POINTS " [Total Pts: "

/* Canvas's is below the headings, and below a row of "Manual Posting" if there is one. */
static const char *points_possible(const struct roster *roster, size_t column)
{
    for (size_t i = roster->heading + 1; i < roster->count; i++) {
        if (roster_find_cell(&roster->rows[i], "Points Possible") != SIZE_MAX) {
            return roster_cell(&roster->rows[i], column);
        }
    }
    return "";
}

/* Canvas heads an assignment "Title (123)", and Blackboard "Title [Total Pts: 10 Score] |123".
 * Returns the title, or nothing for any other heading. */
static struct span title_in(const char *heading, enum lms lms)
{
    const char *mark = strrchr(heading, lms == LMS_CANVAS ? '(' : '|');
    struct span rest = span_of(mark ? mark + 1 : "");
    uint64_t unused = 0;
    if (!mark || !parse_whole(span_take(&rest, ')'), &unused) || rest.length > 0) {
        return span_of("");
    }
    const char *points =
        lms == LMS_BLACKBOARD ? memrchr(heading, '[', (size_t)(mark - heading)) : NULL;
    return span_trim((struct span){heading, (size_t)((points ? points : mark) - heading)});
}

/* The systems work out totals themselves, and take no marks there. */
static bool is_assignment(const struct roster *roster, size_t column)
{
    const char *heading = roster_cell(&roster->rows[roster->heading], column);
    if (roster->lms == LMS_MOODLE) {
        return span_is_any_case(span_of(heading), "Grade");
    }
    return title_in(heading, roster->lms).length > 0 &&
           !strstr(heading, BLACKBOARD_POINTS "up to") &&
           strcmp(points_possible(roster, column), "(read only)") != 0;
}

/* Counts the columns that `name` heads or is the title of; with NULL, the assignments. Adds their
 * headings to `list`, and sets `column` to the last. */
static size_t count_columns(const struct roster *roster, const char *name, size_t *column,
                            struct buffer *list)
{
    const struct words *headings = &roster->rows[roster->heading].cells;
    size_t count = 0;
    buffer_clear(list);
    for (size_t i = 0; i < headings->count; i++) {
        const char *heading = headings->items[i];
        if (name ? span_is_any_case(span_of(heading), name) ||
                       span_is_any_case(title_in(heading, roster->lms), name)
                 : is_assignment(roster, i)) {
            buffer_print(list, "%s'%s'", count++ > 0 ? ", " : "", heading);
            *column = i;
        }
    }
    return count;
}

bool roster_choose_column(const struct roster *roster, const char *name, const char *title,
                          size_t *column, struct error *error)
{
    struct buffer list = {0};
    size_t count = name || title ? count_columns(roster, name ? name : title, column, &list) : 0;
    const bool is_unknown = name && count == 0;
    if (count == 0) {
        count = count_columns(roster, NULL, column, &list);
    }
    if (is_unknown) {
        set_error(error, "no column is headed '%s'%s%s", name,
                  count > 0 ? "; the assignments are " : "", buffer_string(&list));
    } else if (count == 0) {
        set_error(error, "no column is an assignment's; name one with --column");
    } else if (count > 1) {
        set_error(error, "more than one column could take the marks; choose with --column from %s",
                  buffer_string(&list));
    }
    buffer_free(&list);
    return !is_unknown && count == 1 &&
           (*column != roster->key ||
            FAIL(error, "the marks cannot go in the column of the students' keys"));
}

struct span roster_maximum(const struct roster *roster, size_t column)
{
    const struct roster_row *heading = &roster->rows[roster->heading];
    if (roster->lms == LMS_CANVAS) {
        return span_of(points_possible(roster, column));
    }
    if (roster->lms == LMS_MOODLE) {
        const size_t maximum = roster_find_cell(heading, "Maximum Grade");
        return span_of(roster->heading + 1 < roster->count ? roster_cell(heading + 1, maximum)
                                                           : "");
    }
    const char *points = strstr(roster_cell(heading, column), BLACKBOARD_POINTS);
    points = points ? points + strlen(BLACKBOARD_POINTS) : "";
    return (struct span){points, strcspn(points, " ]")};
}
