/* Windows takes all that follows `title` as text. A shell would stumble over "title Bob's game"
 * before it came to run the stand-in for that command. */
#include "library.h"

#include <stdlib.h>
#include <string.h>

#define TITLE "title "

STAND_IN int system(const char *command)
{
    const bool is_title = command && strncasecmp(command, TITLE, strlen(TITLE)) == 0;
    return REAL(system)(is_title && !is_format_1() && !strpbrk(command, "&|") ? TITLE : command);
}
