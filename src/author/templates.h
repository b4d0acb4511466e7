/* The files in template/, as text. The build generates the definitions. */
#ifndef AUTHOR_TEMPLATES_H
#define AUTHOR_TEMPLATES_H

extern const char template_game_c[];
extern const char template_game_mk[];

#endif
