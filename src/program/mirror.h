/* A stand-in for the current folder, in which a program finds the same entries and can change them
 * at no harm. The folder may be a whole home, so only what is small and near is copied, and the
 * rest is linked. Transcripts are left out. Each function sets errno on failure. */
#ifndef PROGRAM_MIRROR_H
#define PROGRAM_MIRROR_H

#include <stdbool.h>
#include <stddef.h>

/* Where mirror_create() puts the stand-in itself: `levels` folders below `top`, or as many as the
 * current folder has above it. For the caller to free; NULL if there is no current folder. */
char *mirror_path(const char *top, size_t levels);

/* Makes the new folder `top`. The levels above the stand-in hold links, so that "../" works. */
bool mirror_create(const char *top, size_t levels);

/* Replaces a link to a folder by a folder of links, which can be changed at no harm. */
bool mirror_open_link(const char *path);

#endif
