#include "harness/find.h"

#include "util/folder.h"

#include <dirent.h>
#include <errno.h>
#include <search.h>
#include <unistd.h>

#define TITLE_COLUMNS_SHOWN 200

/* Which files make a pair. A suffix may be in any letter case, and may be followed by the ".txt"
 * that Notepad adds. */

/* The files of one folder that share a NAME, or the N of inputN.txt and outputN.txt. */
struct pair_group {
    const char *input, *output, *arguments; /* Each is NULL if there is no such file. */
    const char *unused; /* A second file for one of these, such as NAME.ans beside NAME.out. */
    bool is_numbered;   /* It goes by inputN.txt. */
    bool has_input_elsewhere; /* It is an output in a folder of its own. */
    bool is_taken;            /* It is in the list. */
};

/* A zeroed struct is empty. Add the files of one folder to `paths`, and then group them. */
struct pair_groups {
    struct words paths; /* For each, is_pair_name() is true. */
    struct pair_group *items;
    size_t count;
    char *folder; /* That which was last read by find_group(), or NULL. */
};

enum pair_role {
    ROLE_NONE,
    ROLE_INPUT,
    ROLE_OUTPUT,
    ROLE_ARGUMENTS
};

struct pair_name {
    enum pair_role role;
    bool is_numbered;
    struct span stem; /* NAME or N. */
    int rank;         /* Of two files for one role, that of the lower rank is used. */
};

static bool take_suffix(struct span *name, const char *suffix)
{
    const bool has_it = span_ends_with_any_case(*name, suffix);
    name->length -= has_it ? strlen(suffix) : 0;
    return has_it;
}

/* Takes the word before the N of "input7", "input_07" or "input1-2". */
static bool take_word_before_number(struct span *name, const char *word)
{
    const size_t length = strlen(word);
    const bool has_it = name->length >= length &&
                        span_is_any_case(span_slice(*name, 0, length), word) &&
                        length + strspn(name->bytes + length, "0123456789_-") == name->length;
    *name = span_from(*name, has_it ? length : 0);
    return has_it;
}

static struct pair_name parse_name(const char *path)
{
    static const struct {
        const char *suffix;
        enum pair_role role;
    } suffixes[] = {
        {".in", ROLE_INPUT},        {".out", ROLE_OUTPUT},     {".ans", ROLE_OUTPUT},
        {".expected", ROLE_OUTPUT}, {".args", ROLE_ARGUMENTS},
    };
    struct span name = span_of(file_name_of(path));
    const bool is_text = take_suffix(&name, ".txt");
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        if (take_suffix(&name, suffixes[i].suffix)) {
            const bool is_usual = span_ends_with(span_of(path), suffixes[i].suffix);
            return (struct pair_name){suffixes[i].role, false, name, 2 * (int)i + !is_usual};
        }
    }
    const enum pair_role role = !is_text                                   ? ROLE_NONE
                                : take_word_before_number(&name, "input")  ? ROLE_INPUT
                                : take_word_before_number(&name, "output") ? ROLE_OUTPUT
                                                                           : ROLE_NONE;
    return (struct pair_name){role, true, name, 0};
}

static bool is_pair_name(const char *path)
{
    return parse_name(path).role != ROLE_NONE;
}

/* Any order will do in which the files of a group stand together. */
static int compare_stems(struct pair_name a, struct pair_name b)
{
    if (a.is_numbered != b.is_numbered) {
        return a.is_numbered - b.is_numbered;
    }
    return a.stem.length != b.stem.length ? (int)a.stem.length - (int)b.stem.length
                                          : memcmp(a.stem.bytes, b.stem.bytes, a.stem.length);
}

static int compare_pair_paths(const void *a, const void *b)
{
    const char *left_path = *(const char *const *)a;
    const char *right_path = *(const char *const *)b;
    const struct pair_name left = parse_name(left_path);
    const struct pair_name right = parse_name(right_path);
    const int by_stem = compare_stems(left, right);
    return by_stem != 0              ? by_stem
           : left.rank != right.rank ? left.rank - right.rank
                                     : strcmp(left_path, right_path);
}

static void pair_groups_make(struct pair_groups *groups)
{
    const struct words *paths = &groups->paths;
    if (paths->count > 0) {
        qsort(paths->items, paths->count, sizeof *paths->items, compare_pair_paths);
    }
    groups->items = allocate(paths->count + 1, sizeof *groups->items);
    for (size_t i = 0; i < paths->count; i++) {
        const struct pair_name name = parse_name(paths->items[i]);
        groups->count += i == 0 || compare_stems(name, parse_name(paths->items[i - 1])) != 0;
        struct pair_group *group = &groups->items[groups->count - 1];
        const char **place = name.role == ROLE_INPUT    ? &group->input
                             : name.role == ROLE_OUTPUT ? &group->output
                                                        : &group->arguments;
        *(*place ? &group->unused : place) = paths->items[i];
        group->is_numbered = name.is_numbered;
    }
}

static void pair_groups_free(struct pair_groups *groups)
{
    words_free(&groups->paths);
    free(groups->items);
    free(groups->folder);
}

/* Any one of the group's files: its input, if it has one. */
static const char *pair_group_path(const struct pair_group *group)
{
    return group->input ? group->input : group->arguments ? group->arguments : group->output;
}

static int compare_with_group(const void *path, const void *group)
{
    return compare_stems(parse_name(path), parse_name(pair_group_path(group)));
}

/* The group in `folder` that the file's name puts it in, or NULL. `folder` ends in a slash, or is
 * empty. `groups` keeps what was read of it, since a shell's "folder/x*" names many files in a row.
 */
static struct pair_group *find_group(struct span folder, const char *path,
                                     struct pair_groups *groups)
{
    if (!groups->folder || !span_is(folder, groups->folder)) {
        SCOPED(pair_groups) old = *groups;
        SCOPED(words) names = {0};
        *groups = (struct pair_groups){.folder = copy_span(folder)};
        folder_list(folder.length > 0 ? groups->folder : ".", &names);
        for (size_t i = 0; i < names.count; i++) {
            SCOPED_FREE char *other = format_string("%s%s", groups->folder, names.items[i]);
            if (names.items[i][0] != '.' && is_pair_name(other) && !is_folder(other)) {
                WORDS_ADD(&groups->paths, other);
            }
        }
        pair_groups_make(groups);
    }
    return bsearch(path, groups->items, groups->count, sizeof *groups->items, compare_with_group);
}

static struct span folder_of(const char *path)
{
    return (struct span){path, (size_t)(file_name_of(path) - path)};
}

/* The group in "tests/output/" for a file of input in "tests/input/", and the other way round. */
static const struct pair_group *find_other_half(const char *path, bool is_output,
                                                struct pair_groups *others)
{
    static const char *const names[][2] = {
        {"input/", "output/"}, {"inputs/", "outputs/"}, {"in/", "out/"}};
    const struct span folder = folder_of(path);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *name = names[i][is_output];
        const int start = (int)folder.length - (int)strlen(name);
        if (span_ends_with(folder, name) && (start == 0 || path[start - 1] == '/')) {
            SCOPED_FREE char *other = format_string("%.*s%s", start, path, names[i][!is_output]);
            return find_group(span_of(other), path, others);
        }
    }
    return NULL;
}

/* A test set may keep its input in input/ and its output in output/. Looks there for the half
 * that the group lacks. Its `output` then points into `others`. */
static void pair_group_complete(struct pair_group *group, struct pair_groups *others)
{
    const char *start = group->input ? group->input : group->arguments;
    if (start && !group->output) {
        const struct pair_group *other = find_other_half(start, false, others);
        group->output = other && !other->input && !other->arguments ? other->output : NULL;
    } else if (!start && group->output) {
        const struct pair_group *other = find_other_half(group->output, true, others);
        group->has_input_elsewhere = other && !other->output;
    }
}

/* The list of files. */

static void add_string(struct file_list *list, const char *text)
{
    buffer_add(&list->paths, (struct span){text, strlen(text) + 1});
}

/* Each path is followed by that of the output, which is empty but for a pair, and then by that of a
 * pair's arguments. */
static void add_path(struct file_list *list, const char *path, const char *output)
{
    APPEND(list->starts, list->count, list->capacity, list->paths.length);
    add_string(list, path);
    add_string(list, output);
}

void file_list_add_transcript(struct file_list *list, const char *path)
{
    add_path(list, path, "");
}

static void add_pair(struct file_list *list, struct pair_group *group)
{
    /* OSTEP's tests, and those made like them, keep a command and a status beside each pair. */
    static const struct {
        const char *suffix, *cause;
    } unread[] = {
        {".run", "the command comes from --exec, and a pair's arguments from NAME.args"},
        {".rc", "a pair's exit status is not checked; a transcript's '! exit N' is"},
    };
    if (group->unused) {
        complain("warning: %s is not used, since its test has another such file", group->unused);
    }
    const char *path = pair_group_path(group);
    const struct span stem = parse_name(path).stem;
    for (size_t i = 0; i < COUNT_OF(unread); i++) {
        SCOPED_FREE char *other =
            format_string("%.*s%s", (int)(stem.bytes + stem.length - path), path, unread[i].suffix);
        if (access(other, F_OK) == 0) {
            complain("warning: %s is not read: %s", other, unread[i].cause);
        }
    }
    SCOPED_FREE char *usual_output =
        format_string(group->is_numbered ? "%.*soutput%.*s.txt" : "%.*s%.*s.out",
                      SPAN_WHOLE(folder_of(path)), SPAN_WHOLE(stem));
    add_path(list, path, group->output ? group->output : usual_output);
    add_string(list, group->arguments ? group->arguments : "");
    group->is_taken = true;
}

bool file_list_pair(const struct file_list *list, size_t index, struct pair_files *pair)
{
    const char *path = file_list_path(list, index);
    const char *output = path + strlen(path) + 1;
    if (!output[0]) {
        return false;
    }
    const char *arguments = output + strlen(output) + 1;
    *pair = (struct pair_files){strcmp(path, arguments) != 0 ? path : NULL,
                                arguments[0] ? arguments : NULL, output};
    return true;
}

static int compare_paths(const void *a, const void *b, void *paths)
{
    return strcmp((const char *)paths + *(const size_t *)a,
                  (const char *)paths + *(const size_t *)b);
}

static void sort_from(struct file_list *list, size_t first)
{
    if (list->count > first) {
        qsort_r(list->starts + first, list->count - first, sizeof *list->starts, compare_paths,
                list->paths.bytes);
    }
}

bool file_list_covers(const struct file_list *list, const char *path)
{
    if (is_transcript_name(path) || access(path, F_OK) != 0) {
        return is_transcript_name(path);
    }
    SCOPED(pair_groups) groups = {0};
    const struct pair_group *group =
        is_pair_name(path) ? find_group(folder_of(path), path, &groups) : NULL;
    bool covers = group && (group->input || group->arguments);
    for (size_t i = 0; !covers && i < list->count; i++) {
        struct pair_files pair = {0};
        file_list_pair(list, i, &pair);
        covers = is_same_path(path, file_list_path(list, i)) || is_same_path(path, pair.output) ||
                 is_same_path(path, pair.arguments);
    }
    return covers;
}

size_t shard_start(struct shard shard, size_t total)
{
    /* Rounded up, so that the first shard is never empty. */
    return ((shard.index - 1) * total + shard.count - 1) / shard.count;
}

void file_list_keep_shard(struct file_list *list, struct shard shard)
{
    sort_from(list, 0);
    const size_t start = shard_start(shard, list->count);
    list->count = shard_start((struct shard){shard.index + 1, shard.count}, list->count) - start;
    if (list->count > 0) {
        memmove(list->starts, list->starts + start, list->count * sizeof *list->starts);
    }
}

void file_list_free(struct file_list *list)
{
    buffer_free(&list->paths);
    free(list->starts);
    *list = (struct file_list){0};
}

/* Searching folders. */

/* A search below one folder. Links are followed, but no folder is entered twice. */
struct search {
    struct file_list *list;
    bool takes_lone_input;
    struct words folders;       /* Those found so far; each is read in turn. */
    void *entered;              /* A tree, since there may be a folder for every file. */
    struct pair_groups *others; /* For pair_group_complete(). */
};

static int compare_identities(const void *a, const void *b)
{
    return strcmp(a, b);
}

/* `seen` is a tree for tsearch(), of each "DEVICE INODE". */
static bool is_first_sight(void **seen, const struct stat *status)
{
    char *identity = format_string("%ju %ju", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
    void *const *kept = must_have(tsearch(identity, seen, compare_identities));
    if (*kept == identity) {
        return true;
    }
    free(identity);
    return false;
}

static bool is_first_visit(struct search *search, DIR *folder)
{
    struct stat status;
    return fstat(dirfd(folder), &status) != 0 || is_first_sight(&search->entered, &status);
}

void file_list_drop_other_names(struct file_list *list)
{
    void *seen = NULL;
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        const char *path = file_list_path(list, i);
        struct stat status;
        /* An update parts a read-only file from its hard links. */
        if (file_list_pair(list, i, &(struct pair_files){0}) || stat(path, &status) != 0 ||
            !(status.st_mode & S_IWUSR) || is_first_sight(&seen, &status)) {
            list->starts[kept++] = list->starts[i];
        } else {
            complain("warning: %s is skipped: it is another name of an earlier test", path);
        }
    }
    list->count = kept;
    tdestroy(seen, free);
}

/* What could be a program's data, such as input.txt, is a test only if it is named. */
static void consider_pair(struct search *search, struct pair_group *group)
{
    pair_group_complete(group, search->others);
    const char *path = pair_group_path(group);
    const bool has_number = !group->is_numbered || strpbrk(file_name_of(path), "0123456789");
    const bool may_be_lone = group->input && !group->is_numbered && search->takes_lone_input;
    if (path == group->output) {
        if (!group->has_input_elsewhere && strcmp(file_name_of(path), "a.out") != 0) {
            complain("warning: %s is skipped: no file of input goes with it", path);
        }
    } else if (!group->output && !may_be_lone) {
        complain("warning: %s is skipped: no file of expected output goes with it", path);
    } else if (!has_number) {
        complain("warning: %s is skipped: it has no number, so it is a test only if you name it",
                 path);
    } else {
        add_pair(search->list, group);
    }
}

/* Hidden names are left out: editors' locks, version control and the like. False if the folder
 * could not be read to its end. */
static bool search_entries(struct search *search, DIR *folder, const char *folder_path)
{
    SCOPED(words) folders = {0};
    SCOPED(pair_groups) pairs = {0};
    SCOPED(buffer) path = {0};
    buffer_print(&path, "%s%s", folder_path, span_ends_with(span_of(folder_path), "/") ? "" : "/");
    const size_t prefix_length = path.length;
    for (const struct dirent *entry; (errno = 0, entry = readdir(folder));) {
        if (entry->d_name[0] == '.') {
            continue;
        }
        path.length = prefix_length;
        buffer_add_text(&path, entry->d_name);
        const char *text = buffer_string(&path);
        const unsigned char type = entry->d_type;
        if (type == DT_DIR || ((type == DT_LNK || type == DT_UNKNOWN) && is_folder(text))) {
            words_add(&folders, buffer_span(&path));
        } else if (is_transcript_name(text)) {
            file_list_add_transcript(search->list, text);
        } else if (is_pair_name(text)) {
            words_add(&pairs.paths, buffer_span(&path));
        }
    }
    const bool ok = errno == 0;
    pair_groups_make(&pairs);
    for (size_t i = 0; i < pairs.count; i++) {
        consider_pair(search, &pairs.items[i]);
    }
    /* Sorted, so that a folder with two names is always entered by the same one. */
    words_sort(&folders);
    words_add_all(&search->folders, &folders);
    return ok;
}

static void add_folder(struct search *search, const char *root)
{
    const size_t first = search->list->count;
    words_add(&search->folders, span_of(root));
    for (size_t i = 0; i < search->folders.count; i++) {
        const char *path = search->folders.items[i];
        DIR *folder = opendir(path);
        if (!folder || (is_first_visit(search, folder) && !search_entries(search, folder, path))) {
            file_list_add_transcript(search->list, path);
        }
        if (folder) {
            closedir(folder);
        }
    }
    sort_from(search->list, first);
    words_free(&search->folders);
    tdestroy(search->entered, free);
}

/* Any file of a pair names it, and it is checked once however many are named. An output in a folder
 * of its own is left to its input. */
static void add_file(struct file_list *list, const char *path, struct pair_groups *neighbours,
                     struct pair_groups *others)
{
    const bool is_in_pair = is_pair_name(path) && access(path, F_OK) == 0;
    struct pair_group *group = is_in_pair ? find_group(folder_of(path), path, neighbours) : NULL;
    if (group && !group->is_taken) {
        pair_group_complete(group, others);
        if (pair_group_path(group) != group->output) {
            add_pair(list, group);
        }
    }
    const bool is_repeated =
        list->count > 0 && strcmp(file_list_path(list, list->count - 1), path) == 0;
    if (!is_repeated && !(group && (group->is_taken || group->has_input_elsewhere))) {
        file_list_add_transcript(list, path);
    }
}

void file_list_add(struct file_list *list, const struct words *paths, bool takes_lone_input)
{
    SCOPED(pair_groups) neighbours = {0};
    SCOPED(pair_groups) others = {0};
    for (size_t i = 0; i < paths->count; i++) {
        if (is_folder(paths->items[i])) {
            add_folder(&(struct search){list, takes_lone_input, .others = &others},
                       paths->items[i]);
        } else {
            add_file(list, paths->items[i], &neighbours, &others);
        }
    }
}

/* Reading the cases. */

void add_case_name(struct buffer *out, const struct test_case *test_case, bool with_title)
{
    const struct transcript *transcript = test_case->transcript;
    add_visible(out, span_of(test_case->path));
    if (transcript && test_case->position.offset > 0) {
        buffer_print(out, ":%zu", transcript->line);
    }
    if (transcript && with_title && transcript->title.length > 0) {
        buffer_add_text(out, ": ");
        add_visible_start(out, transcript->title, TITLE_COLUMNS_SHOWN);
    }
}

void cases_free(struct cases *cases)
{
    contents_free(&cases->contents);
    transcript_free(&cases->transcript);
}

/* Nothing in a file is played, let alone updated, until all of it has been parsed. */
static bool parse_transcript(struct cases *cases, struct reader *reader, bool is_first)
{
    const struct reader start = *reader;
    if (!reader_next(reader, &cases->transcript, &cases->problem)) {
        return false;
    }
    if (!is_first || !reader_has_more(reader)) {
        return true;
    }
    if (!reader_last(reader, &cases->transcript, &cases->problem)) {
        return false;
    }
    *reader = start;
    return reader_next(reader, &cases->transcript, &cases->problem);
}

static bool read_transcript(struct cases *cases, struct test_case *current)
{
    const char *path = current->path;
    const struct position at = current->position;
    struct error *problem = &cases->problem;
    if (cases->loaded_path != path) {
        cases->loaded_path = NULL;
        if (!contents_load(&cases->contents, path, TRANSCRIPT_SIZE_LIMIT, problem)) {
            return FAIL(problem, "%s: %s", path, problem->message);
        }
        cases->loaded_path = path;
    }
    const struct span file = cases->contents.bytes;
    if (at.offset > file.length) {
        return FAIL(problem, "%s: " CHANGED_MESSAGE, path);
    }
    struct reader reader = {span_from(file, at.offset), at.line};
    if (!parse_transcript(cases, &reader, at.offset == 0)) {
        return FAIL(problem, "%s:%zu: %s", path, reader.line, problem->message);
    }
    if (reader_has_more(&reader)) {
        current->next = (struct position){at.file, file.length - reader.rest.length, reader.line};
    }
    return true;
}

static bool read_pair(struct cases *cases, struct test_case *current, struct pair_files files)
{
    cases->loaded_path = NULL;
    current->expected_path = files.output;
    current->arguments_path = files.arguments;
    current->lacks_output =
        cases->settings->updates && access(files.output, F_OK) != 0 && errno == ENOENT;
    files.output = current->lacks_output ? NULL : files.output;
    return pair_read(&cases->transcript, &files,
                     cases->settings->game ? PAIR_AS_LINES : PAIR_AS_BYTES, &cases->contents,
                     &cases->problem);
}

const struct test_case *cases_load(struct cases *cases, struct position position)
{
    struct test_case *current = &cases->current;
    const char *path = file_list_path(cases->files, position.file);
    struct pair_files pair;
    *current = (struct test_case){
        .path = path,
        .position = position,
        .next = {.file = position.file + 1},
        .problem = cases->problem.message,
        .problem_verdict = VERDICT_UNUSABLE,
        .expected_path = path,
        .is_pair = file_list_pair(cases->files, position.file, &pair),
    };
    const bool is_read =
        current->is_pair ? read_pair(cases, current, pair) : read_transcript(cases, current);
    if (!is_read) {
        return current;
    }
    const struct transcript *transcript = current->transcript = &cases->transcript;
    current->file = cases->contents.bytes;
    if (case_is_cut_short(current) && !case_is_updated(current, cases->settings)) {
        current->problem_verdict = VERDICT_CUT_SHORT;
        set_error(&cases->problem,
                  "%s:%zu: the transcript was cut short: it ends with neither '! exit N' nor "
                  "'! waiting'; replay --update completes it",
                  path, transcript->ending_line);
    } else if (transcript->check.length > 0 && !cases->settings->checker) {
        set_error(&cases->problem, "%s:%zu: the header 'check: %.*s' needs a --checker", path,
                  transcript->line, SPAN_SHOWN(transcript->check));
    } else {
        current->problem = NULL;
    }
    return current;
}
