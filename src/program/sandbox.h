/* Where one submission's commands run: with no network, no other process in sight, the system's
 * programs to read, and nothing to write to but a disk in memory, whose size the kernel keeps.
 *
 * Bubblewrap sets it up and exits. It then lasts as long as this process holds it open, and each
 * command enters it through the program in sandbox_enter.c. */
#ifndef PROGRAM_SANDBOX_H
#define PROGRAM_SANDBOX_H

#include "program/process.h"

/* Adds the options of bubblewrap that show the system's programs and libraries, and each folder of
 * `exposed` under its own name. The files and folders of `secrets` cannot be read, even where they
 * lie in a folder that is shown. All are absolute paths free of links. */
void mounts_add(struct words *options, const struct words *exposed, const struct words *secrets);

/* A command's folder and that of the pinning library, as seen from inside. */
#define SANDBOX_WORK "/submission"
#define SANDBOX_RUNTIME "/run/gamehost"

/* The processes around a command: gamehost-enter, and process 1. */
#define SANDBOX_WRAPPERS 2

/* Of a command and all that it starts, where the user's own limit is no lower. */
#define SANDBOX_THREAD_LIMIT 4096

/* Shares out the threads and processes that the user may still start, so that no sandbox can take
 * those of another. Lowers `jobs` until each has more than `processes`, and returns a job's share;
 * or 0 if there are too few for any work. */
size_t sandbox_share_threads(unsigned *jobs, size_t processes, struct error *error);

struct sandbox;

/* `mounts` are those of mounts_add(). NULL on failure. */
struct sandbox *sandbox_open(const struct words *mounts, struct error *error);

/* Drops the disk too. `sandbox` may be NULL. */
void sandbox_close(struct sandbox *sandbox);

/* The path by which this process reaches the disk. It does not survive realpath(). */
const char *sandbox_disk(const struct sandbox *sandbox);

/* Lets commands write `bytes` more from now on, and as much in /tmp. There is room besides for
 * `copies` of what the disk holds now. Must come before the first command. */
bool sandbox_allow(struct sandbox *sandbox, size_t bytes, size_t copies, struct error *error);

/* Makes the invocation run inside, with an empty /tmp. Its folder must lie on the disk, and is all
 * of the disk that it sees. */
void sandbox_wrap(const struct sandbox *sandbox, struct invocation *invocation, size_t max_threads);

/* False, with the cause, if a command could not be given its sandbox. That command's output and
 * status then say nothing of the submission. */
bool sandbox_has_worked(const struct sandbox *sandbox, struct error *error);

/* The rest is what sandbox.c and sandbox_enter.c agree on. */

#define ENTER_PROGRAM "gamehost-enter"

#define SANDBOX_HOST_NAME "sandbox"

/* A command sees neither of these, since its folder is mounted over them. */
#define SANDBOX_DISK SANDBOX_WORK "/disk"
#define SANDBOX_TERMINALS SANDBOX_WORK "/terminals"

/* Each file costs the kernel memory, even an empty one. */
#define SANDBOX_FILE_LIMIT 50000

/* The program's arguments. Those up to the folder are paths to open. */
enum enter_argument {
    ENTER_FAILURES = 1,    /* Takes the message if the command cannot be given its sandbox. */
    ENTER_OWNER_NAMESPACE, /* The user namespace with the right to mount. */
    ENTER_MOUNT_NAMESPACE,
    ENTER_NETWORK_NAMESPACE,
    ENTER_USER_NAMESPACE, /* The one in which the user has their own number. May be the same. */
    ENTER_FOLDER,         /* As seen inside: in SANDBOX_DISK. */
    ENTER_SIZE,           /* In bytes: of one file, of /tmp and of /dev/shm. */
    ENTER_THREADS,        /* How many the command may have, with all that it starts. */
    ENTER_VARIABLES       /* NAME=VALUE for each, then "--" and the command. */
};

#endif
