#include "tools/record.h"
