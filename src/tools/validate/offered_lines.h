/* The input lines that a view offers: those of its actions and keys, and of clicks on its cells. */
#ifndef TOOLS_VALIDATE_OFFERED_LINES_H
#define TOOLS_VALIDATE_OFFERED_LINES_H

#include "host/random.h"
#include "host/scene.h"

enum line_offer {
    OFFER_NONE,
    OFFER_KEY, /* An action or a key types it, and perhaps a click too. */
    OFFER_CLICK
};

enum line_offer offered_lines_find(const struct scene *scene, struct span line);

/* One of them, owned by the scene; or NULL if there is none. */
const char *offered_lines_pick(const struct scene *scene, struct random *random);

#endif
