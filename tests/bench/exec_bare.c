/* The floor for --exec: starts a program COUNT times with its input from a file, and waits for it.
 * Nothing is read or compared. */
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    if (argc < 4) {
        fputs("usage: exec_bare COUNT INPUT PROGRAM [ARGUMENT]...\n", stderr);
        return EXIT_FAILURE;
    }
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, argv[2], O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    for (long left = strtol(argv[1], NULL, 10); left > 0; left--) {
        pid_t pid = 0;
        int status = 0;
        if (posix_spawn(&pid, argv[3], &files, NULL, argv + 3, environ) != 0 ||
            waitpid(pid, &status, 0) != pid || status != 0) {
            return EXIT_FAILURE;
        }
    }
    posix_spawn_file_actions_destroy(&files);
    return EXIT_SUCCESS;
}
