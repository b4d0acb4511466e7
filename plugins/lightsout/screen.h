/* The board as text. */
#ifndef LIGHTSOUT_SCREEN_H
#define LIGHTSOUT_SCREEN_H

#include "gamehost.h"
#include "lightsout.h"

#define LIGHTSOUT_PROMPT "RC: "

/* Prints the labelled grid and the prompt. */
void lightsout_print_screen(const struct lightsout *board, const struct gamehost_host *host);

#endif
