#include "program/sandbox.h"
