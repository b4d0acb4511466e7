#include "scaffold/scaffold.h"

#include "transcript/transcript.h"
#include "util/file.h"
#include "util/memory.h"
#include "util/output_file.h"
#include "util/signals.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAME_LIMIT 64
#define FOLDER_MODE 0777

/* The files in template/, as text. The build generates the definitions. */
extern const char template_game_c[], template_game_mk[], template_game_transcript[];

struct new_file {
    char *path;
    struct buffer text;
};

bool scaffold_check_name(const char *name, struct error *error)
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
    char *beside = executable_folder();
    char *found = NULL;
    for (size_t i = 0; beside && !found && i < COUNT_OF(places); i++) {
        char *folder = format_string("%s/%s", beside, places[i]);
        char *header = format_string("%s/gamehost.h", folder);
        found = access(header, R_OK) == 0 ? realpath(folder, NULL) : NULL;
        free(header);
        free(folder);
    }
    free(beside);
    return found ? found : copy_string(INCLUDEDIR);
}

/* Quoted for the shell, and then for make. */
static void add_make_word(struct buffer *out, const char *word)
{
    struct buffer quoted = {0};
    add_quoted(&quoted, word);
    for (const char *byte = buffer_string(&quoted); *byte; byte++) {
        buffer_add_text(out, *byte == '$' ? "$" : *byte == '#' ? "\\" : "");
        buffer_add_byte(out, *byte);
    }
    buffer_free(&quoted);
}

static void fill_in(struct buffer *out, const char *template, const char *name)
{
    char *host = realpath("/proc/self/exe", NULL);
    char *header_folder = find_header_folder();
    const char *const values[][2] = {
        {"@GAME@", name}, {"@GAMEHOST@", host ? host : "gamehost"}, {"@INCLUDE@", header_folder}};
    for (struct span rest = span_of(template); rest.length > 0;) {
        size_t i = 0;
        while (i < COUNT_OF(values) && !span_starts_with(rest, span_of(values[i][0]))) {
            i++;
        }
        if (i < COUNT_OF(values)) {
            add_make_word(out, values[i][1]);
            rest = span_from(rest, strlen(values[i][0]));
        } else {
            buffer_add_byte(out, rest.bytes[0]);
            rest = span_from(rest, 1);
        }
    }
    free(header_folder);
    free(host);
}

/* A parent that cannot be made shows when the folder itself cannot. */
static void make_parents(const char *folder)
{
    char *path = copy_string(folder);
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, FOLDER_MODE);
        *slash = '/';
    }
    free(path);
}

static enum status write_folder(const char *folder, const struct new_file *files, size_t count,
                                struct error *error)
{
    make_parents(folder);
    if (mkdir(folder, FOLDER_MODE) != 0) {
        const int cause = errno;
        set_error(error, "%s: %s", folder,
                  cause == EEXIST ? "it exists; choose another name or --dir" : strerror(cause));
        return cause == EEXIST || cause == ENOTDIR ? STATUS_USAGE : STATUS_FAILED;
    }
    size_t done = 0;
    while (done < count && replace_file(files[done].path, buffer_span(&files[done].text), error)) {
        done++;
    }
    if (done == count) {
        return STATUS_OK;
    }
    set_error(error, "%s: %s", files[done].path, error->message);
    while (done > 0) {
        unlink(files[--done].path);
    }
    rmdir(folder);
    return STATUS_FAILED;
}

enum status scaffold_write(const char *folder, const char *name, struct error *error)
{
    struct new_file files[] = {
        {.path = format_string("%s/Makefile", folder)},
        {.path = format_string("%s/%s.c", folder, name)},
        {.path = format_string("%s/%s" TRANSCRIPT_SUFFIX, folder, name)},
    };
    fill_in(&files[0].text, template_game_mk, name);
    fill_in(&files[1].text, template_game_c, name);
    fill_in(&files[2].text, template_game_transcript, name);

    const sigset_t before = signals_hold();
    const enum status status = write_folder(folder, files, COUNT_OF(files), error);
    signals_release(&before);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        free(files[i].path);
        buffer_free(&files[i].text);
    }
    return status;
}
