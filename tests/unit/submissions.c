/* Every student is accounted for, in downloads that are generated. */
#include "tools/grade/submissions.h"
#include "support/suite.h"
#include "util/file.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define DOWNLOADS 600
#define MOST_STUDENTS 5
#define PICK(list) (list)[random() % (long)COUNT_OF(list)]

enum layout {
    CANVAS,
    CANVAS_QUIZ,
    MOODLE,
    BLACKBOARD,
    ARCHIVES,
    SAME_NUMBER, /* Files that fit Canvas's form, in which a year stands for the user. */
    LAYOUT_COUNT
};

struct download {
    char *folder;
    struct words names;
    int owners[MOST_STUDENTS * 2 + 1]; /* Of each name. A stray has one to itself. */
    int students;
    bool has_stray;
};

static char *name_upload(enum layout layout, const char *person, int student, int upload)
{
    static const char *const files[] = {"main.c", "2024_main.c", "hw_1_2_a.c", ".profile",
                                        "hw.zip"};
    const char *file = upload == 0 ? "util.h" : PICK(files);
    const int id = 101 + student;
    const int number = 9000 + 2 * student + upload;
    switch (layout) {
    case CANVAS:
        return format_string("%s%s_%d_%d_%s", person, id % 3 ? "" : "_LATE", id, number, file);
    case CANVAS_QUIZ:
        return format_string("%sx%d_question_55_%d_%s", person, id, number, file);
    case MOODLE:
        return format_string("%s_%d_assignsubmission_file_%s", person, id, file);
    case BLACKBOARD:
        return format_string("HW_1_u%d%s_attempt_2024-02-01-08-00-00_%s", id, person, file);
    case SAME_NUMBER:
        return format_string("s%d_2024_%d_%s", student, number, file);
    default:
        break;
    }
    return random() % 2 ? format_string("%s%d.zip", person, student)
                        : format_string("%s_2024_%d_05.zip", person, 10 + student);
}

static void add_entry(struct download *download, const char *name, int owner)
{
    char *path = format_string("%s/%s", download->folder, name);
    const int fd = open(path, O_WRONLY | O_CREAT | O_EXCL, S_IRUSR);
    ck_assert_msg(fd >= 0 && close(fd) == 0, "cannot make %s", path);
    download->owners[download->names.count] = owner;
    WORDS_ADD(&download->names, name);
    free(path);
}

static void generate(struct download *download, enum layout layout)
{
    static const char *const people[] = {"ada",   "van_rossum", "team_1",
                                         "lab_3", ". rahul",    "gödel"};
    static const char *const strays[] = {"notes.txt", ".late.c", "late.zip"};
    download->students = 1 + (int)(random() % MOST_STUDENTS);
    for (int student = 0; student < download->students; student++) {
        const char *person = PICK(people);
        const int uploads = layout == ARCHIVES ? 1 : 1 + (int)(random() % 2);
        for (int upload = 0; upload < uploads; upload++) {
            char *name = name_upload(layout, person, student, upload);
            add_entry(download, name, student);
            free(name);
        }
    }
    download->has_stray = random() % 4 == 0;
    if (download->has_stray) {
        add_entry(download, PICK(strays), MOST_STUDENTS);
    }
}

static int owner_of(const struct download *download, const char *path)
{
    size_t i = 0;
    while (strcmp(download->names.items[i], file_name_of(path)) != 0) {
        i++;
    }
    return download->owners[i];
}

/* Each submission is all that one student handed in, and each other entry is a stray. */
static void assert_accounted_for(const struct download *download, const struct submissions *class)
{
    bool is_seen[MOST_STUDENTS + 1] = {false};
    size_t entries = class->strays;
    for (size_t i = 0; i < class->count; i++) {
        const struct words *paths = &class->items[i].paths;
        const int owner = owner_of(download, paths->items[0]);
        ck_assert_msg(!is_seen[owner], "split: %s", paths->items[0]);
        is_seen[owner] = true;
        for (size_t j = 1; j < paths->count; j++) {
            ck_assert_msg(owner_of(download, paths->items[j]) == owner, "merged: %s",
                          paths->items[j]);
        }
        entries += paths->count;
    }
    ck_assert_uint_eq(entries, download->names.count);
}

static bool try_reading(const struct download *download, enum lms lms)
{
    struct submissions class = {0};
    struct error error;
    const bool ok = submissions_find(&class, download->folder, lms, NULL, NULL, &error);
    if (ok) {
        assert_accounted_for(download, &class);
        ck_assert(class.strays == 0 || download->has_stray);
    } else {
        ck_assert_msg(strstr(error.message, "--lms") != NULL, "%s", error.message);
    }
    submissions_free(&class);
    return ok;
}

START_TEST(a_download_is_read_rightly_or_refused)
{
    static const enum lms systems[] = {LMS_CANVAS,     LMS_CANVAS, LMS_MOODLE,
                                       LMS_BLACKBOARD, LMS_NONE,   LMS_CANVAS};
    ck_assert(freopen("/dev/null", "w", stderr) != NULL); /* Each stray is warned of. */
    srandom(1);
    for (int i = 0; i < DOWNLOADS; i++) {
        const enum layout layout = (enum layout)(i % LAYOUT_COUNT);
        struct error error;
        struct download download = {.folder = temporary_folder_create(&error)};
        ck_assert_ptr_nonnull(download.folder);
        generate(&download, layout);
        const bool is_read = try_reading(&download, LMS_UNKNOWN);
        ck_assert(is_read || download.has_stray || layout >= ARCHIVES);
        const bool is_clear = layout != SAME_NUMBER || download.students == 1;
        ck_assert(try_reading(&download, systems[layout]) == is_clear);
        ck_assert(folder_remove(download.folder));
        words_free(&download.names);
        free(download.folder);
    }
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_download_is_read_rightly_or_refused);
}
