#include "harness/find.h"
