/* A sample run as a handout prints it, with the input and the output mixed. The program tells them
 * apart: wherever it waits, the rest of the sample's line is what was typed. */
#ifndef TOOLS_RECORD_SAMPLE_H
#define TOOLS_RECORD_SAMPLE_H

#include "play/session.h"
#include "util/file.h"

/* A zeroed struct is empty. */
struct sample {
    const char *path;
    struct contents contents;
    struct span text;
    struct span rest;       /* What has been neither printed nor typed yet. */
    const char *bare_enter; /* Where the last input stands, if that was empty. */
};

bool sample_load(struct sample *sample, const char *path, struct error *error);

/* Types the sample's input into a session that has just been opened. Complains, and is false, if
 * the output differs from the sample's in more than white space. */
bool sample_play(struct sample *sample, struct session *session, bool is_colored);

void sample_free(struct sample *sample);

#endif
