#include "tools/grade/lms.h"

#include "util/text.h"

#define MOODLE_WORD "_assignsubmission_"
#define BLACKBOARD_WORD "_attempt_"
#define BLACKBOARD_DATE "0000-00-00-00-00-00"

static bool is_number(struct span text)
{
    uint64_t unused = 0;
    return parse_whole(text, &unused);
}

/* NAME[_LATE]_USER_FILE_main.c, or NAME[_LATE]_USER_text.html. With anonymous marking, anon_CODE
 * stands for the user, and there is no name. */
static bool read_canvas(const char *name, struct lms_name *parts)
{
    struct span rest = span_of(name);
    struct span word = span_take(&rest, '_');
    for (bool is_found = false; !is_found;) {
        if (rest.length == 0) {
            return false;
        }
        const bool is_anonymous = span_is(word, "anon");
        word = span_take(&rest, '_');
        is_found = (is_anonymous && !span_is(word, "LATE")) || is_number(word);
    }
    parts->student = (struct span){name, (size_t)(word.bytes - name) + word.length};
    parts->id = word;
    if (span_is(rest, "text.html") || span_is(rest, "link.html")) {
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
    parts->file = span_of(word + strlen(MOODLE_WORD));
    parts->is_upload = span_is(span_take(&parts->file, '_'), "file");
    return is_number(parts->id);
}

static bool starts_with_date(const char *text)
{
    for (const char *form = BLACKBOARD_DATE; *form; form++, text++) {
        if (*form == '0' ? *text < '0' || *text > '9' : *text != *form) {
            return false;
        }
    }
    return true;
}

/* TITLE_USER_attempt_DATE_main.c, and the receipt TITLE_USER_attempt_DATE.txt. */
static bool read_blackboard(const char *name, struct lms_name *parts)
{
    const char *word = strstr(name, BLACKBOARD_WORD);
    while (word && !starts_with_date(word + strlen(BLACKBOARD_WORD))) {
        word = strstr(word + 1, BLACKBOARD_WORD);
    }
    if (!word) {
        return false;
    }
    parts->student = parts->id = (struct span){name, (size_t)(word - name)};
    parts->version = (struct span){word + strlen(BLACKBOARD_WORD), strlen(BLACKBOARD_DATE)};
    const char *rest = parts->version.bytes + parts->version.length;
    parts->is_upload = rest[0] == '_' && rest[1] != '\0';
    parts->file = span_of(parts->is_upload ? rest + 1 : "");
    return parts->is_upload || strcmp(rest, ".txt") == 0;
}

static const struct {
    const char *title;
    bool (*read)(const char *name, struct lms_name *parts);
} systems[LMS_COUNT] = {
    [LMS_MOODLE] = {"Moodle", read_moodle},
    [LMS_BLACKBOARD] = {"Blackboard", read_blackboard},
    [LMS_CANVAS] = {"Canvas", read_canvas},
};

bool lms_parse(const char *word, enum lms *lms, struct error *error)
{
    for (*lms = LMS_NONE + 1; *lms < LMS_COUNT; ++*lms) {
        if (span_is_any_case(span_of(word), systems[*lms].title)) {
            return true;
        }
    }
    return FAIL(error, "expected canvas, moodle or blackboard, not '%s'", word);
}

const char *lms_title(enum lms lms)
{
    return systems[lms].title;
}

bool lms_read_name(enum lms lms, const char *name, struct lms_name *parts)
{
    const struct span none = span_of("");
    *parts = (struct lms_name){none, none, none, none, false};
    return systems[lms].read(name, parts) && !span_is(parts->file, ".") &&
           !span_is(parts->file, "..");
}

enum lms lms_of_name(const char *name)
{
    struct lms_name unused;
    for (enum lms lms = LMS_NONE + 1; lms < LMS_COUNT; lms++) {
        if (lms_read_name(lms, name, &unused)) {
            return lms;
        }
    }
    return LMS_NONE;
}

/* Canvas and Moodle look only at the start of the name. Blackboard has no bulk upload. */
void lms_add_feedback_name(struct buffer *out, enum lms lms, const struct lms_name *parts)
{
    buffer_add(out, parts->student);
    if (lms == LMS_MOODLE) {
        buffer_add_text(out, MOODLE_WORD "file_feedback");
    } else if (lms == LMS_CANVAS && parts->is_upload) {
        buffer_add_byte(out, '_');
        buffer_add(out, parts->version);
        buffer_add_text(out, "_feedback");
    }
    buffer_add_text(out, ".html");
}
