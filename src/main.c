#include "cli/commands.h"
#include "host/search.h"
#include "util/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define PROGRAM_NAME "gamehost"

/* A closed standard stream would give its number to the next file opened, such as a recording.
 * It is opened the wrong way round, so that using it still fails. */
static bool hold_standard_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0 &&
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0) {
            return false;
        }
    }
    return true;
}

static bool is_game(const char *name)
{
    struct words folders = {0};
    struct words games = {0};
    search_add_standard_folders(&folders);
    search_list(&folders, &games);
    const bool found = words_contain(&games, name);
    words_free(&games);
    words_free(&folders);
    return found;
}

static enum status dispatch(char **argv)
{
    const char *name = file_name_of(argv[0]);
    const char *linked_game = span_starts_with(span_of(name), span_of(PROGRAM_NAME)) ? NULL : name;
    command_main *command = argv[1] ? find_command(argv[1]) : NULL;
    if (command && !(linked_game && is_game(linked_game))) {
        return command(argv + 2);
    }
    return play_main(argv + 1, linked_game);
}

int main(int argc, char **argv)
{
    if (argc < 1 || !hold_standard_streams()) {
        return STATUS_FAILED;
    }
    /* A closed pipe and a file-size limit become errors of write(), which are checked. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    enum status status = dispatch(argv);
    errno = EIO;
    if (fflush(stdout) != 0 || ferror(stdout)) {
        complain("cannot write the output: %s", strerror(errno));
        status = status == STATUS_OK ? STATUS_FAILED : status;
    }
    return (int)status;
}
