/* The terminal emulator that a program with a screen draws on: libvterm. */
#ifndef PROGRAM_SCREEN_H
#define PROGRAM_SCREEN_H

#include "transcript/transcript.h"

struct emulator;

/* Its answers to the program's queries are added to `keyboard`, which must outlive it. NULL in a
 * build without libvterm. */
struct emulator *emulator_create(struct screen_choice choice, struct buffer *keyboard,
                                 struct error *error);
void emulator_destroy(struct emulator *emulator);

void emulator_take(struct emulator *emulator, struct span output);

/* The screen as it stands, as a transcript holds it. Valid until the next call of any of these. */
struct span emulator_screen(struct emulator *emulator);

/* Whether it looks different from when this was last asked, if only in styles that are left out. */
bool emulator_has_changed(struct emulator *emulator);

/* The codes that bring a real terminal, which was blank at first, up to date with the screen. */
struct span emulator_paint(struct emulator *emulator);

#endif
