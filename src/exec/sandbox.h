/* Runs commands under bubblewrap: with no network, no other process in sight, the system's
 * programs to read, and nothing to write to but a scratch folder. */
#ifndef EXEC_SANDBOX_H
#define EXEC_SANDBOX_H

#include "exec/spawn.h"

/* Where things are, as seen from inside. */
#define SANDBOX_WORK "/submission"
#define SANDBOX_RUNTIME "/run/gamehost"

struct sandbox;

/* The folders of `exposed` can be read too, each under its own name. Those of `secrets` look empty
 * even where they lie in one that can be read. All are absolute paths free of links. */
struct sandbox *sandbox_create(const struct words *exposed, const struct words *secrets);
void sandbox_destroy(struct sandbox *sandbox);

/* The few of this process's variables that a command inside may see. */
void sandbox_add_environment(struct words *variables);

/* Makes the invocation run inside, with its folder as SANDBOX_WORK and an empty /tmp. */
void sandbox_wrap(const struct sandbox *sandbox, const char *runtime,
                  struct invocation *invocation);

#endif
