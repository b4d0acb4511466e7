#include "cli/commands.h"

enum status validate_main(char **arguments)
{
    (void)arguments;
    complain("validate is not built yet");
    return STATUS_USAGE;
}
