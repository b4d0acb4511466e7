/* What sandbox.c and the program in enter.c agree on. */
#ifndef PROGRAM_ENTER_H
#define PROGRAM_ENTER_H

#include "program/sandbox.h"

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
    ENTER_VARIABLES       /* NAME=VALUE for each, then "--" and the command. */
};

#endif
