#include "tools/grade/lms.h"

#include "util/text.h"

#include <ctype.h>
#include <fnmatch.h>

#define GROUP_NUMBER_LIMIT 100
#define MOODLE_WORD "_assignsubmission_"
#define BLACKBOARD_WORD "_attempt_"
#define DATE_PATTERN "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]-[0-9][0-9]-[0-9][0-9]-[0-9][0-9]"

static bool is_number(struct span text)
{
    uint64_t unused = 0;
    return parse_whole(text, &unused);
}

static bool is_typed(struct span rest)
{
    return span_is(rest, "text.html") || span_is(rest, "link.html");
}

static uint64_t distance(uint64_t a, uint64_t b)
{
    return a > b ? a - b : b - a;
}

/* Whether a number ends a name, as in team_1_101_9001_main.c, and is no user's, as it is in
 * ada_101_9001_2024_main.c. The files of a download have numbers that are close to one another. */
static bool ends_name(uint64_t number, struct span rest, uint64_t sample, bool *is_guessed)
{
    const struct span next = span_take(&rest, '_');
    uint64_t second = 0;
    uint64_t third = 0;
    if (!parse_whole(next, &second)) {
        return span_is(next, "LATE") || span_is(next, "question");
    }
    if (is_typed(rest)) {
        *is_guessed = true;
        return number < GROUP_NUMBER_LIMIT;
    }
    if (!parse_whole(span_take(&rest, '_'), &third) || rest.length == 0) {
        return false;
    }
    *is_guessed = true;
    return sample > 0 ? distance(third, sample) < distance(second, sample)
                      : number < GROUP_NUMBER_LIMIT && second < third;
}

static struct span digits_at_end(struct span word)
{
    size_t start = word.length;
    while (start > 0 && isdigit((unsigned char)word.bytes[start - 1])) {
        start--;
    }
    return span_from(word, start);
}

/* Takes the words up to the user's number off `rest`, and returns that; or nothing. */
static struct span take_canvas_user(struct span *rest, uint64_t sample, bool *is_guessed)
{
    for (struct span before = span_take(rest, '_'); rest->length > 0;) {
        const struct span word = span_take(rest, '_');
        uint64_t number = 0;
        if (span_is(word, "question") && digits_at_end(before).length > 0) {
            const bool has_question = is_number(span_take(rest, '_'));
            return has_question ? digits_at_end(before) : span_of("");
        }
        if (span_is(before, "anon") && !span_is(word, "LATE")) {
            return word;
        }
        if (parse_whole(word, &number) && !ends_name(number, *rest, sample, is_guessed)) {
            return word;
        }
        before = word;
    }
    return span_of("");
}

/* NAME[_LATE]_USER_FILE_main.c, or NAME[_LATE]_USER_text.html. With anonymous marking, anon_CODE
 * stands for the user, and there is no name. A quiz has NAMEUSER_question_N_FILE_main.c. */
static bool read_canvas(const char *name, uint64_t sample, struct lms_name *parts)
{
    struct span rest = span_of(name);
    parts->id = take_canvas_user(&rest, sample, &parts->is_guessed);
    if (parts->id.length == 0) {
        return false;
    }
    parts->person = (struct span){name, (size_t)(parts->id.bytes - name)};
    parts->student = (struct span){name, parts->person.length + parts->id.length};
    parts->person.length -= span_ends_with(parts->person, "_LATE_") ? strlen("LATE_") : 0;
    if (is_typed(rest)) {
        return true;
    }
    parts->version = span_take(&rest, '_');
    parts->file = rest;
    parts->is_upload = true;
    return is_number(parts->version) && rest.length > 0;
}

/* NAME_N_assignsubmission_KIND, then nothing or "_" for a folder, or "_main.c". */
static bool read_moodle(const char *name, struct lms_name *parts)
{
    const char *word = strstr(name, MOODLE_WORD);
    const char *before = word ? memrchr(name, '_', (size_t)(word - name)) : NULL;
    if (!before) {
        return false;
    }
    parts->student = (struct span){name, (size_t)(word - name)};
    parts->id = span_from(parts->student, (size_t)(before + 1 - name));
    parts->person = (struct span){name, (size_t)(before - name)};
    parts->file = span_of(word + strlen(MOODLE_WORD));
    parts->is_upload = span_is(span_take(&parts->file, '_'), "file");
    return is_number(parts->id);
}

/* TITLE_USER_attempt_DATE_main.c, and the receipt TITLE_USER_attempt_DATE.txt. */
static bool read_blackboard(const char *name, struct lms_name *parts)
{
    const char *word = strstr(name, BLACKBOARD_WORD);
    while (word && fnmatch(BLACKBOARD_WORD DATE_PATTERN "*", word, 0) != 0) {
        word = strstr(word + 1, BLACKBOARD_WORD);
    }
    if (!word) {
        return false;
    }
    parts->student = parts->id = (struct span){name, (size_t)(word - name)};
    parts->version = (struct span){word + strlen(BLACKBOARD_WORD), strlen("2024-01-31-23-59-00")};
    const char *rest = parts->version.bytes + parts->version.length;
    parts->is_upload = rest[0] == '_' && rest[1] != '\0';
    parts->file = span_of(parts->is_upload ? rest + 1 : "");
    return parts->is_upload || strcmp(rest, ".txt") == 0;
}

static const char *const titles[LMS_COUNT] = {[LMS_NONE] = "none",
                                              [LMS_MOODLE] = "Moodle",
                                              [LMS_BLACKBOARD] = "Blackboard",
                                              [LMS_CANVAS] = "Canvas"};

bool lms_parse(const char *word, enum lms *lms, struct error *error)
{
    for (*lms = LMS_NONE; *lms < LMS_COUNT; ++*lms) {
        if (span_is_any_case(span_of(word), titles[*lms])) {
            return true;
        }
    }
    return FAIL(error, "expected canvas, moodle or blackboard, or none, not '%s'", word);
}

const char *lms_title(enum lms lms)
{
    return titles[lms];
}

bool lms_read_name(enum lms lms, const char *name, uint64_t sample, struct lms_name *parts)
{
    const struct span none = span_of("");
    *parts = (struct lms_name){none, none, none, none, none, false, false};
    const bool fits = lms == LMS_CANVAS   ? read_canvas(name, sample, parts)
                      : lms == LMS_MOODLE ? read_moodle(name, parts)
                                          : read_blackboard(name, parts);
    return fits && !span_is(parts->file, ".") && !span_is(parts->file, "..");
}

bool is_lms_name(const char *name)
{
    struct lms_name unused;
    for (enum lms lms = LMS_NONE + 1; lms < LMS_COUNT; lms++) {
        if (lms_read_name(lms, name, 0, &unused)) {
            return true;
        }
    }
    return false;
}

/* Canvas and Moodle look only at the start of the name. Blackboard has no bulk upload. */
char *lms_feedback_name(enum lms lms, const struct lms_name *parts)
{
    if (lms == LMS_CANVAS && parts->is_upload) {
        return format_string("%.*s_%.*s_feedback.html", SPAN_WHOLE(parts->student),
                             SPAN_WHOLE(parts->version));
    }
    return format_string("%.*s%s.html", SPAN_WHOLE(parts->student),
                         lms == LMS_MOODLE ? MOODLE_WORD "file_feedback" : "");
}
