#include "cli/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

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

int process_run(command_main *command, char **arguments)
{
    if (!hold_standard_streams()) {
        return STATUS_FAILED;
    }
    /* A closed pipe and a file-size limit become errors of write(), which are checked. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    enum status status = command(arguments);
    errno = EIO;
    if (fflush(stdout) != 0 || ferror(stdout)) {
        complain("cannot write the output: %s", strerror(errno));
        status = status == STATUS_OK ? STATUS_FAILED : status;
    }
    return (int)status;
}
