#include "cli/commands.h"

enum status grade_main(char **arguments)
{
    (void)arguments;
    complain("grade is not built yet");
    return STATUS_USAGE;
}
