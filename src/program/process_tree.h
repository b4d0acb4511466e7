#include "program/process.h"
