#include "cli/commands.h"

enum status new_main(char **arguments)
{
    (void)arguments;
    complain("new is not built yet");
    return STATUS_USAGE;
}
