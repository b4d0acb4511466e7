#include "tools/new.h"

#include "transcript/transcript.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/guard.h"

#include <ctype.h>
#include <errno.h>
#include <unistd.h>

#define NAME_LIMIT 64
#define FOLDER_MODE 0777

/* The files in template/, as text. The build generates the definitions. */
extern const char template_game_mk[];
extern const char template_sticks_c[], template_sticks_cpp[], template_sticks_transcript[];
extern const char template_grid_c[], template_grid_cpp[], template_grid_transcript[];

/* A game plays the same in each language, so one transcript serves both. */
static const struct template_game {
    const char *sources[2]; /* By language. */
    const char *transcript;
    const char *play_options;
} sticks = {{template_sticks_c, template_sticks_cpp}, template_sticks_transcript, ""},
  grid = {{template_grid_c, template_grid_cpp}, template_grid_transcript, " --tui"};

bool new_game_check_name(const char *name, struct error *error)
{
    bool is_plain = isalnum((unsigned char)name[0]) && strlen(name) <= NAME_LIMIT;
    for (const char *byte = name; *byte; byte++) {
        is_plain = is_plain && (isalnum((unsigned char)*byte) || *byte == '-' || *byte == '_');
    }
    return is_plain ||
           FAIL(error,
                "'%s' cannot name a game: use up to %d ASCII letters, digits, '-' and '_', "
                "starting with a letter or a digit%s",
                name, NAME_LIMIT, strchr(name, '/') ? "; --dir says where it goes" : "");
}

/* The folder of this host's own gamehost.h, for the caller to free. */
static char *find_header_folder(void)
{
    /* In a build tree; then in an installed one, even if that was staged or moved. */
    static const char *const places[] = {"src/scaffold/include", "../include"};
    SCOPED_FREE char *beside = executable_folder();
    char *found = NULL;
    for (size_t i = 0; beside && !found && i < COUNT_OF(places); i++) {
        SCOPED_FREE char *folder = format_string("%s/%s", beside, places[i]);
        SCOPED_FREE char *header = format_string("%s/gamehost.h", folder);
        found = access(header, R_OK) == 0 ? realpath(folder, NULL) : NULL;
    }
    return found ? found : copy_string(INCLUDEDIR);
}

/* Quoted for the shell, and then for make. The caller frees it. */
static char *make_word(const char *word)
{
    SCOPED(buffer) quoted = {0};
    SCOPED(buffer) escaped = {0};
    add_quoted(&quoted, word);
    for (const char *byte = buffer_string(&quoted); *byte; byte++) {
        buffer_add_text(&escaped, *byte == '$' ? "$" : *byte == '#' ? "\\" : "");
        buffer_add_byte(&escaped, *byte);
    }
    return copy_string(buffer_string(&escaped));
}

/* Writes FOLDER/NAME from a template. `values` holds pairs of a placeholder and its text, and then
 * NULL. */
static bool write_file(const char *folder, const char *name, const char *template,
                       const char *const *values, struct error *error)
{
    SCOPED(buffer) text = {0};
    for (struct span rest = span_of(template); rest.length > 0;) {
        const char *const *pair = values;
        while (pair[0] && !span_starts_with(rest, span_of(pair[0]))) {
            pair += 2;
        }
        buffer_add(&text, pair[0] ? span_of(pair[1]) : span_slice(rest, 0, 1));
        rest = span_from(rest, pair[0] ? strlen(pair[0]) : 1);
    }
    SCOPED_FREE char *path = format_string("%s/%s", folder, name);
    if (!replace_file(path, buffer_span(&text), error)) {
        return FAIL(error, "%s: %s", path, error->message);
    }
    return true;
}

static enum status write_folder(const char *folder, const char *source,
                                const struct new_game *wanted, struct error *error)
{
    if (mkdir(folder, FOLDER_MODE) != 0) {
        const int cause = errno;
        set_error(error, "%s: %s", folder,
                  cause == EEXIST ? "it exists; choose another name or --dir" : strerror(cause));
        return cause == EEXIST || cause == ENOTDIR ? STATUS_USAGE : STATUS_FAILED;
    }
    const struct template_game *game = wanted->has_grid ? &grid : &sticks;
    SCOPED_FREE char *host = realpath("/proc/self/exe", NULL);
    SCOPED_FREE char *header_folder = find_header_folder();
    SCOPED_FREE char *host_word = make_word(host ? host : "gamehost");
    SCOPED_FREE char *folder_word = make_word(header_folder);
    SCOPED_FREE char *transcript = format_string("%s" TRANSCRIPT_SUFFIX, wanted->name);
    const char *const values[] = {"@GAME@",         wanted->name,       "@GAMEHOST@",
                                  host_word,        "@INCLUDE@",        folder_word,
                                  "@PLAY_OPTIONS@", game->play_options, NULL};
    const char *const names[] = {"Makefile", source, transcript};
    const char *const templates[] = {template_game_mk, game->sources[wanted->language],
                                     game->transcript};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!write_file(folder, names[i], templates[i], values, error)) {
            folder_remove(folder);
            return STATUS_FAILED;
        }
    }
    return STATUS_OK;
}

/* Whether the folder is in the plugins/ of gamehost's own sources, which build it. */
static bool is_in_tree(const char *folder)
{
    SCOPED_FREE char *rules = format_string("%s/../local.am", folder);
    SCOPED_FREE char *header = format_string("%s/../../src/gamehost.h", folder);
    return access(rules, F_OK) == 0 && access(header, F_OK) == 0;
}

static void print_next_steps(const char *name, const char *source, const char *folder)
{
    printf("Wrote %s, a Makefile and %s.transcript. Next", source, name);
    if (is_in_tree(folder)) {
        printf(", where you build gamehost:\n"
               "\n"
               "    make check ONLY=%s    # build it, replay its transcript, and validate it\n"
               "    ./gamehost --game=%s  # play it\n",
               name, name);
        return;
    }
    SCOPED(buffer) quoted = {0};
    add_quoted(&quoted, folder);
    printf(":\n"
           "\n"
           "    cd %s%s\n"
           "    make play       # build %s.so and play it\n"
           "    make check      # replay the transcript, and validate the plugin\n"
           "    make install    # add it to the games of 'gamehost --list'\n",
           folder[0] == '-' ? "./" : "", buffer_string(&quoted), name);
}

enum status new_game_write(const struct new_game *wanted, struct error *error)
{
    const char *name = wanted->name;
    const char *parent = wanted->parent ? wanted->parent : "";
    const char *slash = !parent[0] || span_ends_with(span_of(parent), "/") ? "" : "/";
    SCOPED_FREE char *folder = format_string("%s%s%s", parent, slash, name);
    SCOPED_FREE char *source =
        format_string("%s.%s", name, wanted->language == LANGUAGE_CXX ? "cpp" : "c");

    /* A parent that cannot be made shows when the folder itself cannot. */
    folder_make(parent, FOLDER_MODE);
    const sigset_t before = signals_hold();
    const enum status status = write_folder(folder, source, wanted, error);
    signals_release(&before);
    if (status == STATUS_OK) {
        print_next_steps(name, source, folder);
    }
    return status;
}
