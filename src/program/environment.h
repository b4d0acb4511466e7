#include "program/command.h"
